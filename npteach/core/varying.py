"""Kernel sums in which each centre has its own bandwidth.

A centre reaches a window of sorted points. `gather` sums over the points for each
centre, and `scatter` over the centres for each point. Centres that lie close together,
with bandwidths within a factor of 2, form a group. A group with few terms is summed
term by term. In a busy one, K is written as Σⱼ aⱼ(centre)·bⱼ(point), so that one sum
serves the whole group: exactly for a compact kernel, which is a polynomial, and on a
lattice for the Gaussian kernel, to within 3e-5 of the peak.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.polynomial import Polynomial, chebyshev
from numpy.polynomial.polynomial import polyvander

from .binning import Columns, Lattice
from .inputs import Array
from .kernels import GAUSSIAN, Compact, Kernel
from .sums import is_small
from .windows import Indices, Windows

NODES = 192  # Lattice nodes to a group's widest bandwidth.
SPAN = round(NODES * GAUSSIAN.reach)
DEGREE = 7  # Of the polynomial in log h that stands in for the Gaussian kernel.
BATCH = 2**19  # Centres to handle at once, which bounds the memory.


def gather(points: Windows, centres: Array, h: Array, exact: bool) -> Array:
    """Σ K((point − centre)/h) over the points, for each increasing centre."""
    K, sums = points.kernel, np.empty(len(centres))
    direct = exact or is_small(len(points.x), len(centres))
    for rows, group in _groups(points, centres, h, direct):
        if group:
            sums[rows] = group.gather()
        else:
            for i, _, v in points.blocks(centres[rows], h[rows], nearest=0 * h[rows]):
                sums[rows[i]] = K(v).sum(axis=1)
    return sums


def scatter(
    points: Windows, centres: Array, h: Array, exact: bool, integrate: bool = False
) -> Array:
    """Σ K((point − centre)/h)/h over increasing centres, or its integral, at points."""
    K, sums = points.kernel, np.zeros(len(points.x))
    passed = np.zeros(len(sums) + 1, np.int32)  # Kernels that end before each point.
    direct = exact or is_small(len(centres), len(sums))
    for rows, group in _groups(points, centres, h, direct):
        w = np.ones(len(rows)) if integrate else 1 / h[rows]
        if group:
            sums[group.window] += group.scatter(w, integrate)
            passed[group.window.stop] += len(rows)
        else:
            for i, window, v in points.blocks(
                centres[rows], h[rows], nearest=0 * h[rows]
            ):
                sums[window] += w[i] @ (K.cdf(v) if integrate else K(v))
                passed[window.stop] += len(v)
    if integrate:
        sums += passed.cumsum(out=passed)[:-1]
    return sums


def _groups(
    points: Windows, centres: Array, h: Array, direct: bool
) -> Iterator[tuple[Indices, "Group | None"]]:
    """Yield the rows of each busy group with that group, and other rows with None."""
    K = points.kernel
    busy = 20_000 if isinstance(K, Compact) else 300_000  # Terms that cost as much.
    for start in range(0, len(h), BATCH):
        batch = np.arange(start, min(start + BATCH, len(h)))
        if direct:
            yield batch, None
            continue
        narrowest, done = h[batch].min(), np.zeros(len(batch), bool)
        octaves = np.log2(h[batch] / narrowest).astype(int)
        for octave in np.flatnonzero(np.bincount(octaves)):
            rows, widest = batch[octaves == octave], narrowest * 2.0 ** (octave + 1)
            c = centres[rows]
            first, last = points.limits(c, h[rows], nearest=0 * c)
            cells = np.floor((c - c[len(c) // 2]) / (K.reach * widest))
            edges = np.flatnonzero(np.r_[1, np.diff(cells), 1])
            for j in np.flatnonzero(np.add.reduceat(last - first, edges[:-1]) > busy):
                i = slice(edges[j], edges[j + 1])
                done[rows[i] - start] = True
                yield (
                    rows[i],
                    Group(points, c[i], h[rows[i]], widest, first[i], last[i]),
                )
        yield batch[~done], None


class Group:
    """Some centres c and the points y that they reach, in units of ``widest``."""

    def __init__(
        self,
        points: Windows,
        c: Array,
        h: Array,
        widest: float,
        first: Indices,
        last: Indices,
    ) -> None:
        self.kernel: Kernel = points.kernel
        self.window = slice(first.min(), last.max())
        origin = c[len(c) // 2]  # Small numbers lose little to rounding.
        self.y = (points.x[self.window] - origin) / widest
        self.c, self.h = (c - origin) / widest, h / widest
        self.first, self.last = first - self.window.start, last - self.window.start

    def gather(self) -> Array:
        """Σ K over the points, for each centre."""
        if isinstance(K := self.kernel, Compact):
            changes = list(self._changes(K, integrate=False))
            sums, power = np.zeros(len(self.c)), np.ones(len(self.y))
            for j in range(len(K.polynomial)):
                totals = np.r_[0, power.cumsum()]
                sums -= sum(a[j] * totals[i] for i, a in changes)
                power *= self.y
            return sums
        lattice = _lattice(self.y, [None])
        sums = lattice.read(lattice.convolve(_taps(False)), self.c)
        return np.einsum("ji,ji->i", self._chebyshev(), sums)

    def scatter(self, w: Array, integrate: bool) -> Array:
        """Σ w·K, or Σ w·∫K, over the centres, for each point."""
        if isinstance(K := self.kernel, Compact):
            changes, sums = list(self._changes(K, integrate)), np.zeros(len(self.y))
            for j in reversed(range(len(K.polynomial) + integrate)):  # Horner's rule.
                steps = np.zeros(len(sums) + 1)
                for i, a in changes:
                    np.add.at(steps, i, w * a[j])
                sums *= self.y
                sums += steps.cumsum(out=steps)[:-1]
        else:
            lattice = _lattice(self.c, list(w * self._chebyshev()))
            table = lattice.convolve(_taps(integrate)).sum(axis=0)
            sums = lattice.read(table.cumsum() if integrate else table, self.y)
        sums[sums <= 1e-12 * w.sum()] = 0  # So little is rounding error.
        return sums

    def _changes(self, K: Compact, integrate: bool) -> Iterator[tuple[Indices, Array]]:
        """Where kernels start, peak and end, and how their coefficients of yʲ jump."""
        left, right = K.polynomial(Polynomial([0, -1])), K.polynomial
        if integrate:
            left, right = left.integ(k=0.5), right.integ(k=0.5)
        middle = np.searchsorted(self.y, self.c).clip(self.first, self.last)
        changes = [left, right - left, float(integrate) - right]
        for where, p in zip([self.first, middle, self.last], changes):
            if p.coef.any():
                yield where, _taylor(p.coef, len(right), -self.c / self.h, self.h)

    def _chebyshev(self) -> Array:
        return chebyshev.chebvander(1 + 2 * np.log2(self.h), DEGREE).T


def _lattice(x: Array, columns: Columns) -> Lattice:
    return Lattice(x, columns, 1 / NODES, SPAN, keep=lambda counts: counts > 0)


def _taylor(coef: Array, size: int, v: Array, h: Array) -> Array:
    """The coefficients of y in p(v + y/h), by Horner's rule applied repeatedly."""
    a = np.zeros((size, len(v)))
    a[: len(coef)] = coef[:, None]
    for j in range(size - 1):
        for k in range(size - 2, j - 1, -1):
            a[k] += v * a[k + 1]
    return a / polyvander(h, size - 1).T


@cache
def _taps(integrate: bool) -> Array:
    """The bⱼ(u) in φ(u/h) ≈ Σ Tⱼ(1 + 2·log₂h)·bⱼ(u), for h from ½ to 1."""
    s = chebyshev.chebpts1(DEGREE + 1)
    v = np.arange(-SPAN, SPAN + 2) / NODES / 2 ** ((s[:, None] - 1) / 2)
    values = np.diff(GAUSSIAN.cdf(v)) if integrate else GAUSSIAN(v[:, :-1])
    return chebyshev.chebfit(s, values, DEGREE)
