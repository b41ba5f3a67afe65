"""A design matrix X, stored as blocks of columns that each have their own cells."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..core.inputs import Array
from ..core.rows import chunks


class Block(NamedTuple):
    """Row i of these columns is ``columns[cell[i]]``, or its own if cell is None."""

    columns: Array
    cell: Any = None

    def spread(self, values: Array, rows: slice = slice(None)) -> Array:
        """Turn values at the cells into values at these rows."""
        return values[rows] if self.cell is None else values.take(self.cell[rows], 0)

    def sum(self, values: Array) -> Array:
        """Add up a value for each row within the cells."""
        if self.cell is None:
            return values
        return np.bincount(self.cell, values, len(self.columns))

    def by_group(self, group: Array, size: int, w: Array) -> Array:
        """Σ wᵢ × row i, within each of ``size`` groups of rows."""
        shape = size, len(self.columns)
        if self.cell is not None and size * shape[1] < 8 * len(w):  # A small table.
            table = np.bincount(group * shape[1] + self.cell, w, size * shape[1])
            return table.reshape(shape) @ self.columns
        cell = np.arange(len(w)) if self.cell is None else self.cell
        return sparse.coo_array((w, (group, cell)), shape) @ self.columns

    def products(self, other: "Block") -> Array:
        """Each row's inner product with the same row of another block."""
        if self.cell is other.cell:
            return self.spread(np.einsum("ij,ij->i", self.columns, other.columns))
        if self.cell is not None and len(self.columns) * len(other.columns) < 2**23:
            return (self.columns @ other.columns.T)[self.cell, other.cell]
        pairs = (
            (self.spread(self.columns, i), other.spread(other.columns, i))
            for i in chunks(len(other.cell), 4096)
        )
        return np.concatenate([np.einsum("ij,ij->i", *pair) for pair in pairs])


class Matrix:
    """The unpenalised columns, and then a block for each smooth term."""

    def __init__(
        self, blocks: list[Block], w: Array, names: Sequence[str] = ()
    ) -> None:
        ends = np.cumsum([0, *(block.columns.shape[1] for block in blocks)])
        self.blocks, self.w, self.size = blocks, w, int(ends[-1])
        self.spans = [slice(a, b) for a, b in zip(ends[:-1], ends[1:])]
        self.names = names  # Those of the unpenalised columns, for messages.
        self._parts = list(zip(self.blocks, self.spans))

    def __matmul__(self, theta: Array) -> Array:
        """Xθ."""
        return sum(b.spread(b.columns @ theta[span]) for b, span in self._parts)  # type: ignore

    def total(self, values: Array) -> Array:
        """X′v."""
        return np.concatenate([b.sum(values) @ b.columns for b in self.blocks])

    def by_group(self, group: Array, values: Array) -> Array:
        """X′v for each group of rows, with a row for each group."""
        size = group.max() + 1
        return np.hstack([b.by_group(group, size, values) for b in self.blocks])

    def gram(self, w: Array) -> Array:
        """X′diag(w)X."""
        G = np.empty((self.size, self.size))
        for (a, j), (b, k) in combinations_with_replacement(self._parts, 2):
            if a is b:
                root = b.columns * np.sqrt(b.sum(w))[:, None]
                G[j, j] = root.T @ root
            else:
                G[j, k] = a.by_group(b.cell, len(b.columns), w).T @ b.columns
                G[k, j] = G[j, k].T
        return G

    @cached_property
    def plain_gram(self) -> Array:
        """X′WX, for the sampling weights alone."""
        return self.gram(self.w)

    def quadratic(self, V: Array) -> Array:
        """xᵢ′Vxᵢ for each row."""
        total = np.zeros(len(self.w))
        for (a, j), (b, k) in combinations_with_replacement(self._parts, 2):
            half = Block(b.columns @ V[k, j], b.cell)
            total += (1 if a is b else 2) * a.products(half)
        return total
