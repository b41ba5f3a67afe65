"""Jittering tied responses, so that a quantile has a density (chapter 17).

Ties are spread out, in order, to give a continuous Z with Y = T(Z). As T never falls,
it takes the quantiles of Z, and the limits of their bands, to those of Y (Machado and
Santos Silva, 2005).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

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
    heaps, heaped
        The values on which a curve rests. For one that may be a floor or a ceiling, the
        share of its rows that is in excess of its neighbours'.
    outer
        For each, whether it may be a floor, and whether it may be a ceiling.
    flats, spreads
        The ends of the Z on which it rests, and of those that the heap has displaced.
    bounds
        The Z at which a curve leaves its floor and meets its ceiling; or infinite.
    """

    z: Array
    y: Array
    heaps: Array
    heaped: Array
    outer: Array
    flats: Array
    spreads: Array
    bounds: tuple[float, float] = (-np.inf, np.inf)

    def recorded(self, z: Array) -> Array:
        """T(z), which has a step for every tie."""
        return np.interp(z, self.z, self.y)

    def curve(self, z: Array) -> Array:
        """T(z) near the heaps. Elsewhere it is z, which passes over small steps."""
        if not len(self.heaps):
            return z
        (knots, values), z = self._knots, np.clip(z, *self.bounds)
        return np.interp(z, knots, values) + (z - np.clip(z, knots[0], knots[-1]))

    @cached_property
    def _knots(self) -> tuple[Array, Array]:
        first, last = self.spreads.T
        z = np.union1d(np.linspace(first, last, 33), self.flats)
        displaced = ((first < z[:, None]) & (z[:, None] < last)).any(axis=1)
        y = np.where(displaced, self.recorded(z), z)
        for heap, (low, high) in zip(self.heaps, self.flats):
            y[z <= high] = y[z <= high].clip(None, heap)
            y[z >= low] = y[z >= low].clip(heap)
        return z, np.maximum.accumulate(y)

    def censoring(self, z: Array, eta: Array, tau: float) -> tuple[Jitter, Array]:
        """Bound a fit at each outer heap, unless the rows that it puts beyond it agree.

        Also return each row's ``heaped`` if its fit is at a bound, or else 0.
        """
        floor, ceiling, heaped = -np.inf, np.inf, np.zeros(len(z))
        heaps = zip(self.heaps, self.heaped, self.outer, self.flats)
        for heap, share, (under, over), (low, high) in heaps:
            first, last = self.z[self.y == heap]
            if under and not _exceeds(z[eta < low] < first, tau):
                floor, heaped[eta < high] = high, share
            if over and not _exceeds(z[eta > high] > last, 1 - tau):
                ceiling, heaped[eta > low] = min(ceiling, low), share
        return replace(self, bounds=(floor, ceiling)), heaped


def _exceeds(events: Array, p: float) -> bool:
    """Whether their share is over p by two standard errors."""
    return bool(np.sum(events - p) > 2 * np.sqrt(len(events) * p * (1 - p)))


def jittered(rows: Rows, lines: Array) -> tuple[Rows, Jitter | None]:
    """The rows with Z as their response, and the way back if any were tied.

    However ill the widths of the spreading suit the data, T(Z) is Y.

    A curve rests on a value that over √n rows share, if its excess is a tenth of all
    rows, or as many as lie on one side of it. An extreme is then a floor or a ceiling.
    """
    size = np.quantile(np.abs(rows.y), 0.75)
    label = distinct(rows.y + size)[1]  # So that 1e-17 is a zero too.
    values = np.empty(label.max() + 1)
    values[label] = rows.y
    count = np.bincount(label, np.ones(len(rows)) / rows.copies).round()
    if count.max() == 1:
        return rows, None
    p = np.bincount(label, (w := rows.w / rows.copies) / w.sum())
    heaped = 1 - without_heaps(count) / count
    below, above = np.r_[0, p.cumsum()[:-1]], np.r_[p[::-1].cumsum()[-2::-1], 0]
    side, excess = np.minimum(below, above), p * heaped
    # A heap that dwarfs the rows on one side moves out that way, as a floor does.
    outward = np.clip(2 - 4 * side / excess.clip(1e-300), 0, 1)
    own, among, apart = _widths(values, p, excess)
    extra = outward * apart + (1 - outward) * among
    width = own * (1 - 1 / count) + extra  # A lone row stays where it is.
    centre = values + extra / 2 * outward * np.sign(below - above)

    u = _uniform(rows, lines, label, (below + p / 2)[label])
    # Neighbours now overlap. Deal the values out again, in the order of Y.
    spread, z = np.sort(centre[label] + (u - 0.5) * width[label]), np.empty(len(rows))
    z[np.argsort(label + u)] = spread
    last = np.bincount(label).cumsum()
    ends = spread[np.c_[np.r_[0, last[:-1]], last - 1]]

    rests = (count**2 > count.sum()) & (excess >= side.clip(0, 0.1))
    ramp = np.diff(ends) * (own / (own + extra + 1e-300))[:, None] / 2
    flats = np.sort(ends + ramp * [1, -1])[rests]
    spreads = (centre[:, None] + extra[:, None] * [-0.5, 0.5])[rests]
    bounds = flats[0, 1] if rests[0] else -np.inf, flats[-1, 0] if rests[-1] else np.inf
    outer = np.c_[below <= above, above <= below] & (outward > 0)[:, None]
    heaps = values[rests], (heaped * outward)[rests], outer[rests], flats, spreads
    return rows.with_response(z), Jitter(ends.ravel(), values.repeat(2), *heaps, bounds)


def _widths(values: Array, p: Array, excess: Array) -> tuple[Array, Array, Array]:
    """Each value's rounding step; and its excess's room, among the rest or apart.

    Among the rest, that is twice what its neighbours need for as many rows. Apart, it
    goes by the IQR of the rest, and grows without limit as the heap takes every row.
    """
    top, usual = p.cumsum(), p - excess

    def reach(share: Array) -> Array:
        """The distance, on the nearer side, within which lies this share of rows."""
        up, down = (np.searchsorted(top, u) for u in (top + share, top - p - share))
        padded = np.r_[values, np.inf]
        under = np.where(top - p > share, values - padded[down], np.inf)
        return np.nan_to_num(np.minimum(padded[up] - values, under), posinf=0)

    # A stray value ends no step, and an empty stretch beside a heap is not one.
    step = reach(np.minimum(p, 1 - p) / 50) * np.minimum(3 * usual / p, 1)
    near = np.minimum(excess, np.minimum(top - p, 1 - top) / 2).clip(1e-12)
    passed = np.r_[0, usual.cumsum() / usual.sum()].repeat(2)[1:-1]
    cells = np.c_[values - step / 2, values + step / 2].ravel()
    iqr = np.ptp(np.interp([0.25, 0.75], passed, cells))
    return step, 2 * excess * reach(near) / near, -3 * iqr * np.log1p(-excess)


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
