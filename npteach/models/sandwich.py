"""The filling of a sandwich: the variance of the scores, for any noise."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..core.inputs import Array
from ..core.rows import Rows
from ..regression.matrix import Matrix
from ..regression.penalised import PenalisedFit


def score_variance(
    X: Matrix, score: Array, leverage: Callable[[], Array], rows: Rows, df_resid: float
) -> Array:
    """Var Σ xᵢ·scoreᵢ, with a small-sample correction.

    For independent rows it is Σ xᵢxᵢ′{scoreᵢ/(1 − leverageᵢ)}², or HC3. For G clusters
    it is Σ uu′ over the clusters' totals u, times G/(G − 1)·(n − 1)/df_resid, or CR1.
    """
    if rows.cluster is None:
        left = np.maximum(1 - rows.copies * leverage(), 0.05)
        return score_products(X, score / left, rows)
    G, n = rows.cluster.max() + 1, len(rows)
    return score_products(X, score, rows) * (G / (G - 1) * (n - 1) / df_resid)


def score_products(X: Matrix, score: Array, rows: Rows) -> Array:
    """Σ uu′, where u totals xᵢ·scoreᵢ over a cluster, or over a row and its copies."""
    if rows.cluster is None:
        return X.gram(rows.copies * score**2)
    U = X.by_group(rows.cluster, score)
    return U.T @ U


def level_variance(fit: PenalisedFit, known: float) -> float:
    """What the variance of a quantile fit's level has beyond the part that is known.

    The rounded loss is tilted to put the level at the residuals' own quantile. In a
    thin tail that varies far more, as the order statistics 2 sd either side show.
    """
    if not (tau := getattr(fit.family, "tau", 0)):
        return 0.0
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


def cluster_df(weights: Iterable[Array], cluster: Array | None) -> Array | float:
    """Student's df for each estimate ΣWᵢYᵢ, given its Wᵢ. No clusters set no limit."""
    if cluster is None:
        return np.inf
    say = np.array([np.bincount(cluster, np.abs(W)) for W in weights])
    return effective_clusters(say) - 1
