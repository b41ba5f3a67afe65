"""Partially linear and single-index models, against R, statsmodels and simulation."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import npteach as npt

R = json.loads((Path(__file__).parents[1] / "reference/pursuit.json").read_bytes())
WAGES = npt.datasets.wage1()


def simulate(n, rng):
    """β = 2, z depends on x, and the noise depends on z."""
    x = rng.uniform(0, 3, n)
    z = np.sin(2 * x) + x + rng.normal(0, 0.5, n)
    y = 2 * z + np.cos(3 * x) + rng.normal(0, 0.2 + np.abs(z - 1.5) / 2)
    return pd.DataFrame({"y": y, "z": z, "x": x})


def test_robinson_agrees_with_r():
    formula = "lwage ~ educ + female + s(exper)"
    model = npt.partially_linear(formula, WAGES, bandwidth=R["robinson"]["bandwidth"])
    assert_allclose(model.params, R["robinson"]["params"], rtol=1e-6)


def test_a_straight_curve_gives_least_squares_with_hc3_errors():
    model = npt.partially_linear("lwage ~ female + educ + s(exper, df=1)", WAGES)
    ols = smf.ols("lwage ~ female + educ + exper", WAGES).fit(
        cov_type="HC3", use_t=True
    )
    names = model.params.index
    assert_allclose(model.params, ols.params[names])
    assert_allclose(model.bse, ols.bse[names])
    same = npt.additive("lwage ~ female + educ + exper", WAGES)
    assert_allclose(model.pvalues, same.pvalues[names], rtol=1e-5)
    assert_allclose(model.conf_int(level=0.9), same.conf_int(level=0.9).loc[names])
    assert_allclose(model.fitted, ols.fittedvalues)
    assert model.df_resid == pytest.approx(ols.df_resid)


def test_differencing_is_the_literal_formula():
    data = simulate(200, np.random.default_rng(0))
    d = data.sort_values("x").diff().dropna()
    model = npt.partially_linear("y ~ z + s(x)", data, "differencing")
    assert model.params.z == pytest.approx(d.z @ d.y / (d.z @ d.z))


def test_differencing_within_ties_is_a_dummy_for_each_x():
    data = simulate(90, np.random.default_rng(0)).assign(x=np.arange(90) % 6)
    model = npt.partially_linear("y ~ z + s(x)", data, "differencing")
    assert model.params.z == pytest.approx(smf.ols("y ~ z + C(x)", data).fit().params.z)


def test_differencing_ignores_the_order_of_partly_tied_rows():
    a, b = (
        npt.partially_linear("lwage ~ educ + s(exper)", rows, "differencing")
        for rows in (WAGES, WAGES.sample(frac=1, random_state=0))
    )
    assert_allclose(a.params, b.params)


@pytest.mark.parametrize("method", ["robinson", "differencing"])
def test_intervals_cover_with_uneven_noise(method):
    rng = np.random.default_rng(0)
    fits = [
        npt.partially_linear("y ~ z + s(x)", simulate(120, rng), method)
        for _ in range(120)
    ]
    t = np.array([(fit.params.z - 2) / fit.bse.z for fit in fits])
    # Three Monte Carlo standard errors of the mean and sd of 120 standard normals.
    assert abs(t.mean()) < 3 / 120**0.5
    assert abs(t.std() - 1) < 3 / 240**0.5


def test_a_surface_removes_an_interaction():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(-1, 1, (2, 300))
    z = a * b + rng.normal(0, 0.3, 300)
    data = {"y": 2 * z + 3 * a * b + rng.normal(0, 0.1, 300), "z": z, "a": a, "b": b}
    model = npt.partially_linear("y ~ z + s(a, b)", data)
    assert model.params.z == pytest.approx(2, abs=0.06)  # Three standard errors.
    assert model.predict({"z": 1, "a": 0.5, "b": 0.5}) == pytest.approx(2.75, abs=0.15)


def test_the_plot_shows_the_curve_over_partial_residuals(ax):
    model = npt.partially_linear("lwage ~ educ + s(exper)", WAGES)
    model.plot(ax)
    partial = WAGES.lwage - model.params.educ * WAGES.educ
    assert_allclose(ax.collections[0].get_offsets(), np.c_[WAGES.exper, partial])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("exper", "f(exper)")


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("lwage ~ educ + exper", {}, "exactly one"),
        ("lwage ~ s(exper)", {}, "needs linear terms"),
        ("lwage ~ I(exper**2) + s(exper)", {}, r"I\(exper \*\* 2\) is redundant"),
        ("lwage ~ educ + s(exper)", {"method": "yatchew"}, "'differencing'"),
        ("lwage ~ educ + s(exper, df=0)", {}, r"df in s\(exper, df=0\)"),
        ("lwage ~ educ + s(exper, df=3)", {"bandwidth": 2}, "takes no df"),
        ("lwage ~ educ + s(exper, tenure)", {"method": "differencing"}, "has two"),
    ],
)
def test_slips(formula, options, message):
    with pytest.raises(ValueError, match=message):
        npt.partially_linear(formula, WAGES, **options)


@pytest.mark.parametrize("method", ["robinson", "differencing"])
@pytest.mark.parametrize("bandwidth", [1e-9, 5e-4])
def test_a_bandwidth_that_interpolates_is_named_as_the_cause(method, bandwidth):
    data = simulate(200, np.random.default_rng(0))
    with pytest.raises(ValueError, match="for 200 rows.*Raise the bandwidth"):
        npt.partially_linear("y ~ z + s(x)", data, method, bandwidth=bandwidth)


def test_a_chosen_surface_that_interpolates_is_named_as_the_cause():
    with pytest.raises(ValueError, match="for 32 rows, so it runs through the data"):
        npt.partially_linear("mpg ~ wt + s(hp, qsec)", npt.datasets.mtcars())


def test_single_index_agrees_with_r():
    model = npt.single_index("lwage ~ educ + exper + tenure", WAGES)
    # The two smoothers differ, so ask for a quarter of a standard error.
    assert np.all(np.abs(model.params - R["single_index"]["direction"]) < model.bse / 4)
    assert model.rss == pytest.approx(R["single_index"]["rss"], rel=0.01)
    assert_allclose(model.curve(WAGES[model.params.index] @ model.params), model.fitted)


def test_single_index_errors_match_the_spread_of_its_estimates():
    rng, beta, t = np.random.default_rng(0), np.array([6, 3, -2]) / 7, []
    for _ in range(30):
        X = rng.normal(size=(300, 3))
        X[:, 1] += X[:, 0] ** 2 / 2
        y = np.tanh(X @ beta) + rng.normal(0, 0.1 + np.abs(X[:, 2]) / 5)
        model = npt.single_index("y ~ .", pd.DataFrame(X, columns=[*"abc"]).assign(y=y))
        t.append((model.params - beta) / model.bse)
    assert np.abs(np.mean(t, axis=0)).max() < 3 / 30**0.5
    assert np.abs(np.std(t, axis=0) - 1).max() < 3 / 60**0.5


def test_single_index_errors_allow_for_a_search_that_noise_misleads():
    rng, t = np.random.default_rng(0), []
    for _ in range(25):
        a, b, e = rng.normal(size=(3, 300))
        y = np.tanh(0.8 * a + 0.6 * b) + 5 * e
        model = npt.single_index("y ~ a + b", {"y": y, "a": a, "b": b})
        truth = np.array([0.8, 0.6]) * np.sign(model.params @ [0.8, 0.6])
        t.append((model.params - truth) / model.bse)
    assert np.mean(np.abs(t) < 2) > 0.85


@pytest.mark.parametrize(("scale", "truth"), [(1, [0.8, -0.6]), (100, [0.03, 1])])
def test_without_a_signal_single_index_rules_out_no_direction(scale, truth):
    def covers(rng):
        a, b, y = rng.normal(size=(3, 100))
        model = npt.single_index("y ~ a + b", {"y": y, "a": scale * a, "b": b})
        lower, upper = model.conf_int().to_numpy().T
        assert lower.min() >= -1 and upper.max() <= 1
        return (lower <= truth) & (truth <= upper)

    assert npt.monte_carlo(covers, 30, rng=0).mean(axis=0).min() > 0.83  # 3 s.e. short.


def test_single_index_tests_ratios_whatever_the_units():
    cars = npt.datasets.mtcars()
    model = npt.single_index("mpg ~ wt + hp", cars)
    table = model.summary()["Coefficients, with that of wt held at 1"]
    a, b = model.params
    gradient = np.array([-b / a, 1]) / a
    se = np.sqrt(gradient @ model.cov_params() @ gradient)
    assert_allclose(table.estimate, [1, b / a])
    assert_allclose(table.t, [np.nan, b / a / se], rtol=1e-3)  # The delta method.
    pounds = npt.single_index("mpg ~ wt + hp", cars.assign(wt=1000 * cars.wt))
    assert_allclose(pounds.pvalues, table.p)


@pytest.mark.parametrize("most", [1, 2, 8])
def test_one_ridge_is_the_single_index_however_it_was_found(most):
    cars, formula = npt.datasets.mtcars(), "mpg ~ qsec + hp + wt + C(cyl)"
    index = npt.single_index(formula, cars)
    pursuit = npt.projection_pursuit(formula, cars, terms=1, max_terms=most)
    assert all(abs(pursuit.directions["ridge 1"] - index.params) < index.bse / 50)


def test_single_index_needs_more_than_factors():
    with pytest.raises(ValueError, match="not identified"):
        npt.single_index("lwage ~ female + married", WAGES)
