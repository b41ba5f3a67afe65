"""Intervals and tests of models, where few rows count or a curve bends sharply."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import npteach as npt

TERMS = "Terms, each given the others"


def rate(experiment, repeats):
    return npt.monte_carlo(experiment, repeats, rng=0).mean(axis=0)


def test_a_coefficients_df_follow_from_its_weights_and_their_skewness():
    formula, cars = "mpg ~ C(cyl) + hp + wt", npt.datasets.mtcars()
    ols = smf.ols(formula, cars).fit(cov_type="HC3")
    W = np.linalg.pinv(ols.model.exog)
    s2, s3, s4 = (np.sum(W**k, axis=1) for k in (2, 3, 4))
    df = 1 / (1 / (s2**2 / s4 - 1) + (stats.skew(ols.resid) * s3) ** 2 / s2**3 / 2)
    model = npt.additive(formula, cars)
    assert_allclose(model.pvalues, 2 * stats.t.sf(abs(ols.tvalues), df))
    ends = model.marginal_effects().loc["wt", ["lower", "upper"]]
    assert_allclose(ends, model.conf_int().loc["wt"], rtol=1e-5)


def test_a_level_with_one_row_has_the_classical_standard_error():
    y = np.random.default_rng(0).normal(size=200)
    data = pd.DataFrame({"y": y, "first": 1.0 * (np.arange(200) == 0)})
    ols = smf.ols("y ~ first", data).fit()
    assert_allclose(npt.additive("y ~ first", data).bse, ols.bse, rtol=0.01)


@pytest.mark.parametrize(
    ("rare", "noise"), [(1, stats.norm()), (2, stats.norm()), (15, stats.gamma(0.1))]
)
def test_rare_levels_raise_no_false_alarms(rare, noise):
    g = np.repeat(np.arange(4), [100, 60, rare, rare])

    def alarms(rng):
        model = npt.additive(
            "y ~ C(g)", {"g": g, "y": noise.rvs(len(g), random_state=rng)}
        )
        return (
            np.array([model.summary()[TERMS].p.iloc[0], model.pvalues.iloc[-1]]) < 0.05
        )

    assert rate(alarms, 150).max() < 0.1  # 3 s.e. above 0.05.


@pytest.mark.parametrize("shift", [3, 20])
def test_one_level_that_stands_out_is_found(shift):
    g = np.repeat(np.arange(20), 10)

    def found(rng):
        model = npt.additive("y ~ C(g)", {"g": g, "y": rng.normal(shift * (g == 7))})
        return model.summary()[TERMS].p.iloc[0] < 0.05

    assert rate(found, 30) > 0.9


def test_a_factors_test_is_near_the_f_test_for_even_noise():
    rng = np.random.default_rng(0)
    g = rng.integers(12, size=6000)
    data = pd.DataFrame({"g": g, "y": rng.normal(0.2 * (g % 2))})
    test = npt.additive("y ~ C(g)", data).summary()[TERMS].iloc[0]
    assert test.chi2 == pytest.approx(
        11 * smf.ols("y ~ C(g)", data).fit().fvalue, rel=0.1
    )


def test_a_useless_term_in_an_outer_quantile_is_seldom_significant():
    def alarm(rng):
        x, z = rng.gamma(2, 0.2, (2, 200))
        data = {"x": x, "z": z, "y": x + (0.3 + x) * rng.exponential(size=200)}
        model = npt.additive("y ~ x + s(z)", data, quantile=0.9)
        return model.summary()[TERMS].p["s(z)"] < 0.05

    assert rate(alarm, 100) < 0.115


@pytest.mark.parametrize(
    ("estimator", "formula", "repeats"),
    [
        (npt.additive, "y ~ s(x) + v", 40),
        (npt.additive, "y ~ s(x, v)", 25),
        (npt.partially_linear, "y ~ s(x) + v", 40),
        (npt.single_index, "y ~ x + v", 12),
    ],
)
def test_a_marginal_effect_covers_at_a_sharp_bend(estimator, formula, repeats):
    def covers(rng):
        x, v = rng.gamma(1.5, 3, 500), rng.random(500)
        data = {"x": x, "v": v, "y": rng.normal(np.log1p(x), 0.3)}
        effect = estimator(formula, data).marginal_effects().loc["x"]
        return effect.lower < np.mean(1 / (1 + x)) < effect.upper

    assert rate(covers, repeats) > 0.95 - 3 * np.sqrt(0.95 * 0.05 / repeats)


def test_a_component_is_no_surer_at_a_lone_row_than_that_row_is():
    rng = np.random.default_rng(0)
    x = np.r_[rng.random(199), 30]
    model = npt.additive("y ~ s(x)", {"x": x, "y": rng.normal(np.sin(6 * x), 0.5)})
    assert model.component("x").se.iloc[-1] == pytest.approx(0.5, rel=0.25)


def test_a_straight_components_band_is_its_slopes_interval():
    cars = npt.datasets.mtcars()
    model = npt.additive("mpg ~ wt + hp", cars, cov_type="nonrobust")
    ends = model.component("wt", [cars.wt.mean() + 1], level=0.9)[["lower", "upper"]]
    assert_allclose(ends.iloc[0], smf.ols(model.formula, cars).fit().conf_int(0.1).T.wt)


def test_a_components_band_covers_with_a_few_unequal_clusters():
    cluster = np.repeat(np.arange(10), np.geomspace(5, 100, 10).astype(int))

    def share(rng):
        shared, own = rng.normal(size=(2, 10)), rng.normal(size=(2, len(cluster)))
        x, e = shared[:, cluster] + own * [[0.3], [1]]
        model = npt.additive("y ~ s(x)", {"x": x, "y": np.sin(x) + e}, cluster=cluster)
        band, truth = model.component("x", level=0.95), np.sin(x) - np.sin(x).mean()
        return np.mean((band.lower < truth) & (truth < band.upper))

    assert rate(share, 60) > 0.92


def test_a_rare_levels_bar_covers(ax):
    g = np.repeat([0, 1, 2], [100, 60, 2])

    def fit(rng):
        return npt.additive("y ~ C(g)", {"g": g, "y": rng.normal(size=len(g))})

    def covers(rng):
        bars = fit(rng).component("g", {"g": [0, 1, 2]}, level=0.95)
        return (bars.lower < 0) & (bars.upper > 0)

    assert rate(covers, 150).min() > 0.9  # 3 s.e. below 0.95.
    model = fit(np.random.default_rng(0))
    drawn = np.array(model.plot(ax, term="g").collections[0].get_segments())[..., 1]
    bars = model.component("g", level=0.95).groupby(g).first()
    assert_allclose(drawn, bars[["lower", "upper"]])


def test_a_lines_band_is_its_coefficients_interval_though_most_x_are_the_mean():
    k = np.tile([-1.0, 0, 0, 0, 0, 1], 50)
    model = npt.additive("y ~ k", {"k": k, "y": np.random.default_rng(0).random(300)})
    ends = model.component("k", [1], level=0.95)[["lower", "upper"]]
    assert_allclose(ends.iloc[0], model.conf_int().loc["k"])


@pytest.mark.parametrize(("formula", "term"), [("g * h", "g:h"), ("x * g", "x:g")])
def test_a_rare_cell_of_an_interaction_has_its_coefficients_t(formula, term):
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    g, h = np.r_[["c"] * 4, np.tile(["a", "b"], 148)], np.tile([*"uuvv"], 75)
    data = pd.DataFrame({"x": x, "y": y, "g": g, "h": h})
    model = npt.additive(f"y ~ {formula}", data)
    cell = model.component(term, data, level=0.95).iloc[2]
    t = ((model.conf_int().upper - model.params) / model.bse).iloc[-1]
    assert (cell.upper - cell.effect) / cell.se == pytest.approx(t, rel=0.1) and t > 2.5
