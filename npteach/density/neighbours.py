"""Nearest-neighbour density estimates: the bandwidth varies with the point."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import Curve, at_points, bulk
from ..core.inputs import Array, as_vector, label_of, require_spread, whole
from ..core.kernels import GAUSSIAN, Kernel, as_kernel
from ..core.ties import Runs
from ..core.varying import gather
from ..core.windows import Windows, in_order
from .kernel import viewing_points


def knn_density(
    x: ArrayLike, k: int, kernel: str | Kernel | None = None, *, exact: bool = False
) -> "NeighbourDensity":
    """The nearest-neighbour estimate f̂(t) = k/(2n·dₖ(t)) (chapter 06).

    dₖ(t) is the distance from t to the kth nearest observation. The tails fall like
    1/t, so the estimate is not a density: its integral is infinite.

    Parameters
    ----------
    k
        At least 2, and more than the number of times that any value occurs.
    kernel
        If given, f̂(t) is the kernel estimate with h = dₖ(t).
    exact
        Never bin. Otherwise a large sample may be, to within 1e-4 of the peak.

    Examples
    --------
    >>> f = knn_density([0, 1, 3, 7], k=2)
    >>> f.distance(2.5), round(f(2.5), 4)
    (1.5, 0.1667)
    """
    values, K = as_vector(x, "x"), None if kernel is None else as_kernel(kernel)
    require_spread(values, "x", "Every k would give an infinite estimate there.")
    k = whole(k, f"k, for {len(values):,} observations,", 1, len(values))
    fit = NeighbourDensity(
        x=values, xlabel=label_of(x, "x"), k=k, kernel=K, exact=exact
    )
    runs = Runs(fit._windows.x)
    if k <= (most := runs.count.max()):
        value = fit._windows.x[runs.starts[runs.count.argmax()]]
        raise ValueError(
            f"x holds the value {value:g} {most} time(s), so with k = {k} the estimate "
            f"is infinite there. The least k that works is {most + 1}."
        )
    return fit


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NeighbourDensity(Curve):
    """The estimate that `knn_density` returns, with its ``k`` and ``kernel``."""

    k: int
    kernel: Kernel | None
    exact: bool = False

    _shown = ("k", "kernel")

    @cached_property
    def _windows(self) -> Windows:
        return Windows(self.x, [], self.kernel or GAUSSIAN)

    def distance(self, t: ArrayLike) -> Any:
        """dₖ(t), the distance to the kth nearest observation."""
        return at_points(lambda t: in_order(self._distance, t), t)

    def _distance(self, t: Array) -> Array:
        # The k nearest are a run x[i], …, x[i + k − 1] of the sorted data. The run
        # moves up one place as t passes midway between x[i] and x[i + k].
        x, k = self._windows.x, self.k
        i = np.searchsorted((x[:-k] + x[k:]) / 2, t)
        return np.maximum(t - x[i], x[i + k - 1] - t)

    def _evaluate(self, t: Array) -> Array:
        def estimate(t: Array) -> Array:
            d = self._distance(t)
            total = (
                gather(self._windows, t, d, self.exact) if self.kernel else self.k / 2
            )
            return total / (len(self.x) * d)

        return in_order(estimate, t)

    def refit(self, x: ArrayLike) -> "NeighbourDensity":
        """The estimate with the same k and kernel, on other data."""
        fit = knn_density(x, self.k, self.kernel, exact=self.exact)
        return replace(fit, xlabel=label_of(x, self.xlabel))

    def _points(self, size: int) -> Array:
        x = self._windows.x
        detail = float(np.median(self._distance(x[:: 1 + len(x) // 1000])))
        margin = max(detail, min(10 * detail, np.ptp(bulk(x, detail)) / 10))
        return viewing_points(x, size, detail, margin, (-np.inf, np.inf))
