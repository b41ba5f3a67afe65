"""Bands against their literal formulas, simulation, and invariances."""

import pickle
import tracemalloc
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from statsmodels.stats.proportion import proportion_confint

import npteach as npt
from npteach.inference.bands import critical_value

SMOOTHERS = [
    npt.nadaraya_watson,
    npt.local_polynomial,
    partial(npt.local_polynomial, degree=3, kernel="biweight"),
    npt.gasser_muller,
    npt.priestley_chao,
    npt.smoothing_spline,
]
ESTIMATORS = [lambda x, y: npt.kde(x), *SMOOTHERS]
T = np.linspace(0.1, 0.9, 17)


def wave(rng, n=200):
    rng = np.random.default_rng(rng)
    x = rng.random(n)
    return x, np.sin(6 * x) + (0.1 + 0.5 * x) * rng.normal(size=n)


def covers(band, truth):
    return (band.lower <= truth) & (truth <= band.upper)


@pytest.mark.parametrize("kernel", npt.KERNELS)
def test_a_density_band_is_a_mean_of_bumps_and_its_standard_error(kernel):
    x = npt.marron_wand(6).sample(150, rng=0)
    f = npt.kde(x, kernel=kernel)
    for correct in (False, True):
        band = npt.confidence_band(f, points=T, correct_bias=correct)
        h = 0.8 * npt.select_bandwidth(x) if correct else f.bandwidth
        v = (x - T[:, None]) / h
        bumps = ((3 - v**2) / 2 * stats.norm.pdf(v) if correct else f.kernel(v)) / h
        assert band.bandwidth == pytest.approx(h)
        assert band.centre == pytest.approx(bumps.mean(axis=1))
        assert band.standard_error == pytest.approx(stats.sem(bumps, axis=1, ddof=0))


def test_a_weighted_density_has_the_sandwich_standard_error():
    x, w = np.random.default_rng(0).random((2, 150))
    f = npt.kde(x, 0.1, weights=w, bounds=(0, 1))
    band = npt.confidence_band(f, points=0.05, correct_bias=False)
    bumps = sum(stats.norm.pdf(image, 0.05, 0.1) for image in (x, -x))
    mean = sm.WLS(bumps, np.ones(150), w).fit(cov_type="HC0")
    assert band.centre == pytest.approx(mean.params)
    assert band.standard_error == pytest.approx(mean.bse)


def test_the_correction_recovers_a_sloping_density_up_to_its_bounds():
    law, t = stats.beta(1, 3), np.array([-0.1, 0, 0.02, 0.5, 0.9])
    f = npt.kde(law.ppf((np.arange(20_000) + 0.5) / 20_000), 0.05, bounds=(0, 1))
    band = npt.confidence_band(f, points=t)
    assert band.centre == pytest.approx(law.pdf(t), abs=1e-3)
    assert band.upper[0] == 0
    assert f(0) < 2.8  # Reflection alone falls well short of 3.


def test_rounded_data_give_no_comb():
    x = np.round(4 * stats.norm.ppf((np.arange(50_000) + 0.5) / 50_000))
    t = np.linspace(-4, 4, 33)
    band = npt.confidence_band(npt.kde(x), points=t)
    # The mean of (3 − v²)φ(v)/2 at h = 0.75, had the data not been rounded.
    s2 = 4**2 + 0.75**2
    mean = stats.norm.pdf(t, 0, s2**0.5) * (1 + 0.75**2 * (1 - t**2 / s2) / (2 * s2))
    assert band.centre == pytest.approx(mean, rel=1e-3)


def test_the_upper_limit_with_no_data_is_about_three_rows():
    band = npt.confidence_band(npt.kde(np.linspace(0, 1, 100)), points=9)
    count = (
        100 * band.upper * band.bandwidth / (27 / 16 * npt.KERNELS["gaussian"].kappa1)
    )
    assert band.lower == 0
    assert 2.5 < count < 3.7  # Jeffreys's limit for a Poisson mean, and the exact one.


@pytest.mark.parametrize("smoother", SMOOTHERS[:-1])
def test_a_regression_band_is_centred_on_a_local_quadratic(smoother):
    x, y = wave(0)
    x = x.round(2)
    m = smoother(x, y)
    band = npt.confidence_band(m, points=T)
    for t, h, centre in zip(T, band.bandwidth, band.centre):
        fit = np.polyfit(x - t, y, 2, w=stats.norm.pdf(x, t, h) ** 0.5)
        assert centre == pytest.approx(fit[-1])
    plain = npt.confidence_band(m, points=T, correct_bias=False)
    assert plain.centre == pytest.approx(m(T))


