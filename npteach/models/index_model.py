"""Y = α + Σₖ gₖ(βₖ′X) + ε: what projection pursuit and the single index share."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.estimate import bulk
from ..core.inputs import Array, require_spread
from ..core.rows import Rows
from ..regression.smooth import AtMost
from ..regression.spline import SmoothingSpline, spline_of
from .directions import converge, pursue
from .effects import Contrast, among
from .formula import Columns, Design
from .model import Model
from .sandwich import effective_df
from .sphering import sphered

FIRST_ROWS = 1_500  # The search sees more rows than this only if it needs them,
MOST_ROWS = 100_000  # and at most about this many. The final fit has no such limit.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class IndexModel(Model):
    """A sum of ridges, in decreasing order of size.

    Attributes
    ----------
    ridges
        Each centred gₖ: a curve whose x is βₖ′X and y its partial residuals.
    """

    ridges: tuple[SmoothingSpline, ...]
    _B: Array  # A row for each βₖ.
    _found: tuple[Array, ...]  # The search's directions at each size, for sphered X.
    _cv: Array | None

    @classmethod
    def _fit(cls, design: Design, size: int, most: int, df: tuple = ()) -> Self:
        """Search up to ``most`` ridges, and keep ``size``; 0 lets the data choose."""
        size, found, cv = search(design, size, most)
        ridges = finish(design, found[size - 1], df)
        return cls(design=design, _found=found, _cv=cv, **ridges)

    def _refit(self, design: Design) -> Self:
        df = tuple(g.df for g in self.ridges)
        return self._fit(design, self.terms, len(self._found), df)

    def _rougher(self) -> Self:
        return replace(self, ridges=tuple(g.rougher() for g in self.ridges))

    def _effect_errors(self, pairs: list[Contrast]) -> tuple[Array, Any]:
        """The error of a rougher fit's effects, and their distance from these.

        The first is the jackknife's. It leaves out each twentieth of the rows or
        clusters, and sees how far that moves the effects among the rest.
        """
        rows, rougher, moves = self.design.rows, self._rougher(), []
        rank = np.argsort(np.lexsort([*rows.x.T, rows.y]))
        group = (rank if rows.cluster is None else rows.cluster) % 20
        for k in np.unique(group):
            try:
                fit = self._refit(self.design.take(group != k))._rougher()
            except ValueError as error:
                raise ValueError(
                    "Standard errors need refits without each twentieth of the rows, "
                    f"and in one of them: {error} Merge any level that has few rows."
                ) from None
            rest = [among(pair, group != k) for pair in pairs]
            moves.append(fit._effects(rest) - rougher._effects(rest))
        bias = self._effects(pairs) - rougher._effects(pairs)
        df, vectors = len(moves) - 1, self.design.vectors
        J = np.array([(vectors(b) - vectors(a)) @ w for a, b, w, _ in pairs])
        se = np.sqrt(df * np.var(moves, axis=0) + bias**2)
        return se, np.minimum(self._df_of(J), df)

    def _df_of(self, J: Array) -> Array:
        """The df that Jβ̂ has in a linear model, which rests on much the same rows."""
        X = self.design.vectors()
        X = (X - X.mean(axis=1, keepdims=True)) / (sd := X.std(axis=1))[:, None]
        W = X.T @ np.linalg.lstsq(X @ X.T, (J / sd).T)[0]
        return effective_df(W, self.design.rows, self.residuals)

    def _predict(self, columns: Columns) -> Array:
        if columns is self.design.columns:
            return self.y.mean() + np.array([g.fitted for g in self.ridges]).sum(axis=0)
        X, ridges = self.design.vectors(columns), zip(self.ridges, self._B)
        return self.y.mean() + np.array([g(b @ X) for g, b in ridges]).sum(axis=0)

    @property
    def terms(self) -> int:
        """The number of ridges."""
        return len(self.ridges)

    @property
    def intercept(self) -> float:
        """α, the mean of the response."""
        return float(self.y.mean())

    @property
    def directions(self) -> pd.DataFrame:
        """A column for each βₖ, of length 1 in the regressors' own units."""
        names = [ridge.ylabel for ridge in self.ridges]
        return pd.DataFrame(self._B.T, self.design.labels(), names, copy=True)

    @property
    def standardised_directions(self) -> pd.DataFrame:
        """The directions for regressors of sd 1, whose entries can be compared."""
        scaled = self.directions.mul(self.design.vectors().std(axis=1), axis=0)
        return scaled / np.linalg.norm(scaled, axis=0)


