"""The summaries of a sample from which smoothing parameters are chosen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.inputs import Array, require_spread
from ..core.rows import Rows, distinct, without_heaps


@dataclass(frozen=True, eq=False)
class Sample:
    """Increasing values x, with weights p that sum to 1.

    Attributes
    ----------
    own
        The weight of one row at each x, which is p unless rows are pooled.
    width
        The width of the cells in which rows were pooled, or 0 if only ties were.
    """

    x: Array
    p: Array
    own: Array
    width: float = 0.0

    @classmethod
    def of(cls, rows: Rows, width: float = 0.0) -> Sample:
        """The sample that these rows make."""
        cells, n = rows.pooled(width), len(rows)
        sample = cls(cells.x, cells.weight / n, cells.own / n, cells.width)
        remedy = "A rule needs some spread, so give the smoothing as a number."
        require_spread(sample.x, "x", remedy)
        if sample.n < 1 + 1e-9:
            raise ValueError(f"One row holds all the weight. {remedy}")
        return sample

    def without_heaps(self) -> Sample:
        """The sample in which no value is over three times as common as those round it.

        A heap, as of zeros or at a round salary, has no density. It would look like a
        peak of no width, and shrink the bandwidth for all the other values.
        """
        p = self.own * without_heaps(self.p / self.own)
        return Sample(self.x, p / p.sum(), self.own / p.sum(), self.width)

    @cached_property
    def n(self) -> float:
        """The effective number of rows, (Σw)²/Σw²."""
        return float(1 / (self.p @ self.own))

    @cached_property
    def step(self) -> float:
        """The step to which x was rounded, or 0 if under a tenth of it is tied.

        It is the median gap between neighbouring values, each gap counted as often as
        its rarer end occurs. A stray unrounded value or a thin tail does not move it.
        """
        if self.width or len(self.x) > 0.9 * np.sum(self.p / self.own) + 1e-6:
            return 0.0
        gaps, rarer = np.diff(self.x), np.minimum(self.p[:-1], self.p[1:])
        return float(np.quantile(gaps, 0.5, weights=rarer, method="inverted_cdf"))

    @property
    def excess_ties(self) -> float:
        """The share of pairs that are tied, less the share that are one step apart."""
        if self.width:  # The rows of a cell are not tied.
            return 0.0
        gaps, p = np.diff(self.x), self.p
        adjacent = gaps <= 1.5 * np.quantile(gaps, 0.1)
        return max(0, p @ p - 1 / self.n - (p[1:] * p[:-1]) @ adjacent)

    @cached_property
    def sd(self) -> float:
        """The standard deviation, with the divisor n − 1."""
        variance = self.p @ (self.x - self.p @ self.x) ** 2
        return float(np.sqrt(variance * self.n / (self.n - 1)))

    @cached_property
    def iqr(self) -> float:
        """The interquartile range, or 0 if it is only rounding error or one row."""
        if self.own.max() > max(0.25, 2 * self.own.min()):
            return 0.0
        # Interpolate between the middles of the first and last row at each x.
        passed, half = np.cumsum(self.p), self.own / 2
        ranks = np.c_[passed - self.p + half, passed - half].ravel()
        wanted = ranks[0] + np.array([0.25, 0.75]) * (ranks[-1] - ranks[0])
        return float(np.ptp(distinct(np.interp(wanted, ranks, self.x.repeat(2)))[0]))

    def spread(self, normal_iqr: float = 1.349) -> float:
        """The sd, or less if the quartiles say that outliers have inflated it."""
        return min(self.sd, self.iqr / normal_iqr) if self.iqr else self.sd
