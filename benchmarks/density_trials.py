"""The bands and the test for one sample: densities, ECDFs and modes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from designs import Generator
from scipy import stats
from trial import Case, Scores, band_scores, covered, rejects

import npteach as npt
from npteach.core.inputs import Array

BIMODAL = npt.marron_wand(6)
LAWS: dict[str, tuple[Any, dict]] = {
    "normal": (stats.norm(), {}),
    "exponential, with `bounds`": (stats.expon(), {"bounds": (0, np.inf)}),
    "gamma(3)": (stats.gamma(3), {}),
    "Rayleigh": (stats.rayleigh(), {}),
    "normal cut at −0.5 and 2": (stats.truncnorm(-0.5, 2), {}),
    "t(3)": (stats.t(3), {}),
    "claw": (npt.marron_wand(10), {}),
}


def draw(law: Any, n: int, rng: Generator) -> Array:
    if isinstance(law, npt.NormalMixture):
        return law.sample(n, rng)
    return law.rvs(n, random_state=rng)


def density(law: Any, options: dict, n: int, rng: Generator) -> Scores:
    return band_scores("kde", npt.kde(draw(law, n, rng), **options), law.pdf)[0]


def length_biased(rng: Generator) -> Scores:
    """Sampling gamma(3) values in proportion to their size gives gamma(4)."""
    x = rng.gamma(4, size=500)
    return band_scores("kde", npt.kde(x, weights=1 / x), stats.gamma(3).pdf)[0]


def distribution(n: int, rng: Generator) -> Scores:
    law = LAWS["gamma(3)"][0]
    band = npt.confidence_band(npt.ecdf(draw(law, n, rng)))
    share = covered(band.lower, band.upper, law.cdf(band.points))
    return {("ecdf", "simultaneous"): float(share == 1)}


def modes(sample: Callable[[Generator], Array], measure: str, rng: Generator) -> Scores:
    test = npt.mode_test(sample(rng), repeats=19, rng=rng)
    return {("mode_test", measure): rejects(test.p_value)}


def on_a_plinth(rng: Generator) -> Array:
    return np.r_[rng.triangular(2, 3, 4, 300), rng.uniform(0, 10, 200)]


def with_outlier(rng: Generator) -> Array:
    return np.r_[BIMODAL.sample(499, rng), 50]


def adaptive(law: npt.NormalMixture, rng: Generator) -> Scores:
    x = law.sample(500, rng)
    return {("adaptive_kde", "ISE"): law.ise(npt.adaptive_kde(x)) / law.ise(npt.kde(x))}


SIZES = {100: 200, 500: 200, 5000: 200}  # With the repeats at each.
MODES = {
    "normal": (partial(draw, stats.norm(), 500), "size"),
    "t(2)": (partial(draw, stats.t(2), 500), "size"),
    "uniform": (partial(draw, stats.uniform(), 500), "size"),
    "a triangle on a uniform": (on_a_plinth, "size"),
    "three falling steps": (
        lambda rng: rng.random(500) * rng.choice([1, 3, 9], 500),
        "size",
    ),
    "normal, rounded to 0.5": (lambda rng: np.rint(rng.normal(0, 2, 500)) / 2, "size"),
    "bimodal": (partial(draw, BIMODAL, 500), "power"),
    "bimodal, one far outlier": (with_outlier, "power"),
}
TAILS = {"normal": npt.marron_wand(1), "kurtotic": npt.marron_wand(4)}
CASES = [
    *(
        Case("densities", title, n, repeats, partial(density, *law, n))
        for title, law in LAWS.items()
        for n, repeats in SIZES.items()
    ),
    *(
        Case("densities", "gamma(3), ECDF", n, 300, partial(distribution, n))
        for n in SIZES
    ),
    Case("weights", "a density, sampled by x", 500, 200, length_biased),
    *(Case("modes", title, 500, 200, partial(modes, *m)) for title, m in MODES.items()),
    Case(
        "modes", "t(2)", 70, 200, partial(modes, partial(draw, stats.t(2), 70), "size")
    ),
    *(
        Case("adaptive", title, 500, 40, partial(adaptive, f))
        for title, f in TAILS.items()
    ),
]
