"""One smooth term of a penalised fit: its basis, and what is asked of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.inputs import Array, number, one_of, positive
from ..core.rows import Rows
from .matrix import Block
from .spline_basis import MAX_KNOTS, SplineBasis

SHAPES = ("increasing", "decreasing", "convex", "concave")


class AtMost(float):
    """A refit's df, which keeps its knots, and is lowered if the data lack room."""


@dataclass(frozen=True, eq=False)
class Smooth:
    """The bends of a curve or a surface. Its straight part is among the linear columns.

    Attributes
    ----------
    lines
        The positions of that straight part in the design, where 0 is the constant.
    df
        The degrees of freedom of the bends, or None if the data are to choose.
    mix
        The relative sizes of a surface's penalties, for a given df.
    member
        Which rows the term applies to, or None for all.
    """

    basis: Any
    lines: list[int]
    df: float | None = None
    shape: tuple[str, ...] = ()
    mix: Any = None
    member: Array | None = None

    @cached_property
    def block(self) -> Block:
        """Its columns. Rows that are not members share one more cell, of zeros."""
        columns, label = self.basis.columns, self.basis.cells.label
        if self.member is None:
            return Block(columns, label)
        cell = np.full(len(self.member), len(columns))
        cell[self.member] = label
        return Block(np.pad(columns, [(0, 1), (0, 0)]), cell)

    def finer(self, df: float, score: tuple[Array, Array] | None) -> Smooth:
        """The term with twice the knots, if they may have limited it; or else itself.

        They may have if it spends a df on every three, or if the residuals vary faster
        than the knots. To see that, cut each interval in eight. Within those parts,
        products of two residuals sum to about 0 if they are noise.
        """
        basis = self.basis
        if self.df is not None or basis.complete or basis.size >= MAX_KNOTS:
            return self
        missed = False
        if score is not None:
            part = np.searchsorted(basis.subdivided(8), basis.cells.x)
            by_cell = [self.block.sum(values)[: len(part)] for values in score]
            sums, squares = (np.bincount(part, totals) for totals in by_cell)
            missed = sums @ sums - squares.sum() > 4 * np.sqrt(2 * squares @ squares)
        if 3 * df < basis.size and not missed:
            return self
        size = min(2 * basis.size, MAX_KNOTS)
        return replace(self, basis=SplineBasis(basis.rows, size, basis.period))

    def matching(self, other: Smooth, theta: Array) -> Array:
        """The coefficients that come nearest to another term's curve."""
        if other is self:
            return theta
        cells = self.basis.cells
        return (cells.weight * other.basis(cells.x, 0, theta)) @ self.basis.columns


def curve_term(
    rows: Rows,
    line: int,
    knots: int,
    df: Any,
    shape: Any,
    period: Any,
    name: str = "df",
    constant: int = 1,
    tapered: bool = False,
) -> Smooth:
    """Check what is asked of a curve. ``df`` counts its ``constant`` as 1 or as 0."""
    shapes = [shape] if isinstance(shape, str) or np.ndim(shape) == 0 else list(shape)
    shapes = [one_of(s, "shape", SHAPES) for s in shapes if shape is not None]
    if len({SHAPES.index(s) // 2 for s in shapes}) < len(shapes):
        raise ValueError(
            f"shape {shape!r} contradicts or repeats itself. A pair is one of "
            f"{SHAPES[:2]} with one of {SHAPES[2:]}."
        )
    if period is not None:
        period = positive(period, "period")
        if shapes:
            raise ValueError("shape cannot be combined with period: a cycle must turn.")
        if len(np.unique(np.round(rows.x / period % 1, 9) % 1)) < 3:
            raise ValueError(
                f"x takes fewer than three places in the period {period:g}."
            )
    lines = [] if period else [line]
    straight = len(lines) + constant
    if df is None:
        return Smooth(SplineBasis(rows, knots, period), lines, None, (*shapes,))
    bends = number(df, name, straight, 500) - straight
    wanted = 2 * bends if isinstance(df, AtMost) else 8 * (bends + 2)
    basis = SplineBasis(rows, int(np.clip(wanted, knots, MAX_KNOTS)), period, tapered)
    if bends > (most := basis.columns.shape[1]) + 1e-9 and not isinstance(df, AtMost):
        raise ValueError(
            f"{name} can be at most {most + straight}, not {df}, since only "
            f"{len(basis.roughness)} values of the regressor can be told apart."
        )
    return Smooth(basis, lines, min(bends, most), (*shapes,))
