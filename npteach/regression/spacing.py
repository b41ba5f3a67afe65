"""Gasser–Müller and Priestley–Chao, which weight by the spacing of x (chapter 09)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..core.inputs import Array, require_spread
from ..core.kernels import Kernel, as_kernel
from ..core.sums import KernelSum
from ..core.windows import Indices, Windows, in_order, widened
from .bandwidth import with_bandwidth
from .equivalent import FAINT
from .groups import Groups
from .interpolation import MANY, in_parts, interpolated
from .smoother import KernelSmoother, paired


def gasser_muller(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: float | str = "cv",
    kernel: str | Kernel = "gaussian",
    *,
    normalise: bool = True,
    exact: bool = False,
) -> "SpacingSmoother":
    """m̂(t) = Σ Y₍ᵢ₎ ∫K_h(t − u)du, each integral from sᵢ₋₁ to sᵢ (chapter 09).

    The sᵢ are the midpoints of sorted x, and its two ends. Y is first averaged within
    tied x. The bandwidth, kernel and ``exact`` are as in `local_polynomial`.

    Parameters
    ----------
    normalise
        Divide by the sum of the weights. Without it, a constant is halved at the ends.

    Examples
    --------
    >>> round(gasser_muller([0, 2, 4], [0, 6, 9], 2, "rectangular")(1), 6)
    4.0
    """
    K = as_kernel(kernel)
    fit = GasserMuller(**paired(x, y), kernel=K, normalise=normalise, exact=exact)
    return with_bandwidth(fit, bandwidth, reproduces=0 if normalise else -1)


def priestley_chao(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: float | str = "cv",
    kernel: str | Kernel = "gaussian",
    *,
    normalise: bool = True,
    exact: bool = False,
) -> "SpacingSmoother":
    """m̂(t) = Σ (x₍ᵢ₎ − x₍ᵢ₋₁₎)K_h(t − x₍ᵢ₎)Y₍ᵢ₎, over i ≥ 2 (chapter 09).

    Ties and arguments are as in `gasser_muller`.

    >>> priestley_chao([0, 1, 3], [9, 3, 6], 2, "rectangular", normalise=False)(2)
    3.75
    """
    K = as_kernel(kernel)
    fit = PriestleyChao(**paired(x, y), kernel=K, normalise=normalise, exact=exact)
    return with_bandwidth(fit, bandwidth, reproduces=0 if normalise else -1)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SpacingSmoother(KernelSmoother):
    """The curve that `gasser_muller` and `priestley_chao` return."""

    normalise: bool
    _rough: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_spread(self.x, "x", "Spacings need two or more; use nadaraya_watson.")

    def _weight(self, t: Array, i: Indices) -> Array:
        """Wᵢ(t) for the ith distinct x, before normalising."""
        raise NotImplementedError

    def _sums(self, t: Array) -> Array:
        """Σ Wᵢ(t) and Σ Wᵢ(t)(Yᵢ − centre), as kernel sums."""
        raise NotImplementedError

    @cached_property
    def _centre(self) -> float:
        return self._groups.y.mean()

    @property
    def _binned(self) -> bool:
        return (self.kernel.support == np.inf or self._rough) and not self.exact

    def _estimate(self, t: Array) -> Array:
        def fit(t: Array) -> Array:
            if self._binned and len(t) > MANY:
                value, total = interpolated(self._fit, t, self.bandwidth, sd)
            else:
                value, total = self._fit(t)
            i = self._groups.containing(t)
            own = self._weight(t, i) / self._groups.count[i]
            return np.array([value, own / total if self.normalise else own])

        sd = self._groups.y.std() if len(t) > MANY else 0
        return in_parts(fit, t)

    def _fit(self, t: Array) -> Array:
        """Two rows: the estimate, and Σ Wᵢ(t)."""
        x, (total, value) = self._groups.x, self._sums(t)
        # Where the weights are faint, the error in a kernel sum would swamp them.
        usual = min(1, (x[-1] - x[0]) * self.kernel(0.0) / self.bandwidth)
        if (faint := total < (0.02 if self._binned else 1e-5) * usual).any():
            total[faint], value[faint] = in_order(self._term_by_term, t[faint])
        total[total <= FAINT * usual] = np.nan
        value += self._centre * total
        return np.array([value / total if self.normalise else value, total])

    def _term_by_term(self, t: Array) -> Array:
        sums, x, y = np.zeros((2, len(t))), self._groups.x, self._groups.y
        for rows, window, _ in Windows(x, [], self.kernel).blocks(t, self.bandwidth):
            i = np.arange(max(window.start - 1, 0), min(window.stop + 1, len(y)))
            W = self._weight(t[rows, None], i)
            sums[:, rows] = W.sum(axis=1), W @ (y[i] - self._centre)
        return sums

    def _weights(self, t: Array) -> Array:
        W = self._weight(t[:, None], np.arange(len(self._groups.x)))
        W[np.isnan(self._estimate(t)[0])] = np.nan
        if self.normalise:
            W /= W.sum(axis=1, keepdims=True)
        return self._share_out(W)

    def _at_groups(self, groups: Groups, h: float, rough: bool) -> Array:
        x, y = groups.x, groups.y
        fit = replace(self, x=x, y=y, bandwidth=h, exact=not rough, _rough=rough)
        fitted, leverage = fit._estimate(x)
        return np.array([fitted, leverage / groups.count])


class GasserMuller(SpacingSmoother):
    """Wᵢ(t) is the area under the kernel between two neighbouring midpoints."""

    def _weight(self, t: Array, i: Indices) -> Array:
        return self._area(t, self._groups.edges[i], self._groups.edges[i + 1])

    def _area(self, t: Array, a: Array, b: Array) -> Array:
        side = np.where(a > t, -1, 1) / self.bandwidth  # The lower tail keeps digits.
        return np.abs(self.kernel.cdf((b - t) * side) - self.kernel.cdf((a - t) * side))

    @cached_property
    def _steps(self) -> KernelSum:
        """Y is a staircase, and the kernel smooths each of its steps."""
        K, h, groups = self.kernel, self.bandwidth, self._groups
        steps = np.diff(groups.y, prepend=self._centre, append=self._centre)
        return KernelSum(groups.edges, K, h, [steps], self.exact, self._rough)

    def _sums(self, t: Array) -> Array:
        total = self._area(t, *self._groups.edges[[0, -1]])
        return np.array([total, self._steps.cumulative(t)])


class PriestleyChao(SpacingSmoother):
    """Wᵢ(t) is the height of the kernel times the gap to the previous x."""

    @cached_property
    def _spacings(self) -> Array:
        return np.diff(self._groups.x, prepend=self._groups.x[0]) / self.bandwidth

    def _weight(self, t: Array, i: Indices) -> Array:
        h = widened(self.kernel, t, self.bandwidth)
        return self._spacings[i] * self.kernel((self._groups.x[i] - t) / h)

    @cached_property
    def _sum(self) -> KernelSum:
        K, h, y = self.kernel, self.bandwidth, self._groups.y - self._centre
        # Binning errs in proportion to the level of Y, unless a ratio cancels it.
        plain = not (self.normalise or self._rough)
        exact = self.exact or (plain and abs(self._centre) > 10 * y.std())
        y *= self._spacings
        return KernelSum(self._groups.x, K, h, [self._spacings, y], exact, self._rough)

    def _sums(self, t: Array) -> Array:
        return self._sum.moments(t, 1)[0]
