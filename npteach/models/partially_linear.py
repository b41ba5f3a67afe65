"""The partially linear model, Y = Z′β + f(X) + ε (chapter 13)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core.inputs import Array, number, one_of
from ..core.plotting import Axes
from ..core.rows import Rows
from ..regression.families import Family
from ..regression.kernel import local_polynomial
from ..regression.penalised import inverse
from ..regression.spline import spline_of
from .additive import fit_additive
from .effects import Contrast
from .formula import Columns, Design, read_formula
from .model import draw_partial
from .sandwich import effective_df
from .semiparametric import Semiparametric, left_by, sandwich
from .summary import Table
from .terms import Term

Smooth = Callable[[Array], Any]  # Regresses a column on X, and returns the curve.


def partially_linear(
    formula: str,
    data: Any,
    method: str = "robinson",
    *,
    bandwidth: ArrayLike | str | None = None,
    weights: ArrayLike | str | None = None,
    cluster: ArrayLike | str | None = None,
) -> PartiallyLinear:
    """Fit Y = Z′β + f(X) + ε, by removing f before estimating β (chapter 13).

    Parameters
    ----------
    formula, data
        Linear terms and one ``s(x)``, ``s(x, df=4)`` or ``s(a, b)``; and a frame.
    method
        ``"robinson"`` regresses Y − Ê[Y | X] on Z − Ê[Z | X]. One smoother serves all
        of these: the most flexible that f or any column of Z asks for.
        ``"differencing"``, Yatchew's, regresses differences between neighbours in x,
        or deviations from the mean where x is tied. Its β needs no smoothing, and
        without ties has about 1.5 times the variance.
    bandwidth
        h or ``"cv"``, to smooth with a local line and a Gaussian kernel. By default
        s(x) is a smoothing spline, and s(a, b) a local plane with ``"cv"``.
    weights, cluster
        Sampling weights, and labels of rows that share noise; or their columns' names.
        Differencing takes no weights.

    Returns
    -------
    PartiallyLinear
        With ``params``, their robust ``bse``, the ``curve`` f, and ``summary``.

    Examples
    --------
    >>> budgets = npt.datasets.engel95()
    >>> model = npt.partially_linear("food ~ nkids + s(logexp)", budgets)
    >>> model.conf_int().round(3)
           lower  upper
    nkids  0.048  0.064
    """
    one_of(method, "method", ["robinson", "differencing"])
    design = read_formula(formula, data, weights, cluster)
    term, x, _ = _split(design)
    if weights is not None and method == "differencing":
        raise ValueError("weights cannot be combined with method='differencing'.")
    if term.surface and method == "differencing":
        raise ValueError(
            f"Differencing sorts by one variable, but {term.name} has two."
        )
    smooth = _smoother(term, x, design, bandwidth)
    if method == "robinson":
        return _estimate(design, _most_flexible(design, smooth), smooth)
    _smooth_each(design, smooth)  # Differencing needs only its refusals.
    return _estimate(design, None, smooth)


def _smooth_each(design: Design, smooth: Smooth) -> tuple[list[Any], Array]:
    """Each column of Z's curve in X, and what those leave; or why β cannot be found."""
    curves = [smooth(z) for z in _split(design)[2]]
    if curves[0].search is None:
        _require_residuals(curves[0], design)
    return curves, _identified([*map(left_by, curves, _split(design)[2])], design)


def _require_residuals(curve: Any, design: Design) -> None:
    if curve.df > 0.95 * (n := len(design.y)):
        raise ValueError(
            f"{_split(design)[0].name} has {curve.df:.0f} df for {n} rows, so it runs "
            "through the data and leaves no residuals. Raise the bandwidth, lower df, "
            "or use additive."
        )


def _most_flexible(design: Design, smooth: Smooth) -> Any:
    """Of the smoothers that each column of Z and that f ask for, the least smooth."""
    Z, (curves, W) = _split(design)[2], _smooth_each(design, smooth)
    f = smooth(design.y - _solve(W, _centred(Z), _centred(design.y), design)[0] @ Z)
    _require_residuals(S := max([*curves, f], key=lambda curve: curve.df), design)
    return S


def _estimate(design: Design, S: Any, smooth: Smooth) -> PartiallyLinear:
    """Remove f with the smoother S, or else by differences; find β; then smooth f."""
    (term, x, Z), y = _split(design), design.y
    if S is None:
        W = _identified(_differenced_twice(x[:, 0], Z), design)
        beta, WZ = _solve(W, _centred(Z), _centred(y), design)
    else:  # Robinson regresses what S leaves of y on what it leaves of Z.
        W = _identified([left_by(S, z) for z in Z], design)
        beta, WZ = _solve(W, W.T, left_by(S, y), design)

    names = ", ".join(term.labels)
    f = replace(smooth(y - beta @ Z), xlabel=names, ylabel=f"f({names})")
    cov = sandwich(W, WZ, f, design.rows)
    shares = design.rows.w[:, None] * W @ inverse(WZ)
    df = effective_df(shares, design.rows, f.residuals)
    return PartiallyLinear(design=design, curve=f, _S=S, _beta=beta, _cov=cov, _df=df)


def _solve(W: Array, Z: Array, y: Array, design: Design) -> tuple[Array, Array]:
    """β = (W′Z)⁻¹W′y, and W′Z, with the sampling weights."""
    weighted = design.rows.weighted(W.T)
    return inverse(WZ := weighted @ Z.T) @ (weighted @ y), WZ


def _centred(values: Array) -> Array:
    return values - values.mean(axis=-1, keepdims=True)


