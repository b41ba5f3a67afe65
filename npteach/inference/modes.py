"""Counting modes, and the flattest density with those modes that the data allow."""

from itertools import pairwise

import numpy as np
from scipy.optimize import isotonic_regression

from ..core.inputs import Array
from ..core.kernels import GAUSSIAN
from ..core.pairs import linear_bins
from ..core.rows import Cells

V = np.arange(-128, 129) / 16  # A lattice with 16 nodes to h.
SLOPE = -V * GAUSSIAN(V)


def mode_ranks(cells: Cells, h: float) -> Array:
    """For each mode of the Gaussian estimate, the ranks of its start, top and end.

    A mode counts only if the rows between its two dips are over 2% of all, and more
    than one.
    """
    # Nothing interacts across 12h, so wider gaps are cut down to that.
    position = 16 * np.r_[0, np.minimum(np.diff(cells.x) / h, 12).cumsum()]
    bins = linear_bins(position, cells.weight, int(position[-1]) + 2)
    rising = np.convolve(bins, SLOPE)[128:-128] > 0
    starts = np.r_[0, 1 + np.flatnonzero(rising[:-1] < rising[1:])]
    size, below = np.add.reduceat([bins, bins * rising], starts, axis=1)
    ranks = np.c_[-size, below - size, 0 * size] + np.c_[size.cumsum()]
    return np.rint(ranks[size > max(0.02 * len(cells.rows), 1.5)]).astype(int)


def critical_bandwidth(cells: Cells, modes: int, start: float, halvings: int) -> float:
    """Bisect on h. A Gaussian estimate only loses modes as h grows."""

    def too_many(h: float) -> bool:
        return len(mode_ranks(cells, h)) > modes

    high = start
    while too_many(high):
        high *= 1.5
    while not too_many(low := high / 1.5):
        if (high := low) < start / 1e6:  # No h gives so many modes of any size.
            return 0.0
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (middle, high) if too_many(middle) else (low, middle)
    return (low + high) / 2


def null_quantiles(x: Array, tops: Array) -> Array:
    """n + 2 evenly spaced quantiles of a step density with modes at these ranks of x.

    The gaps between the sorted x are the reciprocal of the density, times noise that is
    exponential. Isotonic regression makes them shrink towards each mode, which is
    Grenander's estimate. But its chance steps would hide chance modes. So the two most
    alike are merged for as long as the likelihood ratio is below BIC's 2 log n.
    """
    gaps, peaks = np.diff(x), np.clip(tops, 0, len(x) - 2)
    dips = [a + gaps[a : b + 1].argmax() for a, b in pairwise(peaks)]
    slopes = enumerate(np.split(gaps, np.sort(np.r_[peaks, dips]).astype(int)))
    fits = [isotonic_regression(g, increasing=k % 2 == 1) for k, g in slopes if len(g)]
    width = np.concatenate([np.add.reduceat(f.x, f.blocks[:-1]) for f in fits])
    steps = np.array([np.concatenate([f.weights for f in fits]), width + 1e-300])

    def deviance(count: Array, width: Array) -> Array:
        return 2 * count * np.log(width / count)

    while steps.shape[1] > 1:
        merged, apart = steps[:, :-1] + steps[:, 1:], deviance(*steps)
        ratio = deviance(*merged) - apart[:-1] - apart[1:]
        if ratio[i := ratio.argmin()] > 2 * np.log(len(x)):
            break
        steps = np.c_[steps[:, :i], merged[:, i], steps[:, i + 2 :]]
    even = np.repeat(steps[1] / steps[0], steps[0].astype(int))
    # The support reaches one more gap past each extreme.
    return x[0] + np.r_[-even[0], even[0], even, even[-1]].cumsum()
