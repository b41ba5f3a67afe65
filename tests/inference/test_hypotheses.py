"""The two tests against their literal statistics, and short size and power studies."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import npteach as npt
from npteach.inference.modes import null_quantiles

GALAXIES = npt.datasets.galaxies().velocity.to_numpy()


def count_modes(x, h):
    t = np.linspace(x.min() - h, x.max() + h, 4000)
    rising = np.diff(stats.norm.pdf(t[:, None], x, h).sum(axis=1)) > 0
    return np.sum(rising[:-1] & ~rising[1:])


def rejections(test, repeats):
    return np.mean(npt.monte_carlo(lambda rng: test(rng).p_value, repeats, 0) <= 0.05)


@pytest.mark.parametrize("modes", range(1, 5))
def test_a_mode_appears_just_below_the_critical_bandwidth(modes):
    h = npt.mode_test(GALAXIES, modes, repeats=1, rng=0).critical_bandwidth
    assert count_modes(GALAXIES, 1.005 * h) <= modes < count_modes(GALAXIES, 0.995 * h)


def test_two_points_merge_at_half_their_distance():
    assert npt.mode_test([3, 3, 7, 7], repeats=9).statistic == pytest.approx(
        2, rel=0.005
    )


def test_a_far_outlier_is_no_mode():
    near = npt.mode_test(GALAXIES, 2, repeats=1).statistic
    far = npt.mode_test(np.r_[GALAXIES, 1e12], 2, repeats=1).statistic
    assert far == pytest.approx(near, rel=0.005)


def test_a_large_sample_has_the_critical_bandwidth_of_its_law():
    z = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    # Two equal normals, 4 apart, merge when their sd reaches 2.
    h = npt.mode_test(np.r_[z, z + 4], repeats=1).statistic
    assert h == pytest.approx(np.sqrt(2**2 - 1), rel=0.005)


def test_a_far_outlier_leaves_the_evidence_for_two_modes():
    z = stats.norm.ppf((np.arange(40) + 0.5) / 40)
    for x in np.r_[z, z + 5], np.r_[z, z + 5, 40]:
        assert npt.mode_test(x, repeats=199, rng=0).p_value <= 0.02


def test_the_null_density_finds_the_steps_of_a_step_density():
    levels, edges = [0, 0.1, 0.6, 0.7, 1], [0, 2, 3, 6, 7]  # It has two modes.
    x = np.interp(np.sort(np.random.default_rng(0).random(20_000)), levels, edges)
    quantiles = null_quantiles(x, np.array([7_000, 17_000]))
    truth = np.interp(np.linspace(0, 1, 20_002), levels, edges)
    assert np.mean(np.abs(quantiles - truth)) < 0.03
    assert len(np.unique(np.diff(quantiles).round(9))) == 4


@pytest.mark.parametrize("seed", range(20))
def test_a_tiny_or_tied_sample_gets_a_p_value(seed):
    rng = np.random.default_rng(seed)
    x = np.r_[0, 1, rng.poisson(3, seed) ** (1 + seed % 3)]
    test = npt.mode_test(x, repeats=9, rng=rng)
    assert np.isfinite(test.null_draws).all() and 0 < test.p_value <= 1


def test_the_mode_test_holds_its_size_and_has_power():
    def test(draw):
        return lambda rng: npt.mode_test(draw(rng), repeats=19, rng=rng)

    half = np.arange(500) % 2
    assert rejections(test(lambda rng: rng.standard_t(2, 200)), 100) <= 0.08
    assert rejections(test(lambda rng: rng.random(500)), 100) <= 0.08
    tower = test(lambda rng: rng.normal(0, 0.1, 500) + rng.uniform(-1, 1, 500) * half)
    assert rejections(tower, 100) <= 0.08  # One peak on flat shoulders.
    assert rejections(test(lambda rng: rng.binomial(8, 0.5, 3000)), 25) <= 0.08
    assert rejections(test(lambda rng: npt.marron_wand(7).sample(200, rng)), 20) > 0.9


@pytest.mark.parametrize("degree", [0, 1, 3])
def test_the_specification_statistic_is_its_formula(degree):
    x, y = npt.datasets.mcycle()[["times", "accel"]].to_numpy().T
    # Each sd is that of the nearest n^(2/3) residuals, and of one average residual.
    squares = pd.Series(y - np.polyval(np.polyfit(x, y, degree), x)) ** 2
    ties, size = squares.groupby(x).transform("mean").to_numpy(), 133 ** (2 / 3)
    middle = stats.rankdata(x)[:, None] - 0.5
    share = np.clip(size / 2 + 0.5 - np.abs(np.arange(133) + 0.5 - middle), 0, 1)
    sd = np.sqrt((share @ ties + squares.mean()) / (share.sum(axis=1) + 1))
    sd = np.maximum(sd, np.median(sd))
    e = (y - np.polyval(np.polyfit(x, y, degree, w=1 / sd), x)) / sd
    terms = stats.norm.pdf((x - x[:, None]) / 3) * np.outer(e, e)
    np.fill_diagonal(terms, 0)
    test = npt.specification_test(x, y, degree, bandwidth=3, repeats=9, rng=0)
    literal = terms.sum() / np.sqrt(2 * np.sum(terms**2))
    assert test.statistic == pytest.approx(literal, rel=0.005)
    assert test.p_value == 0.1


def test_the_specification_test_holds_its_size_and_has_power():
    def test(bend):
        def run(rng):
            x = rng.random(100)
            y = x + bend * x**2 + x * rng.normal(size=100)
            return npt.specification_test(x, y, repeats=39, rng=rng)

        return run

    assert 0.03 <= rejections(test(0), 500) <= 0.08
    assert rejections(test(6), 40) > 0.9


@given(st.integers(-9, 9), st.integers(0, 99))
def test_both_follow_the_units_and_ignore_row_order(power, seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 50))
    x, unit, options = x.round(1), 10.0**power, {"repeats": 5, "rng": seed}
    moved = unit * (x[::-1] + 50)
    a, b = npt.mode_test(x, **options), npt.mode_test(moved, **options)
    assert b.null_draws == pytest.approx(unit * a.null_draws, rel=0.02)
    a = npt.specification_test(x, y, **options)
    b = npt.specification_test(moved, (y[::-1] + 3 * x[::-1]) / unit, **options)
    assert b.null_draws == pytest.approx(a.null_draws, abs=1e-6)


def test_the_null_draws_are_drawn(ax):
    test = npt.mode_test(GALAXIES, repeats=19, rng=0)
    assert test.plot(ax).lines[0].get_xdata()[0] == test.statistic
    assert sum(bar.get_height() for bar in ax.patches) == 19


def test_refusals_name_the_cause():
    x = np.arange(10.0)
    with pytest.raises(ValueError, match="all equal"):
        npt.mode_test(0 * x)
    with pytest.raises(ValueError, match="fewer than the 10 distinct"):
        npt.mode_test(x, 10)
    with pytest.raises(ValueError, match="at least 3 distinct"):
        npt.specification_test(x > 4, x)
    with pytest.raises(ValueError, match="fits y exactly"):
        npt.specification_test(x, 0.1 + 0.3 * x)
    with pytest.raises(ValueError, match="without neighbours"):
        npt.specification_test(x, x**2, bandwidth=0.01)
