import json
import pickle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import npteach as npt

R = json.loads((Path(__file__).parents[1] / "reference/additive.json").read_text())
CARS = npt.datasets.mtcars()
GIVEN = "mpg ~ s(qsec, df=4) + s(hp, df=4) + wt + C(cyl)"
CHOSEN = "mpg ~ s(qsec) + s(hp) + wt + C(cyl)"


def fit(case):
    data = getattr(npt.datasets, case["data"])()
    return npt.additive(case["formula"], data, cov_type="nonrobust")


def simulated(truth, n=400, seed=0, sd=0.3):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(-1, 1, (2, n))
    mean = truth(a, b)
    return pd.DataFrame({"a": a, "b": b, "m": mean, "y": rng.normal(mean, sd)})


def error(formula, data):
    return np.std(npt.additive(formula, data).fitted - data.m)


@pytest.mark.parametrize("case", R["given"], ids=lambda case: case["data"])
def test_agrees_with_gam(case):
    model = fit(case)
    for name in ["rss", "df_resid", "dispersion", "aic"]:
        assert getattr(model, name) == pytest.approx(case[name], rel=1e-3)
    assert_allclose(model.fitted[:30], case["fitted"], rtol=1e-3)
    scale = np.maximum(model.params.abs(), model.bse)  # Some slopes are nearly 0.
    assert_allclose((model.params - case["params"]) / scale, 0, atol=1e-3)
    tables = model.summary()
    assert tables["Fit"]["null deviance"] == pytest.approx(case["null_deviance"])
    linear, nonlinear = tables["Linear parts, in sequence"], tables["Nonlinear parts"]
    assert_allclose(linear.sum_sq, case["sum_sq"], rtol=1e-3)
    assert_allclose(linear.F, case["F"], rtol=1e-3)
    assert_allclose(nonlinear.F, case["nonlinear_F"], rtol=1e-3)
    if case["data"] == "mtcars":
        assert_allclose(nonlinear.p, case["nonlinear_p"], rtol=1e-3)
        quartiles = np.quantile(model.residuals, [0, 0.25, 0.5, 0.75, 1])
        assert_allclose(quartiles, [-3.2851, -1.0471, -0.3739, 0.7527, 3.93], rtol=1e-3)


@pytest.mark.parametrize("case", R["chosen"], ids=lambda case: case["data"])
def test_agrees_with_mgcv(case):
    model = fit(case)
    assert_allclose(model.fitted[:30], case["fitted"], atol=0.002 * model.y.std())
    assert model.params.iloc[1] == pytest.approx(case["coefficient"], rel=0.002)
    assert model.bse.iloc[1] == pytest.approx(case["bse"], rel=0.01)
    se = model.component(model.df.index[1]).se
    assert_allclose(se[:30], case["first_se"], rtol=0.02)


def test_is_where_backfitting_comes_to_rest():
    f = pd.DataFrame(0.0, CARS.index, ["qsec", "hp", "wt"])
    for _ in range(200):
        for x, df in zip(f, [5, 4, 2]):
            partial = CARS.mpg - CARS.mpg.mean() - f.drop(columns=x).sum(axis=1)
            f[x] = npt.smoothing_spline(CARS[x], partial, df).fitted
    model = npt.additive("mpg ~ s(qsec, df=4) + s(hp, df=3) + wt", CARS)
    assert_allclose(model.components, f, atol=1e-6)
    assert_allclose(model.component("wt").partial_residual, partial, atol=1e-6)
    assert_allclose(model.df, [4, 3, 1])


def test_one_term_is_the_smoothing_spline():
    data = npt.datasets.mtcars()
    spline = npt.smoothing_spline(data.hp, data.mpg)
    model = npt.additive("mpg ~ s(hp)", data)
    assert model.df.iloc[0] + 1 == pytest.approx(spline.df, rel=0.005)
    t = [0, 100, 900]
    assert_allclose(model.predict({"hp": t}), spline(t), rtol=0.005)


@pytest.mark.parametrize(
    "ours, theirs", [("robust", "HC3"), ("nonrobust", "nonrobust")]
)
@pytest.mark.parametrize("wt", ["wt", "s(wt, df=1)"])
def test_straight_terms_are_least_squares(wt, ours, theirs):
    model = npt.additive(
        f"mpg ~ C(cyl) + np.log(hp) + {wt} + s(am)", CARS, cov_type=ours
    )
    ols = smf.ols("mpg ~ C(cyl) + np.log(hp) + wt + am", CARS).fit(
        cov_type=theirs, use_t=True
    )
    assert list(model.params.index) == list(ols.params.index)
    assert_allclose(model.params, ols.params)
    assert_allclose(model.bse, ols.bse)
    assert_allclose(model.summary()["Coefficients"].t, ols.tvalues)
    if ours == "nonrobust":
        assert_allclose(model.pvalues, ols.pvalues)
    assert_allclose(model.standard_error(CARS), ols.get_prediction().se_mean)


