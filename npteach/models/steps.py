"""Marginal effects on a quantile of tied values, which moves in steps (chapter 17)."""

import numpy as np

from ..core.inputs import Array
from ..regression.ties import Ties


def level_effect(
    ties: Ties, before: Array, after: Array, share: Array, half: float, error: float
) -> tuple[float, float, float]:
    """The mean change in the prediction as η goes from before to after, and its limits.

    The delta method's ± ``half`` cannot see a step, or the end of a flat stretch. So
    the interval also holds what the change would be if η's own margin of ``error`` were
    shared out between the two ends.
    """
    effect = share @ (ties.expected(after) - ties.expected(before))
    a, b = (
        np.array(
            [share @ ties.recorded(eta + u * error) for u in np.linspace(-1, 1, 5)]
        )
        for eta in (before, after)
    )
    return (
        effect,
        min(effect - half, *b[:3] - a[2:]),
        max(effect + half, *b[2:] - a[:3]),
    )


def slope_effect(
    ties: Ties, eta: Array, move: Array, share: Array, half: float, across: Array
) -> tuple[float, float, float]:
    """The mean slope of the trend, scaled by how much of it the predictions follow.

    That is how far they move as each row's x goes ``across`` its spread, over how far
    the trend does. The interval holds the slope both with that scale and without.
    """
    stepped, smooth = (
        share @ np.ptp(T(eta + move * across), axis=0)
        for T in (ties.expected, ties.trend)
    )
    ratio, trend = stepped / smooth if smooth else 1, share @ (ties.slope(eta) * move)
    ends = np.outer([1, ratio], [trend - half, trend + half])
    return ratio * trend, ends.min(), ends.max()
