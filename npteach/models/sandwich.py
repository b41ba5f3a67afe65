"""The filling of a sandwich: the variance of the scores, for any noise."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from ..core.inputs import Array
from ..core.rows import Rows
from ..regression.families import Quantile
from ..regression.matrix import Matrix
from ..regression.penalised import PenalisedFit


def score_variance(
    X: Matrix,
    score: Array,
    leverage: Callable[[], Array],
    rows: Rows,
    df_resid: float,
    unit: Any = 1.0,
) -> Array:
    """Var Σ xᵢ·scoreᵢ, with a small-sample correction.

    For independent rows it is Σ xᵢxᵢ′{scoreᵢ/(1 − leverageᵢ)}², or HC3. A row that the
    fit passes through says nothing of its own noise, so as its leverage nears 1 it gets
    the average, which for a family goes as ``unit``. For G clusters it is Σ uu′ over
    the clusters' totals u, times G/(G − 1)·(n − 1)/df_resid, or CR1.
    """
    if rows.cluster is not None:
        G, n = rows.cluster.max() + 1, len(rows)
        return score_products(X, score, rows) * (G / (G - 1) * (n - 1) / df_resid)
    kept, unit = 1 - rows.copies * leverage(), X.w**2 * unit
    left, average = np.maximum(kept, 0.05), unit * (score @ score) / (unit @ kept)
    return X.gram(rows.copies * ((score / left) ** 2 + (1 - kept / left) * average))


def score_products(X: Matrix, score: Array, rows: Rows) -> Array:
    """Σ uu′, where u totals xᵢ·scoreᵢ over a cluster, or over a row and its copies."""
    if rows.cluster is None:
        return X.gram(rows.copies * score**2)
    U = X.by_group(rows.cluster, score)
    return U.T @ U


def level_variance(fit: PenalisedFit, known: float) -> float:
    """What the variance of a quantile fit's level has beyond the part that is known.

    The rounded loss is tilted to put the level at the residuals' own quantile. In a
    thin tail that varies far more, as the order statistics 2 sd either side show. If
    no order statistic is a 97.5% limit for the quantile, nothing is, and this is NaN.
    """
    if not isinstance(fit.family, Quantile):
        return 0.0
    tau = fit.family.tau
    if fit.rows.size < (least := np.log(0.025) / np.log(max(tau, 1 - tau))):
        warnings.warn(
            f"The {tau:g} quantile may lie beyond all the data, so its standard errors "
            f"and bands are NaN. They need at least {np.ceil(least):,.0f} rows.",
            stacklevel=4,
        )
        return np.nan
    ends = tau + np.array([-2, 2]) * np.sqrt(tau * (1 - tau) / fit.rows.size)
    width = np.ptp(np.quantile(fit.rows.y - fit.eta, ends.clip(0, 1)))
    return max((width / 4) ** 2 - known, 0)


def effective_clusters(say: Any) -> Array:
    """How many equal clusters each of some estimates ΣWᵢYᵢ rests on; at least 2.

    ``say`` has a row for each estimate, with each cluster's Σ|Wᵢ|. Its square is that
    cluster's part of the variance, were the noise wholly shared (Carter, Schnepel and
    Steigerwald, 2017).
    """
    parts = say**2
    return np.maximum(parts.sum(axis=1) ** 2 / ((parts**2).sum(axis=1) + 1e-300), 2)


def effective_df(W: Array, rows: Rows, e: Array) -> Array:
    """Student's df for each estimate ΣWᵢYᵢ, whose Wᵢ are a column of W; at least 1.

    A sandwich learns a variance only from the rows, or clusters, that the estimate
    rests on. For a rare level of a factor those are few, however large n is. Skewed
    residuals e make them seem quieter just when they lie low. By the Edgeworth
    expansion of t, that adds about the estimate's squared skewness to 1/df. We add half
    of it, since Student's t outgrows the expansion when df is small.
    """
    units, squares = rows.units, W * W
    member = sparse.csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    df = effective_clusters((member @ np.abs(W)).T) - 1
    u = e / (e.std() or 1)
    skewness = np.mean(u * u * u) * np.vecdot(squares.T, W.T)
    skewness /= squares.sum(axis=0) ** 1.5 + 1e-300
    return np.maximum(1 / (1 / df + skewness**2 / 2), 1)