def test_chosen_smoothness_predicts_new_cars():
    errors = [
        CARS.mpg[i] - npt.additive(CHOSEN, CARS.drop(i)).predict(CARS.loc[[i]])[0]
        for i in CARS.index
    ]
    assert np.sqrt(np.mean(np.square(errors))) < 2.9


@pytest.mark.parametrize(("n", "frequency"), [(150, 20), (3000, 150)])
def test_a_fast_wave_beside_a_line(n, frequency):
    data = simulated(lambda a, b: np.sin(frequency * a) + b, n, sd=0.2)
    model = npt.additive("y ~ s(a) + s(b)", data)
    assert np.std(model.fitted - data.m) < 0.15
    assert model.df["s(b)"] < 4


def test_bands_cover_and_the_test_of_linearity_keeps_its_size():
    covered, p = [], []
    for seed in range(60):
        data = simulated(lambda a, b: np.sin(3 * a) + b, 150, seed)
        model = npt.additive("y ~ s(a) + s(b)", data)
        part, truth = model.component("a"), np.sin(3 * data.a)
        covered.append(abs(part.effect - truth + truth.mean()) < 1.96 * part.se)
        p.append(model.summary()["Nonlinear parts"].p.to_numpy())
    assert 0.92 < np.mean(covered) < 0.99
    power, size = np.mean(np.array(p) < 0.05, axis=0)
    assert power == 1
    assert size < 0.13  # 0.05, and three standard errors of the simulation.


def test_bands_cover_a_bend_so_faint_that_it_is_often_fitted_as_a_line():
    covered = []
    for seed in range(40):
        data = simulated(lambda a, b: 0.1 * np.cos(3 * a), 60, seed)
        part = npt.additive("y ~ s(a)", data).component("a")
        covered.append(abs(part.effect - data.m + data.m.mean()) < 2 * part.se)
    assert 0.92 < np.mean(covered) < 0.99


@pytest.mark.parametrize("formula", ["s(a, b)", "s(a) + s(b) + s(a, b)", "s(b, a) + a"])
def test_a_surface_finds_an_interaction(formula):
    data = simulated(lambda a, b: np.sin(3 * a * b) + a**2)
    assert error("y ~ s(a) + s(b)", data) > 0.5
    assert error(f"y ~ {formula}", data) < 0.13
    model = npt.additive(f"y ~ {formula}", data)
    assert_allclose(model.components.mean(), 0, atol=1e-9)
    assert_allclose(model.predict(data), model.fitted)


def test_a_surface_has_the_df_asked_for():
    data = simulated(np.multiply, 14)
    columns = [npt.additive("y ~ s(a, b, df=9)", data.assign(y=y)) for y in np.eye(14)]
    assert np.trace([model.fitted for model in columns]) == pytest.approx(10)


def test_concurvity_widens_the_bands():
    data = simulated(lambda a, b: np.sin(3 * a))
    data["near"] = data.a + 1e-3 * data.b
    apart, close = (npt.additive(f"y ~ s(a) + s({x})", data) for x in ["b", "near"])
    assert np.std(close.fitted - data.m) < 0.07
    assert close.component("a").se.mean() > 50 * apart.component("a").se.mean()


@pytest.mark.parametrize("formula", [GIVEN, CHOSEN, "mpg ~ s(hp, qsec) + wt"])
def test_follows_units_and_ignores_order(formula):
    other = CARS.assign(hp=1e15 * CARS.hp + 1.7e18, qsec=CARS.qsec / 1e6)
    other = other.assign(mpg=1e3 * CARS.mpg + 1e9).iloc[::-1, ::-1]
    fitted = (npt.additive(formula, other).fitted[::-1] - 1e9) / 1e3
    assert_allclose(fitted, npt.additive(formula, CARS).fitted, rtol=1e-5)


@pytest.mark.parametrize("truth", [lambda a, b: 0 * a, lambda a, b: 3 * a - b])
def test_no_noise(truth):
    data = simulated(truth, sd=0)
    model = npt.additive("y ~ s(a) + s(b)", data)
    assert_allclose(model.fitted, data.m, atol=1e-12)
    assert_allclose(model.df, 1, atol=0.01)
    assert "AIC" in repr(model.summary())


