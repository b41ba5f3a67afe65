"""Families, quantiles, shapes, differences, jumps, the bootstrap and hard cases."""

from collections.abc import Callable
from functools import partial

import numpy as np
from crossed_trials import BENDS, SMOOTHERS, TERMS, holds_effect
from designs import Generator, Setting, curve, slope
from numpy.polynomial.polynomial import polyval
from scipy import stats
from scipy.special import expit
from trial import (
    Case,
    Scores,
    Truth,
    band_scores,
    covered,
    quantile_scores,
    rejects,
    spline_scores,
)

import npteach as npt
from npteach.core.inputs import Array

N = 500
UNIFORM = Setting("uniform", "even", N)


def family(name: str, truth: Truth, draw: Callable, rng: Generator) -> Scores:
    x = UNIFORM.regressor(rng)
    return spline_scores(x, 1.0 * draw(rng, truth(x)), truth, family=name)


def event(rng: Generator, p: Array) -> Array:
    return rng.binomial(1, p)


def clumped(rng: Generator, mean: Array) -> Array:
    """Counts whose variance is three times their mean."""
    return rng.negative_binomial(mean / 2, 1 / 3)


def marginal_effect(rng: Generator) -> Scores:
    x, v = UNIFORM.regressor(rng), rng.normal(size=N)
    p = expit(curve(x) - 2 + 0.7 * v)
    data = {"y": event(rng, p), "x": x, "v": v}
    model = npt.additive("y ~ s(x) + v", data, family="binomial")
    truth = np.mean(p * (1 - p) * slope(x))
    return {("marginal_effects", "interval"): holds_effect(model, "x", truth)}


def index_effect(rng: Generator) -> Scores:
    x, v = rng.wald(0.45, 0.7, (2, N))
    data = {"y": rng.normal(np.sqrt(x + v / 2), 0.15), "x": x, "v": v}
    model, truth = (
        npt.single_index("y ~ x + v", data),
        np.mean(0.5 / (x + v / 2) ** 0.5),
    )
    return {("marginal_effects", "interval"): holds_effect(model, "x", truth)}


def quantile(level: float, law: stats.rv_continuous, rng: Generator) -> Scores:
    def at(x: Array, z: Array) -> Array:
        return curve(x) + (0.3 + 0.5 * x) * z

    return quantile_scores(UNIFORM.regressor(rng), at, law, level, rng)


def heaped(level: float, low: float, high: float, rng: Generator) -> Scores:
    """Values beyond a floor or a ceiling are recorded at it."""

    def at(x: Array, z: Array) -> Array:
        return np.exp(curve(x) + 0.25 * z).clip(low, high)

    return quantile_scores(UNIFORM.regressor(rng), at, stats.logistic(), level, rng)


def reshaped(rng: Generator) -> Scores:
    """Weibull noise that goes from very skewed to nearly symmetric."""

    def at(x: Array, z: Array) -> Array:
        return curve(x) + z ** (1 / (0.8 + 3 * x))

    return quantile_scores(UNIFORM.regressor(rng), at, stats.expon(), 0.15, rng)


def quantile_model(level: float, rng: Generator) -> Scores:
    """The dummy d widens the noise, and z does nothing."""
    (x, z), d, law = rng.random((2, N)), event(rng, np.full(N, 0.4)), stats.gumbel_r()
    y = curve(x) + (0.4 + 0.2 * d) * law.rvs(N, random_state=rng)
    data = {"y": y, "x": x, "z": z, "d": d}
    model = npt.additive("y ~ s(x) + s(z) + d", data, quantile=level)
    ends = model.conf_int().loc["d"].to_numpy()
    return {
        ("additive", "interval"): covered(*ends, 0.2 * law.ppf(level)),
        ("additive", "size"): rejects(model.summary()[TERMS].p["s(z)"]),
    }


def shape(name: str, truth: Truth, rng: Generator) -> Scores:
    x = UNIFORM.regressor(rng)
    return spline_scores(
        x, UNIFORM.response(truth(x), x, rng), truth, "scam", shape=name
    )


def difference(noise: str, rng: Generator) -> Scores:
    fits = []
    for s, tilt in [
        (Setting("uniform", noise, N), 1),
        (Setting("skewed", noise, 300), 0),
    ]:
        x = s.regressor(rng)
        fits.append(npt.smoothing_spline(x, s.response(curve(x) + tilt * x, x, rng)))
    return band_scores("difference", fits[0], lambda t: t, minus=fits[1])[0]


