import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from npteach.core.binning import chunked, count_up_to, linear_bins


@given(st.integers(1, 300), st.integers(0, 99))
def test_counting_agrees_with_searchsorted(size, seed):
    rng = np.random.default_rng(seed)
    marks, t = np.sort(rng.integers(50, size=size)), rng.integers(-2, 52, 2500)
    t = np.r_[t, np.inf]
    assert_array_equal(count_up_to(marks, t), np.searchsorted(marks, t, "right"))


@pytest.mark.parametrize("n", [0, 5, 70_000])
def test_chunks_join_up(n):
    t = np.arange(n)
    assert_array_equal(chunked(lambda t: np.array([t, -t]), t), [t, -t])


def test_linear_bins_are_sums_of_triangles():
    x, w = np.random.default_rng(0).uniform(3, 7, (2, 40_000))
    triangles = (1 - np.abs(x - np.arange(3, 7.6, 0.5)[:, None]) / 0.5).clip(0)
    expected = [triangles.sum(axis=1), triangles @ w]
    assert_allclose(linear_bins(x, [None, w], 3, 0.5, 10), expected, rtol=1e-10)
