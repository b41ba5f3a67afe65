"""Five ways to choose the bandwidth of a kernel density estimate (chapter 05)."""

import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from ..core.inputs import Array, one_of, positive
from ..core.kernels import GAUSSIAN, Kernel, as_kernel
from ..core.pairs import FEW, PairSums
from ..core.search import Search, minimise
from ..core.sums import KernelSum
from ..core.windows import nearest_other
from .sample import Sample, observations

METHODS = ("normal", "silverman", "sj", "lscv", "mlcv")
CELLS = 2**14  # With many more rows than this, a rule first tries pooling them.
# The 2rth derivative of the normal density is φ(v) times this polynomial in v².
HERMITE = {2: [1, -6, 3], 3: [1, -15, 45, -15]}


class Choice(NamedTuple):
    """A bandwidth, with the search and the sample that gave it, if any did."""

    h: float
    search: Search | None = None
    sample: Sample | None = None


def select_bandwidth(
    x: ArrayLike,
    method: str = "sj",
    kernel: str | Kernel = "gaussian",
    *,
    weights: ArrayLike | None = None,
    exact: bool = False,
) -> float:
    """Choose h for a kernel density estimate (chapter 05).

    Parameters
    ----------
    method
        ``"normal"``: 1.06·sd·n^(−1/5), which is best for a normal density.
        ``"silverman"``: 0.9·min(sd, IQR/1.34)·n^(−1/5).
        ``"sj"``: Sheather and Jones's plug-in, by solving the equation.
        ``"lscv"``: least-squares cross-validation. If its criterion has no dip, as
        with heavy rounding, a warning says so and ``"sj"`` is used.
        ``"mlcv"``: likelihood cross-validation.
    kernel
        The first three rules are rescaled to smooth equally with any kernel.
    weights
        Sampling weights. The sample size is then (Σw)²/Σw².
    exact
        Never bin. The time is then quadratic in n.

    Notes
    -----
    On rounded data every method chooses for the Gaussian kernel, never below half
    the rounding step, and then rescales. The rectangular kernel's window, 2h, is
    instead the nearest odd number of steps.

    Examples
    --------
    >>> from npteach.datasets import faithful
    >>> round(select_bandwidth(faithful().eruptions, "lscv"), 4)
    0.1026
    """
    one_of(method, "method", METHODS)
    return choose(*observations(x, weights), method, as_kernel(kernel), exact).h


def choose(
    x: Array, weights: Array | None, bandwidth: float | str, K: Kernel, exact: bool
) -> Choice:
    """Turn a ``bandwidth`` argument into h."""
    if not isinstance(bandwidth, str):
        return Choice(positive(bandwidth, "bandwidth"))
    method = one_of(bandwidth, "bandwidth, if not a number,", METHODS)
    many = len(x) > 4 * CELLS and K == GAUSSIAN and not exact
    choice = _from_cells(method, x, weights) if many else None
    choice = choice or apply_rule(method, Sample(x, weights), K, exact)
    if method == "lscv" and choice.search and not choice.search.interior:
        warnings.warn(
            "The cross-validation criterion has no interior minimum, as happens with "
            "tied or rounded data, so the Sheather–Jones bandwidth is used.",
            stacklevel=3,
        )
    return choice


def _from_cells(method: str, x: Array, weights: Array | None) -> Choice | None:
    """Sorting would take most of the time, and smooth data need only fine cells."""
    cells = Sample(x, weights, CELLS)
    if cells.p.max() > 1e-3 or cells.step:  # A full or lonely cell may hide a shape.
        return None
    h, search, _ = choice = apply_rule(method, cells)
    least_tried = search.points[0] if search else h
    return choice if min(h / 8, least_tried) > cells.width else None


def apply_rule(
    method: str, sample: Sample, K: Kernel = GAUSSIAN, exact: bool = False
) -> Choice:
    """The bandwidth that one of the five methods gives the kernel K."""
    # On rounded data a kernel with ends gives the criterion false dips, wherever an
    # end meets a rounding step. So there, as for the rules, go by way of the Gaussian.
    via = K if method in ("lscv", "mlcv") and not sample.step else GAUSSIAN
    search = None
    if method == "normal":
        h = (4 / (3 * sample.n)) ** 0.2 * sample.sd
    elif method == "silverman":
        h = silverman(sample)
    elif method == "mlcv":
        search = likelihood_cv(sample, via, exact)
        h = search.best
    else:
        pairs = PairSums(*sample.pooled, silverman(sample), exact)
        search = least_squares_cv(sample, pairs, via) if method == "lscv" else None
        if search and search.interior:
            h = search.best
        else:
            h = via.from_gaussian * sheather_jones(sample, pairs)
    scale = K.canonical / via.canonical
    if search:
        search = replace(search, best=scale * search.best, points=scale * search.points)
    return Choice(float(K.hiding(sample.step, scale * h)), search, sample)


