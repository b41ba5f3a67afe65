"""Quantiles of tied responses, against the true curves and exact regressions."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.integrate import cumulative_trapezoid

import npteach as npt
from npteach.core.rows import Rows
from npteach.regression.jitter import jittered

TIES = {
    "floor": lambda z: z.clip(0),
    "floor and ceiling": lambda z: z.clip(0, 1),
    "heap": lambda z: z - z.clip(-0.5, 0.5),
    "rounded": lambda z: z.round(1),
    "rating": lambda z: z.round().clip(-2, 2),
    "some rounded": lambda z: np.where(abs(z - z.round()) < 0.3, z.round(), z),
}


def sample(tie, seed=0, n=300):
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    return x, TIES[tie](rng.normal(3 * x - 1.5))


KINDS, SEEDS, LEVELS = st.sampled_from([*TIES]), st.integers(0, 99), st.floats(0.1, 0.9)


@given(KINDS, SEEDS, st.integers(30, 300), LEVELS, st.booleans())
def test_jittering_breaks_every_tie_and_can_be_undone(tie, seed, n, tau, to_scale):
    x, y = sample(tie, seed, n)
    rows, ties = jittered(Rows(x, y), np.c_[np.ones(n), x], tau, to_scale, False)
    assert len(np.unique(rows.y)) == n
    assert_allclose(ties.recorded(rows.y) if ties else rows.y, y, atol=1e-12)


@settings(max_examples=12)
@given(KINDS, SEEDS)
def test_neither_the_order_of_tied_rows_nor_the_units_matter(tie, seed):
    x, y = sample(tie, seed)
    order = np.random.default_rng(seed).permutation(len(x))
    fit = npt.smoothing_spline(x, y, quantile=0.7)
    other = npt.smoothing_spline(5 - 9 * x[order], 40 * y[order] + 3, quantile=0.7)
    assert_allclose((other.fitted - 3) / 40, fit.fitted[order], atol=1e-3)


def test_rounding_error_does_not_hide_a_heap():
    x, y = sample("floor")
    clean, residue = (
        npt.smoothing_spline(x, v, quantile=0.5) for v in (y, y + x + 0.1 - x - 0.1)
    )
    assert len(np.unique(residue.y[y == 0])) > 1
    assert_allclose(residue.fitted, clean.fitted, atol=1e-6)


@pytest.mark.parametrize("tie", TIES)
def test_a_band_covers_the_recorded_quantile(tie):
    def covered(rng):
        x, y = sample(tie, rng, 2000)
        band = npt.confidence_band(npt.smoothing_spline(x, y, quantile=0.5))
        truth = TIES[tie](3 * band.points - 1.5)
        return np.mean((band.lower <= truth) & (truth <= band.upper))

    assert npt.monte_carlo(covered, 8, rng=0).mean() > 0.9


def test_an_outer_quantile_rests_on_a_floor_that_holds_nine_rows_in_ten():
    def at_three_places(rng):
        x = rng.uniform(0, 10, 3000)
        y = rng.normal(0.15 * x - 2.2).clip(0)
        return npt.smoothing_spline(x, y, quantile=0.9)([3, 5, 8])

    truth = stats.norm.ppf(0.9, 0.15 * np.array([3, 5, 8]) - 2.2).clip(0)
    fits = npt.monte_carlo(at_three_places, 8, rng=0)
    assert_allclose(fits.mean(axis=0), truth, atol=0.05)


@pytest.mark.parametrize(("tie", "resting"), [("floor", 0.1), ("heap", 0.5)])
def test_a_curve_is_flat_on_a_heap(tie, resting):
    fit = npt.smoothing_spline(*sample(tie, n=2000), quantile=0.5)
    assert fit(resting) == fit.derivative(resting) == fit.derivative(resting, 2) == 0


def test_a_derivative_turns_the_corner_at_a_floor():
    fit = npt.smoothing_spline(*sample("floor", n=2000), quantile=0.5)
    t = np.linspace(0, 1, 230)
    assert_allclose(fit.derivative(t), (fit(t + 1e-7) - fit(t)) / 1e-7, atol=1e-3)


@pytest.mark.parametrize("tie", ["heap", "some rounded"])
def test_a_derivative_adds_up_to_the_rise_across_heaps(tie):
    fit = npt.smoothing_spline(*sample(tie, n=2000), quantile=0.5)
    t = np.linspace(0, 1, 2001)
    rise = cumulative_trapezoid(fit.derivative(t), t, initial=0)
    assert_allclose(rise, fit(t) - fit(0), atol=0.05)  # Of the noise's sd.


def test_a_derivative_passes_over_the_steps_of_rounding():
    rng = np.random.default_rng(0)
    age = rng.integers(5, 13, 50_000)
    fit = npt.smoothing_spline(age, rng.normal(80 + 6.3 * age, 5).round(), quantile=0.5)
    assert_allclose(fit.derivative([6, 8, 10]), 6.3, atol=0.1)
    assert_array_equal(fit([7, 10]), [124, 143])


def test_only_a_common_extreme_stops_a_curve_beyond_the_data():
    floored, rounded = (
        npt.smoothing_spline(*sample(tie), df=2, quantile=0.5)
        for tie in ("floor", "rounded")
    )
    assert floored(-5) == 0 and floored(5) > floored.y.max()
    assert rounded(-5) < rounded.y.min() and rounded(5) > rounded.y.max()


@pytest.mark.parametrize("tau", [0.5, 0.75, 0.9])
def test_a_heap_of_zeros_leaves_the_level_of_the_rest_of_a_quantile_curve(tau):
    def below(rng):
        x = rng.random(1000)
        mean = np.sin(2 * np.pi * x) - 0.5
        fit = npt.smoothing_spline(x, rng.normal(mean, 0.5).clip(0), quantile=tau)
        return stats.norm.cdf(fit.fitted, mean, 0.5)[mean > 0.2].mean()

    assert npt.monte_carlo(below, 6, rng=0).mean() == pytest.approx(tau, abs=0.04)


@pytest.mark.parametrize("tau", [0.5, 0.9])
def test_a_quantile_of_a_response_that_is_almost_always_zero_is_zero(tau):
    rng = np.random.default_rng(0)
    x, y = rng.random(1000), rng.binomial(1, 0.03, 1000) * rng.lognormal(size=1000)
    assert not npt.smoothing_spline(x, y, quantile=tau).fitted.any()


@pytest.mark.parametrize("zeros", range(297, 303))
def test_a_heap_of_about_half_the_rows_is_like_any_other(zeros):
    rng = np.random.default_rng(14)
    x = rng.uniform(0, 10, 600)
    latent = rng.normal(0.6 * x)
    floor = np.sort(latent)[zeros - 1]
    fit = npt.smoothing_spline(x, (latent - floor).clip(0), quantile=0.25)
    truth = (stats.norm.ppf(0.25, 0.6 * x) - floor).clip(0)
    assert np.abs(fit.fitted - truth).mean() < 0.2  # Of the noise's sd.


def test_a_quantile_curve_leaves_a_heap_that_holds_almost_every_row():
    def at_the_end(rng):
        x = rng.uniform(0, 10, 4000)
        y = rng.normal(0.5 * x - 5.4).clip(0)
        return npt.smoothing_spline(x, y, quantile=0.9)(9.8)

    truth = stats.norm.ppf(0.9, 0.5 * 9.8 - 5.4)
    assert npt.monte_carlo(at_the_end, 4, rng=0).mean() == pytest.approx(truth, rel=0.3)


def test_a_band_covers_between_a_floor_and_a_ceiling():
    def covered(rng):
        x, t = rng.uniform(0, 10, 600), np.array([4.5, 5, 5.5])
        fit = npt.smoothing_spline(x, rng.normal(0.8 * x - 3).clip(0, 2), quantile=0.5)
        band = npt.confidence_band(fit, points=t)
        return np.mean((band.lower < 0.8 * t - 3) & (0.8 * t - 3 < band.upper))

    assert npt.monte_carlo(covered, 15, rng=0).mean() > 0.8


def test_a_line_leaves_a_floor_that_holds_its_quantile_at_most_rows():
    def slope(rng):
        x = rng.random(2000)
        data = {"x": x, "y": rng.normal(8 * x - 7).clip(0)}
        model = npt.additive("y ~ x", data, quantile=0.5)
        return model.params["x"], model.bse["x"]

    slopes, se = npt.monte_carlo(slope, 150, rng=0).T
    assert np.mean(abs(slopes - 8) < 2 * se) > 0.85
    assert se.mean() < 1.5 * slopes.std() and slopes.std() < 2


def test_the_top_of_a_rating_scale_is_a_ceiling():
    def covered(rng):
        x, d = rng.random(2000), rng.random(2000) < 0.5
        data = {"x": x, "d": d, "y": rng.normal(2.8 + 3 * x + d).round().clip(1, 5)}
        model = npt.additive("y ~ x + d", data, quantile=0.5)
        medians = np.round([2.8 + 3 * x, 3.8 + 3 * x]).clip(1, 5)
        effect = model.marginal_effects().loc["d[True]"]
        return effect.lower < np.diff(medians, axis=0).mean() < effect.upper

    assert npt.monte_carlo(covered, 30, rng=0).mean() > 0.8


def test_useless_terms_leave_the_power_to_compare_groups_at_the_top_of_a_scale():
    def rejects(rng):
        x, z, g = *rng.normal(size=(2, 1000)), rng.random(1000) < 0.5
        data = {"x": x, "z": z, "g": g, "y": rng.normal(4.1 + 0.7 * g).round()}
        data["y"] = data["y"].clip(1, 5)
        return npt.additive("y ~ g + x + z", data, quantile=0.5).pvalues["g"] < 0.05

    assert npt.monte_carlo(rejects, 20, rng=0).all()


@pytest.mark.parametrize("recorded", [np.asarray, np.round])
def test_censoring_does_not_cycle_where_a_line_fits_badly(recorded):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 3000)
    y = recorded(rng.normal(1.5 - (x + 0.7) ** 2)).clip(0)
    model = npt.additive("y ~ x", {"x": x, "y": y}, quantile=0.5)
    assert model.params["x"] < 0
    assert abs(model.residuals).mean() < 0.9 * abs(y - np.median(y)).mean()


@pytest.mark.parametrize("recorded", [np.asarray, np.round])
def test_a_smooth_term_finds_a_bump_in_a_floor(recorded):
    def at_the_bump(rng):
        x = rng.random(2000)
        mean = 4 * np.exp(-(((x - 0.2) / 0.06) ** 2)) + 10 * (x - 0.55).clip(0) - 2
        data = {"x": x, "y": recorded(rng.normal(mean)).clip(0)}
        return npt.additive("y ~ s(x)", data, quantile=0.5).predict({"x": [0.2, 0.45]})

    found = npt.monte_carlo(at_the_bump, 6, rng=0)
    assert np.all(abs(found - [2, 0]) < 1)  # The noise's sd.


def test_a_ceiling_is_a_floor_upside_down():
    rng = np.random.default_rng(0)
    x = rng.random(300)
    y = rng.normal(3 * x - 1).clip(0)
    floor = npt.smoothing_spline(x, y, quantile=0.8)
    ceiling = npt.smoothing_spline(x, 7 - 100 * y, quantile=0.2)
    assert_allclose(ceiling.fitted, 7 - 100 * floor.fitted, atol=1e-3)


@pytest.mark.parametrize(("tau", "level"), [(0.25, 0), (0.5, 0), (0.9, -1.2)])
def test_coefficients_are_those_of_the_uncensored_response(tau, level):
    def slope(rng):
        x = rng.normal(size=3000)
        data = {"x": x, "y": rng.normal(level + x).clip(0)}
        model = npt.additive("y ~ x", data, quantile=tau)
        return model.params["x"], model.marginal_effects().effect["x"]

    off = stats.norm.cdf(level + stats.norm.ppf(tau))  # The share off the floor.
    assert_allclose(npt.monte_carlo(slope, 20, rng=0).mean(0), [1, off], atol=0.05)


@pytest.mark.parametrize("tau", [0.25, 0.5, 0.9])
def test_heaps_at_round_numbers_leave_coefficients_on_the_scale_of_y(tau):
    data, formula = npt.datasets.earnings(), "np.log(earnings) ~ age + education"
    exact = smf.quantreg(formula, data).fit(tau).params
    assert_allclose(npt.additive(formula, data, quantile=tau).params, exact, rtol=0.02)


def test_a_model_says_how_much_of_it_rests_on_a_heap():
    x, y = sample("floor", n=1000)
    model = npt.additive("y ~ x", {"x": x, "y": y}, quantile=0.5)
    assert model.summary()["Fit"]["share fitted on a tie"] == pytest.approx(
        0.5, abs=0.1
    )
    assert model.standard_error({"x": 0}) < model.standard_error({"x": 0.7}) / 10


def test_a_quantile_that_never_leaves_a_heap_is_named():
    x, y = sample("floor")
    data = pd.DataFrame({"x": x, "y": (y - 2).clip(0)})
    with pytest.warns(UserWarning, match="0.25 quantile of y is 0 at every row"):
        model = npt.additive("y ~ x", data, quantile=0.25)
    assert_array_equal(model.marginal_effects().effect, 0)


@pytest.mark.parametrize("strays", [[-0.01], [-999] * 20, -np.linspace(0.1, 1, 200)])
def test_some_negative_values_leave_a_heap_of_zeros_a_floor(strays):
    x, y = sample("floor", n=2000)
    clean = npt.additive("y ~ x", {"x": x, "y": y}, quantile=0.5)
    y[np.flatnonzero(y == 0)[: len(strays)]] = strays
    model = npt.additive("y ~ x", {"x": x, "y": y}, quantile=0.5)
    assert np.all(abs(model.params - clean.params) < clean.bse / 2)
    assert model.predict({"x": -1}) == 0


def test_a_model_passes_a_heap_where_the_data_do():
    rng = np.random.default_rng(0)
    group = 1.0 * (np.arange(2000) < 100)
    y = np.where(group, rng.normal(-5, 1, 2000), rng.normal(size=2000).clip(0))
    model = npt.additive("y ~ g", {"g": group, "y": y}, quantile=0.75)
    exact = [np.quantile(y[group == g], 0.75) for g in (0, 1)]
    assert_allclose(model.predict({"g": [0, 1]}), exact, atol=0.2)


def test_a_code_for_missing_leaves_the_median_of_a_few_values():
    x, y = sample("floor", n=1000)
    fit = npt.smoothing_spline(x, np.r_[999, y[1:] > 0], quantile=0.5)
    assert_array_equal(fit([0.1, 0.9]).round(), [0, 1])


def test_a_zero_inflated_count_rests_on_zero():
    rng = np.random.default_rng(0)
    x = rng.random(1000)
    y = rng.binomial(1, 0.65, 1000) * rng.poisson(20 + 20 * x)
    assert not npt.smoothing_spline(x, y, quantile=0.25)([0.2, 0.5, 0.8]).any()


@pytest.mark.parametrize("tau", [0.25, 0.9])
def test_a_table_of_frequencies_gives_the_curve_of_its_rows(tau):
    x, y = sample("rating", n=5000)
    rows = pd.DataFrame({"x": x.round(1), "y": y})
    table, t = rows.value_counts().reset_index(), [0.2, 0.5, 0.8]
    pooled = npt.smoothing_spline(
        table.x, table.y, quantile=tau, weights=table["count"]
    )
    # So few rows cannot place the steps, so the curve interpolates between them.
    ends = np.arange(-2.5, 3)
    whole = [np.interp(tau, npt.ecdf(y[rows.x == v])(ends), ends) for v in t]
    assert_allclose(pooled(t), whole, atol=0.25)  # A quarter of a step.


@pytest.mark.parametrize("groups", [2, 6])
def test_zeros_in_one_group_are_not_copies_of_a_row(groups):
    rng = np.random.default_rng(0)
    g = rng.integers(groups, size=3000)
    y = rng.lognormal(3, 0.5, 3000) * ((g > 0) | (rng.random(3000) < 0.3))
    data, by = {"g": g, "y": y}, pd.Series(y).groupby(g)
    assert npt.additive("y ~ C(g)", data).bse.iloc[0] == pytest.approx(
        by.sem()[0], 0.01
    )
    medians = npt.additive("y ~ C(g)", data, quantile=0.5).predict({"g": range(groups)})
    assert_allclose(medians, by.median(), rtol=0.03)


def test_rounded_values_in_groups_far_apart_are_not_copies():
    g = np.arange(2000) % 2
    y = np.random.default_rng(0).normal(40 * g, 3).round()
    se = npt.additive("y ~ C(g)", {"g": g, "y": y}).bse.iloc[0]
    assert se == pytest.approx(stats.sem(y[g == 0]), rel=0.01)


def test_a_huge_fill_value_does_not_make_the_rest_look_tied():
    x, y = sample("rounded")
    large, huge = (
        npt.smoothing_spline(x, np.r_[fill, y[1:]], quantile=0.5)
        for fill in (100, 1e30)
    )
    assert_allclose(huge.fitted, large.fitted, atol=1e-3)


def test_small_counts_beside_large_ones_keep_their_quantile():
    g = np.repeat([0, 1], 1000)
    y = np.random.default_rng(0).poisson(1 + 49 * g)
    model = npt.additive("y ~ C(g)", {"g": g, "y": y}, quantile=0.8)
    assert model.predict({"g": 0}).round() == stats.poisson.ppf(0.8, 1)


@pytest.mark.parametrize(
    "at",
    [
        lambda x, u: stats.norm.ppf(u, 3 * x - 1, 0.8).clip(0, 1),
        lambda x, u: np.minimum(stats.lognorm.ppf(u, 0.7, 0, np.exp(1.5 * x)), 4.5),
    ],
)
def test_a_band_has_the_density_of_the_rows_off_a_ceiling(at):
    def covered(rng):
        x, t = rng.random(3000), np.array([0.05, 0.15, 0.25])
        fit = npt.smoothing_spline(x, at(x, rng.random(3000)), quantile=0.9)
        band = npt.confidence_band(fit, points=t)
        return np.mean((band.lower <= at(t, 0.9)) & (at(t, 0.9) <= band.upper))

    assert npt.monte_carlo(covered, 20, rng=0).mean() > 0.85


@pytest.mark.parametrize("tie", ["floor", "heap", "some rounded"])
def test_two_samples_with_the_same_heaps_do_not_differ(tie):
    def differ(rng):
        a, b = (
            npt.smoothing_spline(*sample(tie, rng, n), quantile=0.5) for n in (900, 300)
        )
        band = npt.confidence_band(a, minus=b, simultaneous=True)
        return np.any((band.lower > 0) | (band.upper < 0))

    assert npt.monte_carlo(differ, 12, rng=0).mean() < 0.2


@pytest.mark.parametrize("tau", [0.5, 0.9])
def test_a_quantile_curve_follows_a_response_that_is_mostly_zero(tau):
    def error(rng):
        x = rng.random(400)
        mean = np.sin(2 * np.pi * x) - 0.5
        y = rng.normal(mean, 0.5).clip(0)
        truth = stats.norm.ppf(tau, mean, 0.5).clip(0)
        return np.abs(npt.smoothing_spline(x, y, quantile=tau).fitted - truth).mean()

    assert npt.monte_carlo(error, 4, rng=0).mean() < 0.5 / 4  # Of the noise's sd.
