"""Jittering tied responses, so that a quantile has a density (chapter 17).

Ties are spread out, in order, to give a continuous Z with Y = T(Z). As T never falls,
it takes the quantiles of Z, and the limits of their bands, to those of Y (Machado and
Santos Silva, 2005).
"""

from dataclasses import dataclass

import numpy as np

from ..core.inputs import Array
from ..core.rows import Rows, distinct, without_heaps

GOLDEN = (5**0.5 - 1) / 2  # The fractional parts of its multiples spread most evenly.


@dataclass(frozen=True, eq=False)
class Jitter:
    """The way back from Z to Y.

    Attributes
    ----------
    z, y
        The least and greatest Z of each distinct response, and that response twice.
    edges, heaps
        The ends of the gap that each heap was given, and its value twice.
    bounds
        The Z at which Y leaves its floor and meets its ceiling; infinite for none.
    """

    z: Array
    y: Array
    edges: Array
    heaps: Array
    bounds: Array

    def curve(self, z: Array) -> Array:
        """z with the gaps closed. It rests on heaps, but passes over other ties."""
        if not len(self.edges):
            return z
        z = np.clip(z, *self.bounds)
        beyond = z - np.clip(z, self.edges[0], self.edges[-1])
        return np.interp(z, self.edges, self.heaps) + beyond

    def depth(self, z: Array) -> Array:
        """How far z is inside the bounds."""
        return np.minimum(z - self.bounds[0], self.bounds[1] - z)

    def recorded(self, z: Array) -> Array:
        """T(z), which has a step for every tie."""
        return np.interp(z, self.z, self.y)


def jittered(rows: Rows, lines: Array) -> tuple[Rows, Jitter | None]:
    """The rows with Z as their response, and the way back if any were tied.

    An extreme that over √n rows share is taken for a floor or a ceiling.
    """
    label = distinct(rows.y + np.abs(rows.y).mean())[1]  # So that 1e-17 is a zero too.
    values = np.empty(label.max() + 1)
    values[label] = rows.y
    count = np.bincount(label, np.ones(len(rows)) / rows.copies).round()
    if count.max() == 1:
        return rows, None
    p = count / count.sum()
    below = p.cumsum() - p
    width, gap = _room(values, p, below)
    # A gap opens towards the side with fewer rows, so a floor moves no other value.
    top = values + gap.cumsum() - gap @ (1 - below / (1 - p + 1e-300))
    u = _uniform(rows, lines, label, (below + p / 2)[label])
    width *= 1 - 1 / count  # What that many rows span, if each has an equal part.
    spread = (top - gap / 2)[label] + (u - 0.5) * (gap + width)[label]
    # Neighbours now overlap. Deal the values out again, in the order of Y.
    spread, z = np.sort(spread), np.empty(len(rows))
    z[np.argsort(label + u)] = spread

    last = np.bincount(label).cumsum()
    ends = spread[np.c_[np.r_[0, last[:-1]], last - 1]].ravel()
    flat, bounded = gap > 0, count[[0, -1]] ** 2 > count.sum()
    flat[[0, -1]] |= bounded
    edges, heaps = np.c_[top - gap, top][flat].ravel(), values[flat].repeat(2)
    bounds = np.where(bounded, [top[0], top[-1] - gap[-1]], [-np.inf, np.inf])
    return rows.with_response(z), Jitter(ends, values.repeat(2), edges, heaps, bounds)


def _room(values: Array, p: Array, below: Array) -> tuple[Array, Array]:
    """The width over which each value mingles with the rest, and its gap of its own.

    Mingling keeps the scale of Y, so it suits rounding. Of a heap, a tenth of all rows
    may mingle, or as many as the next heap has, if as many lie on each side. The rest
    gets a gap. However wrong these widths are, T(Z) is Y.
    """
    usual = without_heaps(p)
    flanked = np.minimum(below, 1 - p - below).clip(0, p)
    rival = np.sort(np.r_[0, flanked])[-2]
    mingled = flanked.clip(0, max(rival, 0.1)).clip(usual)
    middles = (usual.cumsum() - usual / 2) / usual.sum()
    iqr = np.ptp(np.interp([0.25, 0.75], middles, values))
    steps = np.diff(values, prepend=np.nan, append=np.nan)
    step = np.fmin(steps[1:], steps[:-1])  # Rounding is undone in a thin tail too.
    # Half the rows span the IQR. What is heaped on top of others gets twice the room.
    width = np.fmax(2 * iqr * (2 * mingled - usual), step)
    return width, -3 * iqr * np.log1p(mingled - p)


def _uniform(rows: Rows, lines: Array, label: Array, rank: Array) -> Array:
    """A number from 0 to 1 for each row, evenly spread within any run of a tie.

    They are dealt out along the linear trend of the ranks. So nothing is random, and
    neither the order of the rows nor the units matter.
    """
    trend = lines @ np.linalg.lstsq(lines, rank)[0]
    order = np.lexsort([rows.x.reshape(len(rows), -1)[:, 0], trend, label])
    place, size = np.empty(len(rows)), np.bincount(label)
    place[order] = np.arange(len(rows))
    return ((place - (size.cumsum() - (size + 1) / 2)[label]) * GOLDEN + 0.5) % 1
