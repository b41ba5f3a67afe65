"""Families, quantiles, shapes and periods, against statsmodels, R and their meaning."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit

import npteach as npt

R = json.loads((Path(__file__).parents[1] / "reference/families.json").read_bytes())
MROZ, GAG = npt.datasets.mroz(), npt.datasets.gagurine()
WORK = "inlf ~ nwifeinc + educ + exper + I(exper**2) + age + C(kidslt6 > 0)"
VISITS = "visits ~ age + school + chronic + health + gender + insurance"


def wave(seed=0, n=300):
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    return x, np.sin(6 * x) + rng.normal(0, 0.3, n)


@pytest.mark.parametrize(
    ("family", "formula", "name"),
    [("binomial", WORK, "mroz"), ("poisson", VISITS, "nmes")],
)
def test_linear_terms_give_the_generalised_linear_model(family, formula, name):
    data = getattr(npt.datasets, name)()
    theirs = smf.glm(formula, data, family=getattr(sm.families, family.title())()).fit()
    ours = npt.additive(formula, data, family=family, cov_type="nonrobust")
    assert_allclose(np.sort(ours.params), np.sort(theirs.params), rtol=1e-6)
    assert_allclose(np.sort(ours.bse), np.sort(theirs.bse), rtol=1e-5)
    assert_allclose(ours.standard_error(data), theirs.get_prediction().se_mean, 1e-5)
    assert [ours.deviance, ours.aic] == pytest.approx([theirs.deviance, theirs.aic])
    # HC3 is a little above HC0.
    plain = np.sort(theirs.model.fit(cov_type="HC0").bse)
    ratio = np.sort(npt.additive(formula, data, family=family).bse) / plain
    assert 1 < ratio.min() < ratio.max() < 1.15


def test_marginal_effects_are_those_of_the_logit():
    formula = "inlf ~ nwifeinc + educ + C(young)"
    data = MROZ.assign(young=1 * (MROZ.kidslt6 > 0))
    theirs = smf.logit(formula, data).fit(disp=0).get_margeff(dummy=True)
    model = npt.additive(formula, data, family="binomial", cov_type="nonrobust")
    ours = model.marginal_effects().loc[["young[1]", "nwifeinc", "educ"]]
    assert_allclose(
        ours[["effect", "se"]].T, [theirs.margeff, theirs.margeff_se], rtol=1e-4
    )


@pytest.mark.parametrize("term", ["s(a)", "s(a, period=2)", "s(a, by=g)", "s(a, b)"])
def test_a_terms_total_is_the_weighted_sum_of_its_columns(term):
    a, b, y, w = np.random.default_rng(0).normal(size=(4, 200))
    data = pd.DataFrame({"a": a, "b": b, "g": b > 0, "y": y})
    model = npt.additive(f"y ~ {term}", data)
    for name, values in model.design.columns_for(data.assign(a=2 * a)).items():
        part = model.parts[name]
        assert_allclose(part.total(values, w), w @ part.columns(values), atol=1e-8)


def test_every_model_has_marginal_effects():
    data = npt.datasets.engel95()
    model = npt.partially_linear("food ~ nkids + s(logexp)", data)
    effects = model.marginal_effects()
    slope = model.curve.derivative(data.logexp).mean()
    assert_allclose(effects.effect, [model.params.nkids, slope], rtol=1e-5)
    assert effects.se.nkids == pytest.approx(model.bse.nkids, rel=1e-5)


def test_a_smooth_logit_agrees_with_mgcv():
    formula = "inlf ~ s(nwifeinc) + s(exper) + s(age) + educ + kidslt6 + kidsge6"
    model = npt.additive(formula, MROZ, family="binomial")
    assert_allclose(model.fitted[:40], R["logit"], atol=0.01)
    assert model.summary()["Nonlinear parts"].p["s(exper)"] < 0.05


def test_overdispersion_does_not_roughen_a_curve():
    rng = np.random.default_rng(0)
    x = rng.random(1000)
    counts = rng.poisson(np.exp(2 + x) * rng.gamma(1, size=1000))
    assert npt.smoothing_spline(x, counts, family="poisson").df < 5


def test_labels_and_booleans_are_events():
    x, y = wave()
    expected = npt.smoothing_spline(x, 1 * (y > 0), family="binomial").fitted
    words = pd.Series(np.where(y > 0, "yes", "no"), name="y")
    for response in (y > 0, words):
        m = npt.smoothing_spline(x, response, family="binomial")
        assert_allclose(m.fitted, expected)
    model = npt.additive("y ~ s(x)", {"x": x, "y": words}, family="binomial")
    assert model.summary()["Fit"]["event"] == "yes" == m.ylabel.split()[-1]


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_derivatives_are_on_the_scale_of_the_response(family):
    x, y = wave()
    m, t, step = npt.smoothing_spline(x, y > 0, 6, family=family), np.r_[0.3, 0.6], 1e-5
    assert_allclose(m.derivative(t), (m(t + step) - m(t - step)) / 2 / step, 1e-5)
    assert_allclose(
        m.derivative(t, 2), (m(t + step) - 2 * m(t) + m(t - step)) / step**2, 1e-2
    )


def test_a_step_that_overshoots_in_a_thin_tail_does_not_roughen_the_curve():
    x = np.random.default_rng(1).standard_normal(100_000)
    p = expit(4 * np.sin(2 * x) * np.exp(-(x**2) / 8))
    y = np.random.default_rng(3).random(len(x)) < p
    m = npt.smoothing_spline(x, y, family="binomial")
    assert m.df < 50 and np.sqrt(np.mean((m.fitted - p) ** 2)) < 0.01


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_few_events_give_a_smooth_curve(family):
    for rng in np.random.default_rng(0).spawn(30):
        data = {"x": rng.normal(size=200), "y": 1.0 * (np.arange(200) < 3)}
        model = npt.additive("y ~ s(x)", data, family=family)
        assert model.converged and model.df.sum() < 10


def test_a_shape_does_not_make_a_rate_ask_for_needless_knots():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 3000))
    rate = np.exp(1 + 4 * np.exp(-4 * a**2) + np.tanh(3 * b))
    data = {"a": a, "b": b, "y": rng.poisson(rate)}
    model = npt.additive("y ~ s(a) + s(b, shape='increasing')", data, family="poisson")
    assert np.mean((model.fitted - rate) ** 2 / rate) < 0.03
    assert len(model._fit.theta) < 6 * model.df.sum()  # Knots double at 3 a df.


def test_a_false_shape_asks_for_no_more_knots_than_the_free_curve():
    x, e = np.random.default_rng(0).normal(size=(2, 5000))
    y = np.sin(2 * x) + e
    rising = npt.smoothing_spline(x, y, shape="increasing")
    assert rising.basis.size == npt.smoothing_spline(x, y).basis.size


def test_a_far_outlier_and_a_separating_bend_give_finite_fits():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    y = rng.random(300) < expit(x)
    wild = npt.smoothing_spline(np.r_[x, 99999], np.r_[y, 1], family="binomial")
    assert_allclose(wild([-1, 0, 1]), expit([-1, 0, 1]), atol=0.1)
    bump = npt.smoothing_spline(x, abs(x) < 0.5, family="binomial")
    assert bump(0) > 0.99 and npt.confidence_band(bump, points=1.5).upper > 1e-3


@pytest.mark.parametrize("tau", [0.1, 0.5, 0.9])
def test_a_linear_quantile_is_within_a_standard_error_of_the_exact_one(tau):
    theirs = smf.quantreg("np.log(gag) ~ age", GAG).fit(tau)
    ours = npt.additive("np.log(gag) ~ age", GAG, quantile=tau)
    assert np.all(abs(ours.params - theirs.params) < theirs.bse)


@pytest.mark.parametrize("tau", [0.05, 0.5, 0.95])
def test_the_right_share_lies_under_a_quantile_curve(tau):
    m = npt.smoothing_spline(GAG.age, GAG.gag, quantile=tau)
    assert np.mean(m.residuals < 0) == pytest.approx(
        tau, abs=0.1 * min(tau, 1 - tau) + 0.01
    )
    assert m.df < 20


@pytest.mark.parametrize("tau", [0.25, 0.5, 0.55, 0.7, 0.75, 0.8])
def test_a_quantile_curve_does_not_chase_the_rows_that_it_touches(tau):
    assert npt.smoothing_spline(GAG.age**0.5, np.log(GAG.gag), quantile=tau).df < 15


def test_one_wild_response_does_not_move_the_median():
    x, y = wave()
    top = np.argmax(y - np.sin(6 * x))
    wild = np.where(np.arange(300) == top, 10_000, y)
    clean, moved = (npt.smoothing_spline(x, v, quantile=0.5).fitted for v in (y, wild))
    assert_allclose(moved, clean, atol=0.01)


SIGNS = {
    "increasing": (1, 1),
    "decreasing": (1, -1),
    "convex": (2, 1),
    "concave": (2, -1),
}


@settings(max_examples=12)
@given(
    st.sampled_from([*zip(SIGNS), ("increasing", "concave"), ("convex", "decreasing")]),
    st.sampled_from([{}, {"df": 12}, {"quantile": 0.7}, {"weights": np.arange(150)}]),
    st.integers(0, 99),
)
def test_a_shape_holds_everywhere(shape, options, seed):
    m = npt.smoothing_spline(*wave(seed, 150), shape=shape, **options)
    for order, sign in map(SIGNS.get, shape):
        assert np.min(sign * m.derivative(np.linspace(-1, 2, 3001), order)) > -1e-6


def test_a_shape_that_already_holds_changes_nothing():
    x, y = wave()
    free = npt.smoothing_spline(x, y + 20 * x, 6)
    assert_allclose(
        npt.smoothing_spline(x, y + 20 * x, 6, shape="increasing")(x), free(x)
    )


def test_a_falling_curve_agrees_with_scam_and_with_additive():
    m, t = npt.smoothing_spline(GAG.age, GAG.gag, shape="decreasing"), R["falling"]["t"]
    assert_allclose(m(t), R["falling"]["values"], atol=0.1 * GAG.gag.std())
    model = npt.additive("gag ~ s(age, shape='decreasing')", GAG)
    assert_allclose(model.predict({"age": t}), m(t), atol=0.02 * GAG.gag.std())


def test_a_season_joins_up_and_agrees_with_mgcv():
    days = npt.datasets.melbourne()
    m = npt.smoothing_spline(days.day, days.temperature, period=365)
    assert_allclose(m(R["season"]["t"]), R["season"]["values"], atol=0.05)
    for f in (m, m.derivative, lambda t: m.derivative(t, 2)):
        assert_allclose(f([1 - 1e-7, 366 + 1e-7, -364]), f(1), atol=1e-6)
    model = npt.additive("temperature ~ s(day, period=365)", days)
    assert_allclose(model.fitted, m.fitted, atol=0.05)


def test_each_group_gets_its_own_curve():
    (x, y), g = wave(), np.resize(["a", "b", "c"], 300)
    data = pd.DataFrame({"x": x, "g": g, "y": np.where(g == "b", 3 - y, y)})
    model = npt.additive("y ~ s(x, by=g, df=5)", data)
    for _, part in data.groupby("g"):
        alone = npt.additive("y ~ s(x, df=5)", part)
        assert_allclose(model.predict(part), alone.fitted)
    assert model.component("s(x, by=g, df=5)[b]", [0.25]).effect[0] < -0.5
    with pytest.raises(ValueError, match="level 'd'"):
        model.predict({"x": 0.5, "g": "d"})
    with pytest.raises(ValueError, match="g = z has 1 distinct"):
        npt.additive("y ~ s(x, by=g)", data.assign(g=["z", *g[1:]]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "binomial"}, "from 0 to 1"),
        ({"family": "poisson"}, "cannot be negative"),
        ({"family": "gamma"}, "'gaussian', 'binomial', 'poisson'"),
        ({"quantile": 1}, "between 0 and 1"),
        ({"quantile": 0.5, "family": "poisson"}, "cannot be combined"),
        ({"shape": ("convex", "concave")}, "contradicts"),
        ({"shape": "monotone"}, "'increasing'"),
        ({"shape": "convex", "period": 1}, "cannot be combined"),
        ({"period": 0}, "must be positive"),
        ({"cluster": np.ones(300)}, "at least two clusters"),
    ],
)
def test_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        npt.smoothing_spline(*wave(), **options)


def test_separation_is_named():
    with pytest.raises(ValueError, match=r"C\(kidslt6\)\[T.3\] predicts.*separation"):
        npt.additive("inlf ~ s(exper) + C(kidslt6)", MROZ, family="binomial")
    x = wave()[0]
    with pytest.raises(ValueError, match="separation"):
        npt.smoothing_spline(x, x > 0.5, family="binomial")


@pytest.mark.parametrize(
    "options",
    [{"family": "binomial"}, {"quantile": 0.8}, {"shape": "concave"}, {"period": 1}],
)
def test_every_option_has_a_band_and_a_bootstrap_that_agree(options):
    x, y = wave(n=400)
    y = y > 0 if "family" in options else y - 30 * (x - 0.5) ** 2 * ("shape" in options)
    extras = {"weights": 1 + x, "cluster": np.arange(400) // 2}
    m, t = npt.smoothing_spline(x, y, **options, **extras), [0.5]
    band = npt.confidence_band(m, points=t)
    draws = npt.bootstrap(m, points=t, repeats=30, rng=0)
    assert band.lower < m(t) < band.upper
    assert 0.3 < draws.standard_error / band.standard_error < 1.5


@pytest.mark.parametrize("level", [0.05, 0.5, 0.95])
@pytest.mark.parametrize("wild", [-1e4, 1e4])
def test_a_wild_response_at_the_last_x_leaves_the_rest_of_a_quantile_curve(level, wild):
    children = npt.datasets.gagurine().sort_values("age")
    spoilt = np.r_[children.gag[:-1], wild]
    clean, moved = (
        npt.smoothing_spline(children.age, y, quantile=level)
        for y in (children.gag, spoilt)
    )
    assert moved.df < 2 * clean.df
    assert_allclose(moved([3, 6, 9]), clean([3, 6, 9]), rtol=0.1)


@pytest.mark.parametrize("tau", [0.5, 0.9])
def test_without_noise_every_quantile_is_the_curve(tau):
    x = np.random.default_rng(0).random(100)
    for y in 3 * x, np.sin(6 * x):
        assert_allclose(npt.smoothing_spline(x, y, quantile=tau).fitted, y, atol=1e-3)
