"""Projection pursuit, against known ridges."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import npteach as npt

CARS = "mpg ~ qsec + hp + wt + C(cyl)"


def frame(X, truth, rng, sd=0.3):
    y = truth + rng.normal(0, sd, len(X))
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def rmse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


def two_ridges(X):
    return np.sin(X[:, 0] + X[:, 1]) + np.tanh(X[:, 2] - X[:, 3])


@pytest.mark.parametrize("seed", range(10))
def test_three_ridges_in_ten_inputs(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20_000, 10))
    B = np.zeros((10, 3))
    B[:2, 0], B[2:4, 1], B[4:7, 2] = 1, [1, -1], 1
    a, b, c = (X @ B).T
    truth = np.sin(a) + b**2 / 4 + np.tanh(c)
    model = npt.projection_pursuit("y ~ .", frame(X, truth, rng), terms=3)
    assert rmse(model.fitted, truth) < 0.10
    cosines = np.abs(model.directions.T.to_numpy() @ B) / np.linalg.norm(B, axis=0)
    assert cosines.max(axis=0).min() > 0.999


@pytest.mark.parametrize("correlation", [0, 0.8])
@pytest.mark.parametrize("seed", range(4))
def test_other_shapes_along_random_directions(seed, correlation):
    rng = np.random.default_rng(seed)
    cov = correlation ** np.abs(np.subtract.outer(range(10), range(10)))
    X = rng.multivariate_normal(np.zeros(10), cov, 3000, method="cholesky")
    T = X @ rng.normal(size=(10, 3))
    a, b, c = (T / T.std(axis=0)).T
    truth = np.abs(a) + np.sin(2 * b) + 2 * np.exp(-(c**2))
    data = frame(X, truth, rng)
    model = npt.projection_pursuit("y ~ .", data[:1500], terms=3)
    assert rmse(model.predict(data[1500:]), truth[1500:]) < 0.12


def test_a_ridge_too_weak_to_show_in_part_of_the_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 6))
    truth = np.sin(X[:, 0] + X[:, 1]) + 0.12 * np.cos(X[:, 2] - X[:, 3])
    model = npt.projection_pursuit("y ~ .", frame(X, truth, rng, sd=1), terms=2)
    weak = model.directions["ridge 2"]
    assert abs(weak.x2 - weak.x3) / 2**0.5 > 0.95


def test_one_far_value_does_not_hide_the_ridges():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 5))
    truth = two_ridges(X)
    X[0, 0] = 99999
    model = npt.projection_pursuit("y ~ .", frame(X, truth, rng), terms=2)
    assert rmse(model.fitted, truth) < 0.1


@pytest.mark.parametrize(("n", "ridges"), [(500, 1), (500, 2), (6000, 2)])
def test_cross_validation_counts_the_ridges(n, ridges):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5))
    truth = two_ridges(X) if ridges == 2 else np.sin(X[:, 0] + X[:, 1])
    model = npt.projection_pursuit("y ~ .", frame(X, truth, rng))
    assert model.terms == ridges
    assert model.path.cv_rmse[ridges] == pytest.approx(0.3, rel=0.15)


def test_an_overfit_still_ignores_order_and_units():
    cars = npt.datasets.mtcars()
    model = npt.projection_pursuit(CARS, cars, terms=4, max_terms=8)
    other = cars.sample(frac=1, random_state=0).eval("wt = 453.6 * wt\nqsec = 9 - qsec")
    moved = npt.projection_pursuit("mpg ~ C(cyl) + wt + hp + qsec", other, 4, 8)
    assert_allclose(moved.predict(other.loc[cars.index]), model.fitted, atol=1e-5)


def test_the_parts_add_up_to_the_fit(ax):
    cars = npt.datasets.mtcars()
    model = npt.projection_pursuit(CARS, cars, terms=4, max_terms=8)
    X = np.c_[cars[["qsec", "hp", "wt"]], cars.cyl == 6, cars.cyl == 8]
    indexes = (X @ model.directions.to_numpy()).T
    parts = np.array([g(t) for g, t in zip(model.ridges, indexes)])
    assert_allclose(cars.mpg.mean() + parts.sum(axis=0), model.fitted)
    assert_allclose(parts.mean(axis=1), 0, atol=1e-9)
    assert_allclose(parts.std(axis=1), model.coefficients)
    assert_allclose(np.linalg.norm(model.directions, axis=0), 1)
    for scaled, t in zip(model.standardised_directions.T.to_numpy(), indexes):
        assert np.corrcoef(X / X.std(axis=0) @ scaled, t)[0, 1] == pytest.approx(1)
    assert model.path.rss.is_monotonic_decreasing
    assert model.path.rss[2] == npt.projection_pursuit(CARS, cars, 2, 8).rss
    for panel, g in zip(model.plot(), model.ridges, strict=True):
        t, values = panel.lines[0].get_data()
        assert_allclose(values, g(t))


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        (CARS, {"terms": 0}, "terms must be from 1 to 20"),
        (CARS, {"terms": "auto"}, "'cv'"),
        (CARS, {"terms": 4, "max_terms": 3}, "max_terms must be from 4"),
        ("mpg ~ s(hp) + wt", {}, r"s\(hp\) without"),
        ("mpg ~ hp", {}, "two regressors"),
        ("I(0 * mpg) ~ hp + wt", {}, "all equal"),
    ],
)
def test_slips(formula, options, message):
    with pytest.raises(ValueError, match=message):
        npt.projection_pursuit(formula, npt.datasets.mtcars(), **options)


def test_a_search_on_part_of_the_rows_is_finished_on_all(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(12_000, 4))
    data = frame(X, two_ridges(X), rng)
    whole = npt.projection_pursuit("y ~ .", data)
    monkeypatch.setattr("npteach.models.index_model.MOST_ROWS", 2_000)
    part = npt.projection_pursuit("y ~ .", data)
    assert_allclose(part.fitted, whole.fitted, atol=0.005)
