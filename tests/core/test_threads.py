"""A fit uses one BLAS thread, and leaves the caller's setting as it was."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import npteach as npt
from npteach.core.threads import one_thread


def threads():
    return {
        lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"
    }


def test_the_callers_setting_returns_after_a_fit_and_after_an_error():
    crash = npt.datasets.mcycle()
    npt.smoothing_spline(crash.times, crash.accel)  # This loads both libraries.
    with threadpool_limits(2, "blas"):
        before = threads()
        with one_thread():
            assert threads() <= {1}
        npt.smoothing_spline(crash.times, crash.accel, quantile=0.5)
        with pytest.raises(ValueError, match="separation"):
            npt.additive("I(times > 20) ~ times", crash, family="binomial")
        assert threads() == before
