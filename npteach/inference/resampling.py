"""The bootstrap: refit an estimate to resampled data, and see how much it moves."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import Curve
from ..core.frozen import Frozen
from ..core.inputs import Array, Seed, Values, as_level, as_vector, one_of, whole
from ..core.plotting import Axes, labelled_axes
from ..models.model import Model
from ..theory.simulation import monte_carlo
from .bands import default_points


def bootstrap(
    estimate: Any,
    statistic: Callable[[Any], ArrayLike] | None = None,
    *,
    points: Any = None,
    method: str = "ordinary",
    repeats: int = 499,
    rng: Seed = None,
) -> Bootstrap:
    """Refit any estimate or model to resampled data, many times (chapter 14).

    The replicates show an estimate's variability, and not its bias. For a band that
    covers the true curve, use `confidence_band`.

    Parameters
    ----------
    estimate
        A fitted curve or model. Its refits keep its smoothing.
    statistic
        A function of a fit, such as ``lambda model: model.params``, that gives a
        number or an array. By default it is the fit's value at ``points``.
    points
        By default, a grid for a curve, and the data's own rows for anything else.
    method
        ``"ordinary"`` draws n rows with replacement, with any sampling weights.
        ``"wild"`` keeps the regressors, and gives each residual a random sign. With
        clusters, the one draws whole clusters and the other gives each cluster a sign.
    repeats
        The number of refits.
    rng
        A seed or a NumPy generator, which makes the draws repeatable.

    Returns
    -------
    Bootstrap
        With ``replicates``, ``standard_error``, ``interval`` and ``plot``.

    Examples
    --------
    >>> crash = npt.datasets.mcycle()
    >>> m = npt.smoothing_spline(crash.times, crash.accel)
    >>> draws = npt.bootstrap(m, points=[12, 30], method="wild", rng=0)
    >>> draws.standard_error.round()
    array([2., 9.])
    """
    if not isinstance(estimate, Curve | Model):
        raise TypeError(
            "estimate must be a fitted curve or model, such as npt.kde(x), not a "
            f"{type(estimate).__name__}."
        )
    wild = one_of(method, "method", ["ordinary", "wild"]) == "wild"
    if wild and not hasattr(estimate, "y"):
        raise ValueError("A density has no residuals, so use method='ordinary'.")
    if statistic is None:
        points, statistic = _values_at(estimate, deepcopy(points))
    elif points is not None or not callable(statistic):
        raise TypeError("Give either statistic, a function of a fit, or points=.")
    observed = np.array(statistic(estimate), dtype=float)
    rows = estimate.design.rows if isinstance(estimate, Model) else estimate.rows
    units = rows.units
    members, sizes = np.argsort(units, kind="stable"), np.bincount(units)
    if wild:
        fitted, e = _signal_and_noise(estimate)

    def resampled(rng: np.random.Generator) -> Any:
        drawn = rng.integers(len(sizes), size=len(sizes))
        label, ends = np.arange(len(sizes)).repeat(sizes[drawn]), sizes[drawn].cumsum()
        chosen = members[np.arange(ends[-1]) + (sizes.cumsum()[drawn] - ends)[label]]
        return _refit(estimate, chosen, None if rows.cluster is None else label)

    def replicate(rng: np.random.Generator) -> ArrayLike:
        if wild:
            y = fitted + e * random_signs(len(sizes), rng)[units]
            return statistic(estimate._with_response(y))  # type: ignore[union-attr]
        for _ in range(20):
            try:
                fit = resampled(rng)
            except ValueError as error:  # Such as too few distinct values.
                cause = error
            else:
                return statistic(fit)
        raise ValueError(f"20 resamples in a row could not be fitted. {cause}")

    with warnings.catch_warnings():  # Say it once, and not for each resample.
        warnings.filterwarnings("ignore", "No data are near")
        replicates = monte_carlo(replicate, whole(repeats, "repeats", 2), rng)
    if missing := np.isnan(replicates).any(axis=0).sum():
        warnings.warn(
            f"{missing:,} value(s) are NaN in some resamples, as when no row is near, "
            "so their standard errors are NaN. method='wild' keeps every row.",
            stacklevel=2,
        )
    return Bootstrap(estimate, method, points, observed, replicates)


def random_signs(shape: Any, rng: np.random.Generator) -> Array:
    """±1, by which the wild bootstrap keeps the size of each row's own residual."""
    return np.where(rng.random(shape) < 0.5, 1.0, -1.0)


