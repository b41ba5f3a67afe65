"""Rows pooled into groups: exactly where x is tied, or nearly so where it is dense."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.binning import cell_means
from ..core.inputs import Array
from ..core.ties import run_starts
from ..core.windows import Indices, in_order

LEVELS = 12  # So few distinct x may be categories, each with a mean of its own.


@dataclass(frozen=True)
class Groups:
    """Increasing x, with each group's size, mean of y, and sum of squares about it."""

    x: Array
    count: Array
    y: Array
    squares: Array

    @cached_property
    def edges(self) -> Array:
        """The first x, the midpoints between neighbours, and the last x."""
        edges = np.r_[self.x[0], self.x]
        edges[1:-1] += np.diff(self.x) / 2
        return edges

    def containing(self, x: Array) -> Indices:
        """The group that is closest to each x."""
        return in_order(self.edges[1:-1].searchsorted, x)

    def may_be_chased(self, df: float) -> bool:
        """Whether x is often tied, and a fit spends a df on every four values or fewer.

        Copies of a row, or rows from one household, share their noise. So they predict
        each other, and reward a curve that chases each x. The means at each x do not.
        """
        return LEVELS < len(self.x) <= min(0.9 * self.count.sum(), 4 * df)

    def merge(self, starts: Indices) -> "Groups":
        """Join each run of groups that begins at one of ``starts``."""
        if len(starts) == len(self.x):
            return self
        lengths = np.diff(starts, append=len(self.x))
        count = np.add.reduceat(self.count, starts)

        def total(values: Array, centres: Array, power: int) -> Array:
            terms = np.repeat(centres, lengths)
            np.subtract(values, terms, out=terms)
            terms **= power
            terms *= self.count
            return np.add.reduceat(terms, starts)

        # Means are measured from the first member, so that equal values stay equal.
        x, y = (v[starts] + total(v, v[starts], 1) / count for v in (self.x, self.y))
        squares = np.add.reduceat(self.squares, starts) + total(self.y, y, 2)
        return Groups(x, count, y, squares)


def pool(x: Array, y: Array, count: Array | None = None) -> Groups:
    """Sort the rows, and pool those with the same x.

    >>> pool(np.array([2.0, 1.0, 2.0]), np.array([3.0, 7.0, 5.0])).y
    array([7., 4.])
    """
    order = np.argsort(x)
    count = np.broadcast_to(1.0, len(x)) if count is None else count[order]
    x, y = x.take(order), y.take(order)
    del order  # On ten million rows, every array counts.
    return Groups(x, count, y, np.broadcast_to(0.0, len(x))).merge(run_starts(x))


def pool_in_cells(x: Array, y: Array, cells: int) -> Groups:
    """Pool the rows within equal cells across the range of x. It needs no sorting."""
    v = y - (centre := y.mean())
    means, (count, total, squares), _ = cell_means(x, [None, v, v * v], cells)
    squares = np.maximum(squares - total**2 / count, 0)
    return Groups(means, count, centre + total / count, squares)


def condense(groups: Groups, starts: Indices) -> Groups:
    """Replace each run by two points, which keep its means, variance and slope."""
    means = groups.merge(starts)
    dx = groups.x - np.repeat(means.x, np.diff(starts, append=len(groups.x)))
    sd = np.sqrt(np.add.reduceat(groups.count * dx * dx, starts) / means.count)
    dx *= groups.count * (groups.y - groups.y.mean())
    rise = np.add.reduceat(dx, starts) / means.count / np.where(sd > 0, sd, np.inf)
    x, y = np.r_[means.x - sd, means.x + sd], np.r_[means.y - rise, means.y + rise]
    return pool(x, y, np.tile(means.count / 2, 2))