def survey(chance: Callable, smoother: Callable, rng: Generator) -> Scores:
    """Rows are sampled with unequal chances, and weighted to undo that."""
    population = Setting("uniform", "skewed", 20 * N)
    x = population.regressor(rng)
    y = population.response(curve(x), x, rng)
    p = chance(x, y, rng)
    i = np.flatnonzero(rng.random(len(p)) < N * p / p.sum())
    return band_scores("survey", smoother(x[i], y[i], weights=1 / p[i]), curve)[0]


def cycle(height: float, noise: str, rng: Generator) -> Scores:
    def truth(t: Array) -> Array:
        return 2 + height * np.sin(2 * np.pi * t + np.cos(2 * np.pi * t))

    x = 2.5 * UNIFORM.regressor(rng)
    y = Setting("uniform", noise, N).response(truth(x), x % 1, rng)
    return spline_scores(x, y, truth, peer="", period=1)


def bootstrap(method: str, rng: Generator) -> Scores:
    """The truth is a line, so that the bias which the bootstrap ignores is 0."""
    s = Setting("uniform", "growing", 100)
    x = s.regressor(rng)
    fit = npt.local_polynomial(x, s.response(x, x, rng))
    draws = npt.bootstrap(fit, method=method, rng=rng)
    return {("bootstrap", "pointwise"): covered(*draws.interval(), draws.points)}


# The quintics on each side in Calonico, Cattaneo and Titiunik's (2014) simulations.
LEE = [0.48, 1.27, 7.18, 20.21, 21.54, 7.33], [0.52, 0.84, -3, 7.99, -9.01, 3.56]
MILLER = [3.71, 2.3, 3.28, 1.45, 0.23, 0.03], [0.26, 18.49, -54.81, 74.3, -45.02, 9.83]
CUBICS = [0, 1, 2, 1], [0.5, 2, -3, 1]


def jump(sides: tuple, s: Setting, step: float, rng: Generator) -> Scores:
    x = 2 * (rng.beta(2, 4, s.n) if s.cluster is None else s.regressor(rng)) - 1
    x = step * np.rint(x / step) if step else x
    noise = 0.1295 / 0.6 * s.response(0 * x, (x + 1) / 2, rng)
    y = np.where(x < 0, polyval(x, sides[0]), polyval(x, sides[1])) + noise
    ends = npt.discontinuity(x, y, cluster=s.cluster).interval()
    return {("discontinuity", "interval"): covered(*ends, sides[1][0] - sides[0][0])}


def coarse_jump(values: int, n: int, rng: Generator) -> Scores:
    """x is an age in whole years, with so many on each side of the cutoff."""
    x = rng.integers(-values, values, n)
    y = rng.normal(2 * expit(3 * x / values + 1) + 0.3 * (x >= 0), 0.3)
    ends = npt.discontinuity(x, y).interval()
    return {("discontinuity", "interval"): covered(*ends, 0.3)}


def log_income(rng: Generator) -> Scores:
    x = rng.lognormal(size=N)
    return spline_scores(x, rng.normal(np.log(x), 0.5), np.log)


def lognormal_response(rng: Generator) -> Scores:
    x = rng.random(200)
    return spline_scores(x, rng.lognormal(x), lambda t: np.exp(t + 0.5))


def spending(rng: Generator) -> Scores:
    x = rng.random(N)
    y = event(rng, 0.05 + 0.25 * x) * rng.lognormal(size=N)
    return spline_scores(x, y, lambda t: (0.05 + 0.25 * t) * np.exp(0.5))


def clusters(rng: Generator) -> Scores:
    cluster = np.arange(N) // 5
    x = rng.random(100)[cluster] + rng.normal(0, 0.001, N)
    y = curve(x) + rng.normal(0, 0.5, 100)[cluster] + rng.normal(0, 0.2, N)
    return spline_scores(x, y, curve, peer="", cluster=cluster)


def fan(rng: Generator) -> Scores:
    x = rng.lognormal(0, 0.5, N)
    model = npt.additive("y ~ s(x)", {"x": x, "y": rng.normal(x, x)})
    return {
        ("additive", "interval"): covered(*model.conf_int().loc["x"].to_numpy(), 1),
        ("additive", "size"): rejects(model.summary().tables[BENDS].p["s(x)"]),
    }


def noisy_dummy(rng: Generator) -> Scores:
    x, d = rng.random(N), 1.0 * (rng.random(N) < 0.15)
    data = {"x": x, "d": d, "y": rng.normal(curve(x), 1 + 2 * d)}
    return {("additive", "size"): rejects(npt.additive("y ~ s(x) + d", data).pvalues.d)}