def _split(design: Design, columns: Columns | None = None) -> tuple[Term, Array, Array]:
    """The one smooth term, its arguments X, and Z, a row for each linear column."""
    smooth = [term for term in design.terms if term.smooth]
    if len(smooth) != 1 or not _linear(design):
        raise ValueError(
            "A partially linear model needs linear terms and exactly one s(), as in "
            f"'y ~ z + s(x)'; got {design.formula!r}. For other mixes, use additive."
        )
    if smooth[0].shape or smooth[0].by:
        raise ValueError(f"shape and by, as in {smooth[0].name}, need additive.")
    columns = columns or design.columns
    return smooth[0], columns[smooth[0].name], design.vectors(columns, _linear(design))


def _linear(design: Design) -> list[Term]:
    return [term for term in design.terms if not term.smooth]


def _smoother(
    term: Term, x: Array, design: Design, bandwidth: ArrayLike | str | None
) -> Smooth:
    """A function that regresses one column on the arguments of s()."""
    extras = {"weights": design.weight, "cluster": design.cluster}
    if bandwidth is not None or term.surface:
        if term.df is not None or term.period:
            raise ValueError(
                f"{term.name} is smoothed by a kernel, so it takes no df or period."
            )
        table = pd.DataFrame(x, columns=list(term.labels))
        h = "cv" if bandwidth is None else bandwidth
        return lambda v: local_polynomial(table, v, h, **extras)  # type: ignore
    df = None if term.df is None else 1 + number(term.df, f"df in {term.name}", 1)
    rows = Rows(x[:, 0], design.y, design.weight, design.cluster)
    first = spline_of(rows, df, period=term.period)  # Its knots follow both f and Z.
    return lambda v: first._with_response(v, choose=df is None)


def _identified(left: list[Array], design: Design) -> Array:
    """Stack what X leaves of each column of Z, and refuse any that X predicts."""
    (term, _, Z), W = _split(design), np.column_stack(left)
    sd = Z.std(axis=1)
    values, vectors = np.linalg.eigh(W.T @ W / len(W) / np.outer(sd, sd))
    if values[0] < 1e-5:
        labels = design.labels(_linear(design))
        names = [label for label, v in zip(labels, vectors[:, 0]) if abs(v) > 0.1]
        raise ValueError(
            f"{' with '.join(names)} is redundant: {term.name} can take its place, so "
            "no coefficient is identified. Take it out of the formula."
        )
    return W


def _differenced_twice(x: Array, Z: Array) -> list[Array]:
    """D′DZ, where D takes differences, so that β = (Z′D′DZ)⁻¹Z′D′Dy.

    Tied rows are compared with their mean, and any other row with the mean at the
    next x on each side. Each difference is scaled to the variance of one row.
    """
    ties = Rows(x).pooled()
    count = ties.weight
    weight = (np.minimum(count[:-1], count[1:]) == 1) / (1 / count[:-1] + 1 / count[1:])

    def left(z: Array) -> Array:
        means = ties.sum(z) / count
        means += np.diff(weight * np.diff(means), prepend=0, append=0) / count
        return z - means[ties.label]

    return [*map(left, _centred(Z))]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartiallyLinear(Semiparametric):
    """The model that `partially_linear` returns.

    Attributes
    ----------
    curve
        f, which includes the constant: the regression of Y − Z′β on X.
    """

    curve: Any
    _S: Any  # Robinson's smoother, or None for differencing.
    _beta: Array
    _cov: Array
    _df: Array | float

    _title = "Partially linear model"
    _shown = ("method", "rss")

    @property
    def method(self) -> str:
        """How f was removed."""
        return "differencing" if self._S is None else "robinson"

    @property
    def params(self) -> pd.Series:
        labels = self.design.labels(_linear(self.design))
        return pd.Series(self._beta, labels, copy=True)

    @property
    def df_resid(self) -> float:
        return len(self.y) - len(self._beta) - self.curve.df

    @property
    def _df_effective(self) -> Array | float:
        return self._df

    def cov_params(self) -> pd.DataFrame:
        return pd.DataFrame(self._cov, self.params.index, self.params.index, copy=True)

    def _refit(self, design: Design) -> PartiallyLinear:
        data = _split(design)[1], design.y, design.weight, design.cluster
        S = self._S and self._S.refit(*data)
        return _estimate(design, S, self.curve.refit(*data)._with_response)

    def _effect_errors(self, pairs: list[Contrast]) -> tuple[Array, Any]:
        """Those of β, unless an effect is by way of f.

        Then it takes that of the same effect in `additive`, and its distance from it.
        """
        other = fit_additive(self.design, Family(), "robust")
        se, df = other._effect_errors(pairs)
        se = np.hypot(se, self._effects(pairs) - other._effects(pairs))
        for j, (*ends, share, _) in enumerate(pairs):
            (_, x, before), (_, moved, after) = (_split(self.design, c) for c in ends)
            if moved is x:
                gradient = (after - before) @ share
                se[j] = np.sqrt(gradient @ self._cov @ gradient)
        return se, df

    def _predict(self, columns: Columns) -> Array:
        term, x, Z = _split(self.design, columns)
        if columns is self.design.columns:
            return self._beta @ Z + self.curve.fitted
        return self._beta @ Z + self.curve(x if term.surface else x[:, 0])

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw f over the partial residuals Y − Z′β, or its contours for s(a, b)."""
        if self.curve.x.ndim > 1:
            return self.curve.plot(ax, **style)
        return draw_partial(self.curve, ax, **style)

    def _tables(self) -> dict[str, Table]:
        return {
            "Fit": self._fit_table({"method": self.method, "curve df": self.curve.df}),
            "Coefficients": self._listed(self._tests(self.params, self.bse)),
        }