def test_a_far_outlier():
    data = simulated(lambda a, b: np.sin(3 * a) + b**2)
    data.loc[0, "a"] = 99999
    model = npt.additive("y ~ s(a) + s(b)", data)
    assert np.std((model.fitted - data.m)[1:]) < 0.08
    assert model.plot(plt.figure().add_subplot(), term="a").get_xlim()[1] < 2
    plt.close("all")
    surface = npt.additive("y ~ s(a, b)", data)
    assert np.std((surface.fitted - data.m)[1:]) < 0.13


def test_more_terms_than_the_rows_can_bear():
    model = npt.additive("mpg ~ s(hp) + s(wt) + s(qsec) + s(disp)", CARS.head(8))
    assert model.df_resid > 0


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("s(cyl, df=4)", r"df in s\(cyl, df=4\) can be at most 2"),
        ("s(hp, df=0)", "must be from 1"),
        ("s(hp, wt, df=1)", "must be from 2"),
        ("s(hp, df=16) + s(wt, df=16)", "needs more rows"),
        ("s(hp) + hp", "redundant"),
        ("s(gear, df=2) + I(gear**2)", "cannot tell"),
        ("s(horses)", "no column 'horses'"),
        ("s(gappy)", "'gappy'.* 1 missing"),
    ],
)
def test_refuses(terms, message):
    data = CARS.assign(gappy=CARS.hp.shift())
    with pytest.raises(ValueError, match=message):
        npt.additive(f"mpg ~ {terms}", data)


def test_plots_show_the_components():
    model = npt.additive(GIVEN + " + s(drat, disp, df=4) + poly(carb, 2)", CARS)
    axes = model.plot()
    labels = ["qsec", "hp", "wt", "C(cyl)", "drat", "carb"]
    assert [ax.get_xlabel() for ax in axes] == labels
    points, rug, curve = axes[1].lines
    assert_allclose(points.get_ydata(), model.component("hp").partial_residual)
    assert_allclose(rug.get_xdata(), CARS.hp)
    assert_allclose(curve.get_ydata(), model.component("hp", curve.get_xdata()).effect)
    by_level = model.components["C(cyl)"].groupby(CARS.cyl).mean()
    assert_allclose(axes[3].lines[1].get_ydata().astype(float), by_level)
    plt.close("all")


def test_a_dummy_is_drawn_as_two_levels(ax):
    data = CARS.assign(heavy=1 * (CARS.wt > 3))
    model = npt.additive("mpg ~ s(hp) + heavy", data)
    marks = model.plot(ax, term="heavy").lines[1]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["0", "1"]
    assert marks.get_linestyle() == "None"
    assert np.diff(marks.get_ydata()) == pytest.approx(model.params["heavy"])
    with pytest.raises(ValueError, match="term must be one of"):
        model.plot(term="wt")


def test_plot_takes_axes_first(ax):
    assert npt.additive("mpg ~ s(hp)", CARS).plot(ax, color="red") == [ax]
    assert ax.lines[-1].get_color() == "red"
    for slip in (ax, "hp"):
        with pytest.raises(ValueError, match=r"plot\(ax, term='s\(hp\)'\)"):
            npt.additive("mpg ~ s(hp) + wt", CARS).plot(slip)


def test_pickles():
    model = npt.additive("mpg ~ s(hp) + s(wt, qsec) + C(cyl)", CARS)
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(CARS), model.fitted)


@pytest.mark.parametrize(
    "formula", ["s(a, b)", "s(a, df=8) + s(a, b)", "s(a, b, df=20)"]
)
def test_a_refit_keeps_a_surface_that_bends_one_way(formula):
    data = simulated(lambda a, b: np.sin(6 * a) * (2 + b), sd=0.1)
    model = npt.additive(f"y ~ {formula}", data)
    assert_allclose(model.refit().refit().fitted, model.fitted, atol=1e-3)
    at = data[:5]
    draws = npt.bootstrap(model, points=at, repeats=20, rng=0).replicates
    assert_allclose(draws.mean(axis=0), model.predict(at), atol=0.15)


def test_copied_rows_give_the_surface_that_the_originals_do():
    data = simulated(lambda a, b: np.sin(3 * a) + b, 60)
    copied = npt.additive("y ~ s(a, b)", pd.concat(3 * [data]))
    assert_allclose(
        copied.fitted[:60], npt.additive("y ~ s(a, b)", data).fitted, atol=0.01
    )
