"""What every estimate offers, whichever estimator made it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import npteach as npt

from .estimators import ESTIMATORS, TAKE_NO_DATA, every, sample

T = np.array([-0.7, 0.1, 0.9])


def test_every_public_name_is_registered():
    assert {e.name for e in ESTIMATORS} | TAKE_NO_DATA == set(npt.__all__)


@every()
def test_neither_alters_nor_follows_the_callers_data(e):
    mine, spare = e.arguments(*sample()), e.arguments(*sample())
    result = e.call(*mine)
    for argument, original in zip(mine, spare):
        assert_array_equal(argument, original)
        if not isinstance(argument, str):
            getattr(argument, "iloc", argument)[:] = 0.0
    assert_array_equal(e.read(result, T), e.read(e.call(*spare), T))


@every(but="select_bandwidth")
def test_pickles_and_is_immutable(e):
    result = e(*sample())
    copy = pickle.loads(pickle.dumps(result))
    assert_array_equal(e.read(copy, T), e.read(result, T))
    for each in (result, copy):
        with pytest.raises(AttributeError):
            setattr(each, next(iter(vars(each))), None)
        for name, value in vars(each).items():
            if isinstance(value, np.ndarray) and not name.startswith("_"):
                assert not value.flags.writeable, name


@every("curve")
def test_a_bootstrap_keeps_its_own_points(e):
    points = np.zeros((3, 2) if "columns" in e.traits else 3)
    draws = npt.bootstrap(
        e(*sample(), **{"k": 30} if "k" in e.traits else {}),
        points=points,
        repeats=2,
        rng=0,
    )
    points += 1
    assert not draws.points.any()


@every(but="select_bandwidth")
def test_repr_is_one_short_line(e):
    text = repr(e(*sample()))
    assert "\n" not in text and len(text) < 160 and " at 0x" not in text


@every("curve")
def test_a_point_gives_a_float_and_an_array_keeps_its_shape(e):
    f, point = e(*sample()), [0, 0] if "columns" in e.traits else 0
    many = np.broadcast_to(point, (2, 3, *np.shape(point)))
    for method in (f, *(getattr(f, m, f) for m in ("cdf", "logpdf", "derivative"))):
        assert type(method(point)) is float
        assert_allclose(method(many), np.full((2, 3), method(point)), strict=True)
        assert method(many[:0]).shape == (0, 3)


@every("curve", but="columns")
def test_grid_plot_and_refit_keep_to_the_data_and_its_name(e, ax):
    x, y, _ = sample()
    f = e(pd.Series(x, name="age"), pd.Series(y, name="pay"))
    points, values = f.grid(50)
    assert points.shape == (50,) and points[0] <= x.min() and x.max() <= points[-1]
    assert_allclose(values, f(points))
    assert f.plot(ax, color="red") is ax and ax.lines[0].get_color() == "red"
    assert ax.get_xlabel() == f.refit(*e.arguments(x, y)).xlabel == "age"
    assert (ax.get_ylabel() == "pay") == ("response" in e.traits)


@every("curve", "columns")
def test_contours_are_labelled_by_column(e, ax):
    assert e(*sample()).plot(ax) is ax
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x", "z")


@every("curve")
def test_refit_keeps_the_smoothing_and_swaps_the_data(e):
    f = e(*sample())
    other = f.refit(*e.arguments(*sample(45, seed=1)))
    assert len(other.x) == 45 and not np.allclose(e.read(other, T), e.read(f, T))
    names = (
        ["df"] if "spline" in e.traits else ["bandwidth", "bin_width", "k", "cutoff"]
    )
    for name in names:
        assert_allclose(getattr(other, name, 0), getattr(f, name, 0), rtol=1e-6)
    assert_allclose(e.read(other.refit(*e.arguments(*sample())), T), e.read(f, T), 1e-6)


@every("regression")
def test_a_regression_is_a_weighted_mean_of_y(e):
    x, y = e.arguments(*sample())
    m = e.call(x, y)
    S = m.weights(x)
    assert_allclose([S @ y, y - m.residuals, m(x)], [m.fitted] * 3, atol=1e-9)
    assert_allclose(S.sum(axis=1), 1)
    assert m.df == pytest.approx(np.trace(S))
    assert m.weights(np.asarray(x)[:0]).shape == (0, len(y))


@every("model")
def test_a_model_predicts_summarises_and_plots(e, ax):
    formula, data = e.arguments(*sample())
    model = e.call(formula, data)
    assert_allclose(model.predict(data), data.y - model.residuals, atol=1e-9)
    assert model.rss == pytest.approx(np.sum((data.y - model.fitted) ** 2))
    assert formula in str(model.summary())
    assert all(panel.get_xlabel() for panel in np.ravel(model.plot()))
