"""The bends of a surface s(a, b): products of two small spline bases (chapter 11)."""

import numpy as np
from scipy.linalg import block_diag

from ..core.inputs import Array
from ..core.rows import Rows
from .spline_basis import SplineBasis


class TensorBasis:
    """The products φᵢ(a)φⱼ(b), on 10 knots each way, less the plane that they hold.

    Three penalties charge for bending along a, for bending along b, and for twisting,
    which any interaction needs. ``alone`` says, for a and for b, whether the surface
    includes the functions of that variable alone.
    """

    complete = True  # It is never given more knots.

    def __init__(self, rows: Rows, alone: list[bool]) -> None:
        a, b = (SplineBasis(Rows(x, weight=rows.weight), 10) for x in rows.x.T)
        self.margins = a, b
        i, j = np.indices((len(a.roughness), len(b.roughness))).reshape(2, -1)
        kept, self.penalties = _penalties(a.roughness, b.roughness, alone)
        self._alone, self._kept = alone, kept

        pairs = a.cells.label * len(b.cells.x) + b.cells.label
        self.cells = Rows(pairs.astype(float), weight=rows.weight).pooled()
        first, second = np.divmod(self.cells.x.astype(np.intp), len(b.cells.x))
        products = self._products(np.c_[a.cells.x[first], b.cells.x[second]])
        plane, root = i + j <= 1, np.sqrt(self.cells.weight)[:, None]
        self._mix = np.eye(len(i))[:, kept]
        weighted = root * products
        self._mix[plane] -= np.linalg.lstsq(weighted[:, plane], weighted[:, kept])[0]
        self._mix *= len(rows) ** 0.5  # Columns of about unit length.
        self.columns = products @ self._mix

    def tapered(self) -> tuple[Array, Array]:
        """The same for a surface as `SplineBasis.tapered` gives for a curve."""
        (A, a), (B, b) = (margin.tapered() for margin in self.margins)
        T = np.kron(*(block_diag(np.eye(2), turn) for turn in (A, B)))
        kept, penalties = _penalties(np.r_[0, 0, a[0]], np.r_[0, 0, b[0]], self._alone)
        return T[np.ix_(self._kept, kept)], penalties

    def _each_margin(self, values: Array) -> list[Array]:
        return [margin(x) for margin, x in zip(self.margins, values.T)]

    def _products(self, values: Array) -> Array:
        A, B = self._each_margin(values)
        return (A[:, :, None] * B[:, None]).reshape(len(values), len(A.T) * len(B.T))

    def bends(self, values: Array, theta: Array | None = None) -> Array:
        """The columns at pairs of values, or their sum with the coefficients θ."""
        if theta is None:
            return self._products(values) @ self._mix
        A, B = self._each_margin(values)
        return np.vecdot(A @ (self._mix @ theta).reshape(A.shape[1], -1), B)

    def total(self, values: Array, w: Array) -> Array:
        """The columns at pairs of values, summed with these weights."""
        A, B = self._each_margin(values)
        return ((A.T * w) @ B).ravel() @ self._mix


def _penalties(a: Array, b: Array, alone: list[bool]) -> tuple[Array, Array]:
    """Which products are kept, and their penalties, from each margin's roughness."""
    i, j = np.indices((len(a), len(b))).reshape(2, -1)
    kept = (i * j > 0) | ((i > 1) & alone[0]) | ((j > 1) & alone[1])
    penalties = np.array([_unitless(a)[i], _unitless(b)[j], (i * j) ** 2])[:, kept]
    return kept, penalties[penalties.any(axis=1)]


def _unitless(rho: Array) -> Array:
    """Roughness on the scale where the first bend of evenly spread data has 1.

    For such data ρₖ goes as (k − ½)⁴. We match a middle k, which outliers move least.
    """
    k = (len(rho) + 1) // 2
    return rho * ((k - 0.5) / 1.5) ** 4 / (np.r_[rho, 0][k] or 1)
