"""Powell's (1986) estimator, for a quantile with a floor or a ceiling (chapter 17)."""

from dataclasses import replace
from typing import cast

import numpy as np

from ..core.inputs import Array
from .families import Family, Quantile
from .penalised import PenalisedFit
from .ties import Heap, Ties


def censors(loss: Family) -> bool:
    """Whether it is a quantile's loss, with a floor or a ceiling to censor rows at."""
    censored = isinstance(loss, Quantile) and loss.censored
    return bool(censored and loss.ties and loss.ties.heaps)


def censor(fit: PenalisedFit, z: Array) -> None:
    """Set aside the rows that are fitted at a bound, and fit the rest.

    The new fit may lift some of those rows off it, and would then go round in a cycle.
    So they come back, until the only ones lifted are too few to matter.
    """
    loss, say = cast(Quantile, fit.family), np.zeros(len(z))
    ties, eta = cast(Ties, loss.ties), fit.settle().eta
    bounds = [heap for heap in ties.heaps if _stops(heap, z, eta, loss.tau)]
    loss = replace(loss, ties=replace(ties, bounds=bounds))
    while True:
        more = np.maximum(say, _say(fit, loss, bounds))
        if np.sum(more - say) <= np.sqrt(say.sum()):
            break
        say = more
        fit.family = replace(loss, say=say)
        fit.move_to(fit.theta, fit.eta)
        fit.settle()


def _stops(heap: Heap, z: Array, eta: Array, tau: float) -> bool:
    """Whether a heap is a bound: it is, unless the rows fitted beyond it agree."""
    side, p = heap.side, tau if heap.side < 0 else 1 - tau
    far = np.max(side * heap.ends)
    beyond = side * z[side * eta > far] > far
    return np.sum(beyond - p) <= 2 * np.sqrt(len(beyond) * p * (1 - p))


def _say(fit: PenalisedFit, loss: Quantile, bounds: list[Heap]) -> Array:
    """Each row's weight, which is 1 if its fit is clear of the bounds.

    Powell gives the rest none. We let them count if few rows are clear, or if theirs is
    hardly a heap and the fit keeps the scale of Y. A curve needs them all, to know
    where not to rise. But they hold a line down when they are most of the rows, so
    there the deepest count least.
    """
    say, df = np.ones(len(fit.eta)), fit.X.spans[0].stop + fit.df.sum()
    depths = [heap.side * fit.eta - np.min(heap.side * heap.ends) for heap in bounds]
    little = df / (df + np.all([depth <= 0 for depth in depths], axis=0).sum())
    for heap, depth in zip(bounds, depths):
        # The quantile of Z sinks no deeper than this into the heap.
        deepest = np.ptp(heap.ends) * (1 - loss.tau if heap.side < 0 else loss.tau)
        on = depth > 0
        sunk = np.minimum((depth[on] - max(depth.min(), 0)) / deepest, 1)
        fall = 0 if fit.smooths else 4 * on.mean() ** 4
        usual = (1 - heap.excess) * (loss.narrow or not heap.extreme)
        say[on] = np.maximum(usual**2, little * np.exp(-fall * sunk))
    return say
