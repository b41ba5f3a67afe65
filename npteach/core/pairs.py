"""Sums over all pairs of observations, for many bandwidths at the price of one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import fft

from .inputs import Array
from .kernels import GAUSSIAN
from .rows import CHUNK, Rows
from .window import EXACT, Window

Pairs = Callable[..., float]  # Called as a `PairSums` is.


class PairSums:
    """ΣᵢΣⱼ pᵢpⱼ g((Xᵢ − Xⱼ)/h) for an even function g, with the terms i = j.

    x is increasing, and the weights p sum to 1. The sum needs only the distances
    between pairs, and how common each is. One table of those serves all the bandwidths
    within a factor of 8, of which ``typical`` is in the middle of one.
    """

    reach = 12  # No function that we sum matters beyond this many bandwidths.

    def __init__(self, x: Array, p: Array, typical: float, exact: bool = False) -> None:
        self.x, self.p, self.typical, self.exact = x, p, typical, exact
        self._tables: dict[int, tuple[Array, Array, float]] = {}

    def __call__(
        self, g: Callable[[Array], Array], h: float, area: float | None = None
    ) -> float:
        """The sum. Give ``area``, the integral of g, if g has corners or jumps."""
        if self.exact:
            window = Window(Rows(self.x, weight=self.p), GAUSSIAN, 2 * h, EXACT)
            sums = window(lambda v, rows: np.vecdot(g(2 * v), rows.weight), self.x)
            return float(self.p @ sums)
        level = round(np.log2(h / self.typical) / 3)
        if level not in self._tables:
            self._tables[level] = self._table(self.typical * 8.0 ** (level + 0.5))
        distances, shares, step = self._tables[level]
        near = np.searchsorted(distances, self.reach * h)
        values = g(distances[:near] / h)
        if area and step:  # Sampling g on a lattice must not change its area.
            values *= area / ((2 * values.sum() - values[0]) * step / h)
        return float(shares[:near] @ values)

    def reflected(self, bounds: Sequence[float]) -> Pairs:
        """The sums, if each row also pairs with the others' images in these bounds."""
        mirrors = []
        for end in filter(np.isfinite, bounds):
            order = np.argsort(x := np.r_[self.x, 2 * end - self.x])
            p = np.tile(self.p, 2)[order]
            mirrors.append(PairSums(x[order], p, self.typical, self.exact))

        def total(*args: Any, **options: Any) -> float:
            direct = self(*args, **options)
            return direct + sum(m(*args, **options) / 2 - direct for m in mirrors)

        return total

    def _table(self, widest: float) -> tuple[Array, Array, float]:
        """Increasing distances, the share of pairs at each, and any lattice's step."""
        x, p, step, radius = self.x, self.p, widest / 128, self.reach * widest
        partners = np.searchsorted(x, x + radius) - np.arange(1, len(x) + 1)
        # On the lattice, gaps that no pair spans are closed up.
        position = np.r_[0, np.minimum(np.diff(x), radius + step).cumsum()] / step
        if partners.sum() <= max(CHUNK, position[-1]):  # Few pairs, so list them.
            i = np.arange(len(x)).repeat(partners.clip(0))
            j = i + 1 + np.arange(len(i)) - np.searchsorted(i, i)
            order = np.argsort(x[j] - x[i])
            i, j = i[order], j[order]
            return np.r_[0, x[j] - x[i]], np.r_[p @ p, 2 * p[i] * p[j]], 0.0
        bins, lags = linear_bins(position, p, int(position[-1]) + 2), 128 * self.reach
        length = fft.next_fast_len(len(bins) + lags, real=True)
        shares = fft.irfft(np.abs(fft.rfft(bins, length)) ** 2, length)[:lags]
        shares[1:] *= 2
        return step * np.arange(lags), shares, step


def linear_bins(position: Array, weight: Array, size: int) -> Array:
    """Share each weight between the two nearest of the nodes 0, 1, …, size − 1.

    >>> linear_bins(np.array([0.25, 1.0]), np.ones(2), size=3)
    array([0.75, 1.25, 0.  ])
    """
    node = position.astype(np.intp)
    moved = weight * (position - node)
    return np.bincount(node, weight - moved, size) + np.bincount(node + 1, moved, size)