def skewed_fan(rng: Generator) -> Scores:
    x = rng.lognormal(size=200)
    test = npt.specification_test(x, rng.normal(x, 0.3 * x), rng=rng)
    return {("specification_test", "size"): rejects(test.p_value)}


FAMILIES = {
    "binomial": ("binomial", lambda x: expit(1.5 * curve(x) - 3), event),
    "binomial, rare events": ("binomial", lambda x: expit(curve(x) - 5), event),
    "Poisson": ("poisson", lambda x: np.exp(curve(x) - 1.5), Generator.poisson),
    "Poisson, overdispersed": ("poisson", lambda x: np.exp(curve(x) - 1), clumped),
}
QUANTILES = {
    "median, t(3) noise": (0.5, stats.t(3)),
    "0.9, gamma(4) noise": (0.9, stats.gamma(4, scale=0.5)),
    "0.95, exponential noise": (0.95, stats.expon()),
}
CHANCES = {
    "at random": lambda x, y, rng: rng.gamma(3, size=len(x)),
    "by x": lambda x, y, rng: 0.1 + x**2,
    "by y": lambda x, y, rng: np.where(y > 2.5, 4.0, 1.0),
}
CYCLES = {"clear": (1, "growing"), "faint": (0.15, "skewed")}
SHAPES = {
    "increasing": lambda x: np.tanh(8 * (x - 0.4)),
    "concave": lambda x: 2 * np.sqrt(x + 0.05) - 3 * x**4,
}
JUMPS = {
    "Lee's curve": (LEE, UNIFORM, 0),
    "Ludwig and Miller's curve": (MILLER, UNIFORM, 0),
    "cubics, skewed noise": (CUBICS, Setting("uniform", "skewed", N), 0),
    "cubics, x in steps of 0.04": (CUBICS, Setting("uniform", "growing", N), 0.04),
    "cubics, 50 clusters": (CUBICS, Setting("clustered", "even", N), 0),
}
HEAPS = {
    "0.25, with a floor": (0.25, 5.5, np.inf),
    "0.8, with a ceiling": (0.8, 0, 13),
    "0.9, nine rows in ten at a floor": (0.9, 17, np.inf),
}
CASES = [
    *(Case("families", k, N, 150, partial(family, *v)) for k, v in FAMILIES.items()),
    Case("families", "binomial, a marginal effect", N, 300, marginal_effect),
    Case("single index", "a marginal effect", N, 150, index_effect),
    *(
        Case("quantiles", k, N, 150, partial(quantile, *v))
        for k, v in QUANTILES.items()
    ),
    Case("quantiles", "0.15, noise that changes shape", N, 150, reshaped),
    *(Case("quantiles", k, N, 150, partial(heaped, *v)) for k, v in HEAPS.items()),
    *(
        Case("quantiles", f"{k}, in `additive`", N, 300, partial(quantile_model, k))
        for k in (0.1, 0.5, 0.9)
    ),
    *(Case("shapes", k, N, 100, partial(shape, k, v)) for k, v in SHAPES.items()),
    *(
        Case("differences", f"{k} noise", N, 200, partial(difference, k))
        for k in ("growing", "skewed")
    ),
    *(
        Case("weights", f"{name}, sampled {k}", N, 200, partial(survey, v, smoother))
        for name, smoother in SMOOTHERS.items()
        for k, v in CHANCES.items()
    ),
    *(
        Case("period", f"{k} cycle, {v[1]} noise", N, 200, partial(cycle, *v))
        for k, v in CYCLES.items()
    ),
    *(
        Case("bootstrap", k, 100, 150, partial(bootstrap, k))
        for k in ("ordinary", "wild")
    ),
    *(Case("jumps", k, N, 500, partial(jump, *v)) for k, v in JUMPS.items()),
    *(
        Case("jumps", f"{2 * k} values of x", n, 500, partial(coarse_jump, k, n))
        for k in (6, 12)
        for n in (N, 20 * N)
    ),
    Case("hard", "y = exp(x + z)", 200, 200, lognormal_response),
    Case("hard", "y = log x + z/2, x lognormal", N, 200, log_income),
    Case("hard", "spending: lognormal, or mostly 0", N, 200, spending),
    Case("hard", "100 clusters of 5 at nearly one x", N, 200, clusters),
    Case("hard", "y = x + xz, x lognormal(0, 0.5)", N, 1000, fan),
    Case("hard", "a useless dummy with triple the sd", N, 1000, noisy_dummy),
    Case("hard", "y = x + 0.3xz, x lognormal", 200, 1000, skewed_fan),
]
