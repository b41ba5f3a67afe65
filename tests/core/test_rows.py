"""Pooling and the window, against pandas and the literal sums."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import npteach as npt
from npteach.core.rows import Rows
from npteach.core.window import Window


def rows_of(seed, n):
    rng = np.random.default_rng(seed)
    x = rng.standard_cauchy(n)
    return Rows(x, np.sin(x) + rng.normal(size=n), rng.exponential(size=n))


@given(st.integers(0, 99), st.sampled_from([0, 1e-6, 0.1, 50]), st.sampled_from([1, 4]))
def test_cells_are_narrow_runs_that_hold_their_rows_totals(seed, width, least):
    rows = rows_of(seed, 300)
    cells = rows.pooled(width, small=1, least=least)
    table = pd.DataFrame(
        {"x": rows.x, "w": rows.w, "wx": rows.w * rows.x, "wy": rows.w * rows.y}
    )
    groups = table.groupby(cells.label)
    sums = groups.sum()
    assert_allclose([cells.weight, cells.total], [sums.w, sums.wy])
    assert_allclose(cells.x, sums.wx / sums.w, atol=1e-9)
    assert np.all(np.diff(cells.label[np.argsort(rows.x)]) >= 0)
    assert np.max(groups.x.max() - groups.x.min()) <= width


@given(st.integers(0, 99), st.integers(1, 40))
def test_between_is_a_binary_search(seed, size):
    rows, edges = rows_of(seed, 200), np.linspace(-3, 3, size)
    expected = np.unique(np.searchsorted(edges, rows.x, "right"), return_inverse=True)
    assert_array_equal(rows.pooled().between(edges).label, expected[1])


@given(st.integers(0, 99), st.sampled_from(list(npt.KERNELS.values())))
def test_a_window_gives_the_literal_sum_with_a_bandwidth_for_each_point(seed, K):
    rows, t = rows_of(seed, 6000), np.linspace(-9, 9, 25)
    h = np.geomspace(0.05, 20, 25)
    found = Window(rows, K, 0.05).apply(
        lambda v, near: np.vecdot(K(v), near.weight), t, h
    )
    expected = K((rows.x - t[:, None]) / h[:, None]) @ rows.w
    assert_allclose(found, expected, rtol=0, atol=1e-4 * expected.max())


def test_a_large_spline_is_that_of_the_rows_themselves(monkeypatch):
    rows = rows_of(0, 50_000)
    x, t = np.arctan(rows.x), np.linspace(-1.5, 1.5, 30)
    pooled = npt.smoothing_spline(x, rows.y, weights=rows.w)
    monkeypatch.setattr("npteach.regression.spline.SMALL", 50_000)
    whole = npt.smoothing_spline(x, rows.y, pooled.df, weights=rows.w)
    assert_allclose(pooled(t), whole(t), atol=0.01 * rows.y.std())
    assert_allclose(pooled.leverage.sum(), pooled.df, rtol=1e-3)
    assert_allclose(pooled.weights(t) @ rows.y, pooled(t), atol=1e-3 * rows.y.std())
