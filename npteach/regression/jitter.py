"""Jittering tied responses, so that a quantile has a density (chapter 17).

Ties are spread out, in order, to give a continuous Z with Y = T(Z). As T never falls,
it takes the quantiles of Z, and the limits of their bands, to those of Y (Machado and
Santos Silva, 2005). `ties.Ties` is that way back.
"""

import numpy as np

from ..core.inputs import Array
from ..core.rows import Rows, distinct, without_heaps
from .ties import Heap, Ties

GOLDEN = (5**0.5 - 1) / 2  # The fractional parts of its multiples spread most evenly.


def jittered(
    rows: Rows, lines: Array, tau: float, additive: bool, bent: bool
) -> tuple[Rows, Ties | None]:
    """The rows with Z as their response, and the way back if any were tied.

    However ill the widths of the spreading suit the data, T(Z) is Y. A heap in the
    middle pushes its neighbours aside, which straightens the quantile curve. If Z must
    be ``to_scale``, it takes the room of only √n rows, and so moves them by about a
    standard error.
    """
    size = np.quantile(np.abs(rows.y), 0.75)
    label = distinct(rows.y + size)[1]  # So that 1e-17 is a zero too.
    count = np.bincount(label, np.ones(len(rows)) / rows.copies).round()
    if count.max() == 1:
        return rows, None
    values = np.empty(len(count))
    values[label] = rows.y
    p = np.bincount(label, (w := rows.w / rows.copies) / w.sum())
    heaped = 1 - without_heaps(count) / count
    excess, before = p * heaped, np.r_[0, p.cumsum()[:-1]]
    # By Markov's inequality, at most these shares of the fit lie beyond each value.
    below, above = before / tau, np.r_[p[::-1].cumsum()[-2::-1], 0] / (1 - tau)
    # A heap moves out, as a floor does, to a side that the fit has little use for.
    outward = np.clip(2 - 2 * np.minimum(below, above) / excess.clip(1e-300), 0, 1)
    outward *= not bent or np.minimum(below, above) == 0
    step, room, apart = _widths(values, p, excess)
    apart *= float(__import__("os").environ.get("A", 1)) if additive else 1
    among = room * np.minimum(excess, count.sum() ** -0.5 if additive or bent else 1)
    extra = outward * apart + (1 - outward) * among
    centre = values + outward * apart / 2 * np.sign(below - above)

    u, last = _uniform(rows, lines, label, (before + p / 2)[label]), np.bincount(label)
    ends = np.c_[last.cumsum() - last, last.cumsum() - 1]
    # Neighbours now overlap. Deal the values out again, in the order of Y.
    spread, unrounded = (
        np.sort(centre[label] + (u - 0.5) * width[label])
        for width in (extra + step * (1 - 1 / count), extra)  # A lone row stays put.
    )
    z = np.empty(len(rows))
    z[np.argsort(label + u)] = spread

    outer = np.flatnonzero((outward > 0) & (count**2 > count.sum()))
    heaps = [
        Heap(values[k], side, heaped[k] * outward[k], spread[ends[k]], beyond[k] == 0)
        for side, beyond in [(-1, below), (1, above)]
        for k in outer
        if beyond[k] <= min(below[k], above[k])
    ]
    knots = spread[ends].ravel(), unrounded[ends].ravel(), values.repeat(2)
    bounds, widest = [heap for heap in heaps if heap.extreme], step[count > 1].max()
    return rows.with_response(z), Ties(*knots, heaps, bounds, widest, bent)


def _widths(values: Array, p: Array, excess: Array) -> tuple[Array, Array, Array]:
    """Each value's rounding step; and its excess's room, among the rest or apart.

    Among the rest, a share of the rows gets twice the room that its neighbours give it.
    Apart, the room goes by the IQR of the rest, and grows without limit as the heap
    takes every row.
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
    return step, 2 * reach(near) / near, -3 * iqr * np.log1p(-excess)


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
