"""An additive model's terms, as linear columns and the bends of smooth ones."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.inputs import Array, number
from ..core.rows import Rows
from ..regression.penalised import PenalisedFit
from ..regression.smooth import AtMost, Smooth, curve_term
from ..regression.tensor_basis import TensorBasis
from .formula import Design
from .terms import Term


@dataclass(frozen=True, eq=False)
class Part:
    """One term of a fit: some of its columns, centred, and any bends.

    Attributes
    ----------
    lines, labels, centres
        Which of the term's columns enter linearly, their names, and their means.
    positions
        Where its coefficients are in θ: first those of the lines.
    smooth
        Which of the fit's smooth terms it is, or None.
    by
        Whether its last column says which rows it applies to.
    """

    lines: list[int]
    labels: list[str]
    centres: Array
    positions: Array
    smooth: int | None
    by: bool
    basis: Any = None
    df: float = 0.0

    def columns(self, values: Array) -> Array:
        """What the term's coefficients multiply, with a row for each of the values."""
        X = values[:, self.lines] - self.centres
        X = np.hstack([X, self.basis.bends(values)]) if self.basis else X
        return X * values[:, -1:] if self.by else X

    def effect(self, values: Array, theta: Array) -> Array:
        """The term at these values of its columns, for the model's coefficients θ."""
        slopes, bends = np.split(theta[self.positions], [len(self.lines)])
        total = (values[:, self.lines] - self.centres) @ slopes
        total += self.basis.bends(values, bends) if self.basis else 0
        return total * values[:, -1] if self.by else total

    def total(self, values: Array, w: Array) -> Array:
        """Σ wᵢ × row i of ``columns(values)``, without that matrix."""
        w = w * values[:, -1] if self.by else w
        lines = w @ (values[:, self.lines] - self.centres)
        return np.r_[lines, self.basis.total(values, w) if self.basis else []]

    def placed(self, fit: PenalisedFit) -> Part:
        """The part with its bends, whose number is known only once it is fitted."""
        if (j := self.smooth) is None:
            return replace(self, df=len(self.lines))
        positions = np.r_[self.positions, fit.X.spans[j + 1]].astype(int)
        basis = fit.smooths[j].basis
        return replace(self, positions=positions, basis=basis, df=fit.spent(j))

    def held(self, term: Term, fit: PenalisedFit) -> Term:
        """The term, as if written with the smoothness that it has in this fit."""
        if (j := self.smooth) is None:
            return term
        mix = fit.penalties[j] / (fit.penalties[j].max(initial=0) or 1)
        df, knots = AtMost(len(self.lines) + fit.df[j]), getattr(self.basis, "size", 0)
        return replace(term, df=df, mix=(*mix,), knots=knots)


def split_terms(design: Design) -> tuple[Array, list[Smooth], dict[str, Part]]:
    """The unpenalised columns, the smooth terms, and the part that each term plays."""
    n, parts, columns = len(design.y), {}, [np.ones((len(design.y), 1))]
    smooths: list[Smooth] = []
    curves = [t for t in design.terms if not t.surface]
    straight = {x for t in curves if not t.period for x in t.labels}
    curved = {x for t in curves if t.smooth for x in t.labels}
    for term in design.terms:
        values = design.columns[term.name]
        member = values[:, -1] > 0 if term.by else None
        rows = Rows(values, weight=design.weight)
        rows = rows if member is None else rows.take(member)
        lines = [] if term.period else list(range(len(term.labels)))
        if term.surface:  # It holds only what no other term does.
            lines = [j for j in lines if term.labels[j] not in straight]
        start = sum(block.shape[1] for block in columns)
        centres = np.array([rows.mean(rows.x[:, j]) for j in lines])
        positions = np.arange(start, start + len(lines))
        j = len(smooths) if term.smooth else None
        labels = [term.name if term.by else term.labels[k] for k in lines]
        parts[term.name] = Part(lines, labels, centres, positions, j, bool(term.by))
        columns.append(parts[term.name].columns(values))
        name = f"df in {term.name}"
        if term.surface:
            basis = TensorBasis(rows, [x not in curved for x in term.labels])
            most = len(lines) + basis.columns.shape[1]
            p = len(lines)
            df = None if term.df is None else number(term.df, name, p, most) - p
            mix = np.array(term.mix) if len(term.mix) == len(basis.penalties) else None
            smooths.append(Smooth(basis, [*positions], df, mix=mix))
            straight, curved = straight | {*term.labels}, curved | {*term.labels}
        elif term.smooth:
            rows = Rows(np.ascontiguousarray(rows.x[:, 0]), weight=rows.weight)
            settings = term.knots or 40, term.df, term.shape, term.period
            smooth = curve_term(rows, start, *settings, name, constant=0)
            smooths.append(replace(smooth, member=member))
    lines_matrix = np.hstack(columns)
    spent = lines_matrix.shape[1] + sum(smooth.df or 0 for smooth in smooths)
    if spent >= n - 1e-9:
        raise ValueError(
            f"The formula spends {spent:g} degrees of freedom, so it needs more rows "
            f"than that, but data has {n}. Lower a df."
        )
    return lines_matrix, smooths, parts
