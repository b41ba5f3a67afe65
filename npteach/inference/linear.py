"""The estimate at the centre of a band, as a weighted sum whose variance is known.

Given sorted points t, each function returns four rows: the centre, its variance, its
covariance with the previous point, and its h. Further arrays measure thin data.
"""

from collections.abc import Callable

import numpy as np

from ..core.inputs import Array
from ..core.kernels import GAUSSIAN
from ..core.ties import Runs
from ..density.kernel import KernelDensity
from ..density.sample import Sample
from ..regression.equivalent import equivalent_kernel
from ..regression.smoother import KernelSmoother
from ..regression.spline import SmoothingSpline

NEIGHBOURS = 12  # The noise variance is averaged over at least this many rows.

# One h for the whole curve oversmooths its sharpest bend. This factor more than halves
# the bias of order h⁴ that correction leaves there, and widens the band by 12%.
NARROWER = 0.8


def density_sum(f: KernelDensity, t: Array, correct_bias: bool) -> tuple[Array, Array]:
    """Σ pᵢM(t, Xᵢ), of variance Σ pᵢ²{M(t, Xᵢ) − centre}²; and one row's height."""
    K, h, sample = f.kernel, f.bandwidth, Sample(f.x, f.weights)
    if correct_bias:
        # Much below the rounding step, h would show a comb.
        h = max(
            NARROWER * min(h / K.from_gaussian, _widest(sample)), 0.75 * sample.step
        )
        K = GAUSSIAN

    def bump(t: Array, x: Array) -> Array:
        if not correct_bias:
            return np.sum([K((x - u[:, None]) / h) for _, u in f._images(t)], 0) / h
        low, high = ((end - t) / h for end in f.bounds)
        a, b, c = _unbiasing(low, high, sample.step / h)
        v = (x - t[:, None]) / h
        return (a + v * (b + v * c)) * K(v) / h

    x, _, p, squares = _cells(sample.x, h, sample.p, sample.p**2)

    def terms(t: Array) -> tuple[Array, Array]:
        near = _window(x, t, 1.01 * K.reach * h)
        M = bump(t, x[near])
        centre = M @ p[near]
        # The rows out of reach all have M = 0, so one more column stands for them.
        shares = np.r_[squares[near], max(1 / sample.n - squares[near].sum(), 0)]
        return centre, (np.c_[M, 0 * t] - centre[:, None]) * np.sqrt(shares)

    height = bump(t, t[:, None])[:, 0] / sample.n
    return np.array([*_moments(terms, t, len(x)), np.full(len(t), h)]), height


def _unbiasing(low: Array, high: Array, step: float) -> Array:
    """a, b and c such that (a + bv + cv²)φ(v) has moments 1, 0, 0 from low to high.

    Far from any bound it is (3 − v²)φ(v)/2. Rounding to a step adds step²/12 to the
    second moment, so that much is taken off.
    """
    ends = np.clip([low, high], -40, 40)
    mu = [np.diff(GAUSSIAN.cdf(ends), axis=0)[0], -np.diff(GAUSSIAN(ends), axis=0)[0]]
    for k in (1, 2, 3):  # By parts, ∫vᵏ⁺¹φ = k∫vᵏ⁻¹φ − [vᵏφ].
        mu.append(k * mu[k - 1] - np.diff(ends**k * GAUSSIAN(ends), axis=0)[0])
    S = np.array([mu[:3], mu[1:4], mu[2:]]).T
    return np.linalg.solve(S, [1, 0, -(step**2) / 12]).T[..., None]


