"""What follows from being a linear smoother, m̂(t) = Σ Wᵢ(t) Yᵢ (chapter 09)."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import Curve, at_points, bulk
from ..core.frozen import read_only
from ..core.inputs import Array, as_vector, label_of, same_rows
from ..core.kernels import Kernel
from .groups import Groups, pool

MAX_WEIGHTS = 50_000_000


def paired(
    x: ArrayLike, y: ArrayLike, xlabel: str = "x", ylabel: str = "y"
) -> dict[str, Any]:
    """Check a regressor and a response, and return them as a smoother's fields."""
    data = {"x": as_vector(x, "x"), "y": as_vector(y, "y")}
    same_rows(x=x, y=y)
    return data | {"xlabel": label_of(x, xlabel), "ylabel": label_of(y, ylabel)}


def warn_of_gaps(values: Array, also: str = "") -> Array:
    """Return the values, with a warning if some are NaN for want of data."""
    if missing := np.count_nonzero(np.isnan(values)):
        warnings.warn(
            f"No data are near {missing:,} of the {len(values):,} point(s){also}, so "
            "the estimate there is NaN. A larger bandwidth reaches further.",
            stacklevel=5,
        )
    return values


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearSmoother(Curve):
    """A regression curve whose fitted values are Sy, for a matrix S that x decides."""

    y: Array

    def _weights(self, t: Array) -> Array:
        """Wᵢ(t) at checked points, with a row for each t."""
        raise NotImplementedError

    def _leverage(self) -> Array:
        """The diagonal of S, without forming S."""
        raise NotImplementedError

    def weights(self, t: ArrayLike) -> Array:
        """The weight of each Yᵢ in the estimate at t, with a row for each t."""

        def weights(t: Array) -> Array:
            if len(t) * len(self.y) > MAX_WEIGHTS:
                raise ValueError(
                    f"{len(t):,} points by {len(self.y):,} rows is more than "
                    f"{MAX_WEIGHTS:,} weights. Ask for fewer points at a time."
                )
            return self._weights(t)

        W = at_points(weights, t, self.names)
        return W if W.size else W.reshape(*W.shape, len(self.y))

    @cached_property
    def fitted(self) -> Array:
        """The estimate at each observation."""
        return read_only(self._evaluate(self.x))

    @property
    def residuals(self) -> Array:
        """Yᵢ − m̂(Xᵢ)."""
        return self.y - self.fitted

    @cached_property
    def leverage(self) -> Array:
        """Sᵢᵢ, the weight of each Yᵢ in its own fitted value."""
        return read_only(self._leverage())

    @property
    def df(self) -> float:
        """The degrees of freedom, trace S."""
        return float(self.leverage.sum())

    @property
    def loo_residuals(self) -> Array:
        """Each Yᵢ less its prediction from the other rows: residual/(1 − Sᵢᵢ).

        It is NaN where the other rows say nothing about Yᵢ.
        """
        others = 1 - self.leverage
        others[others <= 1e-10] = np.nan
        return np.divide(self.residuals, others, out=others)

    @property
    def noise_variance(self) -> float:
        """The residual sum of squares over n − df, or NaN if the fit interpolates."""
        spare, e = len(self.y) - self.df, self.residuals
        return float(e @ e / spare) if spare > 1e-8 else np.nan


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KernelSmoother(LinearSmoother):
    """A linear smoother that a ``kernel`` and a ``bandwidth`` define."""

    kernel: Kernel
    bandwidth: Any = None
    exact: bool = False

    _shown: ClassVar[tuple[str, ...]] = ("bandwidth", "kernel")

    def _estimate(self, t: Array) -> Array:
        """Two rows: the estimate, NaN if no data are near, and Sᵢᵢ if t is an Xᵢ."""
        raise NotImplementedError

    def _at_groups(self, groups: Groups, h: float, rough: bool) -> Array:
        """Those two rows at the x of other data, with another h, for a search."""
        raise NotImplementedError

    def refit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """The estimate with the same bandwidth and settings, on other data."""
        return replace(self, **paired(x, y, self.xlabel, self.ylabel), search=None)

    def _evaluate(self, t: Array) -> Array:
        values = self._at_data if t is self.x else self._estimate(t)
        return warn_of_gaps(values[0])

    @cached_property
    def _at_data(self) -> Array:
        return self._estimate(self.x)

    def _leverage(self) -> Array:
        return self._at_data[1]

    def _points(self, size: int) -> Array:
        return np.linspace(*bulk(self.x, self.bandwidth), size)

    def _outline(self) -> tuple[Array, Array]:
        points = self._points(1024)  # A break in the line needs no warning.
        return points, self._estimate(points)[0]

    @cached_property
    def _groups(self) -> Groups:
        return pool(self.x, self.y)

    def _share_out(self, W: Array) -> Array:
        """Share each group's weight among its rows. No weight at all becomes NaN."""
        total = W.sum(axis=1)
        W[np.isnan(warn_of_gaps(np.where(total > 0, total, np.nan)))] = np.nan
        W /= self._groups.count
        return W.take(self._groups.containing(self.x), axis=1)
