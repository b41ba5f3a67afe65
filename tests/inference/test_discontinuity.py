"""Regression discontinuity, against rdrobust, least squares and simulation."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

import npteach as npt

R = json.loads(
    (Path(__file__).parents[1] / "reference/discontinuity.json").read_bytes()
)
SENATE = npt.datasets.senate().dropna(subset="vote")


def simulated(rng=0, n=800):
    rng = np.random.default_rng(rng)
    x = 2 * rng.beta(2, 4, n) - 1
    return x, np.sin(3 * x) + 0.4 * (x >= 0) + rng.normal(0, 0.2, n)


@pytest.mark.parametrize("name", R)
def test_agrees_with_rdrobust(name):
    case = R[name]
    x, y = (SENATE.margin, SENATE.vote) if name == "senate" else simulated()
    jump = npt.discontinuity(x, y, bandwidth=case["h"])
    assert jump.estimate == pytest.approx(case["estimate"], rel=1e-7)
    assert jump.corrected == pytest.approx(case["corrected"], rel=1e-7)
    assert jump.standard_error == pytest.approx(case["se"], rel=1e-6)
    assert npt.discontinuity(x, y).bandwidth == pytest.approx(case["chosen"], rel=0.1)


def test_clusters_get_the_standard_error_of_weighted_least_squares():
    near = SENATE[SENATE.margin.abs() < 15]
    x, treated = near.margin.to_numpy(), 1.0 * (near.margin >= 0).to_numpy()
    X = np.c_[treated, x**0, x, x**2, treated * x, treated * x**2]
    groups = {"groups": near.state.factorize()[0]}
    fit = sm.WLS(near.vote.to_numpy(), X, 15 - abs(x)).fit(
        "pinv", "cluster", groups, True
    )
    jump = npt.discontinuity(SENATE.margin, SENATE.vote, 0, 15, cluster=SENATE.state)
    assert jump.standard_error == pytest.approx(fit.bse[0])


@pytest.mark.parametrize("step", [1e-9, 0.04])
def test_the_interval_covers(step):
    def experiment(rng):
        x = step * np.floor((2 * rng.beta(2, 4, 600) - 1) / step)
        y = np.sin(3 * x) + (x >= 0) * (0.4 - 2 * x**2) + rng.normal(0, 0.2, 600)
        lower, upper = npt.discontinuity(x, y).interval()
        return lower < 0.4 < upper

    assert npt.monte_carlo(experiment, 150, rng=0).mean() > 0.89  # 3 s.e. below 0.95.


@pytest.mark.parametrize("n", [500, 10_000])
def test_the_interval_covers_when_x_has_a_dozen_values(n):
    def experiment(rng):
        x = rng.integers(-6, 6, n)
        y = rng.normal(np.log(x + 7.2) + 0.4 * (x >= 0), 0.13)
        lower, upper = npt.discontinuity(x, y).interval()
        return lower < 0.4 < upper

    assert npt.monte_carlo(experiment, 60, rng=0).mean() > 0.86  # 3 s.e. below 0.95.


def test_clustering_on_a_coarse_x_leaves_residuals_to_measure():
    def experiment(rng):
        age = rng.integers(55, 75, 1000) + 0.5
        jump = npt.discontinuity(age, rng.normal(0.05 * age, 0.15), 65, cluster=age)
        return jump.interval().prod() < 0

    assert npt.monte_carlo(experiment, 60, rng=0).mean() > 0.86
    age = np.repeat(np.arange(55.5, 75), 5)
    with pytest.raises(ValueError, match="Too few rows or clusters"):
        npt.discontinuity(age, np.sin(np.arange(100)), 65, 3, cluster=age)


@pytest.mark.parametrize("kernel", npt.KERNELS)
def test_follows_units_and_ignores_row_order(kernel):
    x, y = simulated()
    a = npt.discontinuity(x, y, kernel=kernel)
    b = npt.discontinuity(1e9 + 1e6 * x[::-1], 5 - y[::-1], 1e9, kernel=kernel)
    assert [b.bandwidth / 1e6, -b.corrected] == pytest.approx(
        [a.bandwidth, a.corrected]
    )


def test_it_draws_summarises_and_pickles(ax):
    jump = pickle.loads(pickle.dumps(npt.discontinuity(SENATE.margin, SENATE.vote)))
    _, left, right, cutoff = jump.plot(ax).lines
    assert right.get_ydata()[0] - left.get_ydata()[0] == pytest.approx(jump.estimate)
    assert cutoff.get_xdata()[0] == 0 and ax.get_xlabel() == "margin"
    assert jump.summary()["Jump"]["bias corrected"] == jump.corrected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cutoff": 5}, "one side has 0"),
        ({"cutoff": 5, "bandwidth": 9}, "0 distinct value.* at or above the cutoff"),
        ({"bandwidth": 1e-4}, "below the cutoff"),
        ({"bandwidth": "cv"}, "'mse'"),
        ({"cluster": simulated()[0] > 0}, "clusters lie within .* one side"),
        ({"cluster": np.zeros(800)}, "at least two clusters"),
    ],
)
def test_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        npt.discontinuity(*simulated(), **options)
