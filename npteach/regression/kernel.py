"""Nadaraya–Watson and local polynomial regression (chapters 09 and 10)."""

from dataclasses import dataclass
from functools import cached_property, partial
from math import factorial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import at_points
from ..core.inputs import Array, as_numbers, whole
from ..core.kernels import Kernel, as_kernel
from ..core.sums import KernelSum
from ..core.ties import cell_starts
from ..core.windows import Windows, in_order
from .bandwidth import with_bandwidth
from .equivalent import local_weights
from .groups import Groups, condense, pool
from .interpolation import MANY, in_parts, interpolated
from .moments import fit_at, fit_at_groups
from .smoother import KernelSmoother, paired, warn_of_gaps
from .surface import local_surface

MAX_ROW_TERMS = 2_000_000  # Fitting from more terms than this is slow, so the rows …
CELLS = 96  # … are first condensed, into so many cells a bandwidth.


def nadaraya_watson(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: ArrayLike | str = "cv",
    kernel: str | Kernel = "gaussian",
    *,
    exact: bool = False,
) -> Any:
    """The local mean m̂(t) = Σ K((Xᵢ − t)/h)Yᵢ / Σ K((Xᵢ − t)/h) (chapter 09).

    It is `local_polynomial` with degree 0, and takes the same arguments.

    >>> nadaraya_watson([0, 1, 3], [3, 6, 9], bandwidth=2, kernel="triangular")(0)
    4.0
    """
    return local_polynomial(x, y, bandwidth, kernel, degree=0, exact=exact)


