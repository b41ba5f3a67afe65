"""How much rougher the spline at the centre of a band must be (chapter 14)."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import brentq

from ..core.inputs import Array
from .spline_basis import SplineBasis


def rougher_df(basis: SplineBasis, df: float) -> float:
    """The df of tapered bends that raise the median leverage from ℓ to 1.25ℓ + 4/n.

    ℓ is that of these bends when they spend ``df``. The df are n times the *mean*
    leverage, so if we simply granted more, the lone rows of a long tail would take
    them, and leave the crowded part of the curve as biased as before.
    """
    if not basis.columns.size:
        return 0.0
    tapered = SplineBasis(basis.rows, basis.size, basis.period, tapered=True)
    median = _median_leverage(basis, _shrunk_until(basis, np.sum, df))
    goal = 1.25 * median + 4 / basis.cells.weight.sum()
    return float(_shrunk_until(tapered, partial(_median_leverage, tapered), goal).sum())


def _median_leverage(basis: SplineBasis, shares: Array) -> float:
    """The median over the rows of Σ sₖφₖ(Xᵢ)², where bend k keeps the share sₖ."""
    leverage = basis.columns**2 @ shares
    order = np.argsort(leverage)
    w = basis.cells.weight[order]
    return float(np.interp(w.sum() / 2, w.cumsum() - w / 2, leverage[order]))


def _shrunk_until(basis: SplineBasis, size: Callable, goal: float) -> Array:
    """The shares sₖ = 1/(1 + λρₖ) whose ``size`` is the goal, or as near as can be."""
    rho = basis.penalties[0]

    def shares(log_penalty: float) -> Array:
        return 1 / (1 + np.exp(log_penalty) * rho)

    ends = np.log([1e12 / rho.min(), 1e-12 / rho.max()])
    goal = np.clip(goal, *(size(shares(end)) for end in ends))
    return shares(brentq(lambda v: size(shares(v)) - goal, *ends))
