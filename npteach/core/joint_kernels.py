"""Kernels in d dimensions (chapter 07), built from the six of chapter 03."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import beta, gamma

from .inputs import Array
from .kernels import GAUSSIAN, Compact, Kernel


def ball_volume(d: int) -> float:
    """c_d, the volume of the unit ball."""
    return float(np.pi ** (d / 2) / gamma(d / 2 + 1))


@dataclass(frozen=True)
class Product:
    """K(v₁)···K(v_d). Call it on an array whose last axis holds the d values.

    Its ``kappa1`` is ∫K², and its ``kappa2`` is the variance of one coordinate.
    """

    base: Kernel
    d: int

    @property
    def name(self) -> str:
        return self.base.name

    @property
    def reach(self) -> float:
        """Beyond this distance the kernel is zero, or lost in rounding error."""
        return self.base.reach

    def distance(self, v: Array) -> Array:
        """How far out each column of v is. A compact product fills a cube."""
        return np.linalg.norm(v, 2 if self.base == GAUSSIAN else np.inf, axis=0)

    @property
    def kappa1(self) -> float:
        return self.base.kappa1**self.d

    @property
    def kappa2(self) -> float:
        return self.base.kappa2

    @property
    def from_gaussian(self) -> float:
        """The factor that turns a Gaussian bandwidth into one for this kernel."""
        ratio = self.kappa1 / self.kappa2**2 / GAUSSIAN.kappa1**self.d
        return ratio ** (1 / (self.d + 4))

    def __call__(self, v: ArrayLike) -> Array:
        points = np.reshape(v, (-1, np.shape(v)[-1])).T
        return self.between(np.zeros((self.d, 1)), points).reshape(np.shape(v)[:-1])

    def between(self, t: Array, z: Array, h: Array | float = 1.0) -> Array:
        """K((zⱼ − tᵢ)/hᵢ) for every pair. Each column of t and of z is a point."""
        if self.base == GAUSSIAN:  # One exponential, not d of them.
            k = cdist(t.T, z.T, "sqeuclidean")
            k *= -0.5 / h**2
            return np.exp(k, out=k) * (2 * np.pi) ** (-self.d / 2)
        return reduce(
            np.multiply, (self.base((u - s[:, None]) / h) for s, u in zip(t, z))
        )

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        """Draw n points from the kernel, a row each."""
        return self.base.sample(n * self.d, rng).reshape(n, self.d)


@dataclass(frozen=True)
class Radial(Product):
    """A compact kernel's shape, spun round the origin to fill the unit ball.

    Epanechnikov's is (d + 2)(1 − v′v)/(2c_d), which in the plane peaks at 2/π:

    >>> Radial(npt.KERNELS["epanechnikov"], d=2)([[0, 0], [0.8, 0.8]]).round(4)
    array([0.6366, 0.    ])
    """

    base: Compact

    @property
    def name(self) -> str:
        return f"radial {self.base.name}"

    @property
    def reach(self) -> float:
        return 1.0

    def distance(self, v: Array) -> Array:
        return np.linalg.norm(v, axis=0)

    def _integral(self, moment: int = 0, power: int = 1) -> float:
        """∫ r^moment × shape^power over the ball, taken shell by shell."""
        a, b = self.base.inner, self.base.outer * power
        return self.d * ball_volume(self.d) * beta((self.d + moment) / a, b + 1) / a

    @property
    def kappa1(self) -> float:
        return self._integral(power=2) / self._integral() ** 2

    @property
    def kappa2(self) -> float:
        return self._integral(moment=2) / self._integral() / self.d

    def between(self, t: Array, z: Array, h: Array | float = 1.0) -> Array:
        K = self.base
        return K(K.support / h * cdist(t.T, z.T)) / (K.height * self._integral())

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        a, b = self.base.inner, self.base.outer
        radius = rng.beta(self.d / a, b + 1, (n, 1)) ** (1 / a)
        direction = rng.standard_normal((n, self.d))
        return radius * direction / np.linalg.norm(direction, axis=1, keepdims=True)
