"""The single-index model, Y = α + g(β′X) + ε (chapter 13)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.inputs import Array
from ..core.plotting import Axes
from ..regression.penalised import inverse
from ..regression.spline import SmoothingSpline
from .formula import read_formula
from .index_model import IndexModel
from .model import draw_partial
from .semiparametric import Semiparametric, left_by, sandwich
from .summary import Table


def single_index(formula: str, data: Any) -> SingleIndex:
    """Fit Y = α + g(β′X) + ε by least squares: pursuit with one ridge (chapter 13).

    g absorbs any shift or rescaling of the index, so β has no constant, has length 1,
    and is signed to make its largest standardised entry positive. It is identified
    only if a continuous regressor matters. The standard errors are Ichimura's, from
    the regression on g′(β′X)(X − E[X | β′X]), and are widened where a weak signal lets
    the search stray. Only ratios of coefficients mean anything, so the summary and
    ``pvalues`` test those. Like `projection_pursuit`, the search misses a g that waves
    too fast, such as six cycles in 100 rows.

    Parameters
    ----------
    formula, data
        Such as ``"y ~ a + np.log(b) + C(g)"``, with no ``s()``, and a frame.

    Returns
    -------
    SingleIndex
        With ``params``, their ``ratios``, the ``curve``, and ``summary``.

    Examples
    --------
    >>> a, b = np.random.default_rng(0).normal(size=(2, 300))
    >>> data = {"y": np.sin(0.6 * a + 0.8 * b), "a": a, "b": b}
    >>> npt.single_index("y ~ a + b", data).params.round(3).to_dict()
    {'a': 0.6, 'b': 0.8}
    """
    design = read_formula(formula, data)
    if all(np.isin(x, [x.min(), x.max()]).all() for x in design.vectors()):
        raise ValueError(
            "Every regressor is a factor or has two values, so the index is not "
            "identified. Add a continuous regressor, or fit a linear model."
        )
    return SingleIndex._fit(design, size=1, most=2)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SingleIndex(Semiparametric, IndexModel):
    """The model that `single_index` returns."""

    _title = "Single-index model"

    @property
    def curve(self) -> SmoothingSpline:
        """α + g, the regression of the response on the index β′X."""
        g = self.ridges[0]
        curve = g._with_response(self.y)
        return replace(curve, xlabel="index", ylabel=self.design.response)

    @property
    def params(self) -> pd.Series:
        return self.directions.iloc[:, 0].rename(None)

    @property
    def df_resid(self) -> float:
        return len(self.y) - (len(self.params) - 1) - self.ridges[0].df

    @cached_property
    def _df_effective(self) -> Array:
        return self._df_of(np.eye(len(self.params)))

    @property
    def _lead(self) -> int:
        """The position of the largest standardised coefficient."""
        return int(self.standardised_directions.abs().to_numpy().argmax())

    @cached_property
    def _errors(self) -> tuple[Array, Array, Array, Array]:
        """The sandwich for β with its lead held still, and a check on it by refitting.

        The sandwich takes β̂ to be linear in the noise, but a weak signal lets noise
        send the search elsewhere. So we add the residuals to y with random signs, and
        return each new direction, the step to it that linearity predicts, and the
        correlation r of its index with ours. The mean square of (its departure from
        that step)/r joins the variance: if an unrelated index fits as well as ours, β
        may be anything. The signs are the same each time.
        """
        g, X, rows = self.ridges[0], self.design.vectors(), self.design.rows
        free = np.arange(len(X)) != self._lead
        J = np.column_stack([left_by(g, x) for x in X[free]])
        J *= np.c_[g.derivative(g.x)]
        rank = np.bincount(rows.units, g.residuals).argsort().argsort()[rows.units]
        shape = np.clip(10**6 // len(J), 2, 16), len(J)  # Many rows seldom need many.
        noise = np.random.default_rng(0).choice([-1, 1], shape)[:, rank] * g.residuals
        designs = (replace(self.design, y=self.y + e) for e in noise)
        found = np.vstack([self._fit(design, 1, 1, (g.df,))._B for design in designs])
        held, steps = np.eye(len(X))[free], noise @ J @ inverse(J.T @ J)
        r = np.corrcoef(g.x, found @ X)[1:, :1] + 1e-100
        return held.T @ sandwich(J, J.T @ J, g, rows) @ held, found, steps @ held, r

    def cov_params(self) -> pd.DataFrame:
        beta, names = self.params.to_numpy(), self.params.index
        # Rescaling β to length 1 has the gradient I − ββ′.
        rescale = -np.outer(beta, beta)
        others = beta**2 @ (1 - np.eye(len(beta)))  # 1 − β², without cancellation.
        np.fill_diagonal(rescale, others)
        cov, found, steps, r = self._errors
        stray = (found * np.sign(r) - beta - steps @ rescale) / r  # −β is β.
        cov = rescale @ cov @ rescale + stray.T @ stray / len(stray)
        return pd.DataFrame(cov, names, names)

    def conf_int(self, *, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient's interval, cut off at ±1, since β has length 1."""
        return super().conf_int(level=level).clip(-1, 1)

    @property
    def ratios(self) -> pd.DataFrame:
        """Each coefficient over the leading one, with its test and 95% interval."""
        (cov, found, steps, r), beta, j = self._errors, self._B[0], self._lead
        stray = (beta[j] * found / (found[:, [j]] + 1e-100) - beta - steps) / r
        se = np.sqrt(cov.diagonal() + np.mean(stray**2, axis=0)) / beta[j]
        se[j] = np.nan
        return self._tests(self.params / beta[j], pd.Series(se, self.params.index))

    @property
    def pvalues(self) -> pd.Series:
        """Tests that each ratio is 0. The leading regressor sets the scale: NaN."""
        return self.ratios.p.rename(None)

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw the fit and the response against the index, and return the axes."""
        return draw_partial(self.curve, ax, **style)

    def _tables(self) -> dict[str, Table]:
        return {
            "Fit": self._fit_table({"curve df": self.ridges[0].df}),
            "Direction": self.params.to_frame("estimate"),
            f"Coefficients, with that of {self.params.index[self._lead]} held at 1": (
                self.ratios
            ),
        }
