"""The nonlinear part of a term s(x) or s(a, b), as columns with a penalty.

As in ``SplineBasis``, the columns are ``local(values) @ pieces``, and are never formed
at all the rows. They have mean 0, and hold no straight line: that belongs to the
linear part of the model.
"""

import numpy as np
from scipy import sparse

from ..core.binning import chunks
from ..core.inputs import Array
from ..regression.spline_basis import SplineBasis

SURFACE_KNOTS = 10
ROWS = 2**17  # How many rows of a sparse matrix to hold at once.


class Bends:
    """The functions φ₂, φ₃, … of a spline in one variable.

    Attributes
    ----------
    roughness
        One row for each λ. A coefficient θₖ costs θₖ² Σ λ·roughness[:, k].
    gram
        The sums of products of the columns, which for one variable are orthonormal.
    """

    def __init__(self, values: Array, basis: SplineBasis) -> None:
        self.values, self.basis = values, basis
        self.pieces = basis.pieces[:, 2:]
        self.roughness = basis.roughness[None, 2:] / basis.roughness[2:3]  # No units.
        self.gram = np.eye(self.pieces.shape[1])

    def __reduce__(self) -> tuple[type, tuple]:
        return Bends, (self.values, self.basis)

    def _x(self, values: Array) -> Array:
        """The one column. The basis is quicker if it recognises its own data."""
        return self.basis.x if values is self.values else values[:, 0]

    def local(self, values: Array, rows: slice = slice(None)) -> sparse.csr_array:
        """The powers within each interval, for these values of the term's arguments."""
        return self.basis.local(self._x(values), rows)

    def curve(self, c: Array, values: Array) -> Array:
        """The sum of the columns, with the coefficients c, at these values."""
        return self.basis.curve(np.r_[0, 0, c], self._x(values))

    def spectrum(self, cost: Array) -> Array:
        """The ρₖ for which the term's own smoother has trace Σ 1/(1 + ρₖ)."""
        return cost


class Surface(Bends):
    """The products φᵢ(a)φⱼ(b) of two small spline bases.

    Three penalties charge for bending along a, for bending along b, and for twisting,
    which any interaction needs. ``alone`` says, for a and for b, whether the surface
    includes the functions of that variable alone.
    """

    def __init__(self, values: Array, alone: list[bool]) -> None:
        self.values, self.alone = values, alone
        self.margins = a, b = [SplineBasis(x, SURFACE_KNOTS) for x in values.T]
        i, j = np.indices((len(a.roughness), len(b.roughness))).reshape(2, -1)
        kept = (i * j > 0) | ((i > 1) & alone[0]) | ((j > 1) & alone[1])
        roughness = np.array([_even(a)[i], _even(b)[j], (i * j) ** 2])[:, kept]
        self.roughness = roughness[roughness.any(axis=1)]

        cubics = [m.pieces.reshape(-1, 4, len(m.roughness)) for m in (a, b)]
        pieces = np.einsum("aui,bvj->abuvij", *cubics).reshape(-1, len(i))
        pieces *= len(values) ** 0.5  # Columns of about unit length.
        plane, pieces = pieces[:, i + j <= 1], pieces[:, kept]
        blocks = (self.local(values, rows) for rows in chunks(len(values), ROWS))
        G: Array = sum((products(A, A) for A in blocks), np.zeros(()))
        sums = plane.T @ G
        self.pieces = pieces - plane @ np.linalg.solve(sums @ plane, sums @ pieces)
        self.gram = self.pieces.T @ G @ self.pieces

    def __reduce__(self) -> tuple[type, tuple]:
        return Surface, (self.values, self.alone)

    def local(self, values: Array, rows: slice = slice(None)) -> sparse.csr_array:
        A, B = (margin.local(x, rows) for margin, x in zip(self.margins, values.T))
        powers = A.data.reshape(-1, 4, 1) * B.data.reshape(-1, 1, 4)
        first = A.indices[::4] * B.shape[1] + 4 * B.indices[::4]
        columns = first[:, None] + np.arange(16, dtype=np.int32)
        shape = A.shape[0], A.shape[1] * B.shape[1]
        return sparse.csr_array((powers.ravel(), columns.ravel(), 4 * A.indptr), shape)

    def curve(self, c: Array, values: Array) -> Array:
        blocks = (self.local(values, rows) for rows in chunks(len(values), ROWS))
        return np.concatenate([A @ (self.pieces @ c) for A in blocks])

    def spectrum(self, cost: Array) -> Array:
        values = np.linalg.eigvalsh(self.gram / np.sqrt(np.outer(cost, cost)))
        return 1 / values[values > 1e-13 * values[-1]]


def products(A: sparse.csr_array, B: sparse.csr_array) -> Array:
    """A′B for two ``local`` matrices, in a third of the time that ``A.T @ B`` takes.

    A row of B is one block of numbers. Moving each row of A sideways, according to
    which block that is, leaves a product with a narrow dense matrix.
    """
    n, width, blocks = A.shape[0], B.indptr[1], B.shape[1] // B.indptr[1]
    columns = A.indices + np.repeat(
        B.indices[::width] // width * A.shape[1], A.indptr[1]
    )
    moved = sparse.csc_array((A.data, columns, A.indptr), (blocks * A.shape[1], n))
    sums = (moved @ B.data.reshape(n, width)).reshape(blocks, A.shape[1], width)
    return sums.swapaxes(0, 1).reshape(A.shape[1], -1)


def _even(basis: SplineBasis) -> Array:
    """Roughness with no units, on the scale where the first bend of even data has 1.

    For such data ρₖ goes as (k − ½)⁴. We match a middle k, which outliers move least.
    """
    k = (len(basis.roughness) + 1) // 2
    return basis.roughness * ((k - 0.5) / 1.5) ** 4 / (basis.roughness[k] or 1)
