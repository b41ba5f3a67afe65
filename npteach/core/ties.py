"""Runs of sorted values that are tied, or so close that they may be pooled."""

import numpy as np
from numpy.typing import NDArray

from .binning import chunks
from .inputs import ROUNDING, Array
from .sums import SMALL


def run_starts(x: Array) -> NDArray[np.intp]:
    """Where each distinct value begins in sorted x. Rounding error is not distinct.

    >>> run_starts(np.array([0.3, 0.1 + 0.2, 1.0]))
    array([0, 2])
    """
    # Dense values far from 0, such as timestamps, must not all join in one chain.
    new, extent = np.ones(len(x), dtype=bool), x[-1] - x[0]
    most = 1e-7 * extent if extent > ROUNDING * abs(x[-1]) else np.inf
    for rows in chunks(len(x) - 1):
        below, above = x[:-1][rows], x[1:][rows]
        new[1:][rows] = above - below > np.minimum(ROUNDING * np.abs(above), most)
    return np.flatnonzero(new)


def cell_starts(x: Array, width: float, least: int = 0) -> NDArray[np.intp]:
    """Where each cell of this width begins in sorted x.

    Further cuts keep any cell to 1/``least`` of the range, and of the rows.
    """
    if least and x[-1] > x[0]:
        width = min(width, (x[-1] - x[0]) / least)
    cell = x - x[len(x) // 2]
    cell /= width
    np.rint(cell, out=cell)
    new = np.r_[True, cell[1:] != cell[:-1]]
    if least:
        new[:: 1 + len(x) // least] = True
    return np.flatnonzero(new)


class Runs:
    """The runs of ties in sorted x. A width pools a large sample by `cell_starts`.

    >>> runs = Runs(np.array([1.0, 1.0, 2.0]))
    >>> runs.count, runs.mean(np.array([3.0, 5.0, 9.0]))
    (array([2, 1]), array([4., 9.]))
    """

    def __init__(self, x: Array, width: float = 0, least: int = 0) -> None:
        self.starts = run_starts(x)
        if width and len(self.starts) > SMALL:
            self.starts = self.starts[cell_starts(x[self.starts], width, least)]
        self.count = np.diff(self.starts, append=len(x))

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts)

    def mean(self, values: Array) -> Array:
        """It is measured from the first member, so that equal values stay equal."""
        first = values[self.starts]
        return first + self.total(values - first.repeat(self.count)) / self.count
