"""Six ways to choose the bandwidth of a kernel density estimate (chapter 05)."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import eval_hermitenorm, logsumexp

from ..core.inputs import Array, one_of
from ..core.kernels import GAUSSIAN, Kernel, as_kernel
from ..core.pairs import Pairs, PairSums
from ..core.rows import SMALL, Near, Rows, observations
from ..core.search import Search, minimise
from ..core.window import EXACT, FINE, Window, neighbour_distance
from .sample import Sample

METHODS = ("auto", "normal", "silverman", "sj", "lscv", "mlcv")


class Choice(NamedTuple):
    """A bandwidth, the sample that gave it, and the search if there was one."""

    h: float
    sample: Sample
    search: Search | None


def select_bandwidth(
    x: ArrayLike,
    method: str = "auto",
    kernel: str | Kernel = "gaussian",
    *,
    weights: ArrayLike | None = None,
    exact: bool = False,
) -> float:
    """Choose h for a kernel density estimate (chapter 05).

    Parameters
    ----------
    x
        The observations.
    method
        ``"auto"``: Sheather and Jones's h, moved towards that of least-squares
        cross-validation in proportion to how significantly the latter prefers its own.
        A heap, a value far commoner than its neighbours, is first cut down.
        ``"normal"``: 1.06·sd·n^(−1/5), which is best for a normal density.
        ``"silverman"``: 0.9·min(sd, IQR/1.34)·n^(−1/5).
        ``"sj"``: Sheather and Jones's plug-in, by solving the equation.
        ``"lscv"``: least-squares cross-validation. If its criterion has no dip, as
        with heavy rounding, a warning says so and ``"sj"`` is used.
        ``"mlcv"``: likelihood cross-validation.
    kernel
        The first four rules are rescaled to smooth equally with any kernel.
    weights
        Sampling weights. The sample size is then (Σw)²/Σw².
    exact
        Never pool different values. The time is then quadratic in n.

    Returns
    -------
    float
        The h in K((Xᵢ − t)/h).

    Notes
    -----
    On rounded data every method chooses for the Gaussian kernel, never below half
    the rounding step, and then rescales. The rectangular kernel's window, 2h, is
    instead the nearest odd number of steps.

    Examples
    --------
    >>> round(npt.select_bandwidth(npt.datasets.faithful().eruptions, "lscv"), 4)
    0.1026
    """
    one_of(method, "method", METHODS)
    return choose(observations(x, None, weights), method, as_kernel(kernel), exact).h


def choose(
    rows: Rows,
    method: str,
    K: Kernel = GAUSSIAN,
    exact: bool = False,
    bounds: Sequence[float] = (),
) -> Choice:
    """Apply a rule, to fine cells if there are many rows and those hide nothing."""
    one_of(method, "bandwidth, if not a number,", METHODS)
    many = len(rows) > 4 * SMALL and not exact
    for share in [1, 1 / 16, 0][not K.smooth :] if many else [0]:
        sample = Sample.of(rows, share and share * rows.spacing)
        if not sample.width or sample.p.max() < 0.003:  # A full cell may hide a shape.
            choice = apply_rule(method, sample, K, exact, bounds)
            if choice.h >= 16 * sample.width:
                break
    if method == "lscv" and choice.search and not choice.search.interior:
        warnings.warn(
            "The cross-validation criterion has no interior minimum, as happens with "
            "tied or rounded data, so the Sheather–Jones bandwidth is used.",
            stacklevel=3,
        )
    return choice


def apply_rule(
    method: str, sample: Sample, K: Kernel, exact: bool, bounds: Sequence[float]
) -> Choice:
    """The bandwidth that one of the methods gives the kernel K."""
    n, sample = sample.n, sample.without_heaps() if method == "auto" else sample
    # On rounded data a kernel with ends gives the criterion false dips, wherever an
    # end meets a rounding step. So there, as for the rules, go by way of the Gaussian.
    via = K if method in ("lscv", "mlcv") and not sample.step else GAUSSIAN
    pairs, search = PairSums(sample.x, sample.p, silverman(sample), exact), None
    if method == "normal":
        h = (4 / (3 * sample.n)) ** 0.2 * sample.sd
    elif method == "silverman":
        h = silverman(sample)
    elif method == "auto":
        h = compromise(sample, pairs.reflected(bounds)) * min(1, sample.n / n) ** 0.2
    elif method == "mlcv":
        h = (search := likelihood_cv(sample, via, exact)).best
    elif method == "lscv" and (search := least_squares_cv(sample, pairs, via)).interior:
        h = search.best
    else:
        h = via.from_gaussian * sheather_jones(sample, pairs)
    scale = K.canonical / via.canonical
    if search:
        search = replace(search, best=scale * search.best, points=scale * search.points)
    return Choice(float(K.hiding(sample.step, scale * h)), sample, search)


def silverman(sample: Sample) -> float:
    """Silverman's rule of thumb, for the Gaussian kernel."""
    return 0.9 * sample.spread(1.34) * sample.n**-0.2


