"""What an estimator returns: an immutable curve that can be called and drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .frozen import Frozen
from .inputs import Array, as_numbers, as_rows, whole
from .plotting import Axes, labelled_axes, note
from .search import Search

MAX_GRID = 10_000_000


def at_points(
    function: Callable[[Array], Array], t: ArrayLike, names: Sequence[str] = ()
) -> Any:
    """Apply a function of a list of points to one point, or to an array of any shape.

    A point is a number or, if there are ``names``, a value for each of them.
    """
    points = as_rows(t, [*names]) if names else as_numbers(t, "t", kept=False)
    shape = points.shape[:-1] if names else points.shape
    flat = points.reshape(-1, *points.shape[len(shape) :])
    values = function(flat) if len(flat) else np.empty(0)
    values = values.reshape(shape + values.shape[1:])
    return values if values.ndim else float(values)


def outer_deciles(x: Array) -> tuple[float, float]:
    """The ends of the middle 80% of sorted x, which outliers do not move."""
    return x[len(x) // 10], x[-1 - len(x) // 10]


def bulk(x: Array, detail: float) -> tuple[float, float]:
    """The range of x, less far outliers if they would hide features of this width."""
    low, high = x.min(), x.max()
    if high - low > 500 * detail:
        x = np.sort(x)
        a, b = outer_deciles(x)
        fence = max(4 * (b - a), 50 * detail) or np.inf
        low, high = x[(x >= a - fence) & (x <= b + fence)][[0, -1]]
    return float(low), float(high)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Curve(Frozen):
    """An estimated function of one variable. Call it on a number or an array.

    Attributes
    ----------
    x
        A read-only copy of the observations.
    search
        The criterion's curve, if a search chose the smoothing; otherwise None.
    """

    x: Array
    xlabel: str = "x"
    ylabel: str = "density"
    search: Search | None = None
    names: Sequence[str] = ()  # Those of the columns, if x is a table.

    def __call__(self, t: ArrayLike) -> Any:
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
