"""The benchmarks' jobs and trials run at a tiny size, and their scoring is right."""

import os
import sys
from importlib import import_module
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import npteach as npt

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
with patch.dict(os.environ):  # The study sets its own number of threads.
    calibration = import_module("calibration")
accuracy, tables, designs, page, trial = map(
    import_module, ["accuracy", "calibration_tables", "designs", "page", "trial"]
)
jobs, peers, race, samples, waits = map(
    import_module, ["jobs", "peers", "race", "samples", "waits"]
)


@pytest.fixture(autouse=True)
def one_round(monkeypatch):
    monkeypatch.setattr("timing.ROUNDS", 1)
    monkeypatch.setattr("timing.SHORTEST", 0)


def score(job, entrant, shape):
    inputs, error = job.sample(shape, samples.CLASSROOM)
    return peers.scored(race.in_python(entrant, inputs, "wall"), error)


@pytest.mark.parametrize(("name", "shape"), [*zip(jobs.JOBS, cycle(samples.SHAPES))])
def test_npteach_answers_each_job(name, shape):
    job = jobs.JOBS[name]
    result = score(job, race.Python("npteach", "npteach", job.call), shape)
    # Small samples get a formula to rounding error. An interval's ends are far apart.
    largest = 1e-10 if job.tolerance else 1 if name == "discontinuity" else 0.3
    assert result.error < largest, result


@pytest.mark.parametrize("shape", ["skewed", "heavy-tailed", "gap"])
def test_each_shape_is_drawn_from_its_stated_density(shape):
    edges = np.linspace(-4, 4, 33)
    shares = np.histogram(samples.draw(shape, 200_000), edges)[0] / 200_000
    expected = samples.pdf(shape, edges[:-1] + 1 / 8) / 4
    assert shares == pytest.approx(expected, abs=0.004)


def test_a_wrong_answer_and_a_missing_peer_are_reported_as_such(monkeypatch):
    monkeypatch.setenv("PATH", "")
    job = jobs.JOBS["density"]
    entrants = [
        race.Python("Wide", "npteach", lambda m, x, h, fine: m.kde(x, 1.1 * h).grid()),
        race.Python("Absent", "no_such_library", print),
        job.peers[-1],
    ]
    results = peers.measure(job, [100], "wall", entrants)[0][100]
    assert peers.faults(job, results).split("<br>") == [
        "Wide is less accurate: all",
        "Absent fails (No module named 'no_such_library'): all",
        "bkde, fine fails (Rscript is not on the PATH): all",
    ]


def test_a_job_is_judged_on_its_worst_shape_and_fastest_peer():
    result, ours = peers.Result, peers.Result("npteach", 1.0, 1e-6)
    results = {
        "normal": [ours, result("rough", 4.0, 1e-2), result("fine", 5.0, 1e-5)],
        "skewed": [ours, result("rough", 0.5, 1e-2), result("fine", failure="no")],
        "gap": [ours, result("rough", 2.0, 1e-5, 0.1), result("fine", 3.0, 1e-5)],
    }
    table, misses = peers.report([(jobs.JOBS["density"], 10, results)])
    row = "skewed | 1 s | rough: 500 ms † | 0.50× | 1×, **missed** | 3.00× (fine; gap)"
    assert row in table
    assert misses == "**Missed, 1 of 1:** Density, h given."


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", waits.CALLS)
def test_each_call_without_a_peer_gives_an_answer(name):
    sample, call = waits.CALLS[name]
    assert call(*sample("normal", 100)) is not None


def test_ise_by_fourier_transform_is_that_by_quadrature():
    truth = npt.marron_wand(10)
    X, h = truth.sample(300, rng=0).reshape(2, 150), np.array([[0.05, 0.4]])
    expected = [truth.ise(npt.kde(x, one)) for x, one in zip(X, h[0])]
    assert accuracy.ise(truth, X, h)[0] == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("noise", designs.NOISES)
def test_each_noise_leaves_the_true_curve_as_the_mean(noise):
    setting, rng = designs.Setting("uniform", noise, 100_000), np.random.default_rng(0)
    x = setting.regressor(rng)
    e = setting.response(designs.curve(x), x, rng) - designs.curve(x)
    assert abs(e.mean()) < 4 * e.std() / len(e) ** 0.5
    assert e.std() == pytest.approx(designs.NOISES[noise][1], rel=0.15)


ONE_OF_EACH = {
    getattr(case.trial, "func", case.trial).__name__: case
    for case in reversed(calibration.CASES)
}


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_each_trial_gives_scores_without_r(name, monkeypatch):
    monkeypatch.setenv("PATH", "")
    scores = calibration.one_sample(ONE_OF_EACH[name], 0)
    assert scores
    for _, measure, value in scores:
        assert measure != "refused"
        assert 0 <= value <= (np.inf if measure in tables.RATIOS else 1)


def coin(chance, measure="interval", repeats=200):
    def toss(rng):
        return {("coin", measure): rng.random() < chance}

    return trial.Case("coins", f"{measure} {chance}", 1, repeats, toss)


def test_a_resumed_study_equals_one_run_in_one_go(tmp_path):
    calibration.simulate([coin(0.5)], 5, tmp_path / "parts")
    resumed = calibration.simulate([coin(0.5)], 20, tmp_path / "parts")
    assert resumed == calibration.simulate([coin(0.5)], 20, tmp_path / "whole")
    assert len(resumed) == 20


def test_misses_are_found_with_their_binomial_errors(tmp_path):
    cases = [coin(0.7), coin(0.95, repeats=1000), coin(1), coin(0.3, "size")]
    cells = tables.cells(cases, calibration.simulate(cases, None, tmp_path / "log"))
    assert [*cells.verdict] == ["clear miss", "", "above", "clear miss"]
    binomial = np.sqrt(cells.value * (1 - cells.value) / (cells.samples - 1))
    assert [*cells.se] == pytest.approx([*binomial])


@pytest.mark.parametrize(
    ("path", "part"),
    [(page.PAGE, "peers"), (page.PAGE, "accuracy"), (tables.PAGE, "misses")],
    ids=["peers", "accuracy", "misses"],
)
def test_results_replace_only_what_is_between_their_markers(path, part):
    text = path.read_text(encoding="utf-8")
    once = page.replace_between_markers(text, part, "First.")
    twice = page.replace_between_markers(once, part, "Second.")
    assert twice == once.replace("First.", "Second.")
    assert text.startswith(twice.split("\n\nSecond.")[0])
    assert text.endswith(twice.split("Second.\n\n")[1])
