"""Every public estimator and method, and the three kinds of data that they meet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import npteach as npt
from npteach.core.inputs import Array

KINDS = ("smooth", "rounded", "heavy-tailed")
REPEATS = 4  # Resampling costs the same for each repeat, so a few show its growth.


@dataclass
class Data:
    """Regressors x and z and a response y, each made only if it is needed."""

    kind: str
    n: int

    def _draw(self, seed: int) -> Array:
        rng = np.random.default_rng(seed)
        if self.kind == "heavy-tailed":
            return rng.standard_cauchy(self.n)
        x = rng.normal(size=self.n)
        return x.round(1) if self.kind == "rounded" else x

    x = cached_property(lambda self: self._draw(1))
    z = cached_property(lambda self: self._draw(2))
    xz = cached_property(lambda self: np.c_[self._draw(1), self._draw(2)])
    y = cached_property(lambda self: self._response())

    def _response(self) -> Array:
        noise = np.random.default_rng(3).normal(scale=0.3, size=self.n)
        return np.sin(2 * np.arctan(self.x)) + noise

    @cached_property
    def frame(self) -> pd.DataFrame:
        y = self._response() + np.tanh(self.z)
        return pd.DataFrame({"x": self.x, "z": self.z, "y": y}, copy=False)


Method = Callable[[Any, Data], Any]


@dataclass(frozen=True)
class Case:
    """``fit`` takes the data and a kernel's name, and ``use`` gets an answer from it.

    ``classroom`` marks a one-variable estimate with its default smoothing.
    """

    fit: Callable[[Data, str], Any]
    methods: dict[str, Method] = field(default_factory=dict)
    use: Callable[[Any], Any] = lambda estimate: estimate.grid(512)
    kernels: bool = True
    classroom: bool = True

    def answer(self, data: Data, kernel: str = "gaussian") -> Any:
        estimate = self.fit(data, kernel)
        self.use(estimate)
        return estimate


T = np.linspace(-2, 2, 512)
CURVE: dict[str, Method] = {"f(x)": lambda f, d: f(d.x)}
REFIT: dict[str, Method] = {"refit": lambda f, d: f.refit(d.x)(T)}
DENSITY = {
    **CURVE,
    **REFIT,
    "cdf": lambda f, d: f.cdf(T),
    "logpdf": lambda f, d: f.logpdf(T),
    "sample": lambda f, d: f.sample(d.n, 0),
}
JOINT: dict[str, Method] = {
    "f(x)": lambda f, d: f(d.xz),
    "conditional": lambda f, d: f.conditional(x1=0)(T),
    "logpdf": lambda f, d: f.logpdf(d.xz[:100]),
    "sample": lambda f, d: f.sample(d.n, 0),
    "marginal": lambda f, d: f.marginal("x1")(T),
    "levels": lambda f, d: f.levels([0.5, 0.9]),
}
SMOOTHER: dict[str, Method] = {
    "residuals": lambda m, d: m.residuals,
    "df": lambda m, d: m.df,
    "weights": lambda m, d: m.weights(0.0),
    "refit": lambda m, d: m.refit(d.x, d.y)(T),
}
SLOPE: dict[str, Method] = {"derivative": lambda m, d: m.derivative(T)}
INFERENCE: dict[str, Method] = {
    "confidence_band": lambda f, d: npt.confidence_band(f, simultaneous=True),
    "bootstrap": lambda f, d: npt.bootstrap(f, repeats=REPEATS, rng=0),
}
MODEL: dict[str, Method] = {
    "predict": lambda m, d: m.predict(d.frame),
    "summary": lambda m, d: str(m.summary()),
}


def other(fit: Callable[[Data], Any], methods: dict[str, Method], **more: Any) -> Case:
    """A case that takes no kernel."""
    return Case(lambda data, _: fit(data), methods, kernels=False, **more)


def model(name: str, formula: str, **options: Any) -> Case:
    return other(
        lambda d: getattr(npt, name)(formula, d.frame, **options),
        MODEL,
        use=lambda m: m.fitted,
        classroom=False,
    )


def smoother(name: str, methods: dict[str, Method]) -> Case:
    return Case(lambda d, K: getattr(npt, name)(d.x, d.y, kernel=K), methods)


def selector(method: str, kernels: bool) -> Case:
    return Case(
        lambda d, K: npt.select_bandwidth(d.x, method, K),
        use=float,
        kernels=kernels,
        classroom=False,
    )


def neighbours(data: Data) -> int:
    """On rounded data, k has to exceed the largest group of ties."""
    return data.n // 10 if data.kind == "rounded" else round(data.n**0.7)


def hypothesis(run: Callable[[Data], Any]) -> Case:
    return other(run, {}, use=lambda test: test.p_value, classroom=False)


CASES = {
    "histogram": other(lambda d: npt.histogram(d.x), CURVE | REFIT),
    "ecdf": other(lambda d: npt.ecdf(d.x), CURVE | REFIT),
    "naive": other(lambda d: npt.naive(d.x, 0.2), {}),
    "kde": Case(lambda d, K: npt.kde(d.x, kernel=K), DENSITY | INFERENCE),
    "kde, weights and bounds": Case(
        lambda d, K: npt.kde(abs(d.x), "sj", K, weights=abs(d.y), bounds=(0, np.inf))
    ),
    "select_bandwidth, normal": selector("normal", kernels=False),
    "select_bandwidth, silverman": selector("silverman", kernels=False),
    "select_bandwidth, lscv": selector("lscv", kernels=True),
    "select_bandwidth, mlcv": selector("mlcv", kernels=True),
    "knn_density": other(lambda d: npt.knn_density(d.x, neighbours(d)), CURVE),
    "knn_density, kernel": Case(lambda d, K: npt.knn_density(d.x, neighbours(d), K)),
    "adaptive_kde": Case(lambda d, K: npt.adaptive_kde(d.x, kernel=K), DENSITY),
    "series_density": other(lambda d: npt.series_density(d.x), CURVE | REFIT),
    "multivariate_kde": Case(
        lambda d, K: npt.multivariate_kde(d.xz, kernel=K),
        JOINT,
        use=lambda f: f.grid(64),
        classroom=False,
    ),
    "multivariate_kde, lscv": other(
        lambda d: npt.multivariate_kde(d.xz, "lscv"), {}, use=repr, classroom=False
    ),
    "nadaraya_watson": smoother("nadaraya_watson", SMOOTHER),
    "local_polynomial": smoother("local_polynomial", SMOOTHER | SLOPE | INFERENCE),
    "local_polynomial, two columns": other(
        lambda d: npt.local_polynomial(d.xz, d.y, [0.5, 0.5]),
        {},
        use=lambda m: m.grid(32),
        classroom=False,
    ),
    "gasser_muller": smoother("gasser_muller", SMOOTHER),
    "priestley_chao": smoother("priestley_chao", SMOOTHER),
    "smoothing_spline": other(
        lambda d: npt.smoothing_spline(d.x, d.y), SMOOTHER | SLOPE | INFERENCE
    ),
    "additive": model("additive", "y ~ s(x) + s(z)"),
    "projection_pursuit": model("projection_pursuit", "y ~ x + z", terms=2),
    "partially_linear": model("partially_linear", "y ~ z + s(x)"),
    "partially_linear, differencing": model(
        "partially_linear", "y ~ z + s(x)", method="differencing"
    ),
    "single_index": model("single_index", "y ~ x + z"),
    "mode_test": hypothesis(lambda d: npt.mode_test(d.x, repeats=REPEATS, rng=0)),
    "specification_test": hypothesis(
        lambda d: npt.specification_test(d.x, d.y, repeats=REPEATS, rng=0)
    ),
}
