"""Confidence bands for a density or a regression curve (chapter 14)."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, owens_t, stdtrit

from ..core.estimate import Curve
from ..core.frozen import Frozen
from ..core.inputs import Array, as_level, as_vector, require_spread
from ..core.plotting import Axes, labelled_axes
from ..core.rows import has_few_values
from ..density.histogram import EmpiricalCDF
from ..density.kernel import KernelDensity
from ..regression.smoother import KernelSmoother
from ..regression.spline import SmoothingSpline
from .linear import Moments, density_moments, regression_moments

KINDS = KernelDensity, EmpiricalCDF, KernelSmoother | SmoothingSpline


def confidence_band(
    estimate: Curve,
    level: float = 0.95,
    *,
    points: ArrayLike | None = None,
    simultaneous: bool = False,
    correct_bias: bool = True,
    minus: Curve | None = None,
) -> Band:
    """A band for the true curve: about centre ± c × standard error (chapter 14).

    The centre is a less biased estimate: for a density, that with the fourth-order
    kernel (3 − v²)φ(v)/2; for a kernel regression, a local quadratic; for a spline, one
    with more degrees of freedom. The standard error is the centre's own, and allows for
    heteroskedasticity, weights and clusters. Where the centre is skewed, the limits
    lean as those for a small count do. Nothing is random.

    Parameters
    ----------
    estimate
        From `kde`, `smoothing_spline`, or a kernel regression on one variable. That
        from `ecdf` gets the Dvoretzky–Kiefer–Wolfowitz band, which is simultaneous.
    level
        The chance that the band covers.
    points
        Where to find the band. A regression's is NaN beyond the data.
    simultaneous
        Cover the curve at all the points at once, and not merely at each.
    correct_bias
        If false, centre the band on the estimate. It then covers the estimate's mean,
        and often misses the true curve at peaks.
    minus
        An estimate of the same kind from an independent sample, for a band round the
        difference of the two (chapter 19).

    Returns
    -------
    Band
        With ``points``, ``centre``, ``lower``, ``upper`` and ``plot``.

    Examples
    --------
    >>> f = npt.kde(npt.datasets.faithful().eruptions)
    >>> band = npt.confidence_band(f, points=[2, 3, 4.4])
    >>> band
    <Band of eruptions: 95% pointwise, bias corrected, 3 points, c=1.96>
    >>> bool(band.upper[1] < band.lower[0])
    True
    """
    curves: list[Any] = [estimate] if minus is None else [estimate, minus]
    kinds = [kind for kind in KINDS if all(isinstance(f, kind) for f in curves)]
    if not kinds or any(f.names for f in curves):
        raise TypeError(
            "estimate must come from kde, ecdf, smoothing_spline or a kernel "
            "regression on one variable, and minus must be of its kind; got "
            f"{' and '.join(type(f).__name__ for f in curves)}. For other curves, "
            "bootstrap shows the variability, though not the bias."
        )
    level = as_level(level)
    for f in curves:
        require_spread(f.x, f.xlabel, "A band needs some spread.")
        require_spread(getattr(f, "y", f.x), f.ylabel, "The noise cannot be measured.")
    given = default_points(*curves) if points is None else as_vector(points, "points")
    t, position = np.unique(given, return_inverse=True)

    if isinstance(estimate, EmpiricalCDF):
        simultaneous, correct_bias = True, False
        c, limits = _dkw(curves, t, level)
    else:
        first, *second = (_moments(f, t, correct_bias) for f in curves)
        moments = _difference(first, *second) if second else first
        c, limits = _limits(moments, level, simultaneous)
    y = getattr(estimate, "y", None)
    if minus is None and y is not None and np.isin(y, ends := [y.min(), y.max()]).all():
        limits[2:4] = np.clip(limits[2:4], *ends)  # A mean of two values is between.
    if points is not None and (missing := np.isnan(limits[0]).sum()):
        warnings.warn(
            f"{missing:,} of the points lie beyond the data or in a gap, so the band "
            "there is NaN.",
            stacklevel=2,
        )
    table = np.array(np.broadcast_arrays(t, *limits))[:, position]
    return Band(estimate, minus, level, simultaneous, correct_bias, c, *table)


def _moments(f: Any, t: Array, correct_bias: bool) -> Moments:
    if isinstance(f, KernelDensity):
        return density_moments(f, t, correct_bias)
    cycle = isinstance(f, SmoothingSpline) and f.basis.period
    within = t if cycle else t.clip(f.x.min(), f.x.max())
    found = regression_moments(f, within, correct_bias)
    return found._replace(centre=np.where(t == within, found.centre, np.nan))


def _difference(a: Moments, b: Moments) -> Moments:
    """The moments of a − b on the response's scale, with Welch's degrees of freedom."""
    s, u = (m.family.stretch(m.centre, np.sqrt(m.variance)) for m in (a, b))
    va, vb = s**2 * a.variance + a.event**2, u**2 * b.variance + b.event**2
    covariance = s[1:] * s[:-1] * a.covariance + u[1:] * u[:-1] * b.covariance
    df = (va + vb + 1e-150) ** 2 / (va**2 / a.df + vb**2 / b.df + 1e-300)
    centre = a.family.mean(a.centre) - b.family.mean(b.centre)
    third, bias = a.third - b.third, a.bias + b.bias
    return Moments(centre, va + vb, third, covariance, df, np.nan, bias=bias)


def _limits(m: Moments, level: float, simultaneous: bool) -> tuple[float, list[Array]]:
    """c; and the centre, its standard error, the two limits and the bandwidth."""
    se = np.where(np.isnan(m.centre), np.nan, np.sqrt(m.variance))
    c = -ndtri((1 - level) / 2)
    if simultaneous:
        scale = np.where(se > 0, se, np.nan)
        correlation = np.nan_to_num(m.covariance / scale[1:] / scale[:-1])
        c = critical_value(correlation[se[1:] > 0], level)
    z = -stdtrit(m.df, ndtr(-c)) * np.ones(len(se))
    a = m.third / np.where(se > 0, se, np.inf) ** 2
    lower = m.centre - m.bias - _margin(se, -a, c, z)
    upper = m.centre + m.bias + _margin(se, np.maximum(a, m.event), c, z)
    lower = lower.clip(0) if np.any(m.event) else lower
    centre, (lower, upper) = m.family.mean(m.centre), m.family.limits(lower, upper)
    return float(c), [centre, se * m.family.slope(m.centre), lower, upper, m.bandwidth]


def _margin(se: Array, a: Array, c: float, z: Array) -> Array:
    """The distance up to the limit, for a sum whose typical term has the size a.

    A sum of few positive terms is skewed, as a small count is: when it is low by
    chance, so is its standard error. Cornish and Fisher's term a(2c² + 1)/6 allows for
    that. It is added as in Wilson's interval, which has width even where se is 0.
    """
    lift = np.maximum(a, 0) * (2 * c**2 + 1) / 6
    return lift + np.hypot(lift, z * se)


def _dkw(curves: list[Any], t: Array, level: float) -> tuple[float, list[Array]]:
    """The same for an ECDF, which is within c/(2√n) of the truth everywhere."""
    c, sign = np.sqrt(2 * np.log(2 / (1 - level))), len(curves) - 1
    centre = curves[0](t) - sign * curves[-1](t)
    se = np.sqrt(sum(F(t) * (1 - F(t)) / F.rows.size for F in curves))
    margin = c / 2 * sum(1 / F.rows.size for F in curves) ** 0.5
    lower, upper = np.clip([centre - margin, centre + margin], -sign, 1)
    return float(c), [centre, se, lower, upper, np.nan * t]


def default_points(*curves: Curve) -> Array:
    """A grid where all have data; or a regressor's own values, if they are few."""
    grids = [f._points(200) for f in curves]
    if not hasattr(curves[0], "y"):  # A density is known everywhere.
        return np.unique(grids)[:: len(grids)]
    low, high = max(t[0] for t in grids), min(t[-1] for t in grids)
    if low >= high:
        raise ValueError("The two curves have no range of x in common.")
    x = np.concatenate([f.x for f in curves])
    if has_few_values(x, 20) and len(values := np.unique(x)) <= min(20, len(x) / 2):
        return values[(values >= low) & (values <= high)]
    return np.linspace(low, high, 200)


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
        The centre's h at each point, or NaN if it is no single kernel estimate.
    """

    estimate: Curve
    minus: Curve | None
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
        """Shade the band, and return the axes. ``estimate.plot()`` adds the estimate.

        A centre that is not the estimate is drawn as a thin dotted line.
        """
        ylabel = "difference in " * (self.minus is not None) + self.estimate.ylabel
        ax = labelled_axes(ax, self.estimate.xlabel, ylabel)
        order = np.argsort(self.points)
        t, style = self.points[order], {"alpha": 0.25, "linewidth": 0} | style
        shade = ax.fill_between(t, self.lower[order], self.upper[order], **style)
        if self.correct_bias or self.minus is not None:
            colour = tuple(shade.get_facecolor()[0][:3])  # type: ignore
            ax.plot(t, self.centre[order], ":", color=colour, linewidth=1)
        return ax

    def __repr__(self) -> str:
        kind = "simultaneous" if self.simultaneous else "pointwise"
        bias = "bias corrected" if self.correct_bias else "uncorrected"
        return (
            f"<Band of {self.estimate.xlabel}: {100 * self.level:g}% {kind}, {bias}, "
            f"{len(self.points)} points, c={self.critical_value:.2f}>"
        )
