"""Each library's choice of bandwidth, on Marron and Wand's 15 densities."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from density_jobs import SM, ours
from job import Python, R
from page import say, table
from race import run_all
from scipy.stats import gmean

import npteach as npt
from npteach.core.inputs import Array

N, REPEATS = 500, 50


def each(label: str, library: str, choose: Any) -> Python:
    return Python(label, library, lambda m, X: [choose(m, x) for x in X])


SELECTORS = [
    ours(lambda npt, X: [npt.kde(x).bandwidth for x in X]),
    each(
        "SciPy", "scipy.stats", lambda m, x: m.gaussian_kde(x).covariance[0, 0] ** 0.5
    ),
    each("statsmodels", SM, lambda m, x: m.bandwidths.bw_normal_reference(x)),
    each("KDEpy ISJ", "KDEpy", lambda m, x: m.FFTKDE(bw="ISJ").fit(x).bw),
    R("R bw.nrd0", "stats", "apply(X, 1, bw.nrd0)"),
    R("R bw.SJ", "stats", "apply(X, 1, bw.SJ)"),
    R("R bw.ucv", "stats", "apply(X, 1, bw.ucv)"),
]


def mean_ise(truth: npt.NormalMixture, X: Array, bandwidths: Array) -> float:
    return np.mean([truth.ise(npt.kde(x, h)) for x, h in zip(X, bandwidths)])


def ratios(
    truths: list[npt.NormalMixture], repeats: int, clock: str
) -> dict[str, list[float]]:
    """For each selector and density, the mean ISE over that of the best fixed h."""
    rng = np.random.default_rng(1)
    samples = [truth.sample(repeats * N, rng).reshape(repeats, N) for truth in truths]
    best = [
        mean_ise(truth, X, np.full(repeats, truth.best_bandwidth(N)))
        for truth, X in zip(truths, samples)
    ]
    inputs, found = {"X": np.vstack(samples)}, {}
    for selector, outcome in run_all(SELECTORS, inputs, clock, runs=1):
        if "skipped" in outcome:
            say(f"Skipped {selector.label}: {outcome['skipped']}.")
            continue
        chosen = np.reshape(outcome["answer"], (len(truths), repeats))
        errors = list(map(mean_ise, truths, samples, chosen))
        found[selector.label] = list(np.divide(errors, best))
    return found


def run(only: str, clock: str) -> Iterator[str]:
    truths = [npt.marron_wand(number) for number in range(1, 16)]
    truths = [truth for truth in truths if only.lower() in truth.name.lower()]
    if not truths:
        return
    found = ratios(truths, REPEATS, clock)
    rows = [
        [truth.name, *(f"{ratio:.2f}" for ratio in row)]
        for truth, row in zip(truths, zip(*found.values()))
    ]
    rows.append(
        ["**Geometric mean**", *(f"**{gmean(r):.2f}**" for r in found.values())]
    )
    yield f"From {REPEATS} samples of {N} points from each density:"
    yield table(["Density", *found], rows)
    if missing := [s.label for s in SELECTORS if s.label not in found]:
        yield f"Skipped, as not available: {', '.join(missing)}."
