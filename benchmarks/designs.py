"""The designs, noises and curve that the calibration study crosses."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammainccinv, ndtr, stdtrit

from npteach.core.inputs import Array

Generator = np.random.Generator
CLUSTERS = {100: 20, 500: 50, 5000: 100}  # How many there are, at each sample size.
DESIGNS = ("uniform", "skewed", "discrete", "clustered")


def _spending(z: Array) -> Array:
    """0 seven times in ten, and otherwise gamma(0.8). Its mean is 1."""
    return gammainccinv(0.8, np.minimum(ndtr(-z) / 0.3, 1)) / 0.24


def _chi_squared(z: Array) -> Array:
    """χ²(3), shifted and scaled to have mean 0 and sd 1."""
    return (gammainccinv(1.5, ndtr(-z)) - 1.5) / 1.5**0.5


# A response with a given mean, from a regressor x and a standard normal z; and a rough
# sd. As each is increasing in z, rows that share part of z share noise of any kind.
NOISES: dict[str, tuple[Callable[[Array, Array, Array], Array], float]] = {
    "even": (lambda mean, x, z: mean + 0.6 * z, 0.6),
    "growing": (lambda mean, x, z: mean + 0.85 * np.sqrt(x + 0.03) * z, 0.6),
    "skewed": (lambda mean, x, z: mean + 0.6 * _chi_squared(z), 0.6),
    "heavy": (lambda mean, x, z: mean + 0.42 * stdtrit(4, ndtr(z)), 0.6),
    "mostly 0": (lambda mean, x, z: mean * _spending(z), 5.5),
}


def curve(x: Array) -> Array:
    """Diminishing returns, with a wave that dies away."""
    return 1 + 0.8 * np.log1p(6 * x) + 0.5 * np.sin(8 * x) * np.exp(-(x**2))


def slope(x: Array) -> Array:
    """The curve's derivative."""
    return (curve(x + 1e-6) - curve(x - 1e-6)) / 2e-6


@dataclass(frozen=True)
class Setting:
    """One design, one noise and one sample size."""

    design: str
    noise: str
    n: int

    @property
    def cluster(self) -> Array | None:
        if self.design != "clustered":
            return None
        share = np.geomspace(1, 5, CLUSTERS[self.n]).cumsum()  # Sizes vary fivefold.
        return np.searchsorted(share / share[-1], (np.arange(self.n) + 0.5) / self.n)

    def _normal(self, rng: Generator, shared: float) -> Array:
        """Standard normals, with this correlation within a cluster."""
        z = rng.normal(size=self.n)
        if self.cluster is None:
            return z
        common = rng.normal(size=CLUSTERS[self.n])[self.cluster]
        return shared**0.5 * common + (1 - shared) ** 0.5 * z

    def regressor(self, rng: Generator) -> Array:
        if self.design == "clustered":
            return ndtr(self._normal(rng, shared=0.6))
        if self.design == "skewed":
            return 0.33 * np.exp(rng.logistic(size=self.n) / 3.5)  # Log-logistic.
        if self.design == "discrete":
            return rng.poisson(4, self.n) / 9
        return rng.random(self.n)

    def response(self, mean: Array, x: Array, rng: Generator) -> Array:
        return NOISES[self.noise][0](mean, x, self._normal(rng, shared=0.5))

    def faint_bend(self, x: Array) -> Array:
        """A bend that shrinks as the noise's sd/√n, so that power stays below 1."""
        return 9 * NOISES[self.noise][1] / self.n**0.5 * np.sin(np.pi * x) ** 2
