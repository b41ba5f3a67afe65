"""Cases with little to go on: few rows beyond a quantile, few clusters, no signal."""

from functools import partial

import numpy as np
from designs import Generator, curve
from scipy import stats
from scipy.special import expit
from trial import Case, Scores, covered, quantile_scores

import npteach as npt
from npteach.core.inputs import Array


def quantile(level: float, law: stats.rv_continuous, n: int, rng: Generator) -> Scores:
    def at(x: Array, z: Array) -> Array:
        return curve(x) + 0.6 * np.exp(-x) * z

    return quantile_scores(rng.triangular(0, 0.7, 1, n), at, law, level, rng)


def component(cluster: Array, rng: Generator) -> Scores:
    """The rows of a cluster have nearby x, and share half of their noise."""
    n, G = len(cluster), cluster.max() + 1
    x = expit(rng.normal(size=G)[cluster] + rng.normal(0, 0.5, n))
    y = curve(x) + rng.laplace(0, 0.3, G)[cluster] + rng.laplace(0, 0.3, n)
    model = npt.additive("y ~ s(x)", {"x": x, "y": y}, cluster=cluster)
    band, truth = model.component("x", level=0.95), curve(x) - curve(x).mean()
    return {
        ("component", "pointwise"): covered(band.lower, band.upper, truth),
        ("component", "width"): np.median((band.upper - band.effect) / (2 * band.se)),
    }


def direction(strength: float, rng: Generator) -> Scores:
    """A yes or no depends on an age, an income and a dummy, each in its own units."""
    X = np.c_[rng.integers(20, 66, 200), rng.gamma(2, 20, 200), rng.random(200) < 0.3]
    beta = np.array([0.08, -0.02, 1]) / np.linalg.norm([0.08, -0.02, 1])
    y = rng.binomial(1, expit(strength * (X @ beta - 3)))
    model = npt.single_index("y ~ a + b + d", dict(zip("abd", X.T), y=y))
    return {("single_index", "interval"): covered(*model.conf_int().to_numpy().T, beta)}


QUANTILES = [
    ("the median, Laplace noise", 0.5, stats.laplace(), 30),
    ("the 0.1 quantile, logistic noise", 0.1, stats.logistic(), 45),
    ("the 0.95 quantile, Weibull(1.3) noise", 0.95, stats.weibull_min(1.3), 80),
]
# The kth cluster has 3 + k² rows.
CLUSTERS = {G: np.repeat(np.arange(G), 3 + np.arange(1, G + 1) ** 2) for G in (7, 12)}
SIGNALS = {"no": 0, "a faint": 0.3, "a clear": 1}
CASES = [
    *(Case("scarce", k, v[-1], 150, partial(quantile, *v)) for k, *v in QUANTILES),
    *(
        Case("scarce", f"a component, {k} clusters", len(v), 200, partial(component, v))
        for k, v in CLUSTERS.items()
    ),
    *(
        Case("scarce", f"`single_index`, {k} signal", 200, 150, partial(direction, v))
        for k, v in SIGNALS.items()
    ),
]