def silverman(sample: Sample) -> float:
    """Silverman's rule of thumb, for the Gaussian kernel."""
    return 0.9 * sample.spread(1.34) * sample.n**-0.2


def sheather_jones(sample: Sample, pairs: PairSums) -> float:
    """Solve h⁵ = κ₁/(n·R(f″)), where R(f″) is estimated with a pilot that follows h."""
    n, unit = sample.n, sample.spread_within_groups()  # Lengths below are in this unit.

    def roughness(r: int, g: float) -> float:
        """R of the rth derivative of f, with the pilot bandwidth g."""
        total = pairs(lambda v: np.polyval(HERMITE[r], v * v) * GAUSSIAN(v), g * unit)
        return abs(total) * n / (n - 1) / g ** (2 * r + 1)

    # Normal references start things off, two derivatives further up.
    r2 = roughness(2, 1.24 * n ** (-1 / 7))
    r3 = roughness(3, 1.23 * n ** (-1 / 9))

    def excess(h: float) -> float:
        pilot = 1.357 * (r2 / r3) ** (1 / 7) * h ** (5 / 7)
        return h - (GAUSSIAN.kappa1 / (n * roughness(2, pilot))) ** 0.2

    # Rounding adds roots near zero, so walk down to the largest one.
    h = 1.144 * n**-0.2
    while excess(h) < 0:
        h *= 1.5
    while excess(h / 1.5) > 0:
        h /= 1.5
    return unit * brentq(excess, h / 1.5, h, xtol=1e-10 * h)


def least_squares_cv(sample: Sample, pairs: PairSums, K: Kernel) -> Search:
    """Minimise ∫f̂² − (2/n) Σ f̂₋ᵢ(Xᵢ): the deepest dip above half a rounding step."""
    own = 1 / sample.n  # The share of pairs with i = j.

    def criterion(h: float) -> float:
        others = (pairs(K, h, area=1) - own * K(0.0)) / (1 - own)
        return float(pairs(K.convolution, h, area=1) - 2 * others) / h

    def collapses() -> bool:
        """Whether tied pairs make the criterion fall without limit as h goes to 0."""
        same = np.sum(sample.pooled[1] ** 2)
        return bool(same * K.kappa1 < 2 * K(0.0) * (same - own) / (1 - own))

    rule, floor = K.from_gaussian * silverman(sample), sample.step / 2
    high = max(8 * rule, 4 * floor)
    for low in rule / np.array([8, 2**8, 2**13, 2**23, 2**33]):
        search = minimise(
            criterion, max(low, floor), high, criterion="LSCV", prefer_interior=True
        )
        # Features far narrower than the sample's spread need a second look.
        falling = search.values[0] < search.values[1] or search.best < 2 * low
        if low <= floor or not falling or (search.interior and collapses()):
            break
    return search


def likelihood_cv(sample: Sample, K: Kernel, exact: bool) -> Search:
    """Minimise −(1/n) Σ log f̂₋ᵢ(Xᵢ)."""
    values, pooled = sample.pooled

    # Rows with the same value and weight have the same term, so take one of each.
    rows = np.union1d(sample.starts, 1 + np.flatnonzero(np.diff(sample.own)))
    value = np.searchsorted(sample.starts, rows, side="right") - 1
    own, shares = sample.own[rows], np.add.reduceat(sample.p, rows)
    with np.errstate(divide="ignore"):
        twins = np.log(K(0.0) * np.maximum(pooled[value] - own, 0))

    def criterion(h: float) -> float:
        others = KernelSum(values, K, h, [pooled], exact, few=FEW).log_others()[value]
        return -shares @ (np.logaddexp(others, twins) - np.log(h * (1 - own)))

    # A Gaussian h is the root of a mean squared distance to the neighbours, so it is
    # at least that to the nearest. A compact kernel must reach every nearest one.
    nearest = nearest_other(sample.x) * (sample.p < 1.5 * sample.own)
    typical = np.sqrt(sample.p @ nearest**2)
    least = typical if K == GAUSSIAN else nearest.max() / K.support
    rule = K.from_gaussian * silverman(sample)
    low = max(sample.step / 2, 2 * sample.width, least) or rule / 32
    high = 8 * max(rule, low)
    return minimise(
        criterion, low, high, criterion="−log likelihood", per_decade=6, tolerance=1e-4
    )
