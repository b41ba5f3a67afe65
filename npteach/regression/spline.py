"""The cubic smoothing spline (chapter 10)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.estimate import at_points
from ..core.inputs import Array, Values, label_of, require_spread, whole
from ..core.rows import SMALL, Cells, Rows
from .families import Family, as_events, as_family
from .penalised import PenalisedFit
from .rougher import rougher_df
from .smooth import AtMost, curve_term
from .smoother import LinearSmoother, Shares, paired
from .smoothness import penalised_fit, tuned
from .spline_basis import SplineBasis


def smoothing_spline(
    x: ArrayLike,
    y: ArrayLike,
    df: float | None = None,
    *,
    family: str = "gaussian",
    quantile: float | None = None,
    shape: str | tuple[str, str] | None = None,
    period: float | None = None,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> SmoothingSpline:
    """The function f that minimises Σ(Yᵢ − f(Xᵢ))² + λ∫f″² (chapter 10).

    It is a cubic between neighbouring values of x, and a straight line beyond them.
    Up to 130 distinct values each have a knot. More values share from 65 to 1,040
    knots, according to the degrees of freedom.

    Parameters
    ----------
    x, y
        The regressor, which may have ties, and the response.
    df
        The trace of the smoother, as in R's ``smooth.spline``: from 2, a straight
        line, to the number of distinct x, and at most 500. By default restricted
        maximum likelihood (REML) chooses it, up to n/2 + 1, with a noise variance that
        allows for heteroskedasticity, weights and clusters.
    family
        ``"gaussian"``; or ``"binomial"`` or ``"poisson"``, whose deviance replaces the
        squares, and for which f is the logit or the log of the curve (chapter 16). Of a
        binomial response's two labels, the later in order is the event.
    quantile
        A level between 0 and 1, to estimate that quantile of Y and not its mean. The
        check loss, slightly rounded at its corner, replaces the squares (chapter 17).
        It is a quantile of the values as recorded, so it rests on a heap, such as
        zeros, and climbs counts or ratings in steps if the data can place them.
    shape
        ``"increasing"``, ``"decreasing"``, ``"convex"``, ``"concave"``, or a pair. f
        keeps to it everywhere (chapter 18). ``df`` is then that of the free curve.
    period
        The length of a cycle, after which f repeats (chapter 19).
    weights
        Sampling weights. Their scale does not matter, and a zero drops the row.
    cluster
        Labels of rows that share noise, which λ, bands and the bootstrap allow for.

    Returns
    -------
    SmoothingSpline
        A function of t on the response's scale, with ``df`` and ``derivative``.

    Examples
    --------
    >>> crash = npt.datasets.mcycle()
    >>> round(npt.smoothing_spline(crash.times, crash.accel).df)
    14
    >>> line = npt.smoothing_spline([0, 1, 2, 4], [0, 3, 6, 12], df=3)
    >>> round(line(10), 6), round(line.derivative(10), 6)
    (30.0, 3.0)
    """
    loss, name = as_family(family, quantile), label_of(y, "y")
    y, event = as_events(y, name) if family == "binomial" else (y, None)
    data = paired(x, y, weights, cluster)
    loss.check(data["rows"].y, name)
    if event is not None:
        data["ylabel"] = f"chance that {name} is {event}"
    return replace(spline_of(data["rows"], df, loss, shape, period), **data)


def spline_of(
    rows: Rows,
    df: float | None = None,
    family: Family | None = None,
    shape: Any = None,
    period: float | None = None,
    knots: int = 0,
    pilot: PenalisedFit | None = None,
) -> SmoothingSpline:
    """The spline f(t) = θ₀ + θ₁(t − x̄) + Σ θₖφₖ(t) of checked rows.

    The bends φₖ are orthonormal, with ∫f″² = Σ ρₖθₖ². So for least squares, the
    penalised fit comes to θₖ = Σᵢ φₖ(Xᵢ)Yᵢ/(1 + λρₖ). The rougher version of a
    ``pilot`` fit has its loss, and a tapered penalty.
    """
    require_spread(rows.x, "x", "A spline needs at least two distinct values.")
    family = family or Family()
    knots = knots or (130 if len(rows.fine.x) <= 130 else 65)
    pooled, cells, centre = rows, None, rows.mean(rows.x)
    if len(rows) > 10 * SMALL and family == Family() and rows.cluster is None:
        pooled = (cells := rows.fine).as_pairs()
    bends = curve_term(pooled, 1, knots, df, shape, period, tapered=bool(pilot))
    lines = np.array([np.ones(len(pooled)), pooled.x - centre][: bends.basis.lines]).T
    fit = penalised_fit(lines, [bends], pooled, family, ["The constant", "x"], pilot)
    spline = SmoothingSpline(rows=rows, _fit=fit, _centre=centre, _cells=cells)
    return replace(spline, search=fit.searches[0])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SmoothingSpline(LinearSmoother):
    """The curve that `smoothing_spline` returns."""

    _fit: PenalisedFit
    _centre: float
    _cells: Cells | None  # Those whose means were fitted, if the rows were many.

    def _f(self, t: Array, order: int = 0) -> Array:
        """f(t) = θ₀ + θ₁(t − x̄) + Σ θₖφₖ(t), or a derivative of it."""
        line, bends = np.split(self._fit.theta, [self.basis.lines])
        straight = np.polyval(np.polyder(line[::-1], order), t - self._centre)
        return straight + self.basis(t, order, bends)

    def _evaluate(self, t: Array) -> Array:
        return self._fit.family.mean(self._f(t))

    def derivative(self, t: ArrayLike, order: int = 1) -> Values:
        """The slope of the curve at t, or its second derivative with ``order=2``.

        For a quantile of rounded values, it is that of the trend through the steps.
        """
        order, family = whole(order, "order", 1, 2), self._fit.family

        def derivative(t: Array) -> Array:
            f = self._f(t)
            # By the chain rule, with μ″(f)/μ′(f), which is 0 for the identity link.
            links = {"binomial": 1 - 2 * family.mean(f), "poisson": 1}
            link = links.get(family.name, 0)
            extra = (order - 1) * link * self._f(t, 1) ** 2
            slope = family.ties.derivative if family.ties else family.slope
            return slope(f) * (self._f(t, order) + extra)

        return at_points(derivative, t)

    @property
    def basis(self) -> SplineBasis:
        """The functions φₖ of which the curve is a sum."""
        return self._fit.smooths[0].basis

    @property
    def penalty(self) -> float:
        """λ, in the units of x cubed. It is infinite for a straight line."""
        return float(self._fit.penalties[0][0]) if self._fit.df[0] > 1e-9 else np.inf

    @property
    def df(self) -> float:
        """The degrees of freedom, trace S."""
        return 1 + self._fit.spent(0)

    def _design(self, t: Array) -> Array:
        """What θ multiplies, with a row for each t."""
        X = self.basis(t)
        X[:, : self.basis.lines] = np.vander(t - self._centre, self.basis.lines, True)
        return X

    def _shares(self, t: Array) -> Shares:
        if not self._fit.squares or self._fit.smooths[0].shape:
            raise ValueError(
                "With a family, quantile or shape, a curve is not linear in y."
            )
        return self._influence(t)

    def _influence(self, t: Array) -> Shares:
        """How f(t) moves with each row's score."""
        cells = self.basis.cells  # With a period, their x are places in the cycle.
        W = self._design(t) @ self._fit.V @ self._design(cells.x).T
        return Shares(W, self._by_row(cells.label), self.rows.w)

    def _by_row(self, values: Array) -> Array:
        return values[self._cells.label] if self._cells else values

    def _leverage(self) -> Array:
        return self.rows.weighted(self._by_row(self._fit.leverage / self._fit.rows.w))

    def _with_response(self, y: Array, choose: bool = False) -> Self:
        """The spline of other values in the same basis, with this df or their own."""
        fit, rows, cells = self._fit, self.rows.with_response(y), self._cells
        cells = cells and cells.for_rows(rows)
        pooled = cells.as_pairs() if cells else rows
        free = [replace(fit.smooths[0], df=None)]
        if choose:
            new = tuned(PenalisedFit(fit.X, free, pooled, fit.family), refine=False)
        else:
            new = fit.refit(pooled)
        return replace(self, rows=rows, search=new.searches[0], _fit=new, _cells=cells)

    def refit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        cluster: ArrayLike | None = None,
    ) -> SmoothingSpline:
        """Fit other data with the same settings and df, or as many as they can bear."""
        y = as_events(y, "y")[0] if self._fit.family.name == "binomial" else y
        data, shape = paired(x, y, weights, cluster, self), self._fit.smooths[0].shape
        self._fit.family.check(data["rows"].y, "y")
        return replace(self._on(data["rows"], self._fit.df[0], shape or None), **data)

    def __repr__(self) -> str:
        family, shape = self._fit.family, " and ".join(self._fit.smooths[0].shape)
        given: Any = {"family": family.likelihood and family.name, "shape": shape}
        given |= {"quantile": getattr(family, "tau", 0), "period": self.basis.period}
        settings = {name: value for name, value in given.items() if value}
        return self._line(f"of {self.xlabel}", n=len(self.x), **settings, df=self.df)

    def rougher(self) -> SmoothingSpline:
        """The less biased curve on which `confidence_band` is centred (chapter 14).

        It has no ``shape``, and a penalty that tapers towards the ends of the data. Its
        bends give the median row a quarter more leverage, and then 4/n more. A quantile
        keeps this fit's rounded loss: the rougher curve passes through so many rows
        that its own residuals would overstate the density at the quantile.
        """
        df, most = self._fit.df[0], len(self.rows) - self.basis.lines
        bends = min(rougher_df(self.basis, df), (df + most) / 2)  # Leave residuals.
        return self._on(self.rows, bends, shape=None, pilot=self._fit)

    def _on(
        self, rows: Rows, bends: float, shape: Any, pilot: PenalisedFit | None = None
    ) -> SmoothingSpline:
        """The spline with these settings whose bends spend this df, if they can."""
        family, basis = self._fit.family, self.basis
        df = AtMost(min(basis.lines + bends, 500))
        return spline_of(rows, df, family, shape, basis.period, basis.size, pilot)
