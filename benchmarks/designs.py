"""The designs, noises and curve that the calibration study crosses."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammainccinv, ndtr

from npteach.core.inputs import Array

Generator = np.random.Generator
CLUSTERS = {100: 20, 500: 50, 5000: 100}  # How many there are, at each sample size.
DESIGNS = ("uniform", "skewed", "discrete", "clustered")


def _spending(z: Array) -> Array:
    """0 four times in five, and otherwise gamma(1.5). Its mean is 1."""
    return gammainccinv(1.5, np.minimum(5 * ndtr(-z), 1)) / 0.3


# A response with a given mean, from a regressor x and a standard normal z; and a rough
# sd. As each is increasing in z, rows that share part of z share noise of any kind.
NOISES: dict[str, tuple[Callable[[Array, Array, Array], Array], float]] = {
    "even": (lambda mean, x, z: mean + 0.6 * z, 0.6),
    "growing": (lambda mean, x, z: mean + (0.15 + 0.8 * x) * z, 0.6),
    "skewed": (lambda mean, x, z: mean + 0.75 * (np.exp(0.7 * z - 0.245) - 1), 0.6),
    "heavy": (lambda mean, x, z: mean + np.sinh(z) / 3, 0.6),
    "mostly 0": (lambda mean, x, z: mean * _spending(z), 5.5),
}


def curve(x: Array) -> Array:
    """A steep rise that levels off, with a dip."""
    return 1 + 1.5 * x / (x + 0.12) - 0.9 * np.exp(-(((x - 0.6) / 0.17) ** 2))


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
        share = np.linspace(1, 4, CLUSTERS[self.n]).cumsum()  # Sizes vary fourfold.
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
            return ndtr(self._normal(rng, shared=0.7))
        if self.design == "skewed":
            return rng.wald(0.45, 0.7, self.n)
        if self.design == "discrete":
            return rng.binomial(14, 0.45, self.n) / 14
        return rng.random(self.n)

    def response(self, mean: Array, x: Array, rng: Generator) -> Array:
        return NOISES[self.noise][0](mean, x, self._normal(rng, shared=0.4))

    def faint_bend(self, x: Array) -> Array:
        """A bend that shrinks as the noise's sd/√n, so that power stays below 1."""
        return 9 * NOISES[self.noise][1] / self.n**0.5 * np.sin(np.pi * x) ** 2
