"""What a sandwich misses in a quantile model's covariance (chapter 17)."""

import numpy as np

from ..core.inputs import Array
from ..regression.families import Quantile
from ..regression.penalised import PenalisedFit, inverse
from .sandwich import level_variance


def for_quantile(fit: PenalisedFit, loss: Quantile, cov: Array) -> Array:
    """The sandwich ``cov``, raised to what the ranks of the residuals show."""
    cov[0, 0] += level_variance(fit, cov[0, 0])
    for j in _linear(fit)[1:]:
        direction = fit.V[j] / fit.V[j, j]  # θⱼ moves by 1, and the rest adjust.
        lacking = _rank_error(fit, loss, direction) ** 2 - cov[j, j]
        if lacking > 0:
            cov += lacking * np.outer(direction, direction)
    return cov


def heap_bias(fit: PenalisedFit) -> Array:
    """How far the spreading of heaps has moved each linear coefficient from Y's scale.

    It is the regression of T(η) − η on X, with T's steps of rounding left out. Rows
    at a floor or a ceiling settle only what the others leave open.
    """
    bias, own = np.zeros(fit.X.size), _linear(fit)
    if ties := fit.family.ties:
        w = fit.weight * ties.clear(fit.eta)
        V = inverse(fit.X.gram(w) + np.diag(fit.cost))
        bias[own] = V[own] @ fit.X.total(w * (ties.trend(fit.eta) - fit.eta))
    return bias


def _linear(fit: PenalisedFit) -> Array:
    """The places in θ of the constant, and of the terms that are not smooth."""
    sloping = [j for smooth in fit.smooths for j in smooth.lines]
    return np.setdiff1d(np.arange(fit.X.spans[0].stop), sloping)


def _rank_error(fit: PenalisedFit, loss: Quantile, direction: Array) -> float:
    """Half the typical distance to the ends of a rank score interval (Koenker, 2005).

    A sandwich needs the density at the quantile, which a few rows cannot give, least of
    all beside a heap. This needs none. It moves the fit each way until the residuals'
    signs are 2 sd out of balance, or some row has moved past every residual.
    """
    rows, tau, e, d = fit.rows, loss.tau, fit.rows.y - fit.eta, fit.X @ direction
    pull = rows.weighted(d * loss.say)
    sd = np.sqrt(tau * (1 - tau) * np.sum(rows.copies * pull**2))
    balance = pull @ (tau - (d < 0)) - direction @ (fit.cost * fit.theta)
    order = np.argsort(moves := e / np.where(d, d, 1e-100))  # Each row's sign turns.
    ends = np.searchsorted(np.abs(pull[order]).cumsum(), balance + [-2 * sd, 2 * sd])
    farthest = np.sort([e.min(), e.max()] / d[np.abs(d).argmax()])
    return np.mean(moves[order.take(ends, mode="clip")].clip(*farthest) ** 2) ** 0.5 / 2