def draw_among(ax: Axes, draws: Array, observed: float, style: dict[str, Any]) -> Axes:
    """Draw a histogram of the draws, with a line at the observed value."""
    style = {"bins": 25, "color": "0.7", **style}
    ax.hist(draws.ravel(), **style)
    ax.axvline(observed, color="C0", label="observed")
    return ax


def _values_at(estimate: Any, points: Any) -> tuple[Any, Callable[[Any], ArrayLike]]:
    """The points, and the statistic that evaluates a fit at them."""
    if isinstance(estimate, Model):
        frame = estimate.design.data if points is None else points
        return frame, lambda model: model.predict(frame)
    if estimate.x.ndim > 1:
        t = estimate.x if points is None else points
    else:
        t = default_points(estimate) if points is None else as_vector(points, "points")
    return t, lambda fit: fit(t)


def _signal_and_noise(fit: Any) -> tuple[Array, Array]:
    """Fitted values, and residuals scaled up for the noise that the fit absorbed."""
    if not getattr(getattr(fit, "_fit", None), "squares", True):
        raise ValueError(
            "The wild bootstrap needs additive noise of mean 0, so with a family or a "
            "quantile use method='ordinary'."
        )
    n = len(fit.y)
    kept = 1 - getattr(fit, "leverage", 1 - getattr(fit, "df_resid", n) / n)
    return fit.fitted, fit.residuals / np.sqrt(np.maximum(kept, 1e-10))


def _refit(estimate: Any, chosen: Array, cluster: Array | None) -> Any:
    """The same estimator on these rows, in which a cluster drawn twice is two."""
    if isinstance(estimate, Model):
        try:
            design = estimate.design.take(chosen)
        except ValueError as error:
            raise ValueError(f"{error} With a rare level, use method='wild'.") from None
        return estimate._refit(replace(design, cluster=cluster))
    rows = estimate.rows.take(chosen)
    if rows.y is not None:
        return estimate.refit(rows.x, rows.y, rows.weight, cluster)
    weights = [] if rows.weight is None else [rows.weight]
    return estimate.refit(rows.x, *weights)


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Frozen):
    """What `bootstrap` returns.

    Attributes
    ----------
    observed, replicates
        The statistic of the original fit, and of each refit, a row each.
    points
        Where the fits were evaluated, or None if a statistic was given.
    """

    estimate: Any
    method: str
    points: Any
    observed: Array
    replicates: Array

    @property
    def standard_error(self) -> Values:
        """The standard deviation of the replicates."""
        return self.replicates.std(axis=0, ddof=1)

    def interval(self, level: float = 0.95) -> Array:
        """The lower and upper percentiles: of B replicates, the (B + 1)·p-th smallest.

        Wild replicates have been smoothed twice, so they are first moved back to have
        the observed value as their mean.
        """
        tail, draws = (1 - as_level(level)) / 2, self.replicates
        if self.method == "wild":
            draws = draws + (self.observed - draws.mean(axis=0))
        return np.quantile(draws, [tail, 1 - tail], axis=0, method="weibull")

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw 50 replicates of a curve, or a histogram of those of one number."""
        if self.observed.size == 1:
            ax = labelled_axes(ax, "statistic", "replicates")
            return draw_among(ax, self.replicates, self.observed.item(), style)
        if np.ndim(self.points) != 1 or not isinstance(self.estimate, Curve):
            raise ValueError("plot needs a curve or one number; draw .replicates.")
        ax = labelled_axes(ax, self.estimate.xlabel, self.estimate.ylabel)
        order = np.argsort(self.points)
        some = self.replicates[:50, order].T
        ax.plot(self.points[order], some, color="0.6", linewidth=0.5, alpha=0.4)
        ax.plot(self.points[order], self.observed[order], **style)
        return ax

    def __repr__(self) -> str:
        size = f"{len(self.replicates)} replicates of {self.observed.size} value(s)"
        return f"<Bootstrap of {type(self.estimate).__name__}: {self.method}, {size}>"
