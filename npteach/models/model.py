"""What a model returns: an immutable fit that predicts, and can be refitted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ..core.frozen import Frozen, read_only
from ..core.inputs import Array, as_coverage, as_vector, same_rows
from ..core.plotting import Axes, panels
from .effects import Contrast, contrasts
from .formula import Columns, Design, read_formula
from .summary import Summary, Table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Frozen):
    """A regression on several variables, fitted to ``design``.

    A subclass supplies ``_predict``, ``_refit``, ``_effect_errors`` and ``_tables``.
    """

    design: Design

    _title: ClassVar[str] = "Model"  # The heading of the summary.
    _shown: ClassVar[tuple[str, ...]] = ("rss",)

    def __post_init__(self) -> None:
        super().__post_init__()
        for array in [self.y, *self.design.columns.values()]:
            read_only(array)

    def _predict(self, columns: Columns) -> Array:
        """The prediction from each term's columns, which may be ``design.columns``."""
        raise NotImplementedError

    def _refit(self, design: Design) -> Self:
        """The same estimator, with the same smoothing, on another design."""
        raise NotImplementedError

    def _effect_errors(self, pairs: list[Contrast]) -> tuple[Array, Any]:
        """The standard errors of ``_effects``, which allow for bias; and their df."""
        raise NotImplementedError

    def _tables(self) -> dict[str, Table]:
        """The tables of the summary, by title."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        """The formula, as it was given."""
        return self.design.formula

    @property
    def y(self) -> Array:
        """The response."""
        return self.design.y

    def predict(self, frame: Any) -> Array:
        """Predict each row of a frame or a dictionary, matching columns by name."""
        return self._predict(self.design.columns_for(frame))

    def refit(
        self,
        data: Any = None,
        *,
        y: ArrayLike | None = None,
        weights: ArrayLike | str | None = None,
        cluster: ArrayLike | str | None = None,
    ) -> Self:
        """Fit the same model to other rows, or with other values of the response.

        The smoothing is kept: each curve's df or bandwidth, and the number of ridges.
        Chosen afresh, it would chase the rows that a resample repeats. New rows need
        their own ``weights`` and ``cluster``, unless those were given by name.
        """
        design = self.design
        extras = {"weights": weights, "cluster": cluster}
        for (key, given), used in zip(extras.items(), [design.weight, design.cluster]):
            if given is not None and (data is None or used is None):
                raise ValueError(
                    f"{key} can only replace the fit's own, along with data."
                )
            extras[key] = design.named.get(key) if given is None else given
            if data is not None and used is not None and extras[key] is None:
                raise ValueError(f"The fit had {key}, so give {key}= for the new rows.")
        if data is not None:
            events = design.event is not None
            design = read_formula(self.formula, data, **extras, events=events)
        if y is not None:
            same_rows(data=design.data, y=y)
            design = replace(design, y=as_vector(y, "y"))
        return self._refit(design)

    def _with_response(self, y: Array) -> Self:
        return self._refit(replace(self.design, y=y))

    @cached_property
    def fitted(self) -> Array:
        """The prediction for each row of the data."""
        return read_only(self._predict(self.design.columns))

    @property
    def residuals(self) -> Array:
        """The response less the fitted values."""
        return self.y - self.fitted

    @property
    def rss(self) -> float:
        """The residual sum of squares."""
        return self.design.rows.mean(self.residuals**2) * len(self.y)

    @property
    def r_squared(self) -> float:
        """The share of the response's variance that the fit accounts for."""
        rows = self.design.rows
        total = rows.mean((self.y - rows.mean(self.y)) ** 2) * len(self.y)
        return 1 - self.rss / total if total else np.nan

    def marginal_effects(self) -> pd.DataFrame:
        """Each regressor's average ``effect`` on the prediction, and its ``se``.

        For a number it is the slope, averaged over the rows. For a factor it is the
        mean change when every row moves from the first level to another (chapter 16).
        Smoothing flattens a slope where the curve bends, and ``se`` allows for that.
        ``lower`` and ``upper`` are a 95% interval, which is wider than ± 1.96 ``se``
        if the effect rests on few rows or clusters. For a quantile of counts or ratings
        it can be lopsided, and ``se`` goes by its longer side.
        """
        found = dict(contrasts(self.design))
        se, df = self._effect_errors([*found.values()])
        c = stdtrit(df, 0.975)
        effect, lower, upper = self._effect_limits([*found.values()], se, c)
        se = np.maximum(upper - effect, effect - lower) / c
        table = {"effect": effect, "se": se, "lower": lower, "upper": upper}
        return pd.DataFrame(table, list(found))

    def _effect_limits(self, pairs: list[Contrast], se: Array, c: Array) -> Array:
        """The effects and the two ends of their intervals, as three rows."""
        return self._effects(pairs) + np.outer([0, -1, 1], c * se)

    def _effects(self, pairs: list[Contrast]) -> Array:
        changes = [w @ (self._predict(b) - self._predict(a)) for a, b, w, _ in pairs]
        return np.array(changes)

    def _facts(self) -> dict[str, Any]:
        """The first lines of the summary."""
        design = self.design
        facts: dict[str, Any] = {"rows": len(self.y)}
        if design.cluster is not None:
            facts["clusters"] = design.cluster.max() + 1
        facts |= {} if design.weight is None else {"effective rows": design.rows.size}
        return facts | ({} if design.event is None else {"event": design.event})

    def summary(self) -> Summary:
        """The fit's tables, which show as text or, in a notebook, as HTML."""
        return Summary(f"{self._title}: {self.formula}", self._tables())

    def __repr__(self) -> str:
        return self._line(" ".join(self.formula.split()), n=len(self.y))


