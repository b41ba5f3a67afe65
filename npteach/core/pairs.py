"""Sums over all pairs of observations, for many bandwidths at the price of one."""

from collections.abc import Callable

import numpy as np

from .binning import Lattice
from .inputs import Array
from .kernels import GAUSSIAN
from .windows import Windows

FEW = 250  # Up to this many distinct values, every pair is listed.
RANGE = 70  # One binning serves bandwidths that differ by up to this factor,
NODES = 10  # with this many nodes to the smallest of them.
REACH = 12  # No function that we sum matters beyond this many bandwidths.


class PairSums:
    """ΣᵢΣⱼ pᵢpⱼ g((Xᵢ − Xⱼ)/h) for an even function g, with the terms i = j.

    The sum needs only the distances between pairs and how common each is. For binned
    data that is the autocorrelation of the bins. Bandwidths within a factor of 8 of
    ``typical`` share one binning; others get their own when first asked for. The
    weights p sum to 1.
    """

    def __init__(self, x: Array, p: Array, typical: float, exact: bool) -> None:
        self.x, self.p, self.exact = x, p, exact
        self.smallest = typical / RANGE**0.5
        self._binned: dict[int, Array] = {}
        if len(x) <= FEW:
            i, j = np.triu_indices(len(x))
            distances = np.abs(x[j] - x[i])
            shares = p[i] * p[j] * np.where(i == j, 1, 2)
            order = np.argsort(distances)
            self._distances, self._shares = distances[order], shares[order]

    def __call__(
        self, g: Callable[[Array], Array], h: float, area: float | None = None
    ) -> float:
        """The sum. Give ``area``, the integral of g, if g has corners or jumps."""
        if len(self.x) <= FEW:
            near = np.searchsorted(self._distances, REACH * h)
            return float(self._shares[:near] @ g(self._distances[:near] / h))
        if self.exact:
            data = Windows(self.x, [self.p], GAUSSIAN)
            p, blocks = data.w[0], data.blocks(data.x, 2 * h)
            return float(np.sum([p[i] @ g(2 * v) @ p[j] for i, j, v in blocks]))
        level = int(np.log(h / self.smallest) // np.log(RANGE))
        step = self.smallest * float(RANGE) ** level / NODES
        if level not in self._binned:
            self._binned[level] = self._autocorrelation(step)
        shares = self._binned[level][: int(REACH * h / step)]
        values = g(np.arange(len(shares)) * (step / h))
        values[1:] *= 2
        if area is not None:  # Sampling g at the nodes must not change its area.
            values *= area / (values.sum() * step / h)
        return float(shares @ values)

    def _autocorrelation(self, step: float) -> Array:
        lattice = Lattice(self.x, [self.p], step, RANGE * NODES * REACH, _fullest)
        shares, left_out = lattice.autocorrelation(), np.array(lattice.rest[1])
        shares[0] += np.sum(left_out**2)  # Those rows still pair with themselves.
        return shares


def _fullest(counts: Array) -> Array:
    """A block's pairs go with the square of its count, so thin ones hardly matter."""
    place = np.argsort(np.argsort(-counts, kind="stable"))
    return (place < 200) & (counts >= 1e-3 * counts.max())
