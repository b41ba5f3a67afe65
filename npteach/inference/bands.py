"""Confidence bands for a density or a regression curve (chapter 14)."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import betaincinv, gammaincinv, ndtr, ndtri, owens_t, stdtrit

from ..core.estimate import Curve
from ..core.frozen import Frozen
from ..core.inputs import Array, as_vector, number, require_spread
from ..core.plotting import Axes, labelled_axes
from ..density.kernel import KernelDensity
from ..regression.smoother import KernelSmoother
from ..regression.spline import SmoothingSpline
from .linear import density_sum, regression_sum

POINTS = 200


def confidence_band(
    estimate: KernelDensity | KernelSmoother | SmoothingSpline,
    level: float = 0.95,
    *,
    points: ArrayLike | None = None,
    simultaneous: bool = False,
    correct_bias: bool = True,
) -> Band:
    """A band for the true curve: centre ± c × standard error (chapter 14).

    The centre is a less biased estimate, usually at 0.8 of the bandwidth: it uses
    the kernel (3 − v²)φ(v)/2 for a density, or a local quadratic for a regression.
    The standard error is that of the centre, and allows for uneven noise. Where data
    are thin, a regression's c comes from Student's t, and a density's limits lean
    upwards, as those for a small count do. Nothing is random.

    Residuals say little about a rare event. So a response with two values gets
    Jeffreys' interval for a proportion, and a count whose mean is below 1 gets at
    least Poisson's upper limit. Both take the centre as a mean of 1/Σ Wᵢ² rows.

    Parameters
    ----------
    estimate
        From `kde`, `smoothing_spline`, or a kernel regression on one variable.
    points
        Where to find the band. A regression's is NaN in gaps and beyond the data.
    simultaneous
        Cover the curve at all the points at once, and not merely at each.
    correct_bias
        If false, centre the band on the estimate. It then covers the estimate's mean,
        and often misses the true curve at peaks.

    Examples
    --------
    >>> import npteach as npt
    >>> f = npt.kde(npt.datasets.faithful().eruptions)
    >>> band = confidence_band(f, points=[2, 3, 4.4])
    >>> band
    <Band of eruptions: 95% pointwise, bias corrected, 3 points, c=1.96>
    >>> bool(band.upper[1] < band.lower[0])
    True
    """
    known = isinstance(estimate, KernelDensity | KernelSmoother | SmoothingSpline)
    if not known or estimate.names:
        raise TypeError(
            "estimate must come from kde, smoothing_spline or a kernel regression on "
            f"one variable, not be a {type(estimate).__name__}. For other estimates, "
            "bootstrap shows the variability, though not the bias."
        )
    level, x = as_level(level), estimate.x
    require_spread(x, estimate.xlabel, "A band needs some spread.")
    given = default_points(estimate) if points is None else as_vector(points, "points")
    t, position = np.unique(given, return_inverse=True)

    if isinstance(estimate, KernelDensity):
        moments, height = density_sum(estimate, t.clip(*estimate.bounds), correct_bias)
        outside = ~estimate._inside(t)
        moments[:3, outside] = height[outside] = 0
    else:
        within = t.clip(x.min(), x.max())
        moments, df, rows = regression_sum(estimate, within, correct_bias)
        moments[:, t != within] = np.nan
    centre, se, covariance = moments[0], np.sqrt(moments[1]), moments[2]

    c = -ndtri((1 - level) / 2)
    if simultaneous:
        scale = np.where(se > 0, se, np.nan)
        correlation = np.nan_to_num(covariance[1:] / scale[1:] / scale[:-1])
        c = critical_value(correlation[se[1:] > 0], level)

    if isinstance(estimate, KernelDensity):
        centre, lower, upper = _density_limits(centre, se, c, height)
    else:
        centre, lower, upper = _regression_limits(estimate, centre, se, c, df, rows)
    if points is not None and (missing := np.isnan(centre).sum()):
        warnings.warn(
            f"{missing:,} of the points lie beyond the data or in a gap, so the band "
            "there is NaN.",
            stacklevel=2,
        )
    curves = np.array([t, centre, se, lower, upper, moments[3]])[:, position]
    return Band(estimate, level, simultaneous, correct_bias, float(c), *curves)


def _density_limits(centre: Array, se: Array, c: float, height: Array) -> list[Array]:
    """The centre and its limits. A sum of few bumps is skewed, as a count is.

    The lift is Cornish and Fisher's term, with a typical bump at 0.8 of its peak
    ``height``. So even with no data near, the upper limit is above 0.
    """
    centre, lift = np.maximum(centre, 0), 0.8 * height * (2 * c**2 + 1) / 6
    margin = np.hypot(lift, c * se)
    return [centre, np.maximum(centre + lift - margin, 0), centre + lift + margin]


def _regression_limits(
    m: Any, centre: Array, se: Array, c: float, df: Array, rows: Array
) -> list[Array]:
    """The centre and its limits: Jeffreys' for two values, and otherwise Student's."""
    if values := _two_values(m.y):
        centre = centre.clip(*values)
        shares = _jeffreys(np.interp(centre, values, [0, 1]), rows, ndtr(-c))
        return [centre, *np.interp(shares, [0, 1], values)]
    margin = -stdtrit(df, ndtr(-c)) * se
    lower, upper = centre - margin, centre + margin
    if m.y.min() == 0 and not np.any(m.y % 1):  # Counts.
        # Events that come in clumps vary more, as if there were fewer rows.
        n = rows / max(np.nanmean(m.residuals**2) / m.y.mean(), 1)
        poisson = gammaincinv(n * centre.clip(0) + 0.5, ndtr(c)) / n
        upper = np.where(centre < 1, np.maximum(upper, poisson), upper)
    return [centre, lower, upper]


def _two_values(y: Array) -> tuple[float, float] | None:
    """The values of a binary response. Of 0 and 1, only one need have turned up."""
    for low, high in (0, 1), (y.min(), y.max()):
        if low < high and np.all((y == low) | (y == high)):
            return low, high
    return None


def _jeffreys(share: Array, n: Array, tail: float) -> Array:
    """Quantiles of Beta(k + ½, n − k + ½), for k = n × share events in n trials."""
    k = n * share
    lower, upper = betaincinv(k + 0.5, n - k + 0.5, [[tail], [1 - tail]])
    # With no event, a chance of 0 cannot be ruled out; nor can 1 with no failure.
    return np.array([np.where(k < 0.5, 0, lower), np.where(n - k < 0.5, 1, upper)])


def as_level(level: float) -> float:
    """Return a confidence level, which lies strictly between 0 and 1."""
    if not 0 < number(level, "level") < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}.")
    return float(level)


def default_points(estimate: Curve) -> Array:
    """A grid across the data; or a regressor's own values, if it takes only a few."""
    if hasattr(estimate, "y") and len(np.unique(estimate.x[:1000])) <= 20:
        values = np.unique(estimate.x)
        if len(values) <= min(20, len(estimate.x) / 2):
            return values
    return estimate._points(POINTS)


