"""What follows from being a linear smoother, m̂(t) = Σ Wᵢ(t) Yᵢ (chapter 09)."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import Curve, at_points
from ..core.frozen import read_only
from ..core.inputs import Array, label_of
from ..core.kernels import Kernel
from ..core.rows import observations
from ..core.window import COARSE, EXACT, FINE, Accuracy

MAX_WEIGHTS = 50_000_000


class Shares(NamedTuple):
    """Wᵢ(t) as W[t, cell[i]] × weight[i], which is compact when rows share cells."""

    W: Any
    cell: Array
    weight: Array


def paired(
    x: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    like: Curve | None = None,
) -> dict[str, Any]:
    """Check a regression's data, and return them as a smoother's fields."""
    xlabel, ylabel = (like.xlabel, like.ylabel) if like else ("x", "y")
    rows = observations(x, y, weights, cluster)
    return {"rows": rows, "xlabel": label_of(x, xlabel), "ylabel": label_of(y, ylabel)}


def warn_of_gaps(values: Array) -> Array:
    """Return the values, with a warning if some are NaN for want of data."""
    if missing := np.count_nonzero(np.isnan(values)):
        warnings.warn(
            f"No data are near {missing:,} of the {len(values):,} point(s), so the "
            "estimate there is NaN. A larger bandwidth reaches further.",
            stacklevel=5,
        )
    return values


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearSmoother(Curve):
    """A regression curve whose fitted values are Sy, for a matrix S that x decides."""

    def _shares(self, t: Array) -> Shares:
        """Wᵢ(t), for increasing t."""
        raise NotImplementedError

    def _leverage(self) -> Array:
        """The diagonal of S, without forming S."""
        raise NotImplementedError

    def _with_response(self, y: Array) -> Self:
        """The same smoother S, applied to other values."""
        return replace(self, rows=self.rows.with_response(y), search=None)

    @property
    def y(self) -> Array:
        """A read-only copy of the response."""
        return self.rows.y

    def weights(self, t: ArrayLike) -> Array:
        """The weight of each Yᵢ in the estimate at t, with a row for each t."""

        def weights(t: Array) -> Array:
            if len(t) * len(self.y) > MAX_WEIGHTS:
                raise ValueError(
                    f"{len(t):,} points by {len(self.y):,} rows is more than "
                    f"{MAX_WEIGHTS:,} weights. Ask for fewer points at a time."
                )
            t, position = np.unique(t, axis=0, return_inverse=True)
            W, cell, weight = self._shares(t)
            W = (W if isinstance(W, np.ndarray) else W.toarray())[position.ravel()]
            W[np.isnan(warn_of_gaps(W.sum(axis=1)))] = np.nan
            return W[:, cell] * weight

        W = np.asarray(at_points(weights, t, self.names))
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
        return self.residuals / np.where(others > 1e-10, others, np.nan)

    @property
    def noise_variance(self) -> float:
        """The residual sum of squares over n − df, or NaN if the fit interpolates."""
        df_resid, e = len(self.y) - self.df, self.residuals
        rss = float(self.rows.weighted(e) @ e)
        return rss / df_resid if df_resid > 1e-8 else np.nan


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KernelSmoother(LinearSmoother):
    """A linear smoother that a ``kernel`` and a ``bandwidth`` define."""

    kernel: Kernel
    bandwidth: Any = None
    exact: bool = False
    _trial: bool = False  # Whether cross-validation is merely trying this bandwidth.

    _shown: ClassVar[tuple[str, ...]] = ("bandwidth", "kernel")

    def _estimate(self, t: Array) -> Array:
        """Two rows: the estimate or NaN, and the leverage of a unit weight at t."""
        raise NotImplementedError

    def refit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        cluster: ArrayLike | None = None,
    ) -> Self:
        """The estimate with the same bandwidth and settings, on other data."""
        return replace(self, **paired(x, y, weights, cluster, self), search=None)

    @property
    def _accuracy(self) -> Accuracy:
        return EXACT if self.exact else COARSE if self._trial else FINE

    @property
    def _noisiest(self) -> float:
        """The variance, over that of one Yᵢ, past which a local fit's window widens."""
        return np.inf if self._trial else 1e6 if self.exact else 4.0

    def _evaluate(self, t: Array) -> Array:
        values = self._at_data if t is self.x else self._estimate(t)
        return warn_of_gaps(values[0])

    @cached_property
    def _at_data(self) -> Array:
        return self._estimate(self.x)

    def _leverage(self) -> Array:
        return self.rows.weighted(self._at_data[1])

    def _outline(self) -> tuple[Array, Array]:
        points = self._points(1024)  # A break in the line needs no warning.
        return points, self._estimate(points)[0]
