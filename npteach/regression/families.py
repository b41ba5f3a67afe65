"""What a penalised fit minimises: squares, a deviance, or the check loss.

Each loss gives Newton's method a score, which is −½ its slope in the linear predictor
η, and a working weight, which is ½ its curvature (chapters 16 and 17).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit, xlogy

from ..core.inputs import Array, as_level, one_of
from ..core.rows import Rows
from .jitter import Jitter


@dataclass(frozen=True)
class Family:
    """Least squares, with the identity link."""

    name, likelihood = "gaussian", False  # Whether it is a likelihood with a link.
    indirect = 0.0  # Each row's score by way of the loss itself, where data shape that.

    @property
    def heaps(self) -> Array:
        """The values on which μ rests while η moves."""
        return np.empty(0)

    def mean(self, eta: Array) -> Array:
        """The fitted value μ, on the response's scale."""
        return eta

    def slope(self, eta: Array) -> Array:
        """dμ/dη."""
        return np.broadcast_to(1.0, np.shape(eta))

    def derivative(self, eta: Array) -> Array:
        """dμ/dη exactly, even where ``slope`` is smoothed for standard errors."""
        return self.slope(eta)

    def variance(self, eta: Array) -> Array:
        """That of each row's score, up to a constant."""
        return self.slope(eta)

    def start(self, rows: Rows) -> float:
        """The best constant η."""
        return rows.mean(rows.y)

    def stretch(self, eta: Array, se: Array) -> Array:
        """The standard error of μ, over that of η."""
        return self.slope(eta)

    def limits(self, lower: Array, upper: Array) -> tuple[Array, Array]:
        """An interval for η, taken to the response's scale."""
        return self.mean(lower), self.mean(upper)

    def loss(self, y: Array, eta: Array) -> Array:
        """Each row's deviance."""
        return (y - eta) ** 2

    def working(self, y: Array, eta: Array) -> tuple[Array, Array]:
        """Each row's score and working weight."""
        weight = self.slope(eta)
        weight = np.maximum(weight, 1e-9) if self.likelihood else weight
        return y - self.mean(eta), weight

    def check(self, y: Array, name: str) -> None:
        """Refuse a response that cannot belong to this family."""


class Binomial(Family):
    """A chance, with the logit link."""

    name, likelihood = "binomial", True

    def mean(self, eta: Array) -> Array:
        return expit(eta)

    def slope(self, eta: Array) -> Array:
        rarer = expit(-np.abs(eta))
        return rarer * (1 - rarer)

    def start(self, rows: Rows) -> float:
        return float(logit(rows.mean(rows.y)))

    def loss(self, y: Array, eta: Array) -> Array:
        saturated = xlogy(y, y) + xlogy(1 - y, 1 - y) if np.any(y * (1 - y)) else 0
        return 2 * (_softplus(eta) - y * eta + saturated)

    def check(self, y: Array, name: str) -> None:
        if (bad := y[(y < 0) | (y > 1)]).size:
            raise ValueError(
                f"A binomial response lies from 0 to 1, but {name} has {bad.size} "
                f"value(s) such as {bad[0]:g}. Give proportions, or true and false."
            )
        if y.mean() in (0, 1):
            raise ValueError(f"The values of {name} are all equal ({y[0]:g}).")


class Poisson(Family):
    """A rate, with the log link."""

    name, likelihood = "poisson", True

    def mean(self, eta: Array) -> Array:
        return np.exp(np.minimum(eta, 300))

    slope = mean

    def start(self, rows: Rows) -> float:
        return float(np.log(rows.mean(rows.y)))

    def loss(self, y: Array, eta: Array) -> Array:
        return 2 * (xlogy(y, y) - y * eta - y + self.mean(eta))

    def check(self, y: Array, name: str) -> None:
        if (bad := y[y < 0]).size:
            raise ValueError(
                f"Counts cannot be negative, but {name} has {bad.size} value(s) such "
                f"as {bad[0]:g}. Drop those rows, or use family='gaussian'."
            )
        if not y.any():
            raise ValueError(f"The values of {name} are all equal (0).")


