"""Jittering tied responses, so that a quantile has a density (chapter 17).

Ties are spread out, in order, to give a continuous Z with Y = T(Z). As T never falls,
it takes the quantiles of Z, and the limits of their bands, to those of Y (Machado and
Santos Silva, 2005). `ties.Ties` is that way back.
"""

import numpy as np

from ..core.inputs import Array
from ..core.rows import SMALL, Rows, distinct, without_heaps
from .ties import Heap, Ties

GOLDEN = (5**0.5 - 1) / 2  # The fractional parts of its multiples spread most evenly.


def jittered(
    rows: Rows, lines: Array, tau: float, narrow: bool, bent: bool
) -> tuple[Rows, Ties | None]:
    """The rows with Z as their response, and the way back if any were tied.

    Each value is spread over its rounding step. A heap, which has more rows than its
    neighbours account for, needs room for that excess too. It takes it either among its
    neighbours or, as a floor does, apart from them on a side that the fit hardly uses.
    However ill the widths suit the data, T(Z) is Y: they only decide how smooth the
    quantile of Z is.

    Coefficients, and a curve that is ``bent`` to be convex or concave, need Z on the
    scale of Y. A heap is then ``narrow``: it takes the room of only √n of its
    neighbours, which moves them by about a standard error.
    """
    size = np.quantile(np.abs(rows.y), 0.75)
    label = distinct(rows.y + size)[1]  # So that 1e-17 is a zero too.
    count = np.bincount(label, np.ones(len(rows)) / rows.copies).round()
    if count.max() == 1:
        return rows, None
    values, n = np.empty(len(count)), count.sum()
    values[label] = rows.y
    p = np.bincount(label, (w := rows.w / rows.copies) / w.sum())
    heaped = 1 - without_heaps(count) / count
    excess, before = p * heaped, np.r_[0, p.cumsum()[:-1]]

    # By Markov's inequality, at most these shares of the fit lie beyond each value.
    below, above = before / tau, np.r_[p[::-1].cumsum()[-2::-1], 0] / (1 - tau)
    beyond = np.minimum(below, above)
    # A heap starts to move out when it outweighs that share, and is out at twice it.
    outward = np.clip(2 - 2 * beyond / excess.clip(1e-300), 0, 1)
    outward *= not bent or beyond == 0
    step, room, apart = _widths(values, p, excess)
    among = room * np.minimum(excess, n**-0.5 if narrow or bent else 1)
    extra = outward * apart + (1 - outward) * among
    centre = values + outward * apart / 2 * np.sign(below - above)

    # Neighbours now overlap. Deal the spread values out again, in the order of Y.
    u = _uniform(rows, lines, label, (before + p / 2)[label])
    spread, unrounded = (
        np.sort(centre[label] + (u - 0.5) * width[label])
        for width in (extra + step * (1 - 1 / count), extra)  # A lone row stays put.
    )
    z, last = np.empty(len(rows)), np.bincount(label).cumsum()
    z[np.argsort(label + u)] = spread
    ends = np.c_[np.r_[0, last[:-1]], last - 1]

    heaps = [
        Heap(values[k], side, heaped[k] * outward[k], spread[ends[k]], beyond[k] == 0)
        for k in np.flatnonzero((outward > 0) & (count**2 > n))
        for side, share in [(-1, below[k]), (1, above[k])]
        if share == beyond[k]
    ]
    # T is all but straight between ties, so a few thousand of those values trace it.
    kept = np.convolve(count > 1, np.ones(3))[1:-1] > 0
    kept[:: 1 + len(kept) // SMALL] = kept[-1] = True
    at = ends[kept].ravel()
    knots = spread[at], unrounded[at], values[kept].repeat(2)
    bounds, widest = [heap for heap in heaps if heap.extreme], step[count > 1].max()
    cramped = not bent and bool(np.any((among < room * excess) & (outward < 1)))
    return rows.with_response(z), Ties(*knots, heaps, bounds, widest, bent, cramped)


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

    # A step ends at a value with a fiftieth as many rows, and not at a stray. The empty
    # stretch beside a heap is no step, so a heap's shrinks with its usual share.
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
