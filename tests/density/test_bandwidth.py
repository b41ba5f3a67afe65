import json
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

import npteach as npt
from npteach.density.bandwidth import METHODS

R = json.loads((Path(__file__).parents[1] / "reference/density.json").read_bytes())
faithful = npt.datasets.faithful()
running = npt.NormalMixture([0.5, 0.5], [-2, 4], [2, 1])
every_method = pytest.mark.parametrize("method", METHODS)
every_kernel = pytest.mark.parametrize("kernel", npt.KERNELS)


def column(case):
    return getattr(npt.datasets, case["data"])()[case["column"]]


@pytest.mark.parametrize("case", R["rules"])
def test_rules_match_r(case):
    assert npt.select_bandwidth(column(case), "silverman") == pytest.approx(
        case["nrd0"]
    )
    assert npt.select_bandwidth(column(case), "sj") == pytest.approx(
        case["sj"], rel=1e-3
    )


@pytest.mark.parametrize("case", R["cross_validated"])
@pytest.mark.parametrize("method", ["lscv", "mlcv"])
def test_cross_validation_matches_r(case, method):
    h = npt.select_bandwidth(column(case), method)
    assert h == pytest.approx(case[method], rel=1e-3)


def test_published_values_for_old_faithful():
    select = npt.select_bandwidth
    assert select(faithful.eruptions, "silverman") == pytest.approx(0.33477703)
    assert select(faithful.eruptions, "lscv") == pytest.approx(0.1026267)
    assert select(faithful.waiting, "lscv") == pytest.approx(2.639415)


@every_kernel
def test_the_normal_rule_minimises_amise_for_a_normal(kernel):
    x = running.sample(272, rng=0)
    normal = npt.NormalMixture([1], [0], [x.std(ddof=1)])
    h = npt.select_bandwidth(x, "normal", kernel)
    assert h == pytest.approx(normal.amise_bandwidth(272, kernel))


@every_kernel
def test_the_criteria_are_their_definitions(kernel):
    x = running.sample(25, rng=0)
    x[0] = x[1]
    t = np.linspace(-40, 40, 80_001)

    def left_out(h):
        return [npt.kde(np.delete(x, i), h, kernel)(x[i]) for i in range(25)]

    f = npt.kde(x, "lscv", kernel)
    h = f.search.points[-8]
    squared = np.trapezoid(npt.kde(x, h, kernel)(t) ** 2, t)
    expected = squared - 2 * np.mean(left_out(h))
    assert f.search.values[-8] == pytest.approx(expected, abs=2e-5)
    f = npt.kde(x, "mlcv", kernel)
    assert f.search.values[2] == pytest.approx(
        -np.log(left_out(f.search.points[2])).mean()
    )


@every_kernel
def test_rounding_makes_no_false_dip_for_any_kernel(kernel):
    f = npt.kde(faithful.waiting, "lscv", kernel)
    assert f.search.best == pytest.approx(2.639415 * f.kernel.from_gaussian)
    assert f.bandwidth == (4.5 if kernel == "rectangular" else f.search.best)


@pytest.mark.parametrize("exact", [False, True])
def test_likelihood_stays_finite_for_an_isolated_value(exact):
    x = np.r_[np.random.default_rng(0).normal(size=2500), 1e4]
    search = npt.kde(x, "mlcv", exact=exact).search
    terms = stats.norm.logpdf(x, x[:, None], search.best)
    np.fill_diagonal(terms, -np.inf)
    expected = np.log(2500) - special.logsumexp(terms, axis=1).mean()
    assert search.minimum == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", ["sj", "lscv"])
@pytest.mark.parametrize("draw", ["standard_normal", "standard_cauchy", "lognormal"])
def test_binning_hardly_moves_the_choice(method, draw):
    x = getattr(np.random.default_rng(0), draw)(size=600)
    exact = npt.select_bandwidth(x, method, exact=True)
    assert npt.select_bandwidth(x, method) == pytest.approx(exact, rel=5e-3)


def test_lscv_finds_groups_far_narrower_than_the_spread():
    x = np.random.default_rng(0).normal(size=1000)
    alone = npt.select_bandwidth(x, "lscv")
    assert npt.select_bandwidth(np.r_[x, 1e6 - x], "lscv") == pytest.approx(
        alone, rel=0.02
    )


@pytest.mark.parametrize("n", [100, 10**6])
def test_rounded_data_do_not_give_a_comb(n):
    x = np.round(np.random.default_rng(0).normal(50, 2, n))
    with pytest.warns(UserWarning, match="no interior minimum"):
        assert npt.select_bandwidth(x, "lscv") == npt.select_bandwidth(x, "sj")
    for data in (x, np.r_[x, 50.01]):
        f = npt.kde(data)
        assert f.bandwidth >= 0.5
        on, between = f(np.arange(30, 70)).sum(), f(np.arange(30.5, 70)).sum()
        assert on / between < 1.03
    floor = 0.5 * npt.KERNELS["biweight"].from_gaussian
    assert all(npt.select_bandwidth(x, m, "biweight") >= floor for m in ("sj", "mlcv"))


@pytest.mark.filterwarnings("ignore:The cross-validation criterion")
@every_method
@pytest.mark.parametrize("step", [1, 0.1, 60])
def test_a_rule_gives_a_box_that_is_level_on_evenly_rounded_data(method, step):
    x, t = step * np.tile(np.arange(40), 100), step * np.r_[15:25, 15.013:25:0.1]
    assert npt.naive(x, method)(t) == pytest.approx(1 / (40 * step))


def test_adaptive_and_joint_boxes_are_flat_across_each_rounding_step():
    X = np.round(np.random.default_rng(0).normal(50, 2, (5000, 2)))
    t = np.arange(46, 55)[:, None] + [0, -0.45, -0.2, 0.3, 0.45]
    adaptive = npt.adaptive_kde(X[:, 0], kernel="rectangular")
    joint = npt.multivariate_kde(X, kernel="rectangular")
    for values in adaptive(t), adaptive.refit(X[:, 1])(t), joint(np.dstack([t, t])):
        assert np.ptp(values, axis=1).max() < 1e-12 < values.min()


@every_method
@pytest.mark.parametrize("n", [60, 700])
def test_rows_with_no_weight_are_absent(method, n):
    x = running.sample(n, rng=0)
    weighted = npt.kde(np.r_[x, 5 * x], method, weights=np.repeat([7, 0], n))
    assert weighted.bandwidth == pytest.approx(
        npt.select_bandwidth(x, method), rel=1e-4
    )


def test_weights_set_the_effective_sample_size():
    x, w = running.sample(200, rng=0), np.arange(1.0, 201)
    theirs = stats.gaussian_kde(x, "silverman", weights=w).covariance[0, 0] ** 0.5
    assert npt.select_bandwidth(x, "normal", weights=w) == pytest.approx(theirs)


@pytest.mark.parametrize("gap", [1e2, 1e4, 1e9])
def test_the_default_resolves_groups_that_lie_far_apart(gap):
    groups = npt.NormalMixture([1, 1], [0, gap], [1, 1])
    h = npt.select_bandwidth(groups.sample(2000, rng=0))
    assert h == pytest.approx(groups.amise_bandwidth(2000), rel=0.25)


def test_one_dominant_weight_does_not_collapse_the_bandwidth():
    x, w = np.random.default_rng(0).normal(size=300), np.r_[1000, np.ones(299)]
    assert npt.select_bandwidth(x, weights=w) > npt.select_bandwidth(x) / 2
