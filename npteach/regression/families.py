"""What a penalised fit minimises: squares, a deviance, or the check loss.

Each loss gives Newton's method a score, which is −½ its slope in the linear predictor
η, and a working weight, which is ½ its curvature (chapters 16 and 17).
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit, xlogy

from ..core.inputs import Array, as_level, one_of
from ..core.rows import Rows
from .ties import Ties


@dataclass(frozen=True)
class Family:
    """Least squares, with the identity link."""

    name, likelihood = "gaussian", False  # Whether it is a likelihood with a link.
    ties: Ties | None = field(default=None, kw_only=True)  # Only a quantile has any.
    indirect = 0.0  # Each row's score by way of the loss itself, where data shape that.

    def mean(self, eta: Array) -> Array:
        """The fitted value μ, on the response's scale."""
        return eta

    def slope(self, eta: Array) -> Array:
        """dμ/dη."""
        return np.broadcast_to(1.0, np.shape(eta))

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

    Tied responses are jittered, and the way back, ``ties``, acts as a link. If they are
    taken as ``censored``, rows whose η is beyond a floor or a ceiling have little
    ``say``, as in Powell's (1986) estimator. Heaps that are ``narrow`` leave η on the
    scale of Y.
    """

    name = "quantile"
    tau: float
    censored: bool = False
    narrow: bool = False
    b: Any = 1.0
    tilt: float = 0.0
    near: Any = 0.25  # b times the residuals' density at 0.
    indirect: Any = 0.0
    say: Any = 1.0

    def mean(self, eta: Array) -> Array:
        return self.ties.expected(eta) if self.ties else eta

    def slope(self, eta: Array) -> Array:
        return self.ties.slope(eta) if self.ties else super().slope(eta)

    def variance(self, eta: Array) -> Array:
        return np.broadcast_to(self.say**2, np.shape(eta))

    def stretch(self, eta: Array, se: Array) -> Array:
        """That of the longer side of an interval, so that any step within it counts."""
        if not self.ties:
            return super().stretch(eta, se)
        mu, half = self.mean(eta), np.outer([1.96, 3], se)
        low, high = self.limits(eta - half, eta + half)
        return np.max(np.maximum(high - mu, mu - low) / half, axis=0)

    def limits(self, lower: Array, upper: Array) -> tuple[Array, Array]:
        """They hold the quantile of the recorded values, and of those not rounded."""
        if not self.ties:
            return lower, upper
        maps = self.ties.recorded, self.ties.trend, self.ties.expected
        return np.min([T(lower) for T in maps], 0), np.max([T(upper) for T in maps], 0)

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
