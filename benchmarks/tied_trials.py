"""Quantiles of responses with ties. Each response is a function of a uniform z."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from crossed_trials import TERMS, holds_effect
from designs import Generator, curve
from scipy import stats
from trial import Case, Scores, covered, quantile_scores, rejects

import npteach as npt
from npteach.core.inputs import Array


def claims(x: Array, z: Array) -> Array:
    """Losses less a deductible, which leaves nothing of five in six."""
    return (stats.gamma.ppf(z, 2, scale=1 + 2 * x**2) - 5.5).clip(0)


def marks(x: Array, z: Array) -> Array:
    """A hard test: some score nothing, and some score full marks."""
    return (50 + 60 * np.tanh(4 * x - 2) + 12 * stats.t.ppf(z, 5)).clip(0, 100)


def raises(x: Array, z: Array) -> Array:
    """Changes in pay, with small cuts and small rises turned into a freeze."""
    wanted = 2 * curve(x) - 4.6 + 1.5 * stats.gumbel_r.ppf(z)
    return wanted - wanted.clip(-1.5, 0.5)


def visits(x: Array, z: Array) -> Array:
    return stats.nbinom.ppf(z, 2, 2 / (2 + np.exp(curve(x) - 1.5)))


def stars(x: Array, z: Array) -> Array:
    return 1.0 + np.digitize(curve(x) + stats.logistic.ppf(z) / 2, [0, 0.6, 1.2, 2.2])


def sleep(x: Array, z: Array) -> Array:
    """Hours of sleep, which many report as 7 or, above all, as 8."""
    hours = 9.6 - curve(x) + 0.55 * stats.logistic.ppf(z)
    return np.interp(
        hours, [-9, 6.6, 6.8, 7.2, 7.4, 8.6, 9, 25], [-9, 6.6, 7, 7, 8, 8, 9, 25]
    )


def catches(x: Array, z: Array) -> Array:
    """Zero-inflated counts."""
    none = 0.75 - 0.6 * x
    return stats.poisson.ppf(((z - none) / (1 - none)).clip(1e-9), 2 * curve(x))


def children(x: Array, z: Array) -> Array:
    return stats.binom.ppf(z, 8, 0.1 + 0.3 * np.sin(2.5 * x))


def weights(x: Array, z: Array) -> Array:
    """Body weights to the kilogram, with those near a multiple of 5 drawn to it."""
    kg = np.round(stats.lognorm.ppf(z, 0.12, scale=50 + 12 * curve(x)))
    nearest = 5 * np.round(kg / 5)
    return np.where(abs(kg - nearest) <= 1, nearest, kg)


def spline(level: float, at: Callable, n: int, rng: Generator) -> Scores:
    return quantile_scores(rng.beta(1.3, 1.3, n), at, stats.uniform(), level, rng)


def model(level: float, floor: float, strays: float, n: int, rng: Generator) -> Scores:
    """Above the floor, d adds 0.4 and z nothing. Some of the rest stray below it."""
    (x, z), d, law = rng.random((2, n)), rng.binomial(1, 0.3, n), stats.logistic(0, 0.5)
    y = (curve(x) + 0.4 * d + law.rvs(n, random_state=rng)).clip(floor)
    y -= (y == floor) * rng.binomial(1, strays, n) * rng.exponential(size=n)
    data = {"y": y, "x": x, "z": z, "d": d == 1}
    fit = npt.additive("y ~ s(x) + s(z) + d", data, quantile=level)
    q = curve(x) + law.ppf(level)
    average = np.mean((q + 0.4).clip(floor) - q.clip(floor))
    return {
        ("additive", "interval"): covered(*fit.conf_int().to_numpy()[-1], 0.4),
        ("additive", "size"): rejects(fit.summary()[TERMS].p["s(z)"]),
        ("marginal_effects", "interval"): holds_effect(fit, "d[True]", average),
    }


def groups(level: float, at: Callable, n: int, rng: Generator) -> Scores:
    """Three groups, whose places along the response's curve differ between samples."""
    x, g = rng.random(3), rng.choice(3, n, p=[0.5, 0.35, 0.15])
    data = {"y": at(x[g], rng.random(n)), "g": g}
    with warnings.catch_warnings(action="ignore"):  # The three may well be equal.
        fit = npt.additive("y ~ C(g)", data, quantile=level)
    q = at(x, np.full(3, level))
    holds = [holds_effect(fit, f"g[{k}]", q[k] - q[0]) for k in (1, 2)]
    return {("marginal_effects", "interval"): float(np.mean(holds))}