@pytest.mark.parametrize(
    "mean, draw",
    [
        (0.02, lambda rng: rng.random(300) < 0.02),
        (0.1, lambda rng: rng.random(300) < 0.1),
        (0.15, lambda rng: rng.poisson(0.15, 300)),
        (0.3, lambda rng: 6 * rng.poisson(0.05, 300)),
    ],
)
def test_a_band_covers_the_rate_of_a_rare_event(mean, draw):
    def experiment(rng):
        y = draw(rng)
        if not y.any():
            return False  # There is then no band.
        fit = npt.smoothing_spline(rng.random(300), y)
        return covers(npt.confidence_band(fit, points=T, simultaneous=True), mean).all()

    assert npt.monte_carlo(experiment, 100, rng=0).mean() > 0.88  # 3 s.e. below 0.95.


@pytest.mark.parametrize("level", [0.9, 0.99])
def test_the_critical_value_is_just_above_a_simulated_one(level):
    t = np.linspace(0, 20, 100)
    C = np.exp(-((t - t[:, None]) ** 2) / 2)
    z = np.random.default_rng(0).multivariate_normal(0 * t, C, 20_000, method="eigh")
    excess = critical_value(np.diag(C, 1), level) - np.quantile(abs(z).max(1), level)
    assert -0.04 < excess < 0.06


def test_a_simultaneous_band_depends_on_the_points_but_not_on_their_order():
    band = partial(
        npt.confidence_band, npt.smoothing_spline(*wave(0)), simultaneous=True
    )
    assert band(points=[0.5, 0.5]).critical_value == pytest.approx(1.959964)
    assert band(points=T[::-1]).upper == pytest.approx(band(points=T).upper[::-1])
    coarse, fine = (band(points=np.linspace(0.1, 0.9, k)) for k in (100, 2000))
    assert 0 < fine.critical_value - coarse.critical_value < 0.01


@pytest.mark.parametrize("kind", ["density", "regression"])
def test_a_short_coverage_study(kind):
    law = npt.marron_wand(7)
    t = T if kind == "regression" else np.linspace(-2.5, 2.5, 21)
    truth = np.sin(6 * t) if kind == "regression" else law.pdf(t)

    def experiment(rng):
        if kind == "regression":
            fit = npt.local_polynomial(*wave(rng, 300), bandwidth=0.05)
        else:
            fit = npt.kde(law.sample(300, rng), "silverman")
        band = partial(npt.confidence_band, fit, points=t)
        bands = band(), band(simultaneous=True), band(correct_bias=False)
        return [covers(b, truth) for b in bands]

    each, jointly, plain = npt.monte_carlo(experiment, 200, rng=0).swapaxes(0, 1)
    assert 0.92 < each.mean() < 0.98
    assert each.mean(axis=0).min() > 0.89  # Four standard errors below 0.95.
    assert jointly.all(axis=1).mean() > 0.9
    assert plain.mean(axis=0).min() < 0.89


@given(
    st.sampled_from([0, 2, 6]), st.integers(-9, 9), st.integers(0, 99), st.booleans()
)
def test_bands_follow_the_units_and_ignore_row_order(which, power, seed, correct):
    (x, y), unit = wave(seed, 60), 10.0**power
    x = x.round(2)
    band = partial(npt.confidence_band, simultaneous=True, correct_bias=correct)
    fit = ESTIMATORS[which]
    a = band(fit(x, y), points=T)
    b = band(fit(unit * (x[::-1] + 50), y[::-1] / unit), points=unit * (T + 50))
    assert unit * b.upper == pytest.approx(a.upper, abs=1e-3, nan_ok=True)


@pytest.mark.parametrize("which", [0, 2, 6])
def test_pooling_close_rows_hardly_moves_a_band(which, monkeypatch):
    fit = ESTIMATORS[which](*wave(0, 6000))
    pooled = npt.confidence_band(fit, points=T)
    monkeypatch.setattr("npteach.core.rows.has_few_values", lambda *_: True)
    monkeypatch.setattr("npteach.core.rows.Cells.between", lambda cells, _: cells)
    full = npt.confidence_band(fit, points=T)
    assert np.all(abs(pooled.upper - full.upper) < 0.05 * full.standard_error)


