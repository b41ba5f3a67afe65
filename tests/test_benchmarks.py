"""The benchmark's Python jobs run, and give right answers, at a tiny size."""

import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import npteach as npt

from .contract.estimators import TAKE_NO_DATA

# Last on the path, so that benchmarks/coverage.py hides no installed package.
sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
accuracy, cases, job, page, peers, race, scaling = map(
    import_module, ["accuracy", "cases", "job", "page", "peers", "race", "scaling"]
)

N = 400
# At this size npteach gives a formula to rounding error. Against the truth, a
# constant errs by over 0.8. A bandwidth out by a factor of 2 adds at least 0.6.
LARGEST_ERROR = {
    "density": 1e-10,
    "exact-density": 1e-10,
    "joint-density": 1e-4,
    "local-linear": 1e-10,
    "default-density": 0.4,
    "spline": 0.3,
    "additive": 0.3,
    "pursuit": 0.3,
    "lscv": 0.6,
    "small-density": 0.6,
    "regression-bandwidth": 0.6,
    "small-regression": 0.6,
}


def error_of(entrant, name):
    inputs, error = peers.JOBS[name].setup(N)
    return error(np.asarray(entrant.prepare(inputs)(), dtype=float))


@pytest.mark.parametrize("name", peers.JOBS)
def test_npteach_answers_each_job(name):
    assert error_of(peers.JOBS[name].entrants[0], name) < LARGEST_ERROR[name]


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("name", "tolerance"),
    [("density", 1e-2), ("exact-density", 1e-8), ("joint-density", 1e-2)],
)
def test_python_peers_are_asked_for_the_same_estimate(name, tolerance):
    for peer in peers.JOBS[name].entrants[1:]:
        if isinstance(peer, job.Python):
            try:
                assert error_of(peer, name) < tolerance, peer.label
            except ModuleNotFoundError:
                assert peer.library.startswith(("KDEpy", "sklearn"))


def test_missing_peers_are_skipped_by_name(monkeypatch):
    monkeypatch.setenv("PATH", "")
    whole = peers.JOBS["local-linear"]
    absent = job.Python("Absent", "no_such_library", print)
    task = replace(whole, entrants=[*whole.entrants, absent])
    results = race.race(task, N, "wall")
    notes = " ".join(row[2] for row in peers.details(task, results))
    assert "Skipped Absent: no_such_library is not" in notes
    assert "Skipped R locpoly: Rscript is not" in notes
    assert peers.headline(task, results)[-3:] == ["not run", "none", "none"]


def test_a_loss_is_shown_beside_the_fastest_and_the_fastest_accurate_peer():
    results = [
        race.Result("npteach", 1.0, 1e-6),
        race.Result("rough", 0.1, 1e-2),
        race.Result("fine", 0.5, 1e-5),
        race.Result("KDEpy FFTKDE", 0.8, 1e-5),
    ]
    row = peers.headline(peers.JOBS["density"], results)
    assert row[-3:] == ["0.80×, **lost**", "0.10× rough", "0.50× fine"]


def test_scaling_covers_every_function_of_data():
    covered = {name.split(",")[0] for name in cases.CASES} | set(cases.INFERENCE)
    assert covered == set(npt.__all__) - TAKE_NO_DATA


@pytest.mark.parametrize("name", cases.CASES)
def test_each_scaling_case_runs(name):
    case, data = cases.CASES[name], cases.Data("smooth", 100)
    estimate = case.answer(data)
    for method in case.methods.values():
        assert scaling.afresh(method, estimate, data) is not None


def test_growth_and_cliffs_of_known_times():
    assert scaling.growth({100: 1e-4, 10_000: 1.0}) == pytest.approx(100)
    assert scaling.cliff({1: 1.0, 2: 2.0, 4: 20.0, 8: 40.0}) == (5, 2, 4)
    assert scaling.cliff({1: 1.0, 2: 6.0, 4: 1.0}) == (6, 2, 4)


def test_mean_ise_is_near_the_exact_mise():
    truth = npt.marron_wand(1)
    X = truth.sample(40 * 100, rng=0).reshape(40, 100)
    found = accuracy.mean_ise(truth, X, np.full(40, 1.0))
    assert found == pytest.approx(truth.mise(1.0, 100), rel=0.15)


@pytest.mark.parametrize("part", ["peers", "scaling", "accuracy"])
def test_results_replace_only_what_is_between_their_markers(part):
    text = page.PAGE.read_text(encoding="utf-8")
    once = page.replace_between_markers(text, part, "First.")
    twice = page.replace_between_markers(once, part, "Second.")
    assert twice == once.replace("First.", "Second.")
    assert text.startswith(twice.split("\n\nSecond.")[0])
    assert text.endswith(twice.split("Second.\n\n")[1])