def shifted(level: float, n: int, rng: Generator) -> Scores:
    """A third of the rows take a default value, which the quantile never reaches."""
    (x, z, u), d = rng.random((3, n)), rng.binomial(1, 0.3, n)
    y = np.where(u < 1 / 3, 1.0, curve(x) + 0.4 * d + rng.gamma(4, 0.25, n))
    y = np.where(u > 0.9, rng.uniform(-1, 1, n), y)
    data = {"y": y, "x": x, "z": z, "d": d == 1}
    fit = npt.additive("y ~ s(x) + s(z) + d", data, quantile=level)
    return {
        ("additive", "interval"): covered(*fit.conf_int().to_numpy()[-1], 0.4),
        ("additive", "size"): rejects(fit.summary()[TERMS].p["s(z)"]),
        ("marginal_effects", "interval"): holds_effect(fit, "d[True]", 0.4),
    }


def latent(level: float, record: Callable, n: int, rng: Generator) -> Scores:
    """The terms add up on a hidden scale, which is then recorded with ties."""
    (x, z), d, law = rng.random((2, n)), rng.binomial(1, 0.4, n), stats.gumbel_l(0, 0.5)
    y = record(curve(x) + 0.3 * d + law.rvs(n, random_state=rng))
    data = {"y": y, "x": x, "z": z, "d": d == 1}
    fit = npt.additive("y ~ s(x) + s(z) + d", data, quantile=level)
    q = curve(x) + law.ppf(level)
    error = np.abs(fit.fitted - record(q + 0.3 * d))
    average = np.mean(record(q + 0.3) - record(q))
    return {
        ("additive", "size"): rejects(fit.summary()[TERMS].p["s(z)"]),
        ("additive", "power"): rejects(fit.pvalues.iloc[-1]),
        ("marginal_effects", "interval"): holds_effect(fit, "d[True]", average),
        ("standard_error", "interval"): covered(
            0, 1.96 * fit.standard_error(data) + 1e-9, error
        ),
    }


SPLINES = {
    "0.9 of claims over a deductible": (0.9, claims),
    "0.3 of marks from 0 to 100": (0.3, marks),
    "median of pay rises, with freezes": (0.5, raises),
    "0.75 of counts": (0.75, visits),
    "median of five-star ratings": (0.5, stars),
    "0.4 of hours, heaped at 7 and 8": (0.4, sleep),
    "0.6 of zero-inflated counts": (0.6, catches),
    "0.3 of binomial counts": (0.3, children),
    "0.8 of weights, heaped at fives": (0.8, weights),
}
GROUPS = {
    "0.75 of counts": (0.75, visits),
    "median of five-star ratings": (0.5, stars),
    "0.4 of hours, heaped at 7 and 8": (0.4, sleep),
    "0.8 of weights, heaped at fives": (0.8, weights),
    "0.6 of zero-inflated counts": (0.6, catches),
}
MODELS = {
    "median, half at a floor": (0.5, 2.2, 0),
    "0.9, most at a floor": (0.9, 3.4, 0),
    "0.7, a floor with strays": (0.7, 2.6, 0.06),
}
LATENTS = {
    "0.7 of a seven-point scale": (0.7, lambda v: np.round(2 * v + 1).clip(1, 7)),
    "median of days off, half of them 0": (0.5, lambda v: np.round(3 * v - 6).clip(0)),
    "0.4 of price changes, many 0": (0.4, lambda v: v - v.clip(1.7, 2.4)),
    "0.6 of shifts, heaped at 8 hours": (
        0.6,
        lambda v: 8 + np.round(4 * (v - v.clip(2, 2.6))) / 2,
    ),
}
CASES = [
    *(
        Case("ties", k, n, repeats, partial(spline, *v, n))
        for k, v in SPLINES.items()
        for n, repeats in [(300, 150), (3000, 60)]
    ),
    *(
        Case("ties", f"{k}, in `additive`", 1000, 300, partial(model, *v, 1000))
        for k, v in MODELS.items()
    ),
    *(
        Case("ties", f"{k}, in three groups", n, 300, partial(groups, *v, n))
        for k, v in GROUPS.items()
        for n in (300, 3000)
    ),
    Case(
        "ties",
        "0.8, over a heap, in `additive`",
        1000,
        300,
        partial(shifted, 0.8, 1000),
    ),
    *(
        Case("ties", f"{k}, in `additive`", n, 200, partial(latent, *v, n))
        for k, v in LATENTS.items()
        for n in (400, 3000)
    ),
]