def search(design: Design, size: int, most: int) -> tuple[int, tuple, Array | None]:
    """The size to use, the directions at each size, and any cross-validation errors."""
    if smooth := [term.name for term in design.terms if term.smooth]:
        raise ValueError(
            f"The ridges do the smoothing, so write {smooth[0]} without s()."
        )
    if len(design.labels()) < 2:
        raise ValueError(
            "A direction needs two regressors. For one, use smoothing_spline."
        )
    if len(design.y) < 10:
        raise ValueError(f"Ridges need at least 10 rows, but data has {len(design.y)}.")
    require_spread(design.y, design.response, "There is nothing to explain.")

    X, y, axes, *_ = sphered(design)
    least, errors = max(1, len(y) // MOST_ROWS), None
    if not size:
        size, errors = _cross_validate(X[:, ::least], y[::least], most, axes)
    # Strong ridges show in a part of the rows. Take more until the last is clear.
    stride = max(1, len(y) // FIRST_ROWS)
    while True:
        x, v = X[:, ::stride].copy(), y[::stride]
        path = pursue(x, v, most, axes)
        losses = [float(v @ v), *(ridges.loss for ridges in path)]
        before, after = losses[size - 1 : size + 1]
        if stride == least or before - after > 10 * (len(X) + 10) * after / len(v):
            return size, tuple(ridges.directions for ridges in path), errors
        stride = max(least, stride // 4)


def _cross_validate(X: Array, y: Array, most: int, axes: Array) -> tuple[int, Array]:
    """The size to use, and each size's RMSE on rows that its whole search never saw."""
    squares = []
    for fold in range(5 if len(y) < 5_000 else 1):  # A large fold is enough alone.
        out = np.arange(len(y)) % 5 == fold
        path = pursue(X.compress(~out, axis=1), y[~out], most, axes)
        squares.append([(y[out] - f(X[:, out]).sum(axis=0)) ** 2 for f in path])
    errors = np.hstack(squares)
    excess = errors - errors[errors.mean(axis=1).argmin()]
    se = excess.std(axis=1) / errors.shape[1] ** 0.5
    close = excess.mean(axis=1) <= se + 1e-4  # Less would be the hinges' own error.
    return 1 + int(close.argmax()), errors.mean(axis=1) ** 0.5


def finish(design: Design, start: Array, df: tuple = ()) -> dict[str, Any]:
    """Settle the directions on all but far rows, then backfit a spline along each.

    Returns those two fields of a model. ``df`` fixes each ridge's smoothness.
    """
    (B, parts), y = _settle(design, start), design.y - design.y.mean()
    ridges: list[SmoothingSpline] = []

    def partial(k: int) -> Array:
        return y - np.delete(parts, k, axis=0).sum(axis=0)

    for k, index in enumerate(B @ design.vectors()):
        rows = Rows(index, partial(k))
        g = spline_of(rows, AtMost(df[k]) if df else None)
        # The directions were chosen to fit these rows, which REML does not know.
        if not df and g.df > (limit := max(5, len(g.y) / (4 * len(B)))):
            g = spline_of(rows, limit)
        g = replace(g, xlabel=f"index {k + 1}", ylabel=f"ridge {k + 1}", search=None)
        ridges.append(g)
        parts[k] = g.fitted
    # Backfitting starts from the search's own ridges, so it needs few sweeps.
    for _ in range(2 if len(B) > 1 else 0):
        for k in range(len(B)):
            ridges[k] = ridges[k]._with_response(partial(k))
            parts[k] = ridges[k].fitted
    return {"_B": B, "ridges": tuple(ridges)}


def _settle(design: Design, start: Array) -> tuple[Array, Array]:
    """The final directions, and the search's own centred ridges at each row."""
    Z, y, _, back, centre, sd = sphered(design)
    rough, X = converge(start, Z, y), design.vectors()
    # At a far value, a ridge may carry on or level off. Start from the better.
    near = np.array([x.clip(*bulk(x, detail=0)) for x in X])
    on, level = (sd * rough(back @ (x - centre[1:, None])) for x in (X, near))
    misses = [abs(design.y - centre[0] - each.sum(axis=0)) for each in (on, level)]
    parts = np.where(misses[1] < misses[0], level, on)
    order = np.argsort(-parts.std(axis=1))
    B = rough.directions[order] @ back
    lead = B[range(len(B)), np.abs(B * X.std(axis=1)).argmax(axis=1)]
    B *= (np.sign(lead) / np.linalg.norm(B, axis=1))[:, None]
    return B, (parts - parts.mean(axis=1, keepdims=True))[order]
