"""Suiting the rounded corner of a quantile's loss to its residuals (chapter 17)."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
from scipy.special import expit

from ..core.inputs import Array
from ..core.rows import Rows
from .families import Quantile
from .penalised import PenalisedFit, inverse


def first_loss(loss: Quantile, rows: Rows) -> Quantile:
    """The loss for the residuals of a constant."""
    return _rounded(loss, rows.y, _spread(rows.y), 0.0, 0)


def suit_loss(fit: PenalisedFit, rows: Rows) -> None:
    """Suit the check loss to the residuals, whose size is smoothed as y is.

    The farthest few are winsorised while λ is chosen. The loss feels that only where
    the curve chases one of them, which REML would take for a reason to bend more.
    """
    X, e, loss = fit.X, rows.y - fit.settle().eta, cast(Quantile, fit.family)
    share = (min(loss.tau, 1 - loss.tau) / len(e)) ** 0.5
    fit.rows = rows.with_response(fit.eta + e.clip(*np.quantile(e, [share, 1 - share])))
    V = inverse(X.plain_gram + np.diag(fit.cost / fit.weight.mean()))
    # Size is measured from the residuals' own trend. Otherwise a curve that strays
    # outwards would widen its corner, which would push it further out.
    inner = e.clip(*np.quantile(e, [0.025, 0.975]))
    middle = X @ (V @ X.total(rows.weighted(inner)))
    size = np.abs(e - middle)
    size = np.minimum(size, np.quantile(size, 0.95))
    scale = np.maximum(X @ (V @ X.total(rows.weighted(size))), rows.mean(size) / 5)
    # Without noise, the corner would close until Newton's method could not settle.
    scale = np.maximum(scale, _spread(rows.y) / 300)
    pull = (size - rows.mean(np.sign(e - middle)) * (inner - middle)) / scale
    df = X.spans[0].stop + fit.df.sum()
    off, on = _heap(rows.y, fit.eta, loss.b)
    loss = _rounded(loss, e, scale, pull - rows.mean(pull), df, off)
    if on.any():
        below = expit((_quantile(e, loss.tau, on) - e) / loss.b)
        tilt = np.average(below, weights=on) - loss.tau
        loss = replace(loss, tilt=loss.tilt + on * (tilt - loss.tilt))
    fit.family = loss
    fit.move_to(fit.theta, fit.eta)


def _spread(y: Array) -> float:
    """The median distance from the median, of the values that are not at it."""
    apart = np.abs(y - np.median(y))
    return float(np.median(apart[apart > 0])) if apart.any() else 1.0


def _heap(y: Array, eta: Array, b: Array) -> tuple[Array | None, Array]:
    """How far the curve at each row is off the commonest y, and on it, from 0 to 1.

    Where it rests on a heap, such as zero spending, the residuals have no density. So
    those rows must not set the corner of the rest, and they need a tilt of their own.
    A heap starts to count at about √n rows.
    """
    values, counts = np.unique(y, return_counts=True)
    near = np.exp(-(((eta - values[counts.argmax()]) / (2 * b)) ** 2))
    off = 1 / (1 + near * (counts.max() - 1) ** 2 / len(y))
    return (off if counts.max() > 1 else None), near * (1 - off)


def _rounded(
    loss: Quantile, e: Array, scale: Any, pull: Any, df: float, w: Array | None = None
) -> Quantile:
    """The loss for residuals e with this local scale and weight, in a fit of this df.

    The corner spans more rows as n grows, and a smaller share of them. Ties at the
    quantile would close it, so b is at least share × scale/2, two thirds of its value
    for a normal median. ``pull`` is each row's influence on the log of the scale.
    """
    e = (e - _quantile(e, loss.tau, w)) / scale
    share = min(((df + 2) / len(e)) ** 0.4, 0.5)
    b = max(_quantile(np.abs(e), share, w), share) / 2
    below = expit(-e / b)
    slope = below * (1 - below)
    level, near, lean = np.average([below, slope, slope * e / b], axis=1, weights=w)
    return Quantile(loss.tau, b * scale, level - loss.tau, near, -lean * pull)


def _quantile(values: Array, p: float, w: Array | None) -> float:
    """A weighted quantile, which is NumPy's if the weights are equal."""
    if w is None:
        return float(np.quantile(values, p))
    order = np.argsort(values)
    middles = np.cumsum(w[order]) - w[order] / 2
    return float(np.interp(middles[0] + p * np.ptp(middles), middles, values[order]))
