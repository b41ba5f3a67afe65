"""The weight that a local polynomial gives each Yᵢ, found from the rows themselves."""

from collections.abc import Callable, Iterator

import numpy as np

from ..core.inputs import Array
from ..core.kernels import Compact, Kernel
from ..core.windows import Indices, Windows
from .groups import Groups

# The leverage that a row at t would have is at most 1 at an observation, and bounds
# the estimate's variance in units of one Yᵢ's. Past this, the fit is extrapolating.
WILD = 4.0
GONE = 0.01  # A bend that has faded to this share gives no derivative.
MISS = 1e-9  # Weights that miss a line by less than it rises over MISS·h fit it.
FAR = 1.5  # The window widens to keep an observation within this many of its sds.
FAINT = 3e-18  # A smaller K(v)/K(0) is out of reach: 9h for the Gaussian kernel.


def equivalent_kernel(
    v: Array,
    K: Kernel,
    count: Array,
    degree: int,
    order: int = 0,
    wild: Array | float = np.inf,
) -> tuple[Array, Array]:
    """Each group's weight in the coefficient of v^order, and the leverage at v = 0.

    Each row of v holds the (Xᵢ − t)/h for one t. With polynomials q₀, q₁, … that are
    orthogonal under the weights w = K(v), the fit is Σⱼ qⱼ·Σ wqⱼY/Σ wqⱼ², so each
    degree just adds a term. A term that takes the leverage past ``wild`` fades in
    proportion. A level that is out of reach, or a bend that is gone, is NaN.
    """
    k = K(v) / K(0.0)
    peak = k.max(axis=1, keepdims=True, initial=0)
    lost = 1e-14 if isinstance(K, Compact) else 1e-16 * peak  # In rounding error.
    reached = peak > np.maximum(FAINT, lost)
    w = np.where(reached & (k > lost), k * count, 0)

    weights, leverage = np.where(reached, 0 * v, np.nan), np.zeros_like(peak)
    for j, (powers, dual, norm) in enumerate(_orthogonal(v, w, degree)):
        leverage += powers[:, :1] ** 2 / norm
        share = 1 / np.maximum(leverage / wild, 1) if j else 1.0
        if j == order > 1:  # A bend is estimated in full or not at all.
            share = np.where((norm < np.inf) & (share > GONE), 1, np.nan)
        if j >= order:
            weights += share * powers[:, [order]] * dual
    return weights, leverage[:, 0]


def _orthogonal(v: Array, w: Array, degree: int) -> Iterator[tuple[Array, ...]]:
    """Gram–Schmidt: yield each q's coefficients of 1, v, v², …; wq/Σ wq²; and Σ wq².

    Where a window has too few distinct v for a q, that sum is given as infinite.
    """

    def dot(a: Array, b: Array) -> Array:
        return np.einsum("ij,ij->i", a, b)[:, None]

    distinct = np.count_nonzero(w, axis=1, keepdims=True)
    q, powers = np.ones_like(v), np.eye(1, degree + 1).repeat(len(v), axis=0)
    earlier: list[tuple[Array, Array, Array]] = []
    for j in range(degree + 1):
        for lower, its_powers, dual in 2 * earlier:  # Twice, to remove rounding error.
            overlap = dot(q, dual)
            q, powers = q - overlap * lower, powers - overlap * its_powers
        dual = w * q
        norm = dot(dual, q)
        distinct[norm < 1e-250] = 0
        norm[distinct <= j] = np.inf
        dual /= norm
        yield powers, dual, norm
        earlier.append((q, powers, dual))
        q, powers = q * v, np.roll(powers, 1, axis=1)


def local_weights(
    near: Callable[[Array, Array], Groups],
    t: Array,
    K: Kernel,
    h: float,
    degree: int,
    order: int,
    tame: bool,
) -> Iterator[tuple[Groups, Indices, slice, Array, Array | int]]:
    """Yield blocks (groups, rows of t, window of groups, weights, leverage) to add up.

    ``near(t, widths)`` supplies the data within reach of these sorted t.

    Inside a gap, a fixed window would see only the nearer side, and switch sides
    abruptly half-way. So a ``tame`` one widens with the distance, and its higher terms
    fade. Where the slope fades or is missing, the weights miss a line. A window twice
    as wide then lends its slope to make up the difference, and so on.
    """
    groups = near(t, np.full(len(t), h))
    distance, extent = Windows(groups.x, [], K).nearest(t), groups.x[-1] - groups.x[0]
    width = np.maximum(h, tame * distance / (FAR * K.kappa2**0.5))
    wild = np.full((len(t), 1), WILD if tame else np.inf)
    miss = np.full(len(t), float(order == 1))  # What Σ Wᵢ(Xᵢ − t)/h still lacks.

    def blocks(left: Indices) -> Iterator[tuple[Groups, Indices, slice, Array]]:
        groups = near(t[left], width[left])
        for i, window, v in Windows(groups.x, [], K).blocks(t[left], width[left]):
            if v.size:
                yield groups, left[i], window, v

    left = np.flatnonzero(distance <= 1.001 * K.reach * h)
    for groups, rows, window, v in blocks(left):
        count, stretch = groups.count[window], width[rows, None] / h
        W, leverage = equivalent_kernel(v, K, count, degree, order, wild[rows])
        W /= stretch**order
        miss[rows] -= np.sum(W * v * stretch, axis=1)
        yield groups, rows, window, W, leverage

    while degree and len(left := left[np.abs(miss[left]) > MISS]):
        width[left] *= 2
        holds_all = width > 2 * (extent + distance)
        wild[holds_all] = np.inf
        for groups, rows, window, v in blocks(left):
            count, stretch = groups.count[window], width[rows, None] / h
            W = equivalent_kernel(v, K, count, 1, 1, wild[rows])[0]
            W *= miss[rows, None] / stretch
            miss[rows] -= np.sum(W * v * stretch, axis=1)
            yield groups, rows, window, W, 0
        left = left[~holds_all[left]]
