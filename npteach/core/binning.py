"""Binning, which swaps many rows for totals on a fine grid in one pass over them."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import fft

from .inputs import Array

CHUNK = 32_768  # Arrays of this length stay in the processor's cache.

Columns = Sequence[Array | None]  # Weights to be summed. None stands for ones.


def chunks(length: int, size: int = CHUNK) -> list[slice]:
    """Slices that cover an array, a piece at a time."""
    return [slice(start, start + size) for start in range(0, length, size)]


def count_up_to(marks: Array, t: Array) -> Array:
    """How many of the sorted marks lie at or below each t.

    One binary search serves all the t at once. If they are many and in no order, that
    is several times as fast as np.searchsorted.
    """
    if len(t) < max(2_000, len(marks)):
        return np.searchsorted(marks, t, side="right")
    padded = np.r_[-np.inf, marks, np.full(len(marks), np.nan)]
    count = np.zeros(len(t), np.intp)
    for step in 2 ** np.arange(len(marks).bit_length())[::-1]:
        count += step * (padded[step:].take(count) <= t)
    return count


def chunked(function: Callable[[Array], Array], t: Array) -> Array:
    """Apply a function that treats each t alone, a chunk of them at a time."""
    first = function(t[:CHUNK])
    values = np.empty((*first.shape[:-1], len(t)), first.dtype)
    for rows in chunks(len(t)):
        values[..., rows] = function(t[rows]) if rows.start else first
    return values


def sort_rows(x: Array, columns: Columns) -> tuple[Array, Columns]:
    """x in increasing order, and the columns to match."""
    if np.all(x[:-1] <= x[1:]):
        return x, columns
    if all(w is None for w in columns):
        return np.sort(x), columns  # Several times faster than argsort.
    return _select(x, columns, np.argsort(x))


def _select(x: Array, columns: Columns, rows: Array | slice) -> tuple[Array, Columns]:
    return x[rows], [w if w is None else w[rows] for w in columns]


def cell_sums(
    x: Array, columns: Columns, origin: float, step: float, size: int
) -> Array:
    """Σw and Σwu in each cell [j, j + 1) of u = (x − origin)/step, for each column."""
    sums = np.zeros((2, len(columns), size))
    for rows in chunks(len(x)):
        u = x[rows] - origin
        u *= 1 / step
        cell = u.astype(np.intp)
        for w, total, moment in zip(columns, *sums):
            np.add.at(total, cell, 1.0 if w is None else w[rows])
            np.add.at(moment, cell, u if w is None else u * w[rows])
    return sums


def cell_means(x: Array, columns: Columns, cells: int) -> tuple[Array, Array, float]:
    """Pool the rows in equal cells across the range of x, which needs no sorting.

    Returns each occupied cell's mean x, weighted by the first column; its total of
    each column; and the cells' width.

    >>> cell_means(np.array([0.0, 0.5, 4.0]), [None], cells=4)
    (array([0.25, 4.  ]), array([[2., 1.]]), 1.0)
    """
    low = x.min()
    width = float(x.max() - low) / cells or 1.0
    sums = cell_sums(x, columns, low, width, cells + 1)
    totals, moments = sums.compress(sums[0, 0] > 0, axis=2)
    return low + width * (moments[0] / totals[0]), totals, width


def linear_bins(
    x: Array, columns: Columns, origin: float, step: float, size: int
) -> Array:
    """Share each weight between the two nearest nodes origin + step·(0, …, size − 1).

    Every x must lie on that grid's range, below its last node.

    >>> linear_bins(np.array([0.25, 1.0]), [None], origin=0, step=1, size=3)
    array([[0.75, 1.25, 0.  ]])
    """
    bins, moved = cell_sums(x, columns, origin, step, size)
    moved -= bins * np.arange(size)  # A row gives the share u − j to node j + 1.
    bins -= moved
    bins[:, 1:] += moved[:, :-1]
    return bins


class Lattice:
    """Data binned finely, with long empty stretches cut out.

    Nothing interacts across more than ``span`` nodes, so the line is divided into
    blocks of that length. If the data's range needs too many, as with heavy tails,
    ``keep(counts)`` picks the blocks worth binning. Those are laid end to end, with an
    empty block on each side, and ``rest`` holds the x and columns of the other rows.
    """

    def __init__(
        self,
        x: Array,
        columns: Columns,
        step: float,
        span: int,
        keep: Callable[[Array], Array],
    ) -> None:
        self.span, self.width, self.origin = span, span * step, x.min()
        self.rest = _select(x, columns, slice(0))
        extent = (x.max() - self.origin) / self.width
        if extent * span <= max(len(x) / 4, 2**16):  # Few nodes, so keep them all.
            self.blocks = np.arange(-1.0, extent + 2)
            origin = self.origin - self.width
        else:
            x, columns = sort_rows(x, columns)
            self.origin = x[len(x) // 2]  # An outlier would cost us digits.
            block, through = self._block(x)
            starts = np.flatnonzero(np.r_[True, block[1:] > block[:-1]])
            block, counts = block[starts], np.diff(starts, append=len(x))
            kept = keep(counts)
            with_neighbours = block[kept, None] + [-1, 0, 1]
            self.blocks = np.unique(np.append(with_neighbours, 0))
            through += np.searchsorted(self.blocks, block).repeat(counts)
            self.rest = _select(x, columns, np.repeat(~kept, counts))
            x, columns = _select(through, columns, np.repeat(kept, counts))
            origin, step = 0.0, 1 / span
        self.bins = linear_bins(x, columns, origin, step, len(self.blocks) * span + 2)

    def _block(self, t: Array) -> tuple[Array, Array]:
        """The block that holds each t, and how far through it t lies."""
        position = (t - self.origin) / self.width
        block = np.floor(position)
        position -= block
        return block, position

    def convolve(self, taps: Array) -> Array:
        """At each node, Σ taps[span + j] × (the bin j nodes to its right)."""
        size = self.bins.shape[-1]
        length = fft.next_fast_len(size + 2 * self.span, real=True)
        product = fft.rfft(self.bins, length) * fft.rfft(taps[..., ::-1], length)
        return fft.irfft(product, length)[..., self.span : self.span + size]

    def read(self, values: Array, t: Array) -> Array:
        """Interpolate values at the nodes. A stretch that was cut out is one point."""
        values = np.ascontiguousarray(values)  # Or each take would copy it.

        def read(t: Array) -> Array:
            block, through = self._block(t)
            rank = count_up_to(self.blocks, block - 1)
            through *= self.blocks.take(rank, mode="clip") == block
            position = (rank + through) * self.span
            node = position.astype(np.intp)
            left, right = values.take(node, axis=-1), values.take(node + 1, axis=-1)
            return left + (position - node) * (right - left)

        return chunked(read, t)

    def autocorrelation(self) -> Array:
        """Σ bin[i]·bin[i + lag] in the first column, for lags below ``span``."""
        length = fft.next_fast_len(self.bins.shape[-1], real=True)
        power = np.abs(fft.rfft(self.bins[0], length)) ** 2
        return fft.irfft(power, length)[: self.span]
