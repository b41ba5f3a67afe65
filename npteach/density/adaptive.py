"""The adaptive kernel estimate: the bandwidth varies with the observation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from ..core.binning import CHUNK
from ..core.estimate import Curve, at_points
from ..core.inputs import Array, Seed, as_numbers, as_vector, label_of, number, whole
from ..core.kernels import Compact, Kernel
from ..core.varying import scatter
from ..core.windows import Windows, in_order
from .kernel import kde, viewing_points
from .sample import Sample

Pilot = Callable[[Array], ArrayLike]


def adaptive_kde(
    x: ArrayLike,
    bandwidth: float | str = "sj",
    kernel: str | Kernel = "gaussian",
    *,
    alpha: float = 0.5,
    pilot: Pilot | float | str | None = None,
    exact: bool = False,
) -> "AdaptiveDensity":
    """The adaptive estimate f̂(t) = n⁻¹ Σ K((Xᵢ − t)/(hλᵢ))/(hλᵢ) (chapter 06).

    The local factors are λᵢ = (f̃(Xᵢ)/g)^(−α), where f̃ is a pilot estimate and g is
    the geometric mean of the f̃(Xᵢ).

    Parameters
    ----------
    bandwidth
        h, or the name of a rule in `select_bandwidth`. With a rule and rounded data,
        every hλᵢ keeps to the limits that the rule puts on h.
    alpha
        From 0, the fixed estimate, to 1. The default, ½, is Abramson's.
    pilot
        An estimate or other function of an array, or a bandwidth or rule for a fixed
        estimate. The default is the fixed estimate with the same kernel and h.
    exact
        Never bin. Otherwise a large sample may be, to within 1e-4 of the peak.

    Examples
    --------
    >>> f = adaptive_kde([0, 0.5, 1, 5], bandwidth=1)
    >>> f.factors.round(2)
    array([0.9 , 0.86, 0.9 , 1.43])
    """
    alpha = number(alpha, "alpha", 0, 1)
    fixed = kde(x, bandwidth, kernel, exact=exact)
    h, K = fixed.bandwidth, fixed.kernel
    step = Sample(fixed.x).step if isinstance(bandwidth, str) else 0.0
    if not callable(pilot):
        pilot = fixed if pilot is None else kde(x, pilot, K, exact=exact)
    return AdaptiveDensity(
        x=fixed.x,
        xlabel=fixed.xlabel,
        search=fixed.search,
        bandwidth=h,
        kernel=K,
        alpha=alpha,
        pilot=pilot,
        factors=K.hiding(step / h, local_factors(fixed.x, pilot, alpha)),
        step=step,
        exact=exact,
    )


def local_factors(x: Array, pilot: Pilot, alpha: float) -> Array:
    """λᵢ = (f̃(Xᵢ)/g)^(−α)."""
    if isinstance(pilot, Curve):
        pilot = replace(pilot)  # A copy, so that its large caches are not kept.
    heights = as_numbers(pilot(x), "pilot(x)", kept=False)
    if heights.shape != x.shape:
        raise ValueError(f"pilot must return one value for each of {len(x)} points.")
    if (bad := x[heights <= 0]).size:
        raise ValueError(
            f"pilot must be positive at every observation, but is not at {bad.size}, "
            f"such as {bad[0]:g}. A kernel estimate of the same data always is."
        )
    logs = np.log(heights)
    return np.exp(-alpha * (logs - logs.mean()))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AdaptiveDensity(Curve):
    """The estimate that `adaptive_kde` returns.

    Attributes
    ----------
    bandwidth, kernel, alpha, pilot
        The settings that were used.
    factors
        λᵢ for each value in ``x``, whose kernel has the bandwidth hλᵢ.
    step
        The rounding step that the factors allow for, or 0.
    """

    bandwidth: float
    kernel: Kernel
    alpha: float
    pilot: Pilot
    factors: Array
    step: float = 0.0
    exact: bool = False

    _shown = ("bandwidth", "kernel", "alpha")

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        """The observations in increasing order, and the bandwidth of each."""
        order = np.argsort(self.x)
        return self.x[order], self.bandwidth * self.factors[order]

    def _evaluate(self, t: Array, integrate: bool = False) -> Array:
        def total(t: Array) -> Array:
            points = Windows(t, [], self.kernel)
            return scatter(points, *self._sorted, self.exact, integrate)

        return in_order(total, t) / len(self.x)

    def cdf(self, t: ArrayLike) -> Any:
        """The estimated probability of a value at or below t."""
        return at_points(lambda t: self._evaluate(t, integrate=True).clip(0, 1), t)

    def logpdf(self, t: ArrayLike) -> Any:
        """log f̂(t). With the Gaussian kernel it is finite however far out t is."""
        return at_points(self._log, t)

    def _log(self, t: Array) -> Array:
        (x, h), f = self._sorted, self._evaluate(t)
        logs = np.log(f, where=f > 0, out=np.full(len(t), -np.inf))
        if not isinstance(self.kernel, Compact):
            # Beyond every kernel, the sum has lost its digits.
            faint = f < 0.02 * self.kernel(0.0) / (len(x) * h.max())
            if faint.any():
                tails = in_order(lambda t: _log_tails(t, x, h), t[faint])
                logs[faint] = tails + np.log(self.kernel(0.0) / len(x))
        return logs

    def sample(self, n: int, rng: Seed = None) -> Array:
        """Draw n values: pick an observation, and add hλᵢ times a draw from K."""
        rng, n = np.random.default_rng(rng), whole(n, "n", 0)
        i = rng.integers(len(self.x), size=n)
        return self.x[i] + self.bandwidth * self.factors[i] * self.kernel.sample(n, rng)

    def refit(self, x: ArrayLike) -> "AdaptiveDensity":
        """The same h, kernel and α on other data. An estimated pilot is refitted."""
        values = as_vector(x, "x")
        pilot = self.pilot.refit(x) if hasattr(self.pilot, "refit") else self.pilot
        factors = local_factors(values, pilot, self.alpha)
        factors = self.kernel.hiding(self.step / self.bandwidth, factors)
        label = label_of(x, self.xlabel)
        return replace(
            self, x=values, xlabel=label, search=None, pilot=pilot, factors=factors
        )

    def _points(self, size: int) -> Array:
        K, h = self.kernel, self.bandwidth * self.factors
        sd = K.kappa2**0.5
        margin = min(3 * sd, 1.05 * K.support) * np.quantile(h, 0.98)
        return viewing_points(self.x, size, sd * h.min(), margin, (-np.inf, np.inf))


def _log_tails(t: Array, x: Array, h: Array) -> Array:
    """log Σ exp(−v²/2)/h at increasing t, halving t until few terms matter to it."""

    def terms(t: Array) -> Array:
        return -np.log(h) - ((t - x) / h) ** 2 / 2

    if len(t) == 1 or len(t) * len(x) <= CHUNK:
        return logsumexp(terms(t[:, None]), axis=1)
    assured = terms(t[[0, -1], None]).min(axis=0).max()
    matter = terms(x.clip(t[0], t[-1])) >= assured - 30
    halves = np.array_split(t, 2)
    return np.concatenate([_log_tails(u, x[matter], h[matter]) for u in halves])
