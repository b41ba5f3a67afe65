"""Local means and local planes in several regressors (chapters 09 and 11)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.spatial import KDTree

from ..core.binning import CHUNK, chunks
from ..core.estimate import bulk
from ..core.inputs import (
    Array,
    as_bandwidths,
    as_columns,
    as_rows,
    as_vector,
    label_of,
    one_of,
    require_spread,
    same_rows,
    whole,
)
from ..core.kernels import Kernel
from ..core.plotting import Axes, labelled_axes
from ..core.search import minimise
from ..core.ties import run_starts
from ..core.windows import widened
from .bandwidth import ALONE, middle_range
from .equivalent import FAINT, MISS
from .smoother import KernelSmoother, warn_of_gaps

MAX_TERMS = 2_000_000_000  # Every point meets every row, so these limit the time.
MAX_CV_ROWS = 3_000
WILD = 100  # A plane's slope fades past this many times the variance of a Yᵢ.


def local_surface(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: ArrayLike | str,
    K: Kernel,
    degree: int,
    exact: bool,
) -> LocalSurface:
    """What `local_polynomial` does when x has several columns."""
    whole(degree, "degree, with several regressors,", 0, 1)
    columns, names = as_columns(x, "x")
    same_rows(x=x, y=y)
    fit = LocalSurface(
        x=np.column_stack(columns),
        y=as_vector(y, "y"),
        names=names,
        xlabel=", ".join(names),
        ylabel=label_of(y, "y"),
        kernel=K,
        degree=degree,
        exact=exact,
    )
    if not isinstance(bandwidth, str):
        return replace(fit, bandwidth=as_bandwidths(bandwidth, names))
    one_of(bandwidth, "bandwidth, if not numbers,", ["cv"])
    return replace(fit, bandwidth=_cross_validate(fit))


def _cross_validate(fit: LocalSurface) -> Array:
    """Scan a common multiple of the columns' spreads, then free each h.

    Rows without neighbours are treated as they are for one regressor.
    """
    n, d = fit.x.shape
    if n > MAX_CV_ROWS:
        raise ValueError(
            f"Cross-validating several bandwidths takes at most {MAX_CV_ROWS:,} rows, "
            f"not {n:,}. Give a bandwidth, such as a subsample's, or use additive."
        )
    for column, name in zip(fit.x.T, fit.names):
        require_spread(column, name, "Drop that column, or give a bandwidth.")
    values = [v[run_starts(v)] for v in np.sort(fit.x.T)]
    spread = np.array([middle_range(v) for v in values])
    # A search among local minima can magnify rounding error, so round that away.
    table = np.column_stack([fit.x, fit.y])
    table = (table - np.median(table, axis=0)) / [*spread, fit.y.std() or 1]
    table = np.round(table * 2**24) / 2**24
    table = table[np.lexsort(table.T)]
    fit = replace(fit, x=table[:, :d], y=table[:, d])
    distance, nearest = KDTree(fit.x).query(fit.x, [2])
    by_neighbour, scored = fit.y - fit.y[nearest[:, 0]], distance[:, 0] <= d**0.5
    unit, low, high = fit.kernel.from_gaussian, 1 / 200, 5

    def criterion(multiples: Array) -> float:
        fitted, leverage = replace(fit, bandwidth=multiples * unit)._at_data
        others = np.where(1 - leverage > ALONE, 1 - leverage, np.nan)
        errors = np.where(np.isnan(others), by_neighbour, (fit.y - fitted) / others)
        return errors**2 @ scored / n

    best, least = np.ones(d), np.inf
    # A common multiple misses detail that lies along one column, so scan each too.
    for moving in [np.full(d, True), *np.eye(d, dtype=bool)]:
        scan = minimise(
            lambda m: criterion(np.where(moving, m, best)),  # noqa: B023
            low,
            high,
            criterion="CV",
            per_decade=4 if moving.all() else 3,
            tolerance=0.1 if moving.all() else 1,
        )
        if scan.minimum < 0.95 * least:
            found = minimize(
                lambda u: criterion(np.exp(u)) / max(scan.minimum, 1e-12),  # noqa: B023
                np.log(np.where(moving, scan.best, best)),
                method="COBYQA",
                bounds=[np.log([low, high])] * d,
                options={"initial_tr_radius": 0.5, "final_tr_radius": 2e-3},
            )
            best, least = np.exp(found.x), found.fun * scan.minimum
    return best * unit * spread


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LocalSurface(KernelSmoother):
    """A regression on several columns, with the product kernel ΠK((Xᵢⱼ − tⱼ)/hⱼ).

    Call it on a point, an array of rows, or a frame with the columns in ``names``.
    """

    degree: int

    _shown = ("bandwidth", "kernel", "degree")

    def _blocks(self, t: Array) -> Iterator[tuple[Array, Array]]:
        """For a few t at a time: Wᵢ(t), and the weight of a row that lies at t."""
        K, (n, d) = self.kernel, self.x.shape
        if n * len(t) > MAX_TERMS:
            raise ValueError(
                f"{len(t):,} points by {n:,} rows is more than {MAX_TERMS:,} terms. "
                "Ask for fewer points, or use additive."
            )
        columns = self.x.T.copy()
        for rows in chunks(len(t), 1 + CHUNK // n):
            points = t[rows, :, None]
            v = columns - points
            v /= widened(K, points, self.bandwidth[:, None])
            W = K(v).prod(axis=1) / K(0.0) ** d
            own = 1 / np.where(W.max(axis=1) > FAINT, W.sum(axis=1), np.nan)
            W *= own[:, None]
            if self.degree:
                own *= self._make_planes(v, W)
            yield W, own

    def _make_planes(self, v: Array, W: Array) -> Array:
        """Tilt the local means W in place, and return the factor on the leverage.

        Windows twice as wide, and so on, make up a slope that fades or is missing.
        """
        wild = np.inf if self.exact else WILD
        rows, w, stretch = np.arange(len(W)), np.nan_to_num(W), 1
        miss = -(v @ w[..., None])
        tilt, extra = _tilt(v, w, miss)
        while True:
            variance = np.square(W[rows] + tilt).sum(axis=1)
            W[rows] += tilt / np.maximum(variance / wild, 1)[:, None]
            miss = -(v @ W[rows, :, None])
            left = np.abs(miss).max(axis=(1, 2)) > MISS
            if not left.any():
                return extra
            rows, v, miss, stretch = rows[left], v[left], miss[left], 2 * stretch
            w = self.kernel(v / stretch).prod(axis=1)
            tilt = _tilt(v, w / w.sum(axis=1, keepdims=True), miss)[0]
            widest = stretch > 2 * np.abs(v).max(axis=(1, 2))
            W[rows[widest]] += tilt[widest]
            rows, v, tilt = rows[~widest], v[~widest], tilt[~widest]

    def _estimate(self, t: Array) -> Array:
        return np.hstack([[W @ self.y, own] for W, own in self._blocks(t)])

    def _weights(self, t: Array) -> Array:
        W = np.vstack([W for W, _ in self._blocks(t)])
        warn_of_gaps(W[:, 0])
        return W

    def refit(self, x: ArrayLike, y: ArrayLike) -> LocalSurface:
        """The estimate with the same bandwidths, kernel and degree, on other data."""
        same_rows(x=x, y=y)
        rows = as_rows(x, [*self.names], "x").reshape(-1, len(self.names))
        return replace(self, x=rows, y=as_vector(y, "y"))

    def grid(self, size: int = 64) -> tuple[Array, Array]:
        """``size`` points along each column, and the values, NaN where data are far."""
        d = len(self.names)
        size = whole(size, f"size, in {d} dimensions,", 2, round(1e6 ** (1 / d)))
        axes = [np.linspace(*bulk(*a), size) for a in zip(self.x.T, self.bandwidth)]
        points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        return points, self._estimate(points.reshape(-1, d))[0].reshape([size] * d)

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw labelled contours of a surface in two regressors."""
        if len(self.names) != 2:
            raise ValueError(f"plot needs two regressors, not {len(self.names)}.")
        ax, (points, values) = labelled_axes(ax, *self.names), self.grid()
        ax.clabel(ax.contour(points[..., 0], points[..., 1], values, **style))
        return ax


def _tilt(v: Array, W: Array, step: Array) -> tuple[Array, Array]:
    """The weights W·step′C⁻¹(v − v̄), which give a local plane's rise over a step.

    v̄ and C are the mean and covariance of v under the weights W, so a step of −v̄ turns
    a local mean into a plane. That is flat along any direction in which the window has
    no spread. Also returns the factor by which the weight at v = 0 grows.
    """
    mean = v @ W[..., None]
    v = v - mean
    C = (v * W[:, None]) @ v.mT
    sd = np.sqrt(C.diagonal(axis1=1, axis2=2))[..., None]
    sd[sd <= 1e-10 * np.abs(mean) + 1e-100] = np.inf
    slope = np.linalg.pinv(C / (sd * sd.mT), 1e-10, hermitian=True) @ (step / sd) / sd
    return W * (slope.mT @ v)[:, 0], 1 - (slope * mean).sum(axis=(1, 2))
