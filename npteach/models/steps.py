"""Marginal effects on a quantile of tied values, which moves in steps (chapter 17)."""

import numpy as np
from scipy.special import ndtri

from ..core.inputs import Array
from ..regression.ties import Ties
from .effects import Contrast


def stepped_effect(
    ties: Ties, before: Array, after: Array, change: Contrast, se: float
) -> tuple[float, float]:
    """The effect of a change in η, and its standard error, given the delta method's."""
    if change.to_mean is None:
        return _of_level(ties, before, after, change.share, se)
    return _of_slope(ties, before, after - before, change.to_mean, change.share, se)


def _of_level(
    ties: Ties, before: Array, after: Array, share: Array, se: float
) -> tuple[float, float]:
    """The mean change in the prediction.

    The delta method's ``se`` cannot see a step. So we share out an error of 1.96 ``se``
    between the two ends, and raise ``se`` until the interval holds what comes of it.
    """
    effect = share @ (ties.expected(after) - ties.expected(before))
    c = ndtri(0.975)
    a, b = (
        np.array([share @ ties.recorded(eta + u) for u in np.linspace(-c, c, 5) * se])
        for eta in (before, after)
    )
    others = np.r_[b[2:] - a[:3], b[:3] - a[2:]]
    return effect, max(se, np.abs(others - effect).max() / c)


def _of_slope(
    ties: Ties, eta: Array, move: Array, to_mean: Array, share: Array, se: float
) -> tuple[float, float]:
    """The mean slope of the trend, scaled by how much of it the staircase follows.

    That is how far the staircase moves as each row's x goes to the mean, over how far
    the trend does. The interval also holds the trend's own slope.
    """
    stepped, smooth = (
        share @ np.abs(T(eta + move * to_mean) - T(eta))
        for T in (ties.recorded, ties.trend)
    )
    ratio, trend = stepped / smooth if smooth else 1, share @ (ties.slope(eta) * move)
    return ratio * trend, np.hypot(max(ratio, 1) * se, (ratio - 1) * trend / 2)
