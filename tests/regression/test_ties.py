"""Quantiles of counts, ratings and heaped values are on the scale that was recorded."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import npteach as npt


def ratings(shift, n, rng, centre=3.3):
    x, g = rng.random(n), rng.random(n) < 0.5
    return {"x": x, "g": g, "y": rng.normal(centre + shift * g).round().clip(1, 5)}


@settings(max_examples=15)
@given(st.integers(0, 99), st.sampled_from([0.1, 0.5, 1, 2]), st.booleans())
def test_a_prediction_is_the_mean_of_the_staircase_near_it(seed, step, outliers):
    rng = np.random.default_rng(seed)
    x = rng.random(400)
    y = (rng.normal(3 * x).clip(0) / step).round() * step
    y[:2] = [-1e30, 1e30] if outliers else y[:2]
    ties = npt.smoothing_spline(x, y, quantile=0.5)._fit.family.ties
    z, h = np.linspace(-1, 4, 40), min(ties.h, ties.step)
    window = z[:, None] + h * np.linspace(-1, 1, 4001)
    assert_allclose(ties.expected(z), ties.recorded(window).mean(1), atol=step / 1000)


def test_years_of_education_have_their_sample_quantiles():
    data = npt.datasets.earnings()
    fit, ages = npt.smoothing_spline(data.age, data.education, quantile=0.25), [30, 50]
    assert_array_equal(fit(ages), data.groupby("age").education.quantile(0.25)[ages])
    with pytest.warns(UserWarning, match="0.25 quantile of education is 12 at every"):
        model = npt.additive("education ~ gender + age", data, quantile=0.25)
    assert_array_equal(model.marginal_effects().effect, 0)


def test_a_curve_of_counts_is_whole_away_from_its_steps():
    rng = np.random.default_rng(0)
    x, t = rng.uniform(1, 6, 20_000), np.arange(2, 6) + 0.15
    fit = npt.smoothing_spline(x, rng.poisson(x), quantile=0.5)
    assert_array_equal(fit(t), stats.poisson.median(t))


def test_steps_too_small_to_place_leave_a_curve_smooth():
    rng = np.random.default_rng(0)
    x, t = rng.random(300), np.linspace(0, 1, 500)
    fit = npt.smoothing_spline(x, rng.normal(20 * x, 6).round(), df=2, quantile=0.5)
    assert np.all(np.diff(fit(t)) > 0)
    assert_allclose(fit(t), np.polyval(np.polyfit(t, fit(t), 1), t), atol=0.25)


@pytest.mark.parametrize(("shape", "order"), [("increasing", 1), ("convex", 2)])
def test_a_shape_holds_for_counts(shape, order):
    rng = np.random.default_rng(0)
    x, t = rng.random(5000), np.linspace(-0.5, 1.5, 999)
    fit = npt.smoothing_spline(x, rng.poisson(6 * x**2), quantile=0.5, shape=shape)
    assert np.all(np.diff(fit(t), order) > -1e-9)


@pytest.mark.parametrize(("centre", "medians"), [(2.8, [3, 3]), (3.3, [3, 4])])
def test_a_marginal_effect_is_the_difference_of_recorded_medians(centre, medians):
    data = pd.DataFrame(ratings(0.4, 8000, np.random.default_rng(0), centre))
    data.loc[:99, "y"], data["other"] = 5, np.arange(8000) < 100
    model = npt.additive("y ~ g + other", data, quantile=0.5)
    assert_array_equal(model.predict({"g": [False, True], "other": False}), medians)
    effect = model.marginal_effects().loc["g[True]"]
    assert effect.effect == pytest.approx(np.diff(medians)[0], abs=0.02)
    assert effect.se < 0.1


@pytest.mark.filterwarnings("ignore:The 0.5 quantile")
def test_intervals_allow_for_a_step_that_is_in_doubt():
    def covered(rng):
        model = npt.additive("y ~ g", ratings(0.45, 300, rng, 3.1), quantile=0.5)
        lower, upper = model.marginal_effects().loc["g[True]", ["lower", "upper"]]
        new = {"g": True}
        error = abs(model.predict(new) - 4) - 2 * model.standard_error(new)
        return lower <= 1 <= upper, error.item() < 1e-9

    assert np.all(npt.monte_carlo(covered, 50, rng=0).mean(axis=0) > 0.85)


def test_an_average_slope_passes_over_rounding():
    rng = np.random.default_rng(0)
    age = rng.integers(5, 13, 50_000)
    data = {"age": age, "y": rng.normal(80 + 6.3 * age, 5).round()}
    effect = npt.additive("y ~ age", data, quantile=0.9).marginal_effects().loc["age"]
    assert effect.lower < 6.3 < effect.upper < effect.lower + 0.3


@pytest.mark.parametrize("tau", [0.25, 0.5])
@pytest.mark.parametrize(
    "heaped",
    [
        lambda z, u: np.where(u < 0.6, (z / 5).round() * 5, z),
        lambda z, u: np.where(u < 0.2, 15, z),
    ],
)
def test_heaps_in_the_middle_leave_the_coefficients_of_exact_regression(heaped, tau):
    rng = np.random.default_rng(0)
    (x, u), d = rng.random((2, 3000)), rng.binomial(1, 0.5, 3000)
    data = pd.DataFrame(
        {"x": x, "d": d, "y": heaped(rng.normal(10 + 10 * x + 2 * d, 3), u)}
    )
    model = npt.additive("y ~ x + d", data, quantile=tau)
    exact = smf.quantreg("y ~ x + d", data).fit(tau).params
    assert np.all(abs(model.params - exact) < 2 * model.bse)


def test_predictions_rest_on_a_heap_and_coefficients_do_not():
    rng = np.random.default_rng(0)
    x, d = rng.random(5000), rng.random(5000) < 0.5

    def frozen(z):
        return z - z.clip(-1, 0.7)

    data = pd.DataFrame({"x": x, "d": d, "y": frozen(rng.normal(4 * x + d - 2, 1.5))})
    model = npt.additive("y ~ x + d", data, quantile=0.5)
    exact = smf.quantreg("y ~ x + d", data).fit(0.5).params
    assert np.all(
        abs(model.params.to_numpy() - exact.iloc[[0, 2, 1]]) < model.bse.values
    )
    error = abs(model.fitted - frozen(4 * x + d - 2))
    assert np.mean(error <= 1.96 * model.standard_error(data)) > 0.85
    assert error.mean() < 0.1 and model.predict({"x": 0.45, "d": False}) == 0
    effect = model.marginal_effects().loc["x"]
    assert effect.lower < 4 * np.mean(frozen(4 * x + d - 2) != 0) < effect.upper
    assert_allclose(model.refit(data).fitted, model.fitted)


def test_a_heap_between_two_groups_does_not_push_them_apart():
    rng = np.random.default_rng(0)
    g = np.arange(2000) % 2
    y = np.where(rng.random(2000) < 0.4, 40, rng.normal(20 + 40 * g, 5).round())
    model = npt.additive("y ~ C(g)", {"g": g, "y": y}, quantile=0.5)
    medians = pd.Series(y).groupby(g).median()
    assert_allclose(model.predict({"g": [0, 1]}), medians, atol=1)
    assert model.params.iloc[1] == pytest.approx(np.diff(medians)[0], abs=1)


def test_a_heap_leaves_a_quantile_beside_it_alone():
    def slope(rng):
        x = rng.random(2000)
        y = np.where(rng.random(2000) < 0.55, 14, rng.normal(12 + 10 * x, 3))
        return npt.additive("y ~ x", {"x": x, "y": y}, quantile=0.9).params["x"]

    assert npt.monte_carlo(slope, 10, rng=0).mean() == pytest.approx(10, abs=0.5)


def test_an_average_slope_across_one_step_is_the_step_over_the_range():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 4, 20_000)
    model = npt.additive(
        "y ~ x", {"x": x, "y": rng.normal(3 + x / 4).round()}, quantile=0.5
    )
    assert_array_equal(model.predict({"x": [0, 4]}), [3, 4])
    assert model.marginal_effects().effect["x"] == pytest.approx(1 / 4, rel=0.03)


@pytest.mark.parametrize("shape", ["convex", "concave"])
def test_a_shaped_curve_finds_a_heap_in_the_middle(shape):
    rng = np.random.default_rng(0)
    x = rng.random(3000)
    y = (rng.random(3000) < 0.3) * rng.normal(1 + 3 * x, 2)
    band = npt.confidence_band(npt.smoothing_spline(x, y, quantile=0.5, shape=shape))
    assert np.all((band.lower <= 0) & (band.upper >= 0))
    assert np.sum((y > 0) & (y < band.estimate.fitted.max())) < 3000**0.5
    assert np.sum((y < 0) & (y > band.estimate.fitted.min())) < 3000**0.5


@pytest.mark.filterwarnings("ignore:The 0.5 quantile")
def test_a_small_group_that_is_fitted_on_a_heap_may_not_be_on_it():
    def covered(rng):
        rare = np.arange(600) < 15
        hours = rng.normal(40 - 8 * rare, 8).round()
        y = np.where(rng.random(600) < 0.6 - 0.25 * rare, 40, hours)
        model = npt.additive("y ~ g", {"g": rare, "y": y}, quantile=0.5)
        lower, upper = model.marginal_effects().loc["g[True]", ["lower", "upper"]]
        return lower <= np.round(stats.norm.ppf(0.5 / 0.65, 32, 8)) - 40 <= upper

    assert npt.monte_carlo(covered, 60, rng=0).mean() > 0.85


@pytest.mark.filterwarnings("ignore:The 0.5 quantile")
def test_groups_on_one_heap_do_not_differ():
    rng = np.random.default_rng(0)
    g = np.arange(4000) % 2
    y = np.where(rng.random(4000) < 0.5, 40, rng.normal(35 + 10 * g, 8))
    assert npt.additive("y ~ g", {"g": g, "y": y}, quantile=0.5).pvalues["g"] > 0.05


@pytest.mark.filterwarnings("ignore:The 0.5 quantile")
@pytest.mark.parametrize("zeros", [0, 0.45])
def test_a_rare_level_is_tested_at_its_size_and_has_power(zeros):
    def rejects(rng):
        rare = np.arange(600) < 10
        y = rng.lognormal(size=600) * (rng.random(600) > zeros)
        fits = (
            npt.additive("y ~ g", {"g": rare, "y": v}, quantile=0.5)
            for v in (y, y + 8 * rare)
        )
        return [fit.pvalues.iloc[1] < 0.05 for fit in fits]

    size, power = npt.monte_carlo(rejects, 80, rng=0).mean(axis=0)
    assert size <= 0.08 and power > 0.8


def test_a_rare_level_has_the_error_of_its_order_statistics():
    side, rng = (
        np.array([0.001, 0.002, 0.003, 2, 2.001, 2.5, 3, 3.5]),
        np.random.default_rng(0),
    )
    y = np.r_[side, -side, rng.normal(size=20_000)]
    se = npt.additive("y ~ g", {"g": np.arange(len(y)) < 16, "y": y}, quantile=0.5).bse
    assert se.iloc[1] == pytest.approx(2 / 2, rel=0.02)  # Two sd of a count are 4 rows.