def local_polynomial(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: ArrayLike | str = "cv",
    kernel: str | Kernel = "gaussian",
    *,
    degree: int = 1,
    exact: bool = False,
) -> Any:
    """m̂(t) = β₀, where β minimises Σ K((Xᵢ − t)/h){Yᵢ − Σₖ βₖ(Xᵢ − t)ᵏ}² (chapter 10).

    Parameters
    ----------
    x
        One regressor, which gives a `LocalPolynomial`. With degree 0 or 1 it may be a
        table of several, which gives a `LocalSurface` with a product kernel.
    bandwidth
        h, or ``"cv"`` for leave-one-out cross-validation. A table takes one h for
        every column, or one for each.
    kernel
        A name in ``npteach.KERNELS``.
    degree
        From 0 to 3.
    exact
        Use the formula wherever it is defined, however it swings, and never bin.
        Otherwise a large sample may be binned, to within 1e-3 of the sd of y, and so
        may the search for h among more than 300 distinct x.

    Notes
    -----
    Across a gap or beyond the data, a polynomial would swing wildly. So for degrees
    above 0 the window widens once the nearest Xᵢ is over 1.5 of the kernel's standard
    deviations away, and the higher terms fade where the variance could pass four times
    that of one Yᵢ. A slope that fades, or that the window is too empty to give, is
    made up from wider windows, so a straight line is always reproduced. None of this
    changes the fit at an Xᵢ. Where the kernel reaches no data (a Gaussian one reaches
    9h), the estimate is NaN, with a warning.

    Rows that share an x may share their noise, as repeats of one person do. If leaving
    out one row then chases each x, cross-validation leaves out one x at a time.

    Examples
    --------
    >>> m = local_polynomial([0, 1, 2, 4], [1, 4, 7, 13], bandwidth=1)
    >>> round(m(3), 6), round(m.derivative(3), 6)
    (10.0, 3.0)
    """
    K, degree = as_kernel(kernel), whole(degree, "degree", 0, 3)
    shape = x.shape if hasattr(x, "shape") else as_numbers(x, "x").shape
    if len(shape) == 2 and shape[1] > 1:
        return local_surface(x, y, bandwidth, K, degree, exact)
    fit = LocalPolynomial(**paired(x, y), kernel=K, degree=degree, exact=exact)
    return with_bandwidth(fit, bandwidth, reproduces=degree)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LocalPolynomial(KernelSmoother):
    """The curve that `local_polynomial` and `nadaraya_watson` return."""

    degree: int

    _shown = ("bandwidth", "kernel", "degree")

    def derivative(self, t: ArrayLike, order: int = 1) -> Any:
        """The estimate k!·βₖ of the derivative of order k, up to the degree.

        A local mean has no slope, so degree 0 uses a local line with the same h.
        """
        degree = max(self.degree, 1)
        order = whole(order, f"order, with degree {self.degree},", 1, degree)

        def derivative(t: Array) -> Array:
            beta = self._beta(t, degree, order)[0] if np.ptp(self.x) else t * np.nan
            warn_of_gaps(beta, ", or too few for a derivative")
            return factorial(order) * beta / self.bandwidth**order

        return at_points(derivative, t)

    def _estimate(self, t: Array) -> Array:
        return self._beta(t, self.degree, 0)

    def _at_groups(self, groups: Groups, h: float, rough: bool) -> Array:
        return fit_at_groups(groups, self.kernel, h, self.degree, rough)

    def _beta(self, t: Array, degree: int, order: int) -> Array:
        """Two rows: the coefficient of v^order, and the leverage of a row at t."""
        mean, sd = self._mean_and_sd

        def fit(t: Array) -> Array:
            values, doubtful = fit_at(self._sums, t, degree, order, mean, sd)
            if doubtful.any():
                careful = partial(self._from_rows, degree=degree, order=order)
                values[:, doubtful] = in_order(careful, t[doubtful])
            return values

        if len(t) > MANY and self._sums.is_binned(t):
            return interpolated(fit, t, self.bandwidth, sd)
        return in_parts(fit, t)

    def _from_rows(self, t: Array, degree: int, order: int) -> Array:
        """The same two rows at sorted t, as Σ WᵢYᵢ."""

        def fit(t: Array) -> Array:
            values = np.full((2, len(t)), np.nan)
            for groups, i, window, W, own in self._blocks(self._near, t, degree, order):
                values[:, i] = np.nan_to_num(values[:, i])
                values[0, i] += W @ groups.y[window]
                values[1, i] += own
            return values

        if len(t) > 2048 and self._too_many_terms(self._groups, t, self.bandwidth):
            return interpolated(fit, t, self.bandwidth, self._mean_and_sd[1])
        return fit(t)

    def _weights(self, t: Array) -> Array:
        groups = self._groups

        def weights(t: Array) -> Array:
            W = np.zeros((len(t), len(groups.x)))
            blocks = self._blocks(lambda *_: groups, t, self.degree)
            for _, i, window, block, _ in blocks:
                W[i, window] += block
            return W.T

        return self._share_out(in_order(weights, t).T)

    def _blocks(self, near: Any, t: Array, degree: int, order: int = 0) -> Any:
        tame = degree > 0 and not self.exact
        return local_weights(near, t, self.kernel, self.bandwidth, degree, order, tame)

    # The rest only saves time on large samples.

    @cached_property
    def _sums(self) -> KernelSum:
        columns = [None, self.y]
        return KernelSum(self.x, self.kernel, self.bandwidth, columns, self.exact)

    @cached_property
    def _mean_and_sd(self) -> tuple[float, float]:
        """The mean of y, and a quick sd that errs on the low, safe side."""
        y, mean = self.y, self.y.mean()
        some = y[:: 1 + len(y) // 4096] - mean
        return mean, min(some @ some / len(some), abs(y @ y / len(y) - mean**2)) ** 0.5

    @cached_property
    def _tails(self) -> tuple[float, float, Groups]:
        """The ends of the middle 90% of x, and the rows beyond them."""
        low, high = np.quantile(self.x[:: len(self.x) // 1000], [0.05, 0.95])
        rows = np.flatnonzero((self.x <= low) | (self.x >= high))
        return low, high, pool(self.x[rows], self.y[rows])

    @cached_property
    def _condensed(self) -> Groups:
        starts = cell_starts(self._groups.x, self.bandwidth / CELLS, least=8 * CELLS)
        return condense(self._groups, starts)

    def _too_many_terms(self, groups: Groups, t: Array, h: Array | float) -> bool:
        first, last = Windows(groups.x, [], self.kernel).limits(t, h)
        return (last - first).sum() > MAX_ROW_TERMS and not self._sums.is_direct(t)

    def _near(self, t: Array, h: Array) -> Groups:
        """The rows that these windows reach, which are often just the two tails."""
        groups, radius = None, 1.5 * self.kernel.reach * h
        if len(self.x) > MANY:
            low, high, tails = self._tails
            if np.all((t + radius < low) | (t - radius > high)):
                groups = tails
        groups = groups or self._groups
        return self._condensed if self._too_many_terms(groups, t, h) else groups
