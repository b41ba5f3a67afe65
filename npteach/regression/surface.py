"""Local means and local planes in several regressors (chapters 09 and 11)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import MAX_MESH, bulk
from ..core.inputs import (
    Array,
    as_bandwidths,
    as_columns,
    as_points,
    label_of,
    one_of,
    require_spread,
    whole,
)
from ..core.joint_kernels import Product
from ..core.joint_window import JointWindow
from ..core.kernels import Kernel
from ..core.plotting import Axes, labelled_axes
from ..core.rows import SMALL, Rows, observations
from ..core.search import minimise, minimise_jointly
from ..core.window import forgiving
from .bandwidth import CrossValidation, middle_range
from .local import FAINT, inverses, widened
from .smoother import KernelSmoother, Shares

MAX_CV_ROWS = 3_000  # Every row meets every other, hundreds of times.


def local_surface(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: ArrayLike | str,
    K: Kernel,
    degree: int,
    weights: ArrayLike | None,
    cluster: ArrayLike | None,
    exact: bool,
) -> LocalSurface:
    """What `local_polynomial` does when x has several columns."""
    whole(degree, "degree, with several regressors,", 0, 1)
    columns, names = as_columns(x, "x")
    fit = LocalSurface(
        rows=observations(x, y, weights, cluster, checked=np.array(columns).T),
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
    """Scan a common multiple of the columns' spreads, then free each h."""
    n, d = fit.x.shape
    if n > MAX_CV_ROWS:
        raise ValueError(
            f"Cross-validating several bandwidths takes at most {MAX_CV_ROWS:,} rows, "
            f"not {n:,}. Give a bandwidth, such as a subsample's, or use additive."
        )
    for column, name in zip(fit.x.T, fit.names):
        require_spread(column, name, "Drop that column, or give a bandwidth.")
    spread, table = [*map(middle_range, fit.x.T)], np.c_[fit.x, fit.y]
    # A search among local minima can magnify rounding error, so round that away.
    table = (table - np.median(table, axis=0)) / [*spread, fit.y.std() or 1]
    table = np.round(table * 2**24) / 2**24
    rows = replace(fit.rows, x=table[:, :d], y=table[:, d]).take(np.lexsort(table.T))
    cv, unit = CrossValidation(fit, rows, unit=1), fit.kernel.from_gaussian
    low, high, best, least = unit / 200, 5 * unit, np.full(d, unit), np.inf

    def along(moving: Array, h: float) -> float:
        return cv(np.where(moving, h, best))

    def log_cv(logs: Array) -> float:
        return np.log(cv(np.exp(logs)) + 1e-12)

    # A common multiple misses detail that lies along one column, so scan each too.
    for moving in [np.full(d, True), *np.eye(d, dtype=bool)]:
        scan = minimise(partial(along, moving), low, high, "CV", 3, tolerance=1)
        if scan.minimum < 0.95 * least:
            start = np.log(np.where(moving, scan.best, best))
            found = minimise_jointly(log_cv, start, np.log(low), np.log(high))
            best, least = np.exp(found), cv(np.exp(found))
    return best * spread


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LocalSurface(KernelSmoother):
    """A regression on several columns, with the product kernel ΠK((Xᵢⱼ − tⱼ)/hⱼ).

    Call it on a point, an array of rows, or a frame with the columns in ``names``.
    """

    degree: int

    _shown = ("bandwidth", "kernel", "degree")

    def _planes(self, rows: Rows, t: Array, stretch: Array | None = None) -> Array:
        """What `local_fit` gives in one regressor, for the design 1, v₁, …, v_d.

        Each box of rows adds to Σ K(v)·w·ZZ′ and Σ K(v)·w·ZY. It finds them with Z
        measured from its own corner, and the matrix A moves that origin to each t.
        """
        K, p = Product(self.kernel, t.shape[1]), 1 + t.shape[1] * self.degree
        window = JointWindow(rows.x, K, np.diag(self.bandwidth), self.exact)
        S, T, peak = np.zeros((len(t), p, p)), np.zeros((len(t), p)), K(0 * t[0])
        j, k = np.triu_indices(p, m=p + 1)
        for box in window.boxes(t, stretch):
            corner, w, y = box.z[:, :1], rows.w[box.rows], rows.y[box.rows]
            Z = np.array([np.ones(len(y)), *(box.z - corner)[: p - 1], y])
            M = np.zeros((len(box.points), p + 1, p + 1))
            M[:, j, k] = M[:, k, j] = box.sums((Z[j] * Z[k] * w).T) / peak
            M[:, range(1, p), range(1, p)] *= 1 + 4e-15  # This outweighs rounding.
            A = np.tile(np.eye(p), (len(M), 1, 1))
            A[:, 1:, 0] = (corner - box.t)[: p - 1].T
            S[box.points] += A @ M[:, :p, :p] @ A.mT
            T[box.points] += np.vecdot(A, M[:, None, p, :p])
        r, s0 = inverses(S)[:, 0], S[:, 0, 0]
        found = [np.vecdot(r, T), r[:, 0], abs(r[:, 0]) * np.minimum(1, s0), *r.T]
        return np.where(s0 > FAINT, found, np.nan)

    @cached_property
    def _coarse(self) -> Rows:
        """The rows for a window that has had to widen. Many rows are pooled for it."""
        many = len(self.x) > SMALL and not self.exact
        return self.rows.pooled(self.bandwidth / 2).as_rows() if many else self.rows

    def _fit(self, t: Array) -> tuple[Array, Array]:
        """The planes at every t, and the factor by which each window grew."""
        values = self._planes(self.rows, t)
        # Binning loses the faint terms, which are all that a point far out has.
        far = np.flatnonzero(~(abs(values[1]) < 1e3) & (len(self.x) > SMALL))
        if len(far):
            values[:, far] = self._planes(self._coarse, t[far], np.ones(len(far)))

        def fit(points: Array, stretch: Array) -> Array:
            return self._planes(self._coarse, t[points], stretch)

        return widened(values, fit, self._noisiest)

    def _estimate(self, t: Array) -> Array:
        return self._fit(t)[0][:2]

    def _shares(self, t: Array) -> Shares:
        (values, stretch), K = self._fit(t), self.kernel
        W = np.empty((len(t), len(self.x)))
        for i, (r, point) in enumerate(zip(values[3:].T, t)):
            v = (self.x - point) / self.bandwidth
            k = K(v / forgiving(K, point / self.bandwidth, stretch[i])) / K(0.0)
            W[i] = k.prod(axis=1) * (r[0] + v[:, : len(r) - 1] @ r[1:])
        return Shares(W, np.arange(len(self.x)), self.rows.w)

    def refit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        cluster: ArrayLike | None = None,
    ) -> LocalSurface:
        """The estimate with the same bandwidths, kernel and degree, on other data."""
        table = as_points(x, [*self.names], "x").reshape(-1, len(self.names))
        return replace(self, rows=observations(x, y, weights, cluster, checked=table))

    def grid(self, size: int = 64) -> tuple[Array, Array]:
        """``size`` points along each column, and the values, NaN where data are far."""
        d = len(self.names)
        size = whole(size, f"size, in {d} dimensions,", 2, round(MAX_MESH ** (1 / d)))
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
