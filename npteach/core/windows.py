"""Sorted data, and the window of them that a kernel reaches from each point."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import factorial

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from .binning import CHUNK, Columns, sort_rows
from .inputs import ROUNDING, Array
from .kernels import Kernel

Indices = NDArray[np.intp]
Sides = list[tuple[Polynomial, Polynomial]]


def in_order(function: Callable[[Array], Array], t: Array) -> Array:
    """Apply a function that needs increasing t, and undo the sorting afterwards."""
    if np.all(t[:-1] <= t[1:]):
        return function(t)
    order = np.argsort(t)
    values = function(t[order])
    unsorted = np.empty_like(values)
    unsorted[..., order] = values
    return unsorted


def nearest_other(x: Array) -> Array:
    """The distance from each of the sorted x to its closer neighbour."""
    gaps = np.diff(x, prepend=-np.inf, append=np.inf)
    return np.minimum(gaps[:-1], gaps[1:])


def widened(kernel: Kernel, t: Array, h: Array | float) -> Array | float:
    """h, stretched so that a value within rounding error of a box's edge is in."""
    if kernel.name != "rectangular":
        return h
    return h + np.minimum(ROUNDING * (np.abs(t) + h), 1e-3 * h)


class Windows:
    """The data in increasing order, with their columns of weights.

    Methods take the points t in increasing order too, and an h that is one number or
    one for each t.
    """

    def __init__(self, x: Array, columns: Columns, kernel: Kernel) -> None:
        self.kernel, (self.x, columns) = kernel, sort_rows(x, columns)
        self.w = [np.broadcast_to(1.0, len(x)) if w is None else w for w in columns]

    def _stacked(self, rows: slice) -> Array:
        return np.array([w[rows] for w in self.w])

    def nearest(self, t: Array) -> Array:
        """The distance from each t to the closest observation."""
        i = np.searchsorted(self.x, t)
        return np.abs(self.x.take([i - 1, i], mode="clip") - t).min(axis=0)

    def limits(
        self, t: Array, h: Array | float, nearest: Array | None = None
    ) -> tuple[Indices, Indices]:
        """The window of each t is x[first:last]."""
        radius = self.kernel.reach * widened(self.kernel, t, h)
        if self.kernel.support == np.inf:
            # Far from the data every term is tiny, so compare with the largest.
            radius = np.hypot(radius, self.nearest(t) if nearest is None else nearest)
            radius *= 1.001
        first = np.searchsorted(self.x, t - radius, side="left")
        return first, np.searchsorted(self.x, t + radius, side="right")

    def blocks(
        self, t: Array, h: Array | float, nearest: Array | None = None
    ) -> Iterator[tuple[slice, slice, Array]]:
        """Yield (rows, window, v), where v = (x[window] − t[rows, None])/h.

        A block is small enough for the cache, unless one window alone is not.
        """
        first, last = self.limits(t, h, nearest)
        h = np.broadcast_to(widened(self.kernel, t, h), t.shape)
        start = 0
        while start < len(t):
            size = min(1024, 1 + CHUNK // (1 + last[start] - first[start]))
            while True:
                rows = slice(start, start + size)
                window = slice(first[rows].min(), last[rows].max())
                if size == 1 or size * (window.stop - window.start) <= 1.5 * CHUNK:
                    break
                size //= 2
            v = self.x[window] - t[rows, None]
            v /= h[rows, None]
            yield rows, window, v
            start += size

    def direct(self, t: Array, h: Array | float, powers: int = 1) -> Array:
        """Σ w vᵏ K(v), term by term, with shape (powers, columns, len(t))."""
        sums = np.zeros((powers, len(self.w), len(t)))
        for rows, window, v in self.blocks(t, h):
            terms, w = self.kernel(v), self._stacked(window)
            for k in range(powers):
                sums[k, :, rows] = w @ terms.T
                if k + 1 < powers:
                    terms *= v
        return sums

    def running(self, t: Array, h: float, sides: Sides) -> Array:
        """Σ w p(v) over each window, for polynomials given as (left, right) of t.

        Write v = u + a, where u is measured from the start of the observation's own
        cell. Then p(v) = Σₖ uᵏ p⁽ᵏ⁾(a)/k!, and a window's Σ w uᵏ is a difference of
        two running totals: the cost does not depend on how full the window is. Cells
        keep u small, so that little is lost to rounding.
        """
        # Small batches suit the cache, but each goes over a window's worth of data.
        first, last = self.limits(t[:: 1 + len(t) // 100], h)
        size = np.clip(2 * np.max(last - first), CHUNK, 32 * CHUNK)
        cuts = np.r_[0 : len(t) : size, np.searchsorted(t, self.x[::size]), len(t)]
        sums = np.empty((len(sides), len(self.w), len(t)))
        for a, b in pairwise(np.unique(cuts)):
            sums[..., a:b] = self._running(t[a:b], h, sides)
        return sums

    def _running(self, t: Array, h: float, sides: Sides) -> Array:
        """The sums for one batch of t, from only the data that it reaches."""
        width = 1.01 * self.kernel.support
        origin = self.x[len(self.x) // 2]
        first, last = self.limits(t, h)
        used = slice(first.min(), last.max())
        x, first, last = self.x[used], first - used.start, last - used.start
        u, s = (x - origin) / (width * h), (t - origin) / (width * h)
        home, middle = np.floor(s), np.searchsorted(x, t)
        cuts = [
            first,
            np.searchsorted(u, home).clip(first, middle),
            middle,
            np.searchsorted(u, home + 1).clip(middle, last),
            last,
        ]
        u -= np.floor(u)
        u *= width
        sums = np.zeros((len(sides), len(self.w), len(t)))
        terms, totals = self._stacked(used), np.zeros((len(self.w), len(u) + 1))
        for k in range(max(right.degree() for _, right in sides) + 1):
            np.cumsum(terms, axis=1, out=totals[:, 1:])
            terms *= u
            for piece, cell in enumerate([-1, 0, 0, 1]):
                inside = totals.take(cuts[piece + 1], 1) - totals.take(cuts[piece], 1)
                a = (home + cell - s) * width
                for total, pair in zip(sums, sides):
                    taylor = np.divide(pair[piece // 2].deriv(k).coef, factorial(k))
                    if taylor.any():
                        total += inside * np.polyval(taylor[::-1], a)
        return sums
