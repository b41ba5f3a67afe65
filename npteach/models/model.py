"""What a model returns: an immutable fit that predicts, and can be refitted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ..core.frozen import Frozen, read_only
from ..core.inputs import Array, as_vector, number, same_rows
from ..core.plotting import Axes, panels
from .formula import Columns, Design, read_formula
from .summary import Summary, Table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Frozen):
    """A regression on several variables, fitted to ``design``.

    A subclass supplies ``_predict``, ``_refit`` and ``_tables``.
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

    def _refit(self, design: Design) -> Model:
        """The same estimator, with the same smoothing, on another design."""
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

    def refit(self, data: Any = None, *, y: ArrayLike | None = None) -> Model:
        """Fit the same model to other rows, or with other values of the response.

        The smoothing is kept: each curve's df or bandwidth, and the number of ridges.
        Chosen afresh, it would chase the rows that a resample repeats.
        """
        design = self.design if data is None else read_formula(self.formula, data)
        if y is not None:
            same_rows(data=design.data, y=y)
            design = replace(design, y=as_vector(y, "y"))
        return self._refit(design)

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
        return float(np.sum(self.residuals**2))

    @property
    def r_squared(self) -> float:
        """The share of the response's variance that the fit accounts for."""
        total = float(np.var(self.y)) * len(self.y)
        return 1 - self.rss / total if total else np.nan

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

    @property
    def bse(self) -> pd.Series:
        """The standard errors of ``params``."""
        raise NotImplementedError

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided t tests that each coefficient is 0."""
        return self._t_tests(self.params, self.bse).p.rename(None)

    def conf_int(self, *, level: float = 0.95) -> pd.DataFrame:
        """The ``lower`` and ``upper`` ends of each coefficient's interval."""
        level = number(level, "level, the coverage,", 0.5, 1)
        return self._t_tests(self.params, self.bse, level)[["lower", "upper"]]

    def _t_tests(
        self, estimate: pd.Series, se: pd.Series, level: float = 0.95
    ) -> pd.DataFrame:
        """Each estimate with its standard error, its test of 0, and its interval."""
        t, half = estimate / se, stdtrit(self.df_resid, (1 + level) / 2) * se
        p = 2 * stdtr(self.df_resid, -t.abs())
        table = pd.DataFrame({"estimate": estimate, "se": se, "t": t, "p": p})
        return table.assign(lower=estimate - half, upper=estimate + half)


def combined(coefficients: Array, columns: Sequence[Array]) -> Array:
    """Σⱼ βⱼxⱼ, without copying the columns into a matrix."""
    total = coefficients[0] * columns[0]
    for b, x in zip(coefficients[1:], columns[1:]):
        total += b * x
    return total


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
