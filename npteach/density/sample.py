"""The summaries of a sample from which smoothing parameters are chosen."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.binning import cell_means
from ..core.inputs import Array, as_vector, as_weights, require_spread
from ..core.ties import run_starts


def observations(x: ArrayLike, weights: ArrayLike | None) -> tuple[Array, Array | None]:
    """Check x and its sampling weights, and drop the rows whose weight is zero."""
    values = as_vector(x, "x")
    if weights is None:
        return values, None
    w = as_weights(weights, x)
    return values[w > 0], w[w > 0]


class Sample:
    """Increasing values x, with weights p that sum to 1.

    Given a number of ``cells``, the rows are pooled in them instead of being sorted.

    Attributes
    ----------
    own
        The weight of one row at each x, which is p unless rows are pooled.
    n
        The effective number of rows, (Σw)²/Σw².
    width
        The width of the cells, or 0.
    """

    def __init__(self, x: Array, weights: Array | None = None, cells: int = 0) -> None:
        self.rows, self.width = len(x), 0.0
        self.n = float(len(x) if weights is None else 1 / (weights @ weights))
        self.plain = weights is None and not cells
        if self.plain:
            self.x = np.sort(x)
            self.p = self.own = np.broadcast_to(1 / len(x), x.shape)
        elif weights is None:
            self.x, (counts,), self.width = cell_means(x, [None], cells)
            self.p, self.own = counts / len(x), np.full(len(counts), 1 / len(x))
        elif cells:
            self.x, totals, self.width = cell_means(x, [weights, weights**2], cells)
            self.p, self.own = totals[0], totals[1] / totals[0]
        else:
            order = np.lexsort([weights, x])
            self.x = x[order]
            self.p = self.own = weights[order]
        remedy = "A rule needs some spread, so give the smoothing as a number."
        require_spread(self.x[[0, -1]], "x", remedy)
        if self.n < 1 + 1e-9:
            raise ValueError(f"One row holds all the weight. {remedy}")

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Where each distinct value begins."""
        return run_starts(self.x)

    @cached_property
    def pooled(self) -> tuple[Array, Array]:
        """The distinct values, and the weight on each."""
        if len(self.starts) == len(self.x):
            return self.x, self.p
        return self.x[self.starts], np.add.reduceat(self.p, self.starts)

    @cached_property
    def step(self) -> float:
        """The step to which x was rounded, or 0 if under a tenth of it is tied.

        It is the median gap between neighbouring values, each gap counted as often as
        its rarer end occurs. A stray unrounded value or a thin tail does not move it.
        """
        if not 1 < len(self.starts) <= 0.9 * self.rows:
            return 0.0
        values, p = self.pooled
        gaps, rarer = np.diff(values), np.minimum(p[:-1], p[1:])
        if rarer @ (gaps > 3 * self.width) < rarer.sum() / 2:  # Merely the next cell.
            return 0.0
        return float(np.quantile(gaps, 0.5, weights=rarer, method="inverted_cdf"))

    @cached_property
    def sd(self) -> float:
        """The standard deviation, with the divisor n − 1."""
        if self.plain:
            return float(self.x.std(ddof=1))
        variance = self.p @ (self.x - self.p @ self.x) ** 2
        return float(np.sqrt(variance * self.n / (self.n - 1)))

    @cached_property
    def iqr(self) -> float:
        """The interquartile range, or 0 if it is only rounding error or one row."""
        if self.plain:
            share, i = np.modf(np.array([0.25, 0.75]) * (self.n - 1))
            below, above = self.x[i.astype(int)], self.x[i.astype(int) + 1]
            quartiles = below + share * (above - below)
        elif self.own.max() > max(0.25, 2 * self.own.min()):
            return 0.0
        else:  # Interpolate between the middles of the first and last row at each x.
            first, last = self.own[0] / 2, 1 - self.own[-1] / 2
            wanted = first + np.array([0.25, 0.75]) * (last - first)
            passed = np.cumsum(self.p)
            near = np.searchsorted(passed, wanted) + np.array([[-1], [0], [1]])
            i = np.unique(near.clip(0, len(passed) - 1))
            half = self.own[i] / 2
            ranks = np.c_[passed[i] - self.p[i] + half, passed[i] - half]
            quartiles = np.interp(wanted, ranks.ravel(), self.x[i].repeat(2))
        return float(np.ptp(quartiles)) if len(run_starts(quartiles)) == 2 else 0.0

    def spread(self, normal_iqr: float = 1.349) -> float:
        """The sd, or less if the quartiles say that outliers have inflated it."""
        return min(self.sd, self.iqr / normal_iqr) if self.iqr else self.sd

    def spread_within_groups(self) -> float:
        """The spread, less the gaps if they are nine tenths of the middle half of x."""
        n = len(self.x)
        gaps = np.diff(self.x[n // 4 : n - n // 4 : 1 + n // 400])
        filled = gaps[gaps < gaps.sum() / 10].sum()
        if len(gaps) >= 20 and 0 < filled < gaps.sum() / 10 and not self.step:
            return filled / 1.349
        return self.spread()
