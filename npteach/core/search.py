"""The search: minimise a criterion over one positive smoothing parameter."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from .frozen import Frozen
from .inputs import Array
from .plotting import Axes, labelled_axes


@dataclass(frozen=True, eq=False)
class Search(Frozen):
    """A criterion's curve, and where it is least.

    Attributes
    ----------
    points, values
        The parameters that were tried on the grid, and the criterion at each.
    best, minimum
        The refined minimiser, and the criterion there.
    interior
        Whether ``best`` is a dip in the curve, and not merely one of its ends.
    """

    criterion: str
    parameter: str
    best: float
    minimum: float
    interior: bool
    points: Array = field(repr=False)
    values: Array = field(repr=False)

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw the criterion with a dot at the minimum."""
        ax = labelled_axes(ax, self.parameter, self.criterion)
        (line,) = ax.plot(self.points, self.values, **style)
        ax.plot(self.best, self.minimum, "o", color=line.get_color())
        ax.set_xscale("log" if self.points[0] > 0 else "linear")
        return ax


def minimise(
    function: Callable[[float], float],
    low: float,
    high: float,
    *,
    criterion: str,
    parameter: str = "bandwidth",
    per_decade: float = 12,
    tolerance: float = 1e-7,
    prefer_interior: bool = False,
) -> Search:
    """Scan a log grid from low to high, then refine its three deepest dips.

    Working in log(parameter/low) makes the result follow the units. The function may
    return infinity where it is undefined. With ``prefer_interior``, any dip beats
    the ends of the grid, however low they are.

    >>> search = minimise(lambda h: h**4 + 4 / h, 0.01, 100, criterion="AMISE")
    >>> round(search.best, 5)
    1.0
    """

    def at(position: float) -> float:
        return min(function(low * np.exp(position)), 1e300)

    size = max(5, 1 + round(per_decade * np.log10(high / low)))
    grid = np.linspace(0, np.log(high / low), size)
    points = low * np.exp(grid)
    values = np.array([function(point) for point in points])

    padded = np.r_[np.inf, values, np.inf]
    dips = np.flatnonzero((values < padded[:-2]) & (values <= padded[2:]))
    candidates = [(values[i], grid[i], False) for i in (0, -1)]
    for i in sorted(dips, key=lambda i: values[i])[:3]:
        inside = bool(0 < i < size - 1)
        candidates.append((values[i], grid[i], inside))
        if inside:
            with np.errstate(over="ignore", invalid="ignore"):
                found = minimize_scalar(
                    at, bounds=grid[[i - 1, i + 1]], options={"xatol": tolerance}
                )
            candidates.append((found.fun, found.x, True))
    if prefer_interior:
        candidates = [c for c in candidates if c[2]] or candidates
    minimum, position, interior = min(candidates)
    best = float(low * np.exp(position))
    return Search(
        criterion, parameter, best, float(minimum), bool(interior), points, values
    )
