"""Put regressors on a common footing before searching for directions among them."""

from typing import NamedTuple

import numpy as np

from ..core.estimate import bulk
from ..core.inputs import Array
from .formula import Design


class Sphered(NamedTuple):
    """Data for the search: X is back @ (regressors − centre[1:]), and y is in sds."""

    X: Array
    y: Array
    axes: Array  # The direction of each regressor alone.
    back: Array
    centre: Array  # The mean of y, and then of each regressor.
    sd: float


def sphered(design: Design) -> Sphered:
    """Make the regressors uncorrelated, with variance 1, and a row each.

    A search among local minima can magnify rounding error. So the numbers are rounded
    to about seven digits, and put in an order and given signs that depend on nothing
    but their values. Cases that hold a far value are left out.
    """
    table = _without_far_rows(np.vstack([design.y, design.vectors()]))
    centre, sd = table.mean(axis=1), table.std(axis=1)
    Z = np.round((table - centre[:, None]) * (2**22 / sd[:, None])) / 2**22
    R = Z @ Z.T / Z.shape[1]
    order = np.argsort(np.abs(R[0, 1:]), kind="stable")
    turn = np.diag(np.where(R[0, 1:] < 0, -1.0, 1.0))[order]
    mix = np.sin(np.arange(1, len(Z) + 1))
    Z = Z.take(np.argsort(np.r_[mix[0], mix[1:] @ turn] @ Z), axis=1)
    axes = np.linalg.cholesky(turn @ R[1:, 1:] @ turn.T)
    sphere = np.linalg.solve(axes, turn)
    return Sphered(sphere @ Z[1:], Z[0], axes, sphere / sd[1:], centre, sd[0])


def _without_far_rows(table: Array) -> Array:
    """One far value would set its column's scale, and hide what the other rows say."""
    near = np.all([x == x.clip(*bulk(x, detail=0)) for x in table[1:]], axis=0)
    if near.all() or near.sum() < 10:
        return table
    kept = table.compress(near, axis=1)
    scaled = (kept - kept[:, :1]) / np.ptp(table, axis=1, keepdims=True)
    enough = np.linalg.matrix_rank(scaled[1:], 1e-10) == len(table) - 1
    return kept if enough and scaled[0].any() else table
