"""Marginal effects on a quantile of tied values, which moves in steps (chapter 17)."""

import numpy as np

from ..core.inputs import Array
from ..regression.ties import Ties
from .effects import Contrast


def stepped_effect(
    ties: Ties, before: Array, after: Array, change: Contrast, half: float
) -> tuple[float, float, float]:
    """The effect of a change in η, and its limits, given the delta method's ± half."""
    if change.to_mean is None:
        return _of_level(ties, before, after, change.share, half)
    return _of_slope(ties, before, after - before, change.to_mean, change.share, half)


def _of_level(
    ties: Ties, before: Array, after: Array, share: Array, half: float
) -> tuple[float, float, float]:
    """The mean change in the prediction.

    The delta method cannot see a step. So the interval also holds what the change would
    be if an error of ``half`` were shared out between its two ends.
    """
    effect = share @ (ties.expected(after) - ties.expected(before))
    a, b = (
        np.array([share @ ties.recorded(eta + u) for u in np.linspace(-half, half, 5)])
        for eta in (before, after)
    )
    return (
        effect,
        min(effect - half, *b[:3] - a[2:]),
        max(effect + half, *b[2:] - a[:3]),
    )


def _of_slope(
    ties: Ties, eta: Array, move: Array, to_mean: Array, share: Array, half: float
) -> tuple[float, float, float]:
    """The mean slope of the trend, scaled by how much of it the staircase follows.

    That is how far the staircase moves as each row's x goes to the mean, over how far
    the trend does. The interval holds the slope both with that scale and without.
    """
    stepped, smooth = (
        share @ np.abs(T(eta + move * to_mean) - T(eta))
        for T in (ties.recorded, ties.trend)
    )
    ratio, trend = stepped / smooth if smooth else 1, share @ (ties.slope(eta) * move)
    ends = np.outer([1, ratio], [trend - half, trend + half])
    return ratio * trend, ends.min(), ends.max()
