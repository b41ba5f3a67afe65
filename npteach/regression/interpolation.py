"""A curve at very many points, without computing all of them at once, or at all."""

from collections.abc import Callable

import numpy as np

from ..core.binning import chunked, chunks, count_up_to
from ..core.inputs import Array
from ..core.ties import cell_starts

PROMISE = 1e-3  # No approximation may err by more than this share of the sd of y.
MANY = 20_000  # A smooth curve is interpolated if it is wanted at more points.
PART = 2**17


def in_parts(function: Callable[[Array], Array], t: Array) -> Array:
    """Compute two rows of values for one stretch of t at a time, to save memory."""
    if len(t) <= PART:
        return function(t)
    order, values = np.argsort(t), np.empty((2, len(t)))
    for part in chunks(len(t), PART):
        rows = order[part]
        values[0, rows], values[1, rows] = function(t[rows])
    return values


def interpolated(
    function: Callable[[Array], Array], t: Array, h: float, sd: float
) -> Array:
    """Compute rows of values at only some of t, and join them by straight lines.

    A stretch is halved for as long as its line misses the middle of the first row by
    a fifth of what is promised for a response with this ``sd``.
    """
    u, tolerance = np.sort(t), PROMISE * sd / 5
    starts = cell_starts(u, h / 32, least=128)
    knots = np.unique(u[np.r_[starts, starts - 1]])
    values, a, b = function(knots), knots[:-1], knots[1:]
    while len(a):
        i = np.searchsorted(u, (a + b) / 2)
        middle = np.where(u[i] - a < b - u[i - 1], u[i], u[i - 1])
        inside = (a < middle) & (middle < b)
        a, middle, b = a[inside], middle[inside], b[inside]
        if not len(a):
            break
        found, guess = function(middle), np.interp(middle, knots, values[0])
        missed = ~np.isclose(found[0], guess, rtol=0, atol=tolerance, equal_nan=True)
        at = np.searchsorted(knots, middle)
        knots, values = np.insert(knots, at, middle), np.insert(values, at, found, 1)
        a, b = np.r_[a[missed], middle[missed]], np.r_[middle[missed], b[missed]]
    slopes = np.nan_to_num(np.diff(values, append=0) / np.diff(knots, append=np.inf))

    def line(t: Array) -> Array:
        i = count_up_to(knots, t) - 1
        return values.take(i, axis=1) + slopes.take(i, axis=1) * (t - knots.take(i))

    return chunked(line, t)
