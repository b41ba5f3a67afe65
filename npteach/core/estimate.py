"""What an estimator returns: an immutable curve that can be called and drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .frozen import Frozen
from .inputs import Array, Values, as_numbers, as_points, as_probabilities, whole
from .plotting import Axes, labelled_axes, note
from .rows import Rows
from .search import Search

MAX_GRID = 10_000_000
MAX_MESH = 2**20  # 1,024 points a side in two dimensions, and 16 in five.


def at_points(
    function: Callable[[Array], Array], t: ArrayLike, names: Sequence[str] = ()
) -> Values:
    """Apply a function of a list of points to one point, or to an array of any shape.

    A point is a number or, if there are ``names``, a value for each of them.
    """
    points = as_points(t, [*names]) if names else as_numbers(t, "t", kept=False)
    shape = points.shape[:-1] if names else points.shape
    flat = points.reshape(-1, *points.shape[len(shape) :])
    values = function(flat) if len(flat) else np.empty(0)
    values = values.reshape(shape + values.shape[1:])
    return values if values.ndim else float(values)


def outer_deciles(x: Array, weight: Array | None = None) -> Array:
    """The ends of the middle 80% of x, which outliers do not move."""
    shares = [0.1 + 1e-9, 0.9 - 1e-9]
    return np.quantile(x, shares, weights=weight, method="inverted_cdf")


def quantiles(
    cdf: Callable[[Array], Values], p: ArrayLike, low: float, high: float
) -> Values:
    """The least t from low to high at which a distribution function reaches each p."""

    def bisect(p: Array) -> Array:
        below, above = np.full(len(p), low), np.full(len(p), high)
        for _ in range(64):
            middle = (below + above) / 2
            short = cdf(middle) < p * (1 - 1e-12)
            below[short], above[~short] = middle[short], middle[~short]
        return above

    return at_points(bisect, as_probabilities(p))


def bulk(x: Array, detail: float, weight: Array | None = None) -> tuple[float, float]:
    """The range of x, less far outliers if they would hide features of this width."""
    low, high = x.min(), x.max()
    if high - low > 500 * detail:
        a, b = outer_deciles(x, weight)
        fence = max(4 * (b - a), 50 * detail) or np.inf
        near = x[(x >= a - fence) & (x <= b + fence)]
        low, high = near.min(), near.max()
    return float(low), float(high)


def viewing_points(
    x: Array,
    size: int,
    detail: float,
    margin: float,
    bounds: tuple[float, float] = (-np.inf, np.inf),
    weight: Array | None = None,
) -> Array:
    """Points across the bulk of x, evenly spaced unless that would hide the detail.

    When groups lie far apart, the points are spent on them and not on the gaps.
    """
    low, high = bulk(x, detail, weight)
    ends = np.clip([low - margin, high + margin], *bounds)
    if high - low <= 2000 * detail:
        return np.linspace(ends[0], ends[1], size)
    x = np.sort(x[(x >= low) & (x <= high)])
    before = np.flatnonzero(np.diff(x) > 3 * margin)
    knots = np.sort(np.r_[ends, x[before] + margin, x[before + 1] - margin])
    lengths = np.diff(knots)
    lengths[1::2] = margin
    travelled = np.r_[0, np.cumsum(lengths)]
    return np.interp(np.linspace(0, travelled[-1], size), travelled, knots)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Curve(Frozen):
    """An estimated function of one variable. Call it on a number or an array.

    Attributes
    ----------
    rows
        The data, without any row whose weight is zero.
    search
        The criterion's curve, if a search chose the smoothing; otherwise None.
    """

    rows: Rows
    xlabel: str = "x"
    ylabel: str = "density"
    search: Search | None = None
    names: Sequence[str] = ()  # Those of the columns, if x is a table.

    @property
    def x(self) -> Array:
        """A read-only copy of the observations."""
        return self.rows.x

    def __call__(self, t: ArrayLike) -> Values:
        return at_points(self._evaluate, t, self.names)

    def _evaluate(self, t: Array) -> Array:
        """The estimate at a flat array of checked points."""
        raise NotImplementedError

    def _points(self, size: int) -> Array:
        """Where the curve is worth looking at."""
        return np.linspace(*bulk(self.x, detail=0), size)

    def grid(self, size: int = 512) -> tuple[Array, Array]:
        """Return ``size`` points across the bulk of the data, and the values there."""
        points = self._points(whole(size, "size", 2, MAX_GRID))
        return points, self._evaluate(points)

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw the curve on ``ax``, or on the current axes, and return the axes."""
        ax = labelled_axes(ax, self.xlabel, self.ylabel)
        points, values = self._outline()
        ax.plot(points, values, **style)
        if hidden := np.count_nonzero((self.x < points[0]) | (self.x > points[-1])):
            note(ax, f"{hidden:,} far value(s) not shown")
        return ax

    def _outline(self) -> tuple[Array, Array]:
        """The line that ``plot`` draws."""
        return self.grid(1024)

    def __repr__(self) -> str:
        return self._line(f"of {self.xlabel}", n=len(self.x))
