"""Five shapes of x, the responses drawn on them, and each answer's error.

A function of a shape and n returns the inputs, and a function that scores an answer.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from race import Inputs
from scipy import special, stats

import npteach as npt

Sample = tuple[Inputs, Callable[[Array], float]]
CLASSROOM, NOISE, LEVEL, CUTOFF, JUMP = 500, 0.5, 0.9, 1, 0.5
SHAPES = {
    "normal": stats.norm(),
    "skewed": stats.gamma(4, loc=-2, scale=0.5),
    "heavy-tailed": stats.t(3),
    "rounded": stats.norm(),
    "gap": stats.norm(),
}


def draw(shape: str, *size: int) -> Array:
    x = SHAPES[shape].rvs(size, random_state=np.random.default_rng(1))
    if shape == "gap":
        return x + np.sign(x) / 2
    return x.round(1) if shape == "rounded" else x


def pdf(shape: str, t: Array) -> Array:
    """The density of x, before any rounding."""
    if shape == "gap":
        return SHAPES[shape].pdf(abs(t) - 0.5) * (abs(t) > 0.5)
    return SHAPES[shape].pdf(t)


def curve(x: Array) -> Array:
    return np.sin(2 * x) * np.exp(-(x**2) / 8)


def noisy(truth: Array) -> Array:
    return np.random.default_rng(2).normal(truth, NOISE)


def rms(gaps: Array) -> float:
    return float(np.sqrt(np.mean(gaps**2)))


def given(x: Array) -> Inputs:
    """A bandwidth, and the size of a grid with at least 24 points to each h."""
    h = len(x) ** -0.2
    return {"x": x, "h": h, "fine": max(1024, math.ceil(24 * np.ptp(x) / h))}


def checked(points: Array, x: Array) -> Array:
    """Which of an entrant's own points are nearest to 15 quantiles of x."""
    quantiles = np.quantile(x[:10_000], np.linspace(0.01, 0.99, 15), method="nearest")
    return abs(points - quantiles[:, None]).argmin(axis=1)


def bell(x: Array, t: Array, h: float) -> Array:
    v = np.clip((x - t[:, None]) / h, -12, 12)  # Underflow is slow.
    return np.exp(-(v**2) / 2) / (h * np.sqrt(2 * np.pi))


def density(shape: str, n: int) -> Sample:
    x, h, _ = (inputs := given(draw(shape, n))).values()

    def error(answer: Array) -> float:
        points, values = answer.reshape(2, -1)
        i = checked(points, x)
        exact = bell(x, points[i], h).mean(axis=1)
        return abs(values[i] - exact).max() / exact.max()

    return inputs, error


def joint_density(shape: str, n: int) -> Sample:
    X, h = draw(shape, n, 2), n ** (-1 / 6)

    def error(answer: Array) -> float:
        m = math.isqrt(len(answer))  # Two axes of m points, and then m × m values.
        (s, t), values = np.vsplit(answer.reshape(-1, m), [2])
        i, j = checked(s, X[:, 0]), checked(t, X[:, 1])
        exact = bell(X[:, 0], s[i], h) @ bell(X[:, 1], t[j], h).T / n
        return abs(values[np.ix_(i, j)] - exact).max() / exact.max()

    return {"X": X, "h": h}, error


def local_line(shape: str, n: int) -> Sample:
    x, h, _ = (inputs := given(draw(shape, n))).values()
    y = noisy(curve(x))

    def line_at(t: float) -> float:
        near = abs(x - t) < 9 * h
        v = (x[near] - t) / h
        return np.polyfit(v, y[near], 1, w=np.exp(-(v**2) / 4))[1]

    def error(answer: Array) -> float:
        points, values = answer.reshape(2, -1)
        i = checked(points, x)
        return abs(values[i] - [*map(line_at, points[i])]).max() / y.std()

    return inputs | {"y": y}, error


def chosen_density(shape: str, n: int) -> Sample:
    t = np.linspace(-5, 5, 2_000)
    f = pdf(shape, t)

    def error(answer: Array) -> float:
        return rms(np.interp(t, *answer.reshape(2, -1), left=0, right=0) - f) / rms(f)

    return {"x": draw(shape, n)}, error


def density_bandwidth(shape: str, n: int) -> Sample:
    inputs, error = chosen_density(shape, n)
    t = np.linspace(-5, 5, 2_000)
    return inputs, lambda h: error(np.append(t, npt.kde(inputs["x"], h.item())(t)))


def regression_bandwidth(shape: str, n: int) -> Sample:
    x = draw(shape, n)
    y, t = noisy(curve(x)), x[:2_000]

    def error(h: Array) -> float:
        return rms(npt.local_polynomial(x, y, h.item())(t) - curve(t)) / y.std()

    return {"x": x, "y": y}, error


def around(truth: Array, y: Array, **regressors: Array) -> Sample:
    return regressors | {"y": y}, lambda fitted: rms(fitted - truth) / y.std()


def mean_curve(shape: str, n: int) -> Sample:
    x = draw(shape, n)
    return around(curve(x), noisy(curve(x)), x=x)


def quantile_curve(shape: str, n: int) -> Sample:
    x = draw(shape, n)
    return around(curve(x) + NOISE * special.ndtri(LEVEL), noisy(curve(x)), x=x)


def rising_curve(shape: str, n: int) -> Sample:
    x = draw(shape, n)
    return around(truth := np.arctan(2 * x), noisy(truth), x=x)


def jump(shape: str, n: int) -> Sample:
    x = draw(shape, n)
    y = noisy(curve(x) + JUMP * (x >= CUTOFF))
    return {"x": x, "y": y}, lambda ends: rms(ends - JUMP) / y.std()


def sum_of_five(X: Array) -> Array:
    a, b, c, d, e = X.T
    return curve(a) + np.tanh(b) + np.exp(-(c**2)) + d / 4 - np.log1p(e**2) / 2


def five_smooths(shape: str, n: int) -> Sample:
    X = draw(shape, n, 5)
    return around(truth := sum_of_five(X), noisy(truth), X=X)


def five_logits(shape: str, n: int) -> Sample:
    X = draw(shape, n, 5)
    p = special.expit(sum_of_five(X))
    return around(p, 1.0 * np.random.default_rng(2).binomial(1, p), X=X)


def three_ridges(shape: str, n: int) -> Sample:
    X, directions = draw(shape, n, 10), np.random.default_rng(3).normal(size=(10, 3))
    a, b, c = (X @ (directions / np.linalg.norm(directions, axis=0))).T
    truth = curve(a) + np.hypot(1, b) + np.tanh(2 * c)
    return around(truth, noisy(truth), X=X)
