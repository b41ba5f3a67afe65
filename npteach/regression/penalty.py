"""Choosing a spline's penalty λ, given the roughness ρₖ of each of its bends."""

import numpy as np
from scipy.optimize import brentq

from ..core.inputs import ROUNDING, Array
from ..core.search import Search, minimise


def reml(roughness: Array, z: Array, rss: float, spare: float) -> Search:
    """Choose λ by restricted maximum likelihood.

    z holds the coefficients of the bends, which leave ``rss`` unexplained, and
    ``spare`` is n − 2. If f″ is white noise of variance σ²/λ, then zₖ has variance
    σ²vₖ, with vₖ = 1 + 1/(λρₖ). Once σ² is estimated, −2 log likelihood is
    (n − 2) log(rss + Σzₖ²/vₖ) + Σ log vₖ. Its minimum is sharper than that of
    cross-validation, which now and then follows the noise.
    """

    def criterion(penalty: float) -> float:
        v = 1 + 1 / (penalty * roughness)
        return spare * np.log(rss + z @ (z / v)) + np.log(v).sum()

    low, high = penalty_range(roughness, spare / 2)
    return minimise(
        criterion, low, high, criterion="REML", parameter="penalty", per_decade=3
    )


def penalty_for(roughness: Array, df: float) -> float:
    """The λ at which Σ 1/(1 + λρₖ) is df, for positive ρₖ."""
    if df <= 1e-9:
        return np.inf
    if df >= len(roughness) - 1e-9:
        return 0.0
    low, high = np.log([1e-14 / roughness.max(), 1e14 / roughness.min()])
    root = brentq(lambda v: np.sum(1 / (1 + np.exp(v) * roughness)) - df, low, high)
    return float(np.exp(root))


def penalty_range(roughness: Array, most: float) -> tuple[float, float]:
    """The λ worth trying: from the one that spends ``most`` df to a straight line."""
    most = min(most, len(roughness) - 1e-3)
    return penalty_for(roughness, most), 1e6 / roughness.min()


def rounding_noise(y: Array) -> float:
    """A sum of squares so small that it is only rounding error in y. It is not 0."""
    return float(ROUNDING**2 * (y @ y) + (1e-12 * len(y)) ** 2 * y.var()) or 1.0
