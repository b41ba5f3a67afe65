"""Least squares on one polynomial, for many responses and with little memory."""

import numpy as np

from ..core.inputs import Array


def orthonormal_powers(x: Array, degree: int) -> list[Array]:
    """x, x², … at the data, each made orthogonal to 1 and to those before it."""
    basis: list[Array] = []
    for _ in range(min(degree, len(x) - 1)):
        q = residuals_from(basis, (x - x.mean()) * (basis[-1] if basis else 1))
        q /= np.linalg.norm(q) or 1
        basis.append(q)
    return basis


def residuals_from(basis: list[Array], y: Array) -> Array:
    """y less its regression on a constant and these orthonormal columns.

    >>> x = np.arange(4.0)
    >>> residuals_from(orthonormal_powers(x, 1), x**2)
    array([ 1., -1., -1.,  1.])
    """
    e = y - y.mean()
    for q in basis:
        e -= (q @ e) * q
    return e
