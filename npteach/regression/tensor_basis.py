"""The bends of a surface s(a, b): products of two small spline bases (chapter 11)."""

import numpy as np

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
        kept = (i * j > 0) | ((i > 1) & alone[0]) | ((j > 1) & alone[1])
        penalties = np.array([_unitless(a)[i], _unitless(b)[j], (i * j) ** 2])[:, kept]
        self.penalties = penalties[penalties.any(axis=1)]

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


def _unitless(basis: SplineBasis) -> Array:
    """Roughness on the scale where the first bend of evenly spread data has 1.

    For such data ρₖ goes as (k − ½)⁴. We match a middle k, which outliers move least.
    """
    k = (len(basis.roughness) + 1) // 2
    rho = np.r_[basis.roughness, 0]
    return basis.roughness * ((k - 0.5) / 1.5) ** 4 / (rho[k] or 1)
