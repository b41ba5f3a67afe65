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
    return _rounded(loss, rows, rows.y, _spread(rows.y), 0.0, 0, np.ones(len(rows)))[0]


def suit_loss(fit: PenalisedFit, rows: Rows) -> None:
    """Suit the check loss to the residuals, whose size is smoothed as y is.

    The farthest few are winsorised while λ is chosen. The loss feels that only where
    the curve chases one of them, which REML would take for a reason to bend more.
    """
    X, e, loss = fit.X, rows.y - fit.settle().eta, cast(Quantile, fit.family)
    share = (min(loss.tau, 1 - loss.tau) / len(e)) ** 0.5
    fit.rows = rows.with_response(fit.eta + e.clip(*np.quantile(e, [share, 1 - share])))
    V = inverse(X.plain_gram + np.diag(fit.cost / fit.weight.mean()))

    def smoothed(values: Array) -> Array:
        return X @ (V @ X.total(rows.weighted(values)))

    # Size is measured from the residuals' own trend. Otherwise a curve that strays
    # outwards would widen its corner, which would push it further out.
    inner = e.clip(*np.quantile(e, [0.025, 0.975]))
    middle = smoothed(inner)
    size = np.abs(e - middle)
    size = np.minimum(size, np.quantile(size, 0.95))
    scale = np.maximum(smoothed(size), rows.mean(size) / 5)
    # A lack of noise would close the corner until no step could settle.
    scale = np.maximum(scale, _spread(rows.y) / 300)
    pull = (size - rows.mean(np.sign(e - middle)) * (inner - middle)) / scale
    df = X.spans[0].stop + fit.df.sum()
    say = np.broadcast_to(loss.say, len(e))
    loss, own = _rounded(loss, rows, e, scale, pull - rows.mean(pull), df, say)
    # Where the noise changes shape, as beside a heap, the scale misjudges its density.
    # We smooth the error, and shrink it by as much as is chance (James and Stein).
    local = smoothed(error := say * (own / loss.near - 1))
    real = max(1 - df * np.mean(error**2) / (local @ local + 1e-300), 0)
    loss = replace(loss, near=loss.near * np.maximum(1 + real * local, 1 / 5))
    if loss.ties:  # A uniform window with the variance of a quantile of n/df rows.
        w, tau = rows.weighted(say), loss.tau
        h = np.sqrt(3 * df * tau * (1 - tau) * (w @ w)) / (w @ (loss.near / loss.b))
        loss = replace(loss, ties=replace(loss.ties, h=h))
    fit.family = loss
    fit.move_to(fit.theta, fit.eta)


def _rounded(
    loss: Quantile, rows: Rows, e: Array, scale: Any, pull: Any, df: float, say: Array
) -> tuple[Quantile, Array]:
    """The loss for residuals e with this local scale and say, in a fit of this df.

    The corner spans more rows as n grows, and a smaller share of them. If there is no
    noise it would close, so b is at least share × scale/2, two thirds of its value for
    a normal median. ``pull`` is each row's influence on the log of the scale.
    Also return the terms of which ``near`` is the mean.
    """
    w = rows.weighted(say)
    e = (e - _quantile(e, loss.tau, w)) / scale
    share = min(((df + 2) * (w @ w) / w.sum() ** 2) ** 0.4, 0.5)
    b = max(_quantile(np.abs(e), share, w), share) / 2
    below = expit(-e / b)
    slope = below * (1 - below)
    level, near, lean = np.array([below, slope, slope * e / b]) @ w / w.sum()
    tilt, indirect = level - loss.tau, -lean * pull * say
    loss = replace(loss, b=b * scale, tilt=tilt, near=near, indirect=indirect, say=say)
    return loss, slope


def _quantile(values: Array, p: float, w: Array) -> float:
    """A weighted quantile, which is NumPy's if the weights are equal."""
    if w.min() == w.max():
        return float(np.quantile(values, p))
    order = np.argsort(values)
    middles = np.cumsum(w[order]) - w[order] / 2
    return float(np.interp(middles[0] + p * np.ptp(middles), middles, values[order]))


def _spread(y: Array) -> float:
    """The median absolute deviation, or a trace of the level if that is 0."""
    return float(np.median(np.abs(y - np.median(y))) or 1e-9 * (abs(y[0]) or 1))
