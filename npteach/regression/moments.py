"""A local polynomial from kernel sums, which is the quick way to it.

With v = (Xᵢ − t)/h, the coefficients solve Σₖ Sⱼ₊ₖ βₖ = Tⱼ, where Sⱼ = Σ vʲK(v) and
Tⱼ = Σ vʲK(v)Yᵢ. Solving magnifies any error in the sums where the data are faint or
lopsided, so we also say at which points the answer cannot be trusted.
"""

import numpy as np

from ..core.inputs import Array
from ..core.kernels import Kernel
from ..core.sums import KernelSum
from .equivalent import FAR, WILD
from .groups import Groups
from .interpolation import PROMISE


def solve(S: Array, *sides: Array, ridge: float = 0) -> Array:
    """Solve Σₖ Sⱼ₊ₖ βₖ = side[j] by elimination, at every point at once."""
    size = len(sides[0])
    rows = np.array([[*S[j : j + size], *(b[j] for b in sides)] for j in range(size)])
    for j in range(size):
        rows[j, j] += ridge
        pivot = rows[j] / np.where(rows[j, j] > 0, rows[j, j], np.nan)
        rows -= rows[:, j, None] * pivot
        rows[j] = pivot
    return rows[:, size:].swapaxes(0, 1)


def fit_at_groups(
    groups: Groups, K: Kernel, h: float, degree: int, rough: bool
) -> Array:
    """The fitted values and leverages that cross-validation needs.

    At an observation the sums are never faint and the fit never extrapolates, so the
    moments are enough. A slight ridge drops any term that a window cannot support.
    """
    columns = [groups.count, groups.count * groups.y]
    sums = KernelSum(groups.x, K, h, columns, not rough, rough)
    S, T = sums.moments(groups.x, 2 * degree + 1).swapaxes(0, 1)
    unit = np.broadcast_to(np.eye(degree + 1, 1), T[: degree + 1].shape)
    (row,) = solve(S, unit, ridge=1e-13 * S[0].max())
    return np.array([(row * T[: degree + 1]).sum(axis=0), K(0.0) * row[0]])


def fit_at(
    sums: KernelSum, t: Array, degree: int, order: int, mean: float, sd: float
) -> tuple[Array, Array]:
    """Two rows, β_order and the leverage of a row at t; and where they are in doubt.

    ``sums`` adds up ones and y, which has this mean and sd.
    """
    K, unit = sums.kernel, np.eye(degree + 1, 1).repeat(len(t), axis=1)
    S, T = sums.moments(t, 2 * degree + 1).swapaxes(0, 1)
    with np.errstate(all="ignore"):
        centred = (T - mean * S)[: degree + 1]
        beta, first, row = solve(S, centred, unit, np.roll(unit, order, axis=0))
        leverage = K(0.0) * first[0]

        # An error in the sums reaches the answer through that row of S's inverse.
        gain = np.abs(row).sum(axis=0) * (sd + np.abs(beta).sum(axis=0))
        if sums.is_direct(t):  # Lose no more than three digits.
            trusted = gain * S[0] <= 1e3 * sd
        else:
            binning = S[0] / (6 * sums.nodes**2) if sums.is_binned(t) else 0
            rounding = 1e-11 * len(sums.x) * (1 + abs(mean) / (sd or np.inf))
            trusted = gain * (binning + rounding) <= PROMISE * sd

    # Only the rows can tell whether the fit must fade, or its window widen.
    trusted &= (S[0] > K(0.0) / 2) & (leverage < WILD)
    if degree:
        trusted &= S[2] < FAR**2 * K.kappa2 * S[0]
    beta[0] += mean
    return np.array([beta[order], leverage]), ~trusted
