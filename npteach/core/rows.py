"""The data as weighted rows, and pooling: fewer rows for the same formula.

A sampling weight, a tied value and a fine bin are one thing here, a row with a weight.
Only this module knows about ties, bins and copies.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy.ndimage import median_filter

from .frozen import Frozen
from .inputs import ROUNDING, Array, as_clusters, as_vector, as_weights, same_rows

SMALL = 4_000  # With no more distinct values than this, only ties are pooled.
CHUNK = 32_768  # Arrays of this length stay in the processor's cache.


def observations(
    x: ArrayLike,
    y: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    *,
    checked: Array | None = None,
) -> Rows:
    """Check a caller's data, and drop the rows whose weight is zero.

    ``checked`` stands in for x where that is a table, which the caller has checked.
    """
    values = as_vector(x, "x") if checked is None else checked
    response = None if y is None else as_vector(y, "y")
    if y is not None:
        same_rows(x=x, y=y)
    labels = None if cluster is None else as_clusters(cluster, x)
    rows = Rows(values, response, None, labels)
    if weights is not None:
        rows = replace(rows, weight=(w := as_weights(weights, x))).take(w > 0)
    if cluster is not None and rows.cluster.max() < 1:
        raise ValueError("cluster has one label, and needs at least two clusters.")
    return rows


@dataclass(frozen=True, eq=False)
class Rows(Frozen):
    """A regressor, or a table of them, with what else is known about each row.

    Attributes
    ----------
    y
        The response, or None.
    weight
        Sampling weights with mean 1, or None if all are equal.
    cluster
        Labels 0, 1, … of the rows that share noise, or None.
    """

    x: Array
    y: Any = None
    weight: Any = None
    cluster: Any = None

    def __len__(self) -> int:
        return len(self.x)

    @property
    def w(self) -> Array:
        """Each row's weight."""
        return np.broadcast_to(1.0, len(self)) if self.weight is None else self.weight

    def weighted(self, values: Array) -> Array:
        """The values, each times its row's weight."""
        return values if self.weight is None else self.weight * values

    def mean(self, values: Array) -> float:
        """The weighted mean of a value for each row."""
        return float(np.average(values, weights=self.weight))

    def take(self, chosen: Array) -> Rows:
        """Some of the rows, with the weights rescaled and the clusters renumbered."""
        y, w, cluster = self.y, self.weight, self.cluster
        w = None if w is None else w[chosen] / w[chosen].mean()
        cluster = None if cluster is None else distinct(cluster[chosen])[1]
        return Rows(self.x[chosen], None if y is None else y[chosen], w, cluster)

    def with_response(self, y: Array) -> Rows:
        """The same rows with other values, which change nothing about who is a copy."""
        rows = replace(self, y=y)
        vars(rows)["originals"] = self.originals
        return rows

    @cached_property
    def spacing(self) -> float:
        """The median gap among an even sample of x: a width that hides no shape."""
        some = np.sort(self.x[:: 1 + len(self) // SMALL])
        return float(np.median(np.diff(some, append=some[-1])))

    @cached_property
    def fine(self) -> Cells:
        """Cells that hide no shape: ties alone, unless the rows are many."""
        return self.pooled(self.spacing * (len(self) > 10 * SMALL))

    @property
    def units(self) -> Array:
        """Labels of what is independent: clusters, or else rows with their copies."""
        labels = self.originals if self.cluster is None else self.cluster
        return np.arange(len(self)) if labels is None else labels

    @cached_property
    def originals(self) -> Array | None:
        """A label that exact copies of a row share, or None if there are no copies.

        Equal rows are copies only if the response is continuous: neighbouring values
        mostly have different x, yet hardly any value is met at two. Otherwise they are
        chance. So is a heap if x has ties, as when all the zeros are in one group.
        """
        if self.y is None or np.all(np.diff(np.sort(self.y))):
            return None
        label, values = pd.factorize(self.y, sort=True)
        shared, mixed = np.zeros(len(values), bool), np.zeros(len(values) - 1, bool)
        for x in np.atleast_2d(self.x.T):
            one = np.empty(len(values))
            one[label] = x
            shared[label[x != one[label]]] = True
            mixed |= one[1:] != one[:-1]
        if shared.mean() > 0.1 or 2 * mixed.sum() <= len(mixed):
            return None
        if not mixed.all():
            shared |= (count := np.bincount(label)) > without_heaps(count)
        alone = len(values) + np.arange(len(self))
        return pd.factorize(np.where(shared[label], alone, label))[0]

    @cached_property
    def copies(self) -> Array | float:
        """How many times each row occurs. Copies share their noise, as one row."""
        if self.cluster is not None or self.originals is None:
            return 1.0
        return np.bincount(self.originals)[self.originals]

    @cached_property
    def count(self) -> float:
        """The number of rows, with copies counted once."""
        return float(np.mean(1 / self.copies) * len(self))

    @cached_property
    def size(self) -> float:
        """The effective number of rows, (Σw)²/Σw², with copies counted once."""
        if self.weight is None and np.isscalar(self.copies):
            return float(len(self))
        return len(self) / self.mean(self.w * self.copies)

    def pooled(self, width: Any = 0.0, small: int = SMALL, least: int = 1) -> Cells:
        """Pool the rows in cells of this width, or else only where x is tied.

        A table has a width for each column. The rows of a cell that has fewer than
        ``least`` are left as they are.

        >>> cells = Rows(np.array([2.0, 1.0, 2.0]), np.array([3.0, 7.0, 5.0])).pooled()
        >>> cells.x, cells.weight, cells.total
        (array([1., 2.]), array([1., 2.]), array([7., 8.]))
        """
        if self.x.ndim > 1:
            keys = np.floor(self.x / width) if np.any(width) else self.x
            groups = pd.DataFrame(self.x).groupby([*keys.T])
            x = groups.mean() if np.any(width) else groups.first()
            return Cells(self, x.to_numpy(), groups.ngroup().to_numpy())
        if not width or has_few_values(self.x, small):
            return Cells(self, *distinct(self.x))

        # A table of cells spans the middle of the data, and needs no sorting. Its
        # first and last slots catch the rows beyond it.
        low, most = self.x.min(), 4 * CHUNK + len(self) // 8
        if (size := (self.x.max() - low) / width) > most:
            low, size = np.median(self.x[:: 1 + len(self) // SMALL]), most
            low -= most * width / 2
        slot, (weight, moment) = np.empty(len(self), int), np.zeros((2, int(size) + 4))
        for rows in chunks(len(self)):
            u = self.x[rows] - (low - 1.5 * width)
            u *= 1 / width
            slot[rows] = u.clip(0, len(weight) - 1, out=u)
            w = 1.0 if self.weight is None else self.weight[rows]
            np.add.at(weight, slot[rows], w)
            np.add.at(moment, slot[rows], u if self.weight is None else w * u)
        count = weight if self.weight is None else np.bincount(slot, None, len(weight))
        full = count >= least
        full[[0, -1]] = False
        x = low + width * (moment[full] / weight[full] - 1.5)
        slots = np.flatnonzero(full)
        if count[~full].any():
            alone = np.flatnonzero(~full.take(slot))
            values, own = distinct(self.x[alone])
            slot[alone] = len(full) + own
            x = np.r_[x, values]
            slots = np.r_[slots, len(full) + np.arange(len(values))]
            weight = np.r_[weight, np.bincount(own, self.w[alone])]
        slots = slots[order := np.argsort(x, kind="stable")]
        return Cells(self, x[order], slot, slots, weight[slots], width)


class Near(NamedTuple):
    """The cells that a window hands to a formula, with a row of them for each point.

    Attributes
    ----------
    weight, total
        Each cell's Σw, and its ΣwY.
    passed
        The weight of all the cells to their left.
    """

    x: Array
    weight: Array
    total: Array
    passed: Array


class Cells:
    """Pooled rows: each occupied cell's mean x, in increasing order, and its totals.

    Each row fell in a ``slot``, and ``slots`` says which of those each cell is, unless
    they are in order already.

    Attributes
    ----------
    weight, total, passed
        As in `Near`. Without a response, the totals are 0.
    width
        That of the cells, or 0 if they hold only ties.
    """

    def __init__(
        self,
        rows: Rows,
        x: Array,
        slot: Array,
        slots: Array | None = None,
        weight: Array | None = None,
        width: float = 0,
    ) -> None:
        self.rows, self.x, self.width, self._slot = rows, x, width, slot
        self._slots = np.arange(len(x)) if slots is None else slots
        self.weight = self.sum(rows.weight) if weight is None else weight
        y = rows.y
        self.total = 0 * self.weight if y is None else self.sum(rows.weighted(y))
        self.passed = np.r_[0, np.cumsum(self.weight)]

    def sum(self, values: Array | None) -> Array:
        """Add up a value for each row within the cells. None counts the rows."""
        return np.bincount(self._slot, values)[self._slots].astype(float)

    @cached_property
    def label(self) -> Array:
        """The cell that holds each row."""
        position = np.empty(self._slots.max() + 1, np.intp)
        position[self._slots] = np.arange(len(self.x))
        return position.take(self._slot)

    @cached_property
    def own(self) -> Array:
        """Σw²/Σw: the weight that a cell loses when a row, with its copies, is out."""
        rows = self.rows
        if rows.size == len(rows):
            return np.ones(len(self.x))
        return self.sum(rows.weighted(rows.w * rows.copies)) / self.weight

    @cached_property
    def scatter(self) -> Array:
        """Σw(Y − Ȳ)² in each cell, about its own mean."""
        rows, level = self.rows, self.total.sum() / self.passed[-1]
        squares = self.sum(rows.weighted((rows.y - level) ** 2))
        return (squares - self.weight * (self.total / self.weight - level) ** 2).clip(0)

    def for_rows(self, rows: Rows) -> Cells:
        """The same cells, for these rows with another response."""
        return Cells(rows, self.x, self._slot, self._slots, self.weight, self.width)

    def between(self, edges: Array) -> Cells:
        """Join the cells between each of these increasing edges and the next."""
        new = np.diff(np.searchsorted(edges, self.x, "right"), prepend=-1) > 0
        part = new.cumsum() - 1
        weight = np.bincount(part, self.weight)
        x = np.bincount(part, self.weight * self.x) / weight
        return Cells(self.rows, x, part.take(self.label), weight=weight)

    def as_rows(self) -> Rows:
        """The cells as rows, to be pooled again. Their weights keep their scale."""
        return Rows(self.x, self.total / self.weight, self.weight)

    def as_pairs(self) -> Rows:
        """Two rows for each cell, which least squares cannot tell from the originals.

        They lie one sd of y above and below its mean, and each stands for many rows.
        """
        mean, sd = self.total / self.weight, np.sqrt(self.scatter / self.weight)
        x, weight = np.tile([self.x, self.weight / 2], 2)
        rows = Rows(x, np.r_[mean - sd, mean + sd], weight)
        vars(rows)["copies"] = np.tile(self.own, 2) / weight
        return rows

    def runs(self, first: Array, length: int) -> Near:
        """This many cells as they are, from each first one on."""
        starts = sliding_window_view(self._table, length, axis=1)
        return Near(*starts[:, first], self.passed[first])  # type: ignore

    @cached_property
    def _table(self) -> Array:
        return np.array([self.x, self.weight, self.total])

    @cached_property
    def _running(self) -> Array:
        """Running totals of wx and wY, from the middle out, so outliers come last."""
        middle = len(self.x) // 2
        terms = np.array([self.weight * (self.x - self.x[middle]), self.total])
        left = -np.cumsum(terms[:, middle - 1 :: -1], axis=1)[:, ::-1]
        return np.c_[left, [0, 0], np.cumsum(terms[:, middle:], axis=1)]

    def merged(self, cuts: Array) -> Near:
        """For each row of ``cuts``, the cells from each cut to the next as one."""
        weight = np.diff(self.passed[cuts])
        moment, total = np.diff(self._running.take(cuts, axis=1))
        x = self.x[len(self.x) // 2] + moment / np.where(weight > 0, weight, 1)
        x = x.clip(*self.x.take([cuts[:, :-1], cuts[:, 1:] - 1], mode="clip"))
        return Near(x, weight, total, self.passed[cuts[:, 0]])


def chunks(length: int, size: int = CHUNK) -> list[slice]:
    """Slices that cover an array, a piece at a time."""
    return [slice(start, start + size) for start in range(0, length, size)]


def has_few_values(x: Array, few: int = SMALL) -> bool:
    """Whether x seems to take few distinct values, to judge by an even sample of it."""
    return len(x) <= few or len(np.unique(x[:: 1 + len(x) // (4 * few)])) <= few


def distinct(x: Array) -> tuple[Array, Array]:
    """The distinct values in order, and which each x is. Rounding error is no matter.

    >>> distinct(np.array([1.0, 0.3, 0.1 + 0.2]))
    (array([0.3, 1. ]), array([1, 0, 0]))
    """
    if len(x) > CHUNK and has_few_values(x):  # Hashing then beats sorting.
        label, values = pd.factorize(x, sort=True)
    else:
        values, label = np.unique(x, return_inverse=True)
    # Dense values far from 0, such as timestamps, must not all join in one chain.
    noise, extent = ROUNDING * np.abs(values), values[-1] - values[0]
    noise = np.minimum(noise, 1e-7 * extent) if extent > noise[-1] else noise
    new = np.r_[True, np.diff(values) > noise[1:]]
    return (values, label) if new.all() else (values[new], (new.cumsum() - 1)[label])


def without_heaps(count: Array) -> Array:
    """Counts of increasing values, cut to three times what is usual round each.

    >>> without_heaps(np.array([50, 1, 2, 1, 1]))
    array([6, 1, 2, 1, 1])
    """
    return np.minimum(count, 3 * median_filter(np.pad(count, 2, "reflect"), 5)[2:-2])
