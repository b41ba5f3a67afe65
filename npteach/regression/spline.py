"""The cubic smoothing spline (chapter 10)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import at_points
from ..core.inputs import Array, number, require_spread, whole
from .penalty import rounding_noise
from .safeguards import chased_means, for_uneven_noise, is_uneven
from .smoother import LinearSmoother, paired
from .spline_basis import KNOTS, MAX_KNOTS, SplineBasis


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SmoothingSpline(LinearSmoother):
    """The curve that ``smoothing_spline`` returns.

    Attributes
    ----------
    penalty
        λ, in the units of x cubed. It is infinite for a straight line.
    basis
        The functions φₖ of which the curve is a sum.
    """

    basis: SplineBasis
    penalty: float

    _shown = ("df",)

    @property
    def df(self) -> float:
        """The degrees of freedom, trace S."""
        return float(self.basis.shrinkage(self.penalty).sum())

    @cached_property
    def _coefficients(self) -> Array:
        return self.basis.shrinkage(self.penalty) * self.basis.project(self.y)

    def _evaluate(self, t: Array) -> Array:
        return self.basis.curve(self._coefficients, t)

    def _weights(self, t: Array) -> Array:
        basis = self.basis
        shrunk = basis(t) * basis.shrinkage(self.penalty)
        return (basis.local(self.x) @ (basis.pieces @ shrunk.T)).T

    def _leverage(self) -> Array:
        return self.basis.piecewise(self.basis.leverage_pieces(self.penalty), self.x)

    def derivative(self, t: ArrayLike, order: int = 1) -> Any:
        """The slope of the curve at t, or its second derivative with ``order=2``."""
        order = whole(order, "order", 1, 2)
        return at_points(lambda t: self.basis.curve(self._coefficients, t, order), t)

    def refit(self, x: ArrayLike, y: ArrayLike) -> "SmoothingSpline":
        """Fit other data with the same df, or with as many as they can bear.

        If x is unchanged the basis is reused, so this takes one pass over y.
        """
        data = _checked(x, y, self.xlabel, self.ylabel)
        if np.array_equal(data["x"], self.x):
            data["x"] = self.x
            return replace(self, **data, search=None)
        basis = SplineBasis(data["x"], self.basis.size)
        return SmoothingSpline(**data, basis=basis, penalty=basis.penalty_for(self.df))


def smoothing_spline(
    x: ArrayLike, y: ArrayLike, df: float | None = None
) -> SmoothingSpline:
    """The function f that minimises Σ(Yᵢ − f(Xᵢ))² + λ∫f″² (chapter 10).

    It is a cubic between neighbouring values of x, and a straight line beyond them.
    Up to 130 distinct values each have a knot. More values share from 130 to 1,040
    knots, according to the degrees of freedom.

    Parameters
    ----------
    x, y
        The regressor, which may have ties, and the response.
    df
        The trace of the smoother, as in R's ``smooth.spline``: from 2, a straight
        line, to the number of distinct x, and at most 500. By default restricted
        maximum likelihood (REML) chooses it, up to n/2 + 1. If uneven noise has
        misled it into far too many, a likelihood that allows for that chooses. If
        tied rows that share their noise have, the means at each x choose.

    Examples
    --------
    >>> import npteach as npt
    >>> crash = npt.datasets.mcycle()
    >>> npt.smoothing_spline(crash.times, crash.accel)
    <SmoothingSpline of times: n=133, df=13.93>
    >>> line = npt.smoothing_spline([0, 1, 2, 4], [0, 3, 6, 12], df=3)
    >>> round(line(10), 6), round(line.derivative(10), 6)
    (30.0, 3.0)
    """
    data = _checked(x, y)
    if df is None:
        fit = automatic_spline(data["x"], data["y"])
    else:
        fit = spline_on(basis_for(data["x"], df, "df"), data["y"], df)
    return replace(fit, **data)


def automatic_spline(x: Array, y: Array) -> SmoothingSpline:
    """REML's spline, with the knots doubled for as long as they limit it."""
    size = max(KNOTS, int(2.5 * len(x) ** (1 / 3)))
    while True:
        fit = _by_reml(basis := SplineBasis(x, size), y)
        if basis.complete or size == MAX_KNOTS:
            break
        if size >= 3 * fit.df and not basis.misses(_left(fit), rounding_noise(y)):
            break
        size = 2 * size if 3 * size < MAX_KNOTS else MAX_KNOTS
    return _safeguarded(fit)


def spline_on(basis: SplineBasis, y: Array, df: float | None = None) -> SmoothingSpline:
    """The spline of y in a given basis, with this df or with the one that y chooses."""
    if df is None:
        return _safeguarded(_by_reml(basis, y))
    return SmoothingSpline(x=basis.x, y=y, basis=basis, penalty=basis.penalty_for(df))


def _by_reml(basis: SplineBasis, y: Array) -> SmoothingSpline:
    search = basis.choose_penalty(y) if len(basis.roughness) > 2 else None
    penalty = search.best if search else np.inf
    return SmoothingSpline(x=basis.x, y=y, basis=basis, penalty=penalty, search=search)


def _left(fit: SmoothingSpline) -> Array:
    """The residuals, found without storing the fitted values."""
    return fit.basis.residuals(fit.y, fit._coefficients)


def _safeguarded(fit: SmoothingSpline) -> SmoothingSpline:
    """REML's spline, or a much smoother one if uneven noise or ties have misled it."""
    uneven = is_uneven(fit.basis, _left(fit))
    if uneven and (search := for_uneven_noise(fit.basis, fit.y, fit.penalty)):
        fit = replace(fit, penalty=search.best, search=search)
    if chased := chased_means([fit.x], fit.y, fit.df):
        rows, means = chased
        between = automatic_spline(fit.x[rows], means)
        if 3 * between.df <= fit.df:
            penalty = fit.basis.penalty_for(between.df)
            return replace(fit, penalty=penalty, search=between.search)
    return fit


def basis_for(x: Array, df: float, name: str, shared: int = 0) -> SplineBasis:
    """A basis that can bear df, which leaves out ``shared`` constants; or an error."""
    trace = number(df, name, 2 - shared, 500) + shared
    basis = SplineBasis(x, int(np.clip(8 * trace, KNOTS, MAX_KNOTS)))
    if trace > len(basis.roughness) + 1e-9:
        raise ValueError(
            f"{name} can be at most {len(basis.roughness) - shared}, not {df}, since "
            f"only {len(basis.roughness)} values of the regressor can be told apart."
        )
    return basis


def _checked(x: ArrayLike, y: ArrayLike, *labels: str) -> dict[str, Any]:
    data = paired(x, y, *labels)
    require_spread(data["x"], "x", "A spline needs at least two distinct values.")
    return data
