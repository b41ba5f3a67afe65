"""Knots, and polynomials on the intervals between them.

A polynomial on an interval is held as its coefficients of 1, u, u², …, where u is how
far x lies through the interval. The data are visited a chunk at a time.
"""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import sparse

from ..core.binning import chunked, chunks, count_up_to
from ..core.inputs import Array
from ..core.ties import run_starts


class Intervals:
    """The intervals between about ``size`` knots for x, and one beyond each end.

    Attributes
    ----------
    knots, complete
        The knots, and whether every distinct x is one.
    """

    def __init__(self, x: Array, size: int) -> None:
        self.x, self.size = x, size
        self.knots, self.complete = _place_knots(x, size)
        self.span = self.knots[-1] - self.knots[0]
        self.starts = np.r_[self.knots[0], self.knots]
        self.widths = np.r_[self.span, np.diff(self.knots), self.span]
        self._of_data = chunked(lambda t: count_up_to(self.knots, t).astype("int16"), x)

    def _locate(self, t: Array, rows: slice) -> tuple[Array, Array]:
        """The interval j that holds each of these rows of t, and u."""
        if t is self.x:
            j = self._of_data[rows].astype(np.intp)
        else:
            j = count_up_to(self.knots, t[rows])
        u = t[rows] - self.starts.take(j)
        u /= self.widths.take(j)
        return j, u

    def walk(self, t: Array) -> Iterator[tuple[slice, Array, Array]]:
        """The (rows, j, u) for each chunk of t."""
        return ((rows, *self._locate(t, rows)) for rows in chunks(len(t)))

    def sums(self, w: Array, powers: int, less: float = 0) -> Array:
        """Σ (wᵢ − less)uᵢᵏ over each interval, with shape (intervals, powers)."""
        sums = np.zeros((powers, len(self.widths)))
        for rows, j, u in self.walk(self.x):
            terms = w[rows] - less
            for total in sums:
                np.add.at(total, j, terms)
                terms *= u
        return sums.T

    def piecewise(self, coefficients: Array, t: Array) -> Array:
        """The values at t of the polynomials that have a row of coefficients each."""
        values = np.empty(len(t))
        for rows, j, u in self.walk(t):
            values[rows] = polyval(u, coefficients.T.take(j, axis=1), tensor=False)
        return values

    def local(self, t: Array, rows: slice = slice(None)) -> sparse.csr_array:
        """A sparse matrix of 1, u, u², u³, in the four columns of each t's interval."""
        j, u = self._locate(t, rows)
        powers, columns = np.empty((len(u), 4)), np.empty((len(u), 4), np.int32)
        power, first = np.ones(len(u)), 4 * j.astype(np.int32)
        for k in range(4):
            powers[:, k], columns[:, k] = power, first + k
            power *= u
        starts = np.arange(0, powers.size + 1, 4, dtype=np.int32)
        shape = len(u), 4 * len(self.widths)
        return sparse.csr_array((powers.ravel(), columns.ravel(), starts), shape)

    def misses(self, residuals: Array, noise: float) -> bool:
        """Whether residuals above rounding ``noise`` vary faster than the knots.

        Cut each interval in eight. Within the parts, products of two residuals sum
        to about 0 if they are noise; we ask for four standard errors more.
        """
        sums, squares = np.zeros((2, 8 * len(self.widths)))
        for rows, j, u in self.walk(self.x):
            part = 8 * j + (8 * u).astype(np.intp)
            np.add.at(sums, part, residuals[rows])
            np.add.at(squares, part, residuals[rows] ** 2)
        excess = (sums @ sums - squares.sum()) * (squares.sum() > noise)
        return excess > 4 * np.sqrt(2 * squares @ squares)


def _place_knots(x: Array, size: int) -> tuple[Array, bool]:
    """Every distinct x, or about ``size`` of them; and whether that was all."""
    x = np.sort(x)
    starts = run_starts(x)
    x = x[starts] if len(starts) < len(x) else x
    del starts
    if len(x) <= size:
        return x, True
    # A spline's local bandwidth goes as density^(−1/4), so thin tails need more knots
    # than quantiles give them. Half follow that law, or fewer if knots are scarce.
    share = np.diff(x)
    share **= 0.75
    for _ in range(6):  # However wide a gap is, it needs only a knot at each end.
        np.minimum(share, limit := 2 * share.sum() / size, out=share)
    wide = np.flatnonzero(share == limit)
    tails = min(0.5, size / 80)
    share *= tails / share.sum()
    share += (1 - tails) / len(share)
    passed = np.cumsum(share, out=share)
    # The offset keeps evenly spaced x from landing exactly on a mark.
    marks = np.arange(1, size - 1) / (size - 1) + 1e-9
    chosen = np.r_[0, np.searchsorted(passed, marks) + 1, wide, wide + 1, len(share)]
    return x[np.unique(chosen)], False