def roughness(pairs: Pairs, r: int, g: float) -> float:
    """R of the rth derivative of f, estimated with the Gaussian pilot bandwidth g."""
    total = pairs(lambda v: eval_hermitenorm(2 * r, v) * GAUSSIAN(v), g)
    return abs(total) / g ** (2 * r + 1)


def sheather_jones(sample: Sample, pairs: Pairs) -> float:
    """Solve h⁵ = κ₁/(n·R(f″)), where R(f″) is estimated with a pilot that follows h."""
    n, unit = sample.n, sample.spread()

    # Normal references start things off, two derivatives further up.
    r2 = roughness(pairs, 2, 1.24 * unit * n ** (-1 / 7))
    r3 = roughness(pairs, 3, 1.23 * unit * n ** (-1 / 9))

    def excess(h: float) -> float:
        pilot = 1.357 * (r2 / r3) ** (1 / 7) * h ** (5 / 7)
        R = roughness(pairs, 2, pilot) * n / (n - 1)
        return h - (GAUSSIAN.kappa1 / (n * R)) ** 0.2

    # Rounding adds roots near zero, so walk down to the largest one.
    h = 1.144 * unit * n**-0.2
    while excess(h) < 0:
        h *= 1.5
    while excess(h / 1.5) > 0:
        h /= 1.5
    return brentq(excess, h / 1.5, h, xtol=1e-10 * h)


def lscv(sample: Sample, pairs: Pairs, K: Kernel, h: float) -> float:
    """The least-squares cross-validation criterion, ∫f̂² − (2/n) Σ f̂₋ᵢ(Xᵢ)."""
    own = 1 / sample.n  # The share of pairs with i = j.
    others = (pairs(K, h, area=1) - own * K(0.0)) / (1 - own)
    return float(pairs(K.convolution, h, area=1) - 2 * others) / h


def least_squares_cv(sample: Sample, pairs: Pairs, K: Kernel) -> Search:
    """The deepest dip in the criterion, down to the spacing of the values."""
    rule, spacing = K.from_gaussian * silverman(sample), np.median(np.diff(sample.x))
    floor = max(sample.step, spacing) / 2
    criterion = partial(lscv, sample, pairs, K)
    low, high = max(rule / 8, floor), 8 * max(rule, floor)
    return minimise(criterion, low, high, "LSCV", floor=floor, prefer_interior=True)


def compromise(sample: Sample, pairs: Pairs) -> float:
    """Move from the plug-in h towards LSCV's, as far as the evidence for it warrants.

    The plug-in is steady, but misses narrow peaks; LSCV finds them, but is noisy. The
    gain in LSCV from the one h to the other is a mean over pairs. With z its ratio to
    its standard error, log h goes the share z/3 of the way, or all of it.
    """
    K, n, steady = GAUSSIAN, sample.n, sheather_jones(sample, pairs)
    floor = max(sample.step, np.median(np.diff(sample.x)))
    if steady <= floor:
        return steady
    # A row must not predict its own ties, beyond those that rounding alone explains.
    ties = sample.excess_ties

    def criterion(h: float) -> float:
        return lscv(sample, pairs, K, h) + 2 * ties * float(K(0.0)) / h

    low = max(steady / 5, floor)
    search = minimise(criterion, low, steady, "LSCV", per_decade=6, floor=floor)
    ratio = steady / search.best

    def squared_term(v: Array) -> Array:
        narrow = ratio * (K.convolution(ratio * v) - 2 * K(ratio * v))
        return (K.convolution(v) - 2 * K(v) - narrow) ** 2

    variance = 2 * (pairs(squared_term, steady) - squared_term(np.zeros(1))[0] / n)
    gain = criterion(steady) - search.minimum
    z = gain * n * steady / np.sqrt(max(variance, 1e-24))
    return steady / ratio ** min(z / 3, 1)


def likelihood_cv(sample: Sample, K: Kernel, exact: bool) -> Search:
    """Minimise −(1/n) Σ log f̂₋ᵢ(Xᵢ)."""
    x, p, own = sample.x, sample.p, sample.own
    nearest = neighbour_distance(x) * (p < 1.5 * own)

    def log_others(v: Array, rows: Near) -> Array:
        return logsumexp(K.log(v), 1, rows.weight * (np.abs(v) > 1e-6))

    def criterion(h: float) -> float:
        window = Window(Rows(x, weight=p), K, h, EXACT if exact else FINE)
        others = window(lambda v, rows: np.vecdot(K(v), rows.weight), x) - own * K(0.0)
        logs = np.log(others.clip(1e-300))
        if (alone := others < 1e-3 * own).any():  # There the difference is all error.
            logs[alone] = window(log_others, x[alone])
        return -p @ (logs - np.log(h * (1 - own)))

    # A Gaussian h is the root of a mean squared distance to the neighbours, so it is
    # at least that to the nearest. A compact kernel must reach every nearest one.
    least = np.sqrt(p @ nearest**2) if K == GAUSSIAN else nearest.max() / K.support
    rule = K.from_gaussian * silverman(sample)
    low = max(sample.step / 2, 2 * sample.width, least) or rule / 32
    high = 8 * max(rule, low)
    return minimise(criterion, low, high, "−log likelihood", per_decade=6)