@pytest.mark.parametrize("which", [0, 2])
def test_memory_is_linear(which):
    fit = ESTIMATORS[which](*wave(0, 300_000))
    tracemalloc.start()
    npt.confidence_band(fit, simultaneous=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * fit.x.nbytes


def test_a_band_draws_and_pickles(ax):
    band = npt.confidence_band(npt.kde(npt.datasets.faithful().waiting))
    band = pickle.loads(pickle.dumps(band))
    assert band.plot(ax).get_xlabel() == "waiting"
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == band.upper.max()


def test_refusals_name_the_cause():
    x, y = wave(0, 20)
    with pytest.raises(TypeError, match="Histogram.*bootstrap"):
        npt.confidence_band(npt.histogram(x))
    with pytest.raises(ValueError, match="such as 0.95"):
        npt.confidence_band(npt.kde(x), 95)
    with pytest.raises(ValueError, match="all equal"):
        npt.confidence_band(npt.kde([1, 1, 1], 1))
    with pytest.raises(ValueError, match="noise cannot be measured"):
        npt.confidence_band(npt.nadaraya_watson(x, y, 1e-6))


def test_a_spline_band_is_centred_on_a_tapered_spline_with_more_df():
    x, y = wave(0, 30)
    knots = np.sort(x)
    basis = CubicSpline(knots, np.eye(30), bc_type="natural")
    t = np.linspace(knots[:-1], knots[1:], 201)[1::2]  # The midpoint rule.
    u = (t.mean(axis=0) - knots[0]) / np.ptp(knots)
    bends, line = basis(t, 2), np.vander(knots, 2)

    def smoother(taper, measure, goal):
        K = np.einsum("i,tij,tik->jk", np.diff(knots) * taper, bends, bends)
        rho, U = np.linalg.eigh(K)
        rho[:2] = 0
        penalty = brentq(lambda v: measure(U / (1 + v * rho) @ U.T) - goal, 0, 1)
        return U / (1 + penalty * rho) @ U.T

    def median_leverage(S):
        return np.median(np.diag(S - line @ np.linalg.pinv(line)))

    goal = 1.25 * median_leverage(smoother(1, np.trace, 6)) + 4 / 30
    fitted = smoother((u * (1 - u)) ** 2, median_leverage, goal) @ y[np.argsort(x)]
    band = npt.confidence_band(npt.smoothing_spline(x, y, df=6), points=knots)
    assert band.centre == pytest.approx(fitted, abs=1e-4)


def test_a_spline_band_covers_a_curve_that_bends_most_at_a_crowded_end():
    def whole(rng):
        x = rng.lognormal(size=500)
        m = npt.smoothing_spline(x, rng.normal(np.log(x), 0.5))
        band = npt.confidence_band(m, simultaneous=True)
        return covers(band, np.log(band.points)).all()

    assert npt.monte_carlo(whole, 40, 0).mean() > 0.84  # 3 s.e. below 0.95.


@pytest.mark.parametrize("n, df", [(5, 2), (30, 24)])
def test_a_bands_centre_is_rougher_than_the_fit_but_leaves_residuals(n, df):
    fit = npt.smoothing_spline(*wave(0, n), df)
    assert df < fit.rougher().df < (df + n) / 2 + 1e-6
    assert np.isfinite(npt.confidence_band(fit).upper).all()


def test_a_long_flat_tail_does_not_hide_the_bends_where_the_rows_crowd():
    def m(x):
        return 1.5 * x / (x + 0.12) - 0.9 * np.exp(-(((x - 0.6) / 0.17) ** 2))

    def whole(rng):
        x = rng.wald(0.45, 0.7, 100)
        fit = npt.smoothing_spline(x, rng.normal(m(x), 0.6))
        band = npt.confidence_band(fit, simultaneous=True)
        return covers(band, m(band.points)).all()

    assert npt.monte_carlo(whole, 40, 0).mean() > 0.84


@pytest.mark.parametrize("law", [stats.weibull_min(1.5), stats.halfnorm()])
def test_a_band_covers_a_density_that_begins_with_a_corner_or_a_jump(law):
    def whole(rng):
        f = npt.kde(law.rvs(2000, random_state=rng))
        band = npt.confidence_band(f, simultaneous=True)
        return covers(band, law.pdf(band.points)).all()

    assert npt.monte_carlo(whole, 40, 0).mean() > 0.84


def test_a_quantile_that_may_be_beyond_all_the_data_has_no_band():
    enough, few = (npt.smoothing_spline(*wave(0, n), quantile=0.95) for n in (72, 71))
    assert 0.95**72 < 0.025 < 0.95**71
    assert np.isfinite(npt.confidence_band(enough).upper).all()
    with pytest.warns(UserWarning, match="at least 72 rows"):
        assert np.isnan(npt.confidence_band(few, simultaneous=True).upper).all()


def test_large_groups_get_the_standard_errors_of_their_means():
    x = np.repeat(np.arange(4.0), 100)
    y = x + 3**x * np.random.default_rng(0).uniform(-1, 1, 400)
    for m in npt.nadaraya_watson(x, y, 0.05), npt.smoothing_spline(x, y, df=4):
        se = stats.sem(y.reshape(4, 100), axis=1)
        assert npt.confidence_band(m).standard_error == pytest.approx(se, rel=1e-3)


def test_the_band_of_a_proportion_is_near_jeffreys_and_within_0_and_1():
    events = np.array([1, 5, 50, 99])
    y = (np.arange(100) < events[:, None]).ravel()
    band = npt.confidence_band(npt.nadaraya_watson(np.arange(400) // 100, y, 0.05))
    lower, upper = proportion_confint(events, 100, method="jeffreys")
    assert np.all((band.lower >= 0) & (band.upper <= 1))
    assert [*band.lower, *band.upper] == pytest.approx([*lower, *upper], abs=0.02)


@pytest.mark.parametrize("smoother", [npt.local_polynomial, npt.smoothing_spline])
def test_there_is_no_band_beyond_the_data_or_without_noise(smoother):
    x, y = wave(0)
    with pytest.warns(UserWarning, match="1 of the points"):
        band = npt.confidence_band(smoother(x, y), points=[0.2, 2], simultaneous=True)
    assert np.isnan(band.upper).tolist() == [False, True]
    with pytest.raises(ValueError, match="all equal.*noise"):
        npt.confidence_band(smoother(x, 0 * y))


def test_a_clustered_band_does_not_collapse_where_few_clusters_have_data():
    men = npt.datasets.wagepan()
    clustered, independent = (
        npt.confidence_band(
            npt.smoothing_spline(men.exper, men.lwage, df=11, cluster=cluster),
            correct_bias=False,
        ).standard_error
        for cluster in (men.nr, None)
    )
    assert np.all(clustered >= 0.99 * independent)
    assert clustered[5] > 1.1 * independent[5]


def test_clusters_never_narrow_the_default_band():
    men = npt.datasets.wagepan()
    y = men.lwage + 1e-9 * np.arange(len(men))  # Or equal rows would count as copies.
    clustered, independent = (
        npt.confidence_band(
            npt.smoothing_spline(men.exper, y, df=6, cluster=cluster)
        ).standard_error
        for cluster in (men.nr, None)
    )
    assert np.all(clustered >= 0.99 * independent)
    assert np.any(clustered > 1.1 * independent)


def test_quiet_clusters_get_the_design_effect_of_the_average_correlation():
    x, cluster = np.arange(800) // 400, np.arange(800) // 4
    y = (-1.0) ** np.where(x, cluster, np.arange(800))  # ρ is −1/3, and then 1.
    band = npt.confidence_band(npt.nadaraya_watson(x, y, 0.01, cluster=cluster))
    kish = 1 + (4 - 1) * np.array([1 / 3, 1])
    assert band.standard_error == pytest.approx(np.sqrt(kish / 400), rel=0.01)


def test_a_weighted_band_leans_as_the_weighted_residuals_do():
    x, y = np.arange(400) % 2, np.random.default_rng(0).exponential(size=400)
    w = np.where(y < 0.1, 30, 1) * (y < 1.5)  # A few low rows stand for many.
    y = np.where(y < 0.1, -5, y)
    band = npt.confidence_band(npt.nadaraya_watson(x, y, 0.01, weights=w))
    for k in (0, 1):
        wk, e = w[x == k], y[x == k] - band.centre[k]
        se = np.linalg.norm(wk * e) / wk.sum()
        assert band.standard_error[k] == pytest.approx(se, rel=0.15)
    assert np.all(band.centre - band.lower > band.upper - band.centre)


def test_a_band_covers_a_quantile_in_a_long_tail():
    def share(rng):
        x, law = np.linspace(0, 1, 400), stats.lognorm(0.6)
        y = np.sin(5 * x) + law.rvs(400, random_state=rng)
        band = npt.confidence_band(npt.smoothing_spline(x, y, quantile=0.95), points=T)
        return covers(band, np.sin(5 * T) + law.ppf(0.95)).mean()

    assert npt.monte_carlo(share, 20, 0).mean() > 0.9


@pytest.mark.parametrize(("n", "tau"), [(25, 0.5), (40, 0.9), (80, 0.95)])
def test_a_band_covers_a_quantile_with_few_rows_beyond_it(n, tau):
    def whole(rng):
        x = rng.random(n)
        m = npt.smoothing_spline(x, rng.normal(np.sin(4 * x), 0.5), quantile=tau)
        band = npt.confidence_band(m, simultaneous=True)
        return covers(band, stats.norm.ppf(tau, np.sin(4 * band.points), 0.5)).all()

    assert npt.monte_carlo(whole, 80, 0).mean() > 0.88  # 3 s.e. below 0.95.


def test_a_quantile_band_follows_the_units():
    x, y = wave(0, 400)
    plain, moved = (
        npt.confidence_band(npt.smoothing_spline(a * x, y + b, quantile=0.5))
        for a, b in [(1, 0), (3e7, 1e6)]
    )
    assert moved.upper - 1e6 == pytest.approx(plain.upper, abs=1e-5)
