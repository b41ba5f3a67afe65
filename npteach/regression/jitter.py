"""Jittering tied responses, so that a quantile has a density (chapter 17).

Ties are spread out, in order, to give a continuous Z with Y = T(Z). As T never falls,
it takes the quantiles of Z, and the limits of their bands, to those of Y (Machado and
Santos Silva, 2005).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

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
        y, floor, ceiling, heaped = self.recorded(z), -np.inf, np.inf, np.zeros(len(z))
        heaps = zip(self.heaps, self.heaped, self.outer, self.flats)
        for heap, share, (under, over), (low, high) in heaps:
            if under and not _exceeds(y[eta < low] < heap, tau):
                floor, heaped[eta < high] = high, share
            if over and not _exceeds(y[eta > high] > heap, 1 - tau):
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
    # A heap that dwarfs the rows on one side moves out that way, as a floor does. Any
    # other lies on top of its neighbours, and needs more room.
    outward = np.clip(2 - 4 * side / excess.clip(1e-300), 0, 1)
    step, iqr = _step_and_iqr(values, p - excess)
    own = np.maximum(2 * iqr * (p - excess), step)  # Half the rows span the IQR.
    extra = -(4 - outward) * iqr * np.log1p(-excess)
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


def _step_and_iqr(values: Array, usual: Array) -> tuple[Array, float]:
    """Each value's rounding step, and the IQR of these shares spread over the steps."""
    gaps = np.pad(np.diff(values), 2, constant_values=np.ptp(values))
    # The gap to the nearest value is a step only if those beside it are not far less.
    step = (sliding_window_view(gaps, 4) * [2, 1, 1, 2]).min(axis=1)
    passed = np.r_[0, usual.cumsum() / usual.sum()].repeat(2)[1:-1]
    cells = np.c_[values - step / 2, values + step / 2].ravel()
    return step, float(np.ptp(np.interp([0.25, 0.75], passed, cells)))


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
