"""Suiting the rounded corner of a quantile's loss to its residuals (chapter 17)."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
from scipy.special import expit, logit

from ..core.inputs import Array
from ..core.rows import Rows
from .families import Quantile
from .penalised import PenalisedFit, inverse


def first_loss(loss: Quantile, rows: Rows) -> Quantile:
    """The loss for the residuals of a constant."""
    return _rounded(loss, rows.y, _spread(rows.tally[0]), 0.0, 0)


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
    # A heap, or a lack of noise, would close the corner until no step could settle.
    values, counts = rows.tally
    least = _spread(values) * max((counts.max() / len(e)) ** 2, 1 / 300)
    scale = np.maximum(scale, least)
    pull = (size - rows.mean(np.sign(e - middle)) * (inner - middle)) / scale
    df = X.spans[0].stop + fit.df.sum()
    off, heaps = _heaps(values, counts, fit.eta, loss.b)
    loss = _rounded(loss, e, scale, pull - rows.mean(pull), df, off)
    shift, resting = sum(on * _shift(loss, e, on) for on in heaps), heaps.sum(axis=0)
    blur = np.mean(resting * loss.b**2)
    fit.family = replace(loss, tilt=loss.tilt * (1 - resting), shift=shift, blur=blur)
    fit.move_to(fit.theta, fit.eta)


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


def _heaps(
    values: Array, counts: Array, eta: Array, b: Array
) -> tuple[Array | None, Array]:
    """How far the curve at each row is off all heaps, and on each, from 0 to 1.

    Where it rests on a heap the residuals have no density, so those rows must not set
    the corner of the rest. The heaps are the three commonest values of y, enough for a
    floor, a ceiling and a usual value. Each starts to count at about √n rows.
    """
    tied = np.flatnonzero(counts > 1)
    most = tied[np.argsort(counts[tied])[-3:], None]
    near = np.exp(-(((eta - values[most]) / (2 * b)) ** 2))
    odds = near * counts[most] ** 2 / len(eta)
    off = 1 / (1 + odds.sum(axis=0))
    return (off if len(tied) else None), near * odds * off


def _shift(loss: Quantile, e: Array, on: Array) -> float:
    """By how many widths to move the corner, so that a curve rests on a heap.

    A tilt would do that too, but so large a tilt would never let the curve leave.
    """
    if not (near := on > 1e-6).any():
        return 0.0
    u, shift = (_quantile(e[near], loss.tau, on[near]) - e[near]) / loss.b[near], 0.0
    for _ in range(6):
        shift += logit(loss.tau) - logit(np.average(expit(u + shift), weights=on[near]))
    return shift


def _spread(values: Array) -> float:
    """The median absolute deviation of distinct values, which no heap can close."""
    spread = np.median(np.abs(values - np.median(values)))
    return float(spread or 1e-9 * (abs(values[0]) or 1))


def _quantile(values: Array, p: float, w: Array | None) -> float:
    """A weighted quantile, which is NumPy's if the weights are equal."""
    if w is None:
        return float(np.quantile(values, p))
    order = np.argsort(values)
    middles = np.cumsum(w[order]) - w[order] / 2
    return float(np.interp(middles[0] + p * np.ptp(middles), middles, values[order]))