class CoefficientModel(Model):
    """A model with coefficients, and so with tests and intervals for them."""

    @property
    def params(self) -> pd.Series:
        """The coefficients β."""
        raise NotImplementedError

    @property
    def df_resid(self) -> float:
        """The rows, less the coefficients and the curves' degrees of freedom."""
        raise NotImplementedError

    def cov_params(self) -> pd.DataFrame:
        """The covariance matrix of ``params``."""
        raise NotImplementedError

    @property
    def bse(self) -> pd.Series:
        """The standard errors of ``params``."""
        return pd.Series(np.sqrt(np.diag(self.cov_params()).clip(0)), self.params.index)

    @property
    def _df_effective(self) -> Array | float:
        """The degrees of freedom of each coefficient's estimated variance."""
        return np.inf

    @property
    def _df_tests(self) -> Array:
        """The degrees of freedom of each coefficient's t."""
        return np.minimum(self._df_effective, np.full(len(self.params), self.df_resid))

    def _listed(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of coefficients, less those of any term that has more than 20."""
        many = [term for term in self.design.terms if len(term.labels) > 20]
        return table.drop([label for term in many for label in term.labels])

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided t tests that each coefficient is 0."""
        return self._t_tests(self.params, self.bse).p.rename(None)

    def conf_int(self, *, level: float = 0.95) -> pd.DataFrame:
        """The ``lower`` and ``upper`` ends of each coefficient's interval."""
        level = as_coverage(level)
        return self._t_tests(self.params, self.bse, level)[["lower", "upper"]]

    def _t_tests(
        self, estimate: pd.Series, se: pd.Series, level: float = 0.95
    ) -> pd.DataFrame:
        """Each estimate with its standard error, its test of 0, and its interval."""
        t, half = estimate / se, stdtrit(self._df_tests, (1 + level) / 2) * se
        p = 2 * stdtr(self._df_tests, -t.abs())
        table = pd.DataFrame({"estimate": estimate, "se": se, "t": t, "p": p})
        return table.assign(lower=estimate - half, upper=estimate + half)


def axes_for(count: int, ax: Any) -> list[Axes]:
    """The caller's axes, or a new figure with ``count`` panels that share y."""
    if ax is None:
        return panels(count, share="y")
    if np.size(ax) < count:
        raise ValueError(f"ax must hold {count} axes for this plot, not {np.size(ax)}.")
    return list(np.ravel(ax)[:count])


def draw_partial(curve: Any, ax: Axes | None, **style: Any) -> Axes:
    """Draw a regression curve over the partial residuals that it was fitted to."""
    ax = curve.plot(ax, **style)
    every = 1 + len(curve.y) // 5_000  # More points would be one solid patch.
    size = 14 if len(curve.y) < 200 else 4
    ax.scatter(curve.x[::every], curve.y[::every], size, "0.65", linewidths=0, zorder=1)
    return ax
