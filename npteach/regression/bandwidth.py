"""Leave-one-out cross-validation for kernel regression (chapter 09)."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import outer_deciles
from ..core.inputs import Array, one_of, positive, require_spread
from ..core.search import Search, minimise
from ..core.ties import cell_starts
from ..core.windows import nearest_other
from .groups import Groups, pool, pool_in_cells
from .polynomials import orthonormal_powers, residuals_from
from .smoother import KernelSmoother

FEW = 300  # Up to this many distinct x, the criterion is computed exactly.
DENSE = 2_000  # Beyond this many, values far closer together than h are merged.
CELLS = 16_384  # With many more rows than this, the search first tries equal cells.
ALONE = 0.001  # The other rows cannot predict one that leaves them less weight.
ALONE_IF_BINNED = 0.05  # Binning blurs that weight, by up to 0.01.

Fit = TypeVar("Fit", bound=KernelSmoother)


def with_bandwidth(fit: Fit, bandwidth: ArrayLike | str, reproduces: int) -> Fit:
    """Give a fit its h. It ``reproduces`` polynomials of this degree without error."""
    if not isinstance(bandwidth, str):
        return replace(fit, bandwidth=positive(bandwidth, "bandwidth"))
    one_of(bandwidth, "bandwidth, if not a number,", ["cv"])
    require_spread(fit.x, "x", "Cross-validation needs two or more; give a bandwidth.")
    search = _from_cells(fit, reproduces) or _from_groups(fit, reproduces)
    return replace(fit, bandwidth=search.best, search=search)


def _from_groups(fit: KernelSmoother, reproduces: int) -> Search:
    """Leave out one row at a time; or one x at a time, if that would chase ties."""
    groups = _detrended(pool(fit.x, fit.y), reproduces)
    search = cross_validate(fit, groups)
    if groups.may_be_chased(df=np.inf):
        df = groups.count @ fit._at_groups(groups, search.best, not fit.exact)[1]
        if groups.may_be_chased(df):
            between = cross_validate(fit, groups, whole_groups=True)
            return between if between.best > 3 * search.best else search
    return search


def _from_cells(fit: KernelSmoother, reproduces: int) -> Search | None:
    """Sorting would take most of the time, and is needless if cells are far below h."""
    if len(fit.x) <= 8 * CELLS or fit.exact:
        return None
    cells = pool_in_cells(fit.x, fit.y, CELLS)
    if cells.count.max() >= len(fit.x) / 1000:  # Heavy tails or ties fill a few cells.
        return None
    search = cross_validate(fit, _detrended(cells, reproduces))
    width = fit.kernel.from_gaussian * np.ptp(cells.x) / CELLS
    return search if search.best > 16 * width else None


def _detrended(groups: Groups, degree: int) -> Groups:
    """Take out a polynomial. The residuals are the same, and suffer less from bins."""
    if degree < 0:
        return groups
    y = residuals_from(orthonormal_powers(groups.x, degree), groups.y)
    only_rounding = y @ y <= 1e-26 * (groups.y @ groups.y)
    return replace(groups, y=0 * y if only_rounding else y)


def cross_validate(
    fit: KernelSmoother, groups: Groups, whole_groups: bool = False
) -> Search:
    """Minimise CV(h), the mean of {(Yᵢ − m̂(Xᵢ))/(1 − Sᵢᵢ)}², over h.

    The scan starts where most answers lie. It moves to smaller h while the best is
    near its lower end, or while neighbouring rows show that finer detail remains.
    ``whole_groups`` leaves out all the rows at one x together.
    """
    K, x, y = fit.kernel, groups.x, groups.y
    spread, stride = middle_range(x), 1 + len(x) // 10_000
    gap = np.median(x[1::stride] - x[:-1:stride])
    floor = gap * max(K.from_gaussian / 4, 0.99 / K.support)  # Below, rows are alone.
    negligible, attainable = 1e-6 * (y @ y) / len(y), _attainable(groups, whole_groups)

    high, low = 5 * K.from_gaussian * spread, K.from_gaussian * spread / 400
    while True:
        low = max(low, floor)
        search = _scan(fit, groups, spread, whole_groups, low, high)
        unexplained = search.minimum > attainable and low > 4 * floor
        finer = search.best < 2 * low or unexplained
        if low <= floor or search.minimum < negligible or not finer:
            return search
        high, low = min(high, 8 * search.best), low / 16


def middle_range(x: Array) -> float:
    """The range of the middle 80% of sorted x: a scale that outliers do not move."""
    low, high = outer_deciles(x)
    return high - low


def _attainable(groups: Groups, whole_groups: bool) -> float:
    """The CV of a curve that misses nothing, give or take sampling error.

    Differences between neighbours measure the noise without any smoothing.
    """
    jumps, size, n = np.diff(groups.y) ** 2, groups.count, groups.count.sum()
    if whole_groups:
        noise = jumps.mean() / 2
    else:
        jumps /= 1 / size[1:] + 1 / size[:-1]  # A mean of many rows varies less.
        noise = (groups.squares.sum() + jumps.sum()) / (n - 1)
    return noise * (1.02 + 4 / n**0.5)


def _scan(
    fit: KernelSmoother,
    groups: Groups,
    spread: float,
    whole_groups: bool,
    low: float,
    high: float,
) -> Search:
    """The least CV from low to high, as finely as the number of groups allows."""
    if len(groups.x) > DENSE and not fit.exact:
        width = low / fit.kernel.from_gaussian / 3
        groups = groups.merge(cell_starts(groups.x, width))
    few = len(groups.x) <= FEW
    rough, jagged = not (few or fit.exact), few and fit.kernel.name == "rectangular"
    score = _score(groups, spread, whole_groups, ALONE_IF_BINNED if rough else ALONE)
    search = minimise(
        lambda h: score(*fit._at_groups(groups, h, rough)),
        low,
        high,
        criterion="CV",
        per_decade=5 if rough else 24 if jagged else 8,
        tolerance=5e-3 if rough else 1e-4,
    )
    # Where the criterion is flat, as for a perfect fit, take the smoothest curve.
    flat = search.values <= search.minimum * (1 + 1e-4 / len(fit.x))
    if flat.sum() > 2:
        return replace(search, best=float(search.points[flat][-1]))
    return search


def _score(
    groups: Groups, spread: float, whole_groups: bool, alone: float
) -> Callable[[Array, Array], float]:
    """CV as a function of the fitted values and leverages, allowing for lone rows.

    A row further than ``spread`` from all others is never scored, or it alone would
    choose h. One that a small h merely fails to reach is charged the error of
    predicting it by the next x.
    """
    scored = nearest_other(groups.x) <= spread
    count, scatter, left_out = groups.count, groups.squares, np.ones(1)
    if whole_groups:  # No one value, such as a heap at zero, may outvote the rest.
        left_out, scatter = count, 0 * scatter
        count = np.minimum(count, count.mean())
    else:
        scored |= count > 1
    closeness = (np.diff(groups.x, prepend=-np.inf, append=np.inf) / spread) ** -2.0
    errors = closeness * np.diff(groups.y, prepend=0, append=0) ** 2
    by_neighbour = (errors[:-1] + errors[1:]) / (closeness[:-1] + closeness[1:])
    unreached, n = scatter + count * by_neighbour, count @ scored

    def score(fitted: Array, leverage: Array) -> float:
        others = 1 - left_out * leverage
        reached = (others > alone) & ~np.isnan(fitted)
        squares = scatter + count * (groups.y - fitted) ** 2
        squares /= np.where(reached, others, 1) ** 2
        return float(np.where(reached, squares, unreached) @ scored / n)

    return score
