"""What local fits in one regressor and in several share: the solve, and one guard."""

from collections.abc import Callable

import numpy as np

from ..core.inputs import Array

FAINT = 1e-14  # A row with less than this share of K(0) is out of reach.


def inverses(S: Array) -> Array:
    """S⁻¹ for a stack of matrices. It is huge where one is singular."""
    identity = np.eye(S.shape[-1])
    ridge = 2e-15 * S * (np.arange(len(identity)) > 0) + 1e-250
    return np.linalg.inv(S + identity * ridge)


def widened(
    values: Array, fit: Callable[[Array, Array], Array], limit: float
) -> tuple[Array, Array]:
    """Fit again at each unsteady point, in a window that is stretched until it is not.

    Across a gap or beyond the data, a polynomial can swing wildly. Following Seifert
    and Gasser (1996), h then grows to the least value at which the estimate's variance
    is within ``limit`` times that of one Yᵢ. At an observation it always is.

    ``values`` has a column for each point, and its row 2 bounds that ratio.
    ``fit(points, stretch)`` gives other such columns. Returns the final ones, and the
    factor on h at each point.
    """
    stretch = np.ones(values.shape[1])
    noisy = np.flatnonzero(values[2] > limit)
    low, high = np.ones(len(noisy)), np.full(len(noisy), 1e9)
    while (unsettled := np.flatnonzero(high > 1.002 * low)).size:
        trial = np.minimum(2 * low**1.5, np.sqrt(low * high))[unsettled]
        steady = fit(noisy[unsettled], trial)[2] <= limit
        high[unsettled[steady]], low[unsettled[~steady]] = trial[steady], trial[~steady]
    if len(noisy):
        stretch[noisy], values[:, noisy] = high, fit(noisy, high)
    return values, stretch