@dataclass(frozen=True, eq=False)
class Quantile(Family):
    """The check loss at the level τ, with its corner rounded over a width b.

    Rounding would move the curve outwards. A ``tilt`` of the loss puts it back where
    the share τ of the residuals is below it. As b follows the residuals' local size, a
    row also moves the curve by way of b. That much is its ``indirect`` score.

    Tied responses are fitted with a ``jitter``, whose way back acts as a link. If they
    are taken as ``censored``, rows whose η is beyond a floor or a ceiling have little
    ``say``, as in Powell's (1986) estimator.
    """

    name = "quantile"
    tau: float
    censored: bool = False
    jitter: Jitter | None = None
    b: Any = 1.0
    tilt: float = 0.0
    near: Any = 0.25  # b times the residuals' density at 0.
    indirect: Any = 0.0
    say: Any = 1.0

    @property
    def heaps(self) -> Array:
        return self.jitter.heaps if self.jitter else super().heaps

    def mean(self, eta: Array) -> Array:
        return self.jitter.curve(eta) if self.jitter else eta

    def slope(self, eta: Array) -> Array:
        """dμ/dη over a width b, since a curve on a heap may be about to leave it."""
        return np.maximum(self._secant(eta, np.mean(self.b)), np.min(self.say))

    def derivative(self, eta: Array) -> Array:
        return self._secant(eta, 1e-6 * np.mean(self.b))

    def variance(self, eta: Array) -> Array:
        return np.broadcast_to(self.say**2, np.shape(eta))

    def stretch(self, eta: Array, se: Array) -> Array:
        """The steeper side of a wide interval, so that any step within it counts."""
        low, high = self.limits(eta - 3 * se, eta + 3 * se)
        mu = self.mean(eta)
        return np.maximum(high - mu, mu - low) / (3 * se)

    def _secant(self, eta: Array, h: Any) -> Array:
        if not len(self.heaps):
            return super().slope(eta)
        return (self.mean(eta + h) - self.mean(eta - h)) / (2 * h)

    def limits(self, lower: Array, upper: Array) -> tuple[Array, Array]:
        """They also hold the quantile of rounded values, which moves in steps."""
        low, high = super().limits(lower, upper)
        if not self.jitter:
            return low, high
        least, most = self.jitter.recorded(np.array([lower, upper]))
        return np.minimum(low, least), np.maximum(high, most)

    def start(self, rows: Rows) -> float:
        return float(np.quantile(rows.y, self.tau))

    def loss(self, y: Array, eta: Array) -> Array:
        e, b = y - eta, self.b
        return 2 * self.say * ((self.tau + self.tilt) * e + b * _softplus(-e / b))

    def working(self, y: Array, eta: Array) -> tuple[Array, Array]:
        score = self.say * (self.tau + self.tilt - self._below(y, eta))
        return score, np.broadcast_to(self.say * self.near / self.b, score.shape)

    def curvature(self, y: Array, eta: Array) -> Array:
        """That of each row's own loss. The working weight is its expected value."""
        below = self._below(y, eta)
        return self.say * (below * (1 - below) + self.near / 100) / self.b

    def _below(self, y: Array, eta: Array) -> Array:
        """The rounded indicator that a row lies below the curve."""
        return expit((eta - y) / self.b)


def _softplus(u: Array) -> Array:
    """log(1 + exp u), without overflow."""
    return np.maximum(u, 0) + np.log1p(np.exp(-np.abs(u)))


def as_family(family: str, quantile: float | None) -> Family:
    """The family that a caller's two arguments name."""
    families = {f.name: f for f in (Family(), Binomial(), Poisson())}
    chosen = families[one_of(family, "family", families)]
    if quantile is None:
        return chosen
    if family != "gaussian":
        raise ValueError(f"quantile cannot be combined with family={family!r}.")
    return Quantile(as_level(quantile, "quantile"))


def as_events(y: Any, name: str) -> tuple[Any, Any]:
    """Code two labels as 0 and 1, and say which is the event. Leave numbers alone."""
    labels = y if isinstance(y, pd.Series) else np.asarray(y)
    if labels.ndim != 1 or labels.dtype.kind in "biuf" or pd.isna(labels).any():
        return y, None
    coded = pd.Categorical(labels).remove_unused_categories()
    if len(coded.categories) != 2:
        raise ValueError(
            f"A binomial response needs two labels, but {name} has "
            f"{len(coded.categories)}, such as {[*coded.categories[:4]]}."
        )
    codes: Any = coded.codes.astype(float)
    if isinstance(y, pd.Series):
        codes = pd.Series(codes, y.index, name=y.name)
    return codes, coded.categories[1]
