"""The kernel density estimator, and the naive one as its simplest case."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import Curve, at_points, bulk
from ..core.inputs import Array, Seed, as_interval, label_of, whole
from ..core.kernels import Kernel, as_kernel
from ..core.sums import NODES, KernelSum
from .bandwidth import choose
from .sample import observations

Bounds = tuple[float, float]

FEW_BOXES = 64  # With no more than this, each one is a large part of the picture.


def kde(
    x: ArrayLike,
    bandwidth: float | str = "sj",
    kernel: str | Kernel = "gaussian",
    *,
    weights: ArrayLike | None = None,
    bounds: Bounds | None = None,
    exact: bool = False,
) -> "KernelDensity":
    """The kernel density estimate f̂(t) = Σ K((Xᵢ − t)/h)/(nh) (chapter 03).

    Parameters
    ----------
    bandwidth
        h, or the name of a rule in `select_bandwidth`.
    kernel
        A name in ``npteach.KERNELS``.
    weights
        Sampling weights, which the bandwidth rule uses too.
    bounds
        (a, b), either of which may be infinite. Mass that would fall outside is
        reflected back in (chapter 06).
    exact
        Never bin. Otherwise a large sample may be, to within 1e-4 of the peak.

    Examples
    --------
    >>> f = kde([0, 1, 3], bandwidth=2, kernel="triangular")
    >>> f(0)
    0.25
    >>> round(f.cdf(3), 4)
    0.8333
    """
    values, w = observations(x, weights)
    K, limits = as_kernel(kernel), _as_bounds(bounds, values)
    h, search, sample = choose(values, w, bandwidth, K, exact)
    if h * K.kappa2**0.5 > 10 * (limits[1] - limits[0]):
        raise ValueError(
            f"bandwidth {h:g} spreads each value over more than ten times the room "
            f"within bounds {limits}. Choose a smaller one."
        )
    # If the rule pooled the rows finely enough, the estimate need not go over them.
    cells = (sample.x, sample.p) if sample and 0 < NODES * sample.width < h else None
    return KernelDensity(
        x=values,
        xlabel=label_of(x, "x"),
        search=search,
        bandwidth=h,
        kernel=K,
        weights=w,
        bounds=limits,
        exact=exact,
        _cells=cells,
    )


def naive(x: ArrayLike, bandwidth: float | str) -> "KernelDensity":
    """The naive estimate f̂(t) = #{i : |Xᵢ − t| ≤ h}/(2nh) (chapter 02).

    It is the kernel estimate with the rectangular kernel, and is never approximated.

    >>> naive([0, 1, 3, 4], bandwidth=1)(0)
    0.25
    """
    return kde(x, bandwidth, "rectangular")


def _as_bounds(bounds: Bounds | None, x: Array) -> Bounds:
    if bounds is None:
        return -np.inf, np.inf
    a, b = as_interval(bounds, "bounds", infinite=True)
    if (outside := x[(x < a) | (x > b)]).size:
        raise ValueError(
            f"x has {outside.size} value(s) outside bounds ({a:g}, {b:g}), such as "
            f"{outside[0]}. Widen the bounds or drop those rows."
        )
    return a, b


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KernelDensity(Curve):
    """The estimate that `kde` returns.

    Attributes
    ----------
    bandwidth, kernel, bounds
        The settings that were used.
    weights
        The sampling weight of each value in ``x``, summing to 1, or None.
    """

    bandwidth: float
    kernel: Kernel
    weights: Array | None = None
    bounds: Bounds = (-np.inf, np.inf)
    exact: bool = False
    _cells: tuple[Array, Array] | None = None  # Pooled values, and their weights.

    _shown = ("bandwidth", "kernel")

    @cached_property
    def _sum(self) -> KernelSum:
        x, w = self._cells or (self.x, self.weights)
        return KernelSum(x, self.kernel, self.bandwidth, [w], self.exact)

    @property
    def _total(self) -> float:
        return len(self.x) if self._sum.columns[0] is None else 1.0

    def _images(self, t: Array) -> list[tuple[int, Array]]:
        """t and its mirror images in the bounds, with −1 for those that are flipped.

        Reflecting t is the same as reflecting the data. Two bounds are facing
        mirrors, whose images go on for as far as the kernel reaches.
        """
        a, b = self.bounds
        if b - a == np.inf:
            return [(1, t)] + [(-1, 2 * end - t) for end in (a, b) if np.isfinite(end)]
        far = 1 + int(self.kernel.reach * self.bandwidth / (2 * (b - a)))
        shifts = 2 * (b - a) * np.arange(-far, far + 1)
        return [(1, t + s) for s in shifts] + [(-1, 2 * a - t + s) for s in shifts]

    def _inside(self, t: Array) -> Any:
        return (t >= self.bounds[0]) & (t <= self.bounds[1])

    def _evaluate(self, t: Array) -> Array:
        total = reduce(np.add, (self._sum(image) for _, image in self._images(t)))
        total /= self._total * self.bandwidth
        total[~self._inside(t)] = 0
        return total

    def logpdf(self, t: ArrayLike) -> Any:
        """log f̂(t). With the Gaussian kernel it is finite however far out t is."""

        def log(t: Array) -> Array:
            logs = [self._sum.log(image) for _, image in self._images(t)]
            total = np.logaddexp.reduce(logs) - np.log(self._total * self.bandwidth)
            return np.where(self._inside(t), total, -np.inf)

        return at_points(log, t)

    def cdf(self, t: ArrayLike) -> Any:
        """The estimated probability of a value at or below t."""
        a, b = self.bounds

        def count(t: Array) -> Array:
            images = self._images(t.clip(a, b))
            return np.sum([sign * self._sum.cumulative(u) for sign, u in images], 0)

        # What that count comes to at the lower bound, where the cdf is 0.
        start = count(np.array([a])) if a > -np.inf else -self._total * (b < np.inf)
        return at_points(lambda t: ((count(t) - start) / self._total).clip(0, 1), t)

    def sample(self, n: int, rng: Seed = None) -> Array:
        """Draw n values: pick an observation, and add h times a draw from K."""
        rng, n = np.random.default_rng(rng), whole(n, "n", 0)
        draws = rng.choice(self.x, n, p=self.weights)
        draws += self.bandwidth * self.kernel.sample(n, rng)
        a, b = self.bounds
        while not self._inside(draws).all():
            draws = np.where(draws < a, 2 * a - draws, draws)
            draws = np.where(draws > b, 2 * b - draws, draws)
        return draws

    def refit(self, x: ArrayLike, weights: ArrayLike | None = None) -> "KernelDensity":
        """The estimate with the same bandwidth, kernel and bounds, on other data."""
        h, K = self.bandwidth, self.kernel
        fit = kde(x, h, K, weights=weights, bounds=self.bounds, exact=self.exact)
        return replace(fit, xlabel=label_of(x, self.xlabel))

    def _points(self, size: int) -> Array:
        sd = self.bandwidth * self.kernel.kappa2**0.5
        margin = min(4 * sd, 1.05 * self.bandwidth * self.kernel.support)
        return viewing_points(self.x, size, sd, margin, self.bounds)

    def _outline(self) -> tuple[Array, Array]:
        if self.kernel.name != "rectangular" or len(self.x) > FEW_BOXES:
            return super()._outline()
        # Boxes add up to flat pieces. Draw each, since a grid steps over narrow ones.
        (low, high), h = self._points(2), self.bandwidth
        ends = [image for _, image in self._images(np.r_[self.x - h, self.x + h])]
        jumps = np.unique(np.r_[low, np.ravel(ends), high].clip(low, high))
        wide = np.diff(jumps) > 1e-6 * h  # Any less is two boxes that just touch.
        left, right = jumps[:-1][wide], jumps[1:][wide]
        heights = self._evaluate((left + right) / 2)
        return np.column_stack([left, right]).ravel(), np.repeat(heights, 2)


def viewing_points(
    x: Array, size: int, detail: float, margin: float, bounds: Bounds
) -> Array:
    """Points across the bulk of x, evenly spaced unless that would hide the detail.

    When groups lie far apart, the points are spent on them and not on the gaps.
    """
    low, high = bulk(x, detail)
    ends = np.clip([low - margin, high + margin], *bounds)
    if high - low <= 2000 * detail:
        return np.linspace(ends[0], ends[1], size)
    x = np.sort(x[(x >= low) & (x <= high)])
    before = np.flatnonzero(np.diff(x) > 3 * margin)
    knots = np.sort(np.r_[ends, x[before] + margin, x[before + 1] - margin])
    lengths = np.diff(knots)
    lengths[1::2] = margin
    travelled = np.r_[0, np.cumsum(lengths)]
    return np.interp(np.linspace(0, travelled[-1], size), travelled, knots)