def critical_value(correlation: Array, level: float) -> float:
    """A c that a chain of standard normals, with these correlations, stays within.

    To leave ±c the chain must start outside, or step out. Stepping above c has
    probability 2T(c, tan(θ/2)), where cos θ is the correlation and T is Owen's
    function. Adding these up errs on the safe side, and barely so at usual levels.
    """
    slope = np.tan(np.arccos(np.minimum(np.abs(correlation), 1)) / 2)
    return brentq(
        lambda c: 2 * ndtr(-c) + 4 * owens_t(c, slope).sum() - (1 - level), 0, 40
    )


@dataclass(frozen=True, eq=False, repr=False)
class Band(Frozen):
    """What `confidence_band` returns.

    Attributes
    ----------
    critical_value
        c, on the normal scale.
    points, centre, standard_error, lower, upper
        Arrays with a value for each point.
    bandwidth
        The centre's h at each point. An uncorrected spline has none, so it is NaN.
    """

    estimate: Curve
    level: float
    simultaneous: bool
    correct_bias: bool
    critical_value: float
    points: Array
    centre: Array
    standard_error: Array
    lower: Array
    upper: Array
    bandwidth: Array

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Shade the band, and return the axes. ``estimate.plot()`` adds the curve."""
        ax = labelled_axes(ax, self.estimate.xlabel, self.estimate.ylabel)
        limits = np.array([self.points, self.lower, self.upper])
        style = {"alpha": 0.25, "linewidth": 0} | style
        ax.fill_between(*limits[:, np.argsort(self.points)], **style)
        return ax

    def __repr__(self) -> str:
        kind = "simultaneous" if self.simultaneous else "pointwise"
        bias = "bias corrected" if self.correct_bias else "uncorrected"
        return (
            f"<Band of {self.estimate.xlabel}: {100 * self.level:g}% {kind}, {bias}, "
            f"{len(self.points)} points, c={self.critical_value:.2f}>"
        )
