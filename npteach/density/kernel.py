"""The kernel density estimator, and the naive one as its simplest case."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from ..core.estimate import Curve, at_points, quantiles, viewing_points
from ..core.inputs import Array, Seed, Values, as_interval, label_of, positive, whole
from ..core.kernels import Kernel, as_kernel
from ..core.rows import Near, observations
from ..core.window import EXACT, FINE, Window
from .bandwidth import choose

Bounds = tuple[float, float]


def kde(
    x: ArrayLike,
    bandwidth: float | str = "auto",
    kernel: str | Kernel = "gaussian",
    *,
    weights: ArrayLike | None = None,
    bounds: Bounds | None = None,
    exact: bool = False,
) -> KernelDensity:
    """The kernel density estimate f̂(t) = Σ K((Xᵢ − t)/h)/(nh) (chapter 03).

    Parameters
    ----------
    x
        The observations.
    bandwidth
        h, or the name of a rule in `select_bandwidth`.
    kernel
        A name in ``npteach.KERNELS``.
    weights
        Sampling weights, which the bandwidth rule uses too.
    bounds
        (a, b), either of which may be infinite. Mass that would fall outside is
        reflected back in (chapter 06), which the rule ``"auto"`` allows for.
    exact
        Never pool different values. Otherwise a large sample may be pooled, to within
        1e-4 of the peak.

    Returns
    -------
    KernelDensity
        A function of t, with ``cdf``, ``quantile``, ``sample`` and ``plot``.

    Examples
    --------
    >>> f = npt.kde([0, 1, 3], bandwidth=2, kernel="triangular")
    >>> f(0)
    0.25
    >>> round(f.cdf(3), 4)
    0.8333
    """
    rows, K = observations(x, None, weights), as_kernel(kernel)
    a, b = _as_bounds(bounds, rows.x)
    if isinstance(bandwidth, str):
        h, _, search = choose(rows, bandwidth, K, exact, (a, b))
    else:
        h, search = positive(bandwidth, "bandwidth"), None
    if h * K.sd > 10 * (b - a):
        raise ValueError(
            f"bandwidth {h:g} spreads each value over more than ten times the room "
            f"within bounds {a, b}. Choose a smaller one."
        )
    return KernelDensity(
        rows=rows,
        xlabel=label_of(x, "x"),
        search=search,
        bandwidth=h,
        kernel=K,
        bounds=(a, b),
        exact=exact,
    )


def naive(x: ArrayLike, bandwidth: float | str) -> KernelDensity:
    """The naive estimate f̂(t) = #{i : |Xᵢ − t| ≤ h}/(2nh) (chapter 02).

    It is the kernel estimate with the rectangular kernel, and its counts are exact.

    Parameters
    ----------
    x
        The observations.
    bandwidth
        h, which is half the window's width, or a rule in `select_bandwidth`.

    Returns
    -------
    KernelDensity
        A function of t.

    Examples
    --------
    >>> npt.naive([0, 1, 3, 4], bandwidth=1)(0)
    0.25
    """
    return kde(x, bandwidth, "rectangular")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KernelDensity(Curve):
    """The estimate that `kde` returns.

    Attributes
    ----------
    bandwidth, kernel, bounds
        The settings that were used.
    """

    bandwidth: float
    kernel: Kernel
    bounds: Bounds = (-np.inf, np.inf)
    exact: bool = False

    _shown = ("bandwidth", "kernel")

    def _evaluate(self, t: Array) -> Array:
        K, h, n = self.kernel, self.bandwidth, len(self.x)

        def density(v: Array, rows: Near) -> Array:
            """v = (Xᵢ − t)/h. A row's weight is 1, unless it stands for several."""
            return np.vecdot(K(v), rows.weight) / (n * h)

        reflected = sum(self._window(density, image) for _, image in self._images(t))
        return reflected * self._inside(t)

    def logpdf(self, t: ArrayLike) -> Values:
        """log f̂(t). With the Gaussian kernel it is finite however far out t is."""
        K, h, n = self.kernel, self.bandwidth, len(self.x)

        def log_density(v: Array, rows: Near) -> Array:
            return logsumexp(K.log(v), axis=1, b=rows.weight / (n * h))

        def reflected(t: Array) -> Array:
            logs = [self._window(log_density, image) for _, image in self._images(t)]
            return np.where(self._inside(t), np.logaddexp.reduce(logs), -np.inf)

        return at_points(reflected, t)

    def cdf(self, t: ArrayLike) -> Values:
        """The estimated probability of a value at or below t."""
        K, n, (a, b) = self.kernel, len(self.x), self.bounds

        def share_below(v: Array, rows: Near) -> Array:
            return (rows.passed + np.vecdot(K.cdf(-v), rows.weight)) / n

        def reflected(t: Array) -> Array:
            images = self._images(t.clip(a, b))
            terms = [sign * self._window(share_below, u) for sign, u in images]
            return np.sum(terms, axis=0)

        # What that comes to at the lower bound, where the cdf is 0.
        start = reflected(np.array([a])) if a > -np.inf else -float(b < np.inf)
        return at_points(lambda t: (reflected(t) - start).clip(0, 1), t)

    def quantile(self, p: ArrayLike) -> Values:
        """The least t at which ``cdf`` reaches the probability p."""
        margin = self.kernel.reach * self.bandwidth
        ends = np.clip([self.x.min() - margin, self.x.max() + margin], *self.bounds)
        return quantiles(self.cdf, p, *ends)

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

    def refit(self, x: ArrayLike, weights: ArrayLike | None = None) -> KernelDensity:
        """The estimate with the same bandwidth, kernel and bounds, on other data."""
        h, K = self.bandwidth, self.kernel
        fit = kde(x, h, K, weights=weights, bounds=self.bounds, exact=self.exact)
        return replace(fit, xlabel=label_of(x, self.xlabel))

    @property
    def weights(self) -> Array | None:
        """The sampling weight of each value in ``x``, summing to 1, or None."""
        return None if self.rows.weight is None else self.rows.weight / len(self.x)

    @cached_property
    def _window(self) -> Window:
        accuracy = EXACT if self.exact else FINE
        return Window(self.rows, self.kernel, self.bandwidth, accuracy)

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

    def _inside(self, t: Array) -> Array:
        return (t >= self.bounds[0]) & (t <= self.bounds[1])

    def _points(self, size: int) -> Array:
        K, h, cells = self.kernel, self.bandwidth, self._window.cells
        margin = h * min(4 * K.sd, 1.05 * K.support)
        return viewing_points(
            cells.x, size, h * K.sd, margin, self.bounds, cells.weight
        )

    def _outline(self) -> tuple[Array, Array]:
        if self.kernel.name != "rectangular" or len(self.x) > 64:
            return super()._outline()
        # A few boxes make flat pieces. Draw each, as a grid steps over narrow ones.
        (low, high), h = self._points(2), self.bandwidth
        ends = [image for _, image in self._images(np.r_[self.x - h, self.x + h])]
        jumps = np.unique(np.r_[low, np.ravel(ends), high].clip(low, high))
        wide = np.diff(jumps) > 1e-6 * h  # Any less is two boxes that just touch.
        left, right = jumps[:-1][wide], jumps[1:][wide]
        heights = self._evaluate((left + right) / 2)
        return np.column_stack([left, right]).ravel(), np.repeat(heights, 2)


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