def regression_sum(
    m: KernelSmoother | SmoothingSpline, t: Array, correct_bias: bool
) -> tuple[Array, Array, Array]:
    """Σ WᵢYᵢ, of variance Σ Wᵢ²σ̂ᵢ²; that variance's degrees of freedom; and 1/Σ Wᵢ²."""
    widest, level = _widest(Sample(m.x)), m.y.mean()
    h = np.broadcast_to(np.maximum(_local_linear_bandwidth(m), 1e-9 * widest), len(m.x))
    left = np.where(np.isnan(m.fitted), 0, [m.residuals**2, 1 - m.leverage])
    x, count, y, h, *sums = _cells(m.x, min(h.min(), widest), m.y - level, h, *left)
    sd, spare = _noise(x, count, *sums)
    y = y / count
    h = NARROWER * np.minimum(h / count, np.maximum(widest, _room(x, count)))

    def quadratic(t: Array) -> tuple[Array, Array]:
        width = np.interp(t, x, h)
        near = _window(x, t, GAUSSIAN.reach * width.max())
        v = (x[near] - t[:, None]) / width[:, None]
        W = equivalent_kernel(v, GAUSSIAN, count[near], degree=2)[0]
        squares = W**2 @ (1 / count[near])
        # In a gap the weights miss a parabola, or are far noisier than a single row.
        sound = (np.abs((W * v * v).sum(axis=1)) < 0.01) & (squares > 0) & (squares < 2)
        blank = np.where(sound, 1, np.nan)
        A = W * (sd[near] / np.sqrt(count[near])) * blank[:, None]
        return blank * [level + W @ y[near], squares], A

    def plain(t: Array) -> tuple[Array, Array]:
        W = m.weights(t)
        return np.array([W @ m.y, np.einsum("ij,ij->i", W, W)]), W * row_sd

    if correct_bias:
        used = np.interp(t, x, h)
        centre, squares, *spread = _moments(quadratic, t, len(x))
    else:
        used = np.full(len(t), getattr(m, "bandwidth", np.nan))
        row_sd = np.interp(m.x, x, sd)
        centre, squares, *spread = _moments(plain, t, len(m.x))
    rows = 1 / np.maximum(squares, 1 / len(m.x))  # The centre is a mean of so many.
    df = np.maximum(rows - 1, np.interp(t, x, spare))
    return np.array([centre, *spread, used]), df, rows


def _noise(x: Array, count: Array, squares: Array, spare: Array) -> tuple[Array, Array]:
    """Each cell's σ̂, from σ̂² = Σe²/Σ(1 − Sᵢᵢ) over the rows nearby; and the divisor."""
    edges, extra = np.r_[0, np.cumsum(count)], np.maximum(NEIGHBOURS - count, 0) / 2
    span = [edges[:-1] - extra, edges[1:] + extra]
    squares, spare = (
        np.diff(np.interp(span, edges, np.r_[0, np.cumsum(s)]), axis=0)[0]
        for s in (squares, spare)
    )
    if spare.max() < 1:
        raise ValueError(
            "The fit all but passes through the data, so the noise cannot be measured. "
            "Smooth more, or use more rows."
        )
    sd = np.sqrt(np.maximum(squares, 0) / np.maximum(spare, 1))
    # Lone rows leave no residuals, so they borrow from the nearest that do.
    return np.interp(x, x[spare >= 1], sd[spare >= 1]), np.maximum(spare, 1)


def _room(x: Array, count: Array) -> Array:
    """Half the distance that takes in a cell's neighbours, on the closer side."""
    rank = np.cumsum(count) - count / 2
    reached = np.interp([rank - NEIGHBOURS, rank + NEIGHBOURS], rank, x, np.nan, np.nan)
    return np.nan_to_num(np.fmin(*np.abs(reached - x))) / 2


def _local_linear_bandwidth(m: KernelSmoother | SmoothingSpline) -> Array | float:
    """The Gaussian h at which a local line is about as variable as the estimate."""
    if isinstance(m, SmoothingSpline):  # Its equivalent kernel widens where x is thin.
        return np.cbrt(8**0.5 * m.penalty * m.leverage)
    curved = getattr(m, "degree", 0) > 1
    return m.bandwidth / m.kernel.from_gaussian * (16 / 27 if curved else 1)


def _widest(sample: Sample) -> float:
    """The normal reference rule. Where data are plentiful, h is held below it."""
    return 1.06 * sample.sd * sample.n**-0.2


def _cells(x: Array, h: float, *columns: Array) -> list[Array]:
    """Pool ties, and in a large sample rows within h/32: mean x, count and totals."""
    order = np.argsort(x)
    runs = Runs(x := x[order], h / 32)
    return [runs.mean(x), runs.count, *(runs.total(w[order]) for w in columns)]


def _window(x: Array, t: Array, radius: float) -> slice:
    return slice(*np.searchsorted(x, [t[0] - radius, t[-1] + radius]))


def _moments(
    terms: Callable[[Array], tuple[Array, Array]], t: Array, columns: int
) -> Array:
    """Stack values, variances and covariances with the previous t, a block at a time.

    ``terms(t)`` gives values, and a matrix A such that their covariance is AA′.
    """
    size, blocks = max(4, 32_768 // columns), []
    for start in range(0, len(t), size):
        before = max(start - 1, 0)  # For the first point's covariance.
        values, A = terms(np.r_[t[before], t[start : start + size]])
        products = [np.einsum("ij,ij->i", A[1:], other) for other in (A[1:], A[:-1])]
        blocks.append(np.vstack([values[..., 1:], *products]))
    return np.hstack(blocks)
