"""The window: it hands a formula the rows within a kernel's reach of some points.

Only this module knows about sorting and blocks. A formula is a function of v, which
holds (Xᵢ − t)/h with a row for each point t, and of those rows of data.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .inputs import ROUNDING, Array
from .kernels import Kernel
from .rows import CHUNK, SMALL, Near, Rows, chunks

Formula = Callable[..., Array]


class Accuracy(NamedTuple):
    """How finely rows are pooled.

    Attributes
    ----------
    cells, nodes
        To the kernel's standard deviation: the number of cells, and the number of
        stretches across which a formula may be interpolated.
    small
        Up to this many distinct values are left as they are.
    corners
        Whether a cell must never straddle a corner of the kernel.
    """

    cells: int
    nodes: int
    small: int
    corners: bool


# Moving a cell's rows to their mean errs by at most 1/(8·40²) of a Gaussian's peak.
FINE = Accuracy(40, 40, SMALL, corners=True)
COARSE = Accuracy(8, 3, 300, corners=False)  # For a search, which only compares fits.
EXACT = FINE._replace(small=2**60)


class Window:
    """The rows, pooled as far as this kernel and bandwidth allow.

    >>> K = npt.KERNELS["triangular"]
    >>> window = Window(Rows(np.array([0.0, 1.0, 3.0])), K, h=2.0)
    >>> window(lambda v, rows: np.vecdot(K(v), rows.weight), np.array([0.0, 9.0]))
    array([1.5, 0. ])
    """

    def __init__(
        self, rows: Rows, K: Kernel, h: float, accuracy: Accuracy = FINE
    ) -> None:
        self.K, self.h, self.accuracy = K, h, accuracy
        sd = h * K.sd * (K.smooth or not accuracy.corners)
        self.step, width = sd / accuracy.nodes, sd / accuracy.cells
        if accuracy.corners and rows.y is not None and len(rows) > accuracy.small:
            # A regression feels the noise in a thin cell, and the slope in a wide one.
            self.step = width = min(width, 4 * rows.spacing or np.inf)
            self.cells, self.reach = rows.pooled(width, accuracy.small, 4), K.reach
        else:  # Beside the error of pooling, a Gaussian kernel is nothing past 6h.
            self.cells = rows.pooled(width, accuracy.small)
            self.reach = min(K.reach, 6) if self.cells.width else K.reach

    def __call__(self, formula: Formula, t: Array) -> Array:
        """The formula's values, with one for each t along their last axis."""
        return self.at(lambda t: self.apply(formula, t, self.h), t)

    def at(self, function: Callable[[Array], Array], t: Array) -> Array:
        """Call a function of t. Many t are pooled too, and it is interpolated."""
        if len(t) <= min(small := self.accuracy.small, SMALL):
            return function(t)
        affordable = max(small, small**2 // len(self.cells.x))
        cell = Rows(t).pooled(self.step, affordable).label
        low, high = np.full((2, cell.max() + 1), [[np.inf], [-np.inf]])
        np.minimum.at(low, cell, t)
        np.maximum.at(high, cell, t)
        nodes, ends = np.unique(np.r_[low, high], return_inverse=True)
        left, right = np.split(function(nodes)[..., ends], 2, axis=-1)
        share = ((t - low[cell]) / (high - low + 1e-300)[cell]).clip(1e-300, 1 - 1e-16)
        return (1 - share) * left.take(cell, -1) + share * right.take(cell, -1)

    def apply(self, formula: Formula, t: Array, h: Array | float) -> Array:
        """The formula's values at each t, with one h for all or one for each."""
        h = forgiving(self.K, t, h)
        (first, last), cells = self._limits(t, h), self.cells
        # Where a window is crowded, it gets cells of its own, which end at its corners.
        half = int(self.accuracy.cells * self.reach / self.K.sd)
        large = bool(cells.width) or len(cells.x) > self.accuracy.small
        crowded = (last - first > 4 * half) & large
        many, points, parts = np.flatnonzero(crowded), [], []
        sets = (many[some] for some in chunks(len(many), CHUNK // (2 * half)))
        merged = ((i, self._merged(t[i], first[i], last[i], half)) for i in sets)
        runs = self._blocks(np.flatnonzero(~crowded), first, last)
        for i, near in chain((run[:2] for run in runs), merged):
            points.append(i)
            parts.append(formula((near.x - t[i, None]) / h[i, None], near))
        return np.concatenate(parts, axis=-1)[..., np.argsort(np.concatenate(points))]

    def matrix(self, formula: Formula, t: Array, h: Array | float) -> sparse.csr_array:
        """A value for each t and each cell. Here the formula also takes t's indexes."""
        h, parts = forgiving(self.K, t, h), []
        for i, near, first in self._blocks(np.arange(len(t)), *self._limits(t, h)):
            values = formula((near.x - t[i, None]) / h[i, None], near, i)
            row, column = np.nonzero(values)
            parts.append((values[row, column], i[row], first[row] + column))
        values, *places = map(np.concatenate, zip(*parts))
        return sparse.csr_array((values, places), (len(t), len(self.cells.x)))

    def _limits(self, t: Array, h: Array) -> tuple[Array, Array]:
        """The window of each t is x[first:last], with one cell to spare at each end."""
        x, radius = self.cells.x, self.reach * h
        if self.K.support == np.inf:
            # Terms are negligible only beside the largest, which may be left out.
            i = np.searchsorted(x, t) + np.arange(-2, 2)[:, None]
            distances = np.abs(x.take(i, mode="clip") - t)
            distances[(i < 0) | (i >= len(x))] = np.inf
            radius = np.hypot(radius, np.sort(distances, axis=0)[1])
        first = np.searchsorted(x, t - radius, side="left") - 1
        last = np.searchsorted(x, t + radius, side="right") + 1
        return np.maximum(first, 0), np.minimum(last, len(x))

    def _blocks(
        self, points: Array, first: Array, last: Array
    ) -> Iterator[tuple[Array, Near, Array]]:
        """Sets of points that fit in the cache, their cells, and where those start."""
        sizes = last - first
        points = points[np.argsort(-sizes[points], kind="stable")]
        while len(points):  # Each set's windows are made as long as its longest.
            length = sizes[points[0]]
            some, points = np.split(points, [1 + CHUNK // length])
            start = np.minimum(first[some], len(self.cells.x) - length)
            yield some, self.cells.runs(start, length), start

    def _merged(self, t: Array, first: Array, last: Array, half: int) -> Near:
        """Each window as ``half`` even cells on each side of its t.

        The cells on either side of each end, which may straddle it, are kept apart.
        """
        low, high = self.cells.x[[first + 2, last - 3]]
        middle = t.clip(low, high)
        edges = np.linspace([low, middle], [middle, high], half, False, axis=2)
        inner = np.searchsorted(self.cells.x, np.hstack([*edges]))
        cuts = np.c_[first, first + 1, inner, last - 2, last - 1, last]
        return self.cells.merged(cuts)


def forgiving(K: Kernel, t: Array, h: Array | float) -> Array:
    """h for each t, stretched so that a box holds a value that rounding put outside."""
    slack = np.minimum(ROUNDING * (np.abs(t) + h), 1e-3 * h)
    return h + (K.name == "rectangular") * slack


def neighbour_distance(x: Array) -> Array:
    """The distance from each of the sorted x to its closer neighbour."""
    gaps = np.diff(x, prepend=-np.inf, append=np.inf)
    return np.minimum(gaps[:-1], gaps[1:])
