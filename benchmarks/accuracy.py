"""Each library's choice of bandwidth, on Marron and Wand's 15 densities."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from page import say, table
from race import Python, R, race
from scipy.stats import gmean

import npteach as npt
from npteach.core.inputs import Array

SIZES, REPEATS = (150, 500, 5_000), 50
EDGES = np.linspace(-8, 8, 2**14 + 1)  # The narrowest spike's sd is ten of these bins.


def each(label: str, library: str, choose: Any) -> Python:
    return Python(label, library, lambda m, X: [choose(m, x) for x in X])


SELECTORS = [
    each('`"auto"`', "npteach", lambda m, x: m.kde(x).bandwidth),
    each('`"sj"`', "npteach", lambda m, x: m.kde(x, "sj").bandwidth),
    each('`"lscv"`', "npteach", lambda m, x: m.kde(x, "lscv").bandwidth),
    each(
        "SciPy", "scipy.stats", lambda m, x: m.gaussian_kde(x).covariance[0, 0] ** 0.5
    ),
    R("R bw.nrd0", "stats", "apply(X, 1, bw.nrd0)"),
]


def ise(truth: npt.NormalMixture, X: Array, bandwidths: Array) -> Array:
    """The ISE for each row of bandwidths and each sample, by Parseval's identity."""
    step = EDGES[1] - EDGES[0]
    omega = 2 * np.pi * np.fft.rfftfreq(len(EDGES) - 1, step)
    phi = np.fft.rfft(np.diff(truth.cdf(EDGES)))
    empirical = np.fft.rfft(
        [np.histogram(x, len(EDGES) - 1, EDGES[[0, -1]])[0] / len(x) for x in X]
    )
    gaps = (
        empirical * np.exp(-0.5 * np.outer(h, omega) ** 2) - phi for h in bandwidths
    )
    return np.array([np.vecdot(gap, gap).real * omega[1] / np.pi for gap in gaps])


def errors(truths: list[npt.NormalMixture], n: int, clock: str) -> tuple[list, Array]:
    """The selectors that ran, and ISEs by density, selector and sample.

    The last selector is the h that minimises the exact MISE.
    """
    rng = np.random.default_rng(n)
    samples = [truth.sample(REPEATS * n, rng).reshape(REPEATS, n) for truth in truths]
    chosen = {}
    for outcome in race(SELECTORS, [{"X": np.vstack(samples)}], clock)[0]:
        if outcome.failure:
            say(f"Skipped {outcome.label}: {outcome.failure}.")
        else:
            chosen[outcome.label] = outcome.answer
    best = np.repeat([truth.best_bandwidth(n) for truth in truths], REPEATS)
    h = np.reshape([*chosen.values(), best], (-1, len(truths), REPEATS)).swapaxes(0, 1)
    return [*chosen], np.array(list(map(ise, truths, samples, h)))


def summary(found: Array) -> tuple[Array, list[str]]:
    """Each density's ratios of mean ISE; and their geometric mean, se and greatest."""
    means = found.mean(axis=2, keepdims=True)
    ratios, shares = (means[:, :-1] / means[:, -1:])[..., 0], found / means
    variance = np.var(shares[:, :-1] - shares[:, -1:], axis=2, ddof=1) / found.shape[2]
    mean = gmean(ratios)
    se = mean * np.sqrt(variance.sum(axis=0)) / len(found)  # The delta method.
    cells = zip(mean, se, ratios.max(axis=0))
    return ratios, [f"{m:.2f} ± {s:.2f} ({worst:.2f})" for m, s, worst in cells]


def run(only: str, clock: str) -> Iterator[str]:
    truths = [npt.marron_wand(number) for number in range(1, 16)]
    truths = [truth for truth in truths if only.lower() in truth.name.lower()]
    if not truths:
        return
    rows, ratios = [], {}
    for n in SIZES:
        labels, found = errors(truths, n, clock)
        ratios[n], cells = summary(found)
        rows.append([f"{n:,}", *cells])
    yield (
        f"From {REPEATS} samples of each density at each size: the geometric mean over "
        "the densities, its standard error, and in brackets the worst density."
    )
    yield table(["n", *labels], rows)
    yield "Each density, at n = 500:"
    rows = [[f.name, *(f"{r:.2f}" for r in row)] for f, row in zip(truths, ratios[500])]
    yield table(["Density", *labels], rows)
