"""An additive model's coefficients, for given knots."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg

from ..core.binning import chunks
from ..core.inputs import Array, number
from ..regression.penalty import penalty_for
from ..regression.spline import basis_for
from ..regression.spline_basis import SplineBasis
from .formula import Design
from .penalised import Equations
from .smooths import Bends, Surface

KNOTS = 40  # At first, for a term whose smoothness the data choose.


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """One term of a fit: some of its columns, centred, and any nonlinear part."""

    lines: list[int]
    centres: Array
    smooth: Bends | None
    positions: Array  # Where its coefficients are among the model's.
    penalties: Array  # The λs of the nonlinear part.
    bends: float  # The df of the nonlinear part.
    linear_gain: float  # The sums of squares for the two ANOVA tables.
    nonlinear_gain: float

    def effect(self, values: Array, c: Array) -> Array:
        """The term at these values of its columns, for the model's coefficients c."""
        straight, curved = np.split(c[self.positions], [len(self.lines)])
        total = self.smooth.curve(curved, values) if self.smooth else 0 * values[:, 0]
        for j, centre, slope in zip(self.lines, self.centres, straight):
            for rows in chunks(len(total)):
                total[rows] += slope * (values[rows, j] - centre)
        return total

    def columns(self, values: Array) -> Array:
        """What the term's coefficients multiply, with a row for each of the values."""
        straight, s = values[:, self.lines] - self.centres, self.smooth
        return np.hstack([straight, s.local(values) @ s.pieces]) if s else straight


def split_terms(design: Design) -> tuple[dict[str, list[int]], dict[str, Bends]]:
    """Which of each term's columns enter linearly, and its nonlinear part, if any."""
    lines, smooths = {}, {}
    straight: set[str] = set()
    curved: set[str] = set()
    # A surface comes last, and holds only what no other term does.
    for term in sorted(design.terms, key=lambda t: t.surface):
        name, values = term.name, design.columns[term.name]
        lines[name] = [
            j for j, x in enumerate(term.labels) if not (term.surface and x in straight)
        ]
        straight.update(term.labels)
        if not term.smooth:
            continue
        if term.surface:
            smooth: Bends = Surface(values, [x not in curved for x in term.labels])
        elif term.df is None:
            smooth = Bends(values, SplineBasis(values[:, 0], KNOTS))
        else:
            basis = basis_for(values[:, 0], term.df, f"df in {name}", shared=1)
            smooth = Bends(values, basis)
        curved.update(term.labels)
        if smooth.pieces.size:  # Two distinct values leave no room to bend.
            smooths[name] = smooth
    return {term.name: lines[term.name] for term in design.terms}, smooths


def solve(
    design: Design, lines: dict[str, list[int]], smooths: dict[str, Bends]
) -> dict[str, Any]:
    """The fields of an ``AdditiveModel``, apart from its design."""
    X = [design.columns[name][:, j] for name in lines for j in lines[name]]
    equations, p = Equations(X, smooths, design.y), len(X)
    try:
        penalties, converged = _penalties(design, lines, equations)
        theta, V, _ = equations.solve(cost := equations.cost(penalties))
    except np.linalg.LinAlgError:
        raise ValueError(
            f"The data cannot tell {' and '.join(smooths)} from the other terms. "
            "Lower a df, or take out a term that others repeat."
        ) from None
    theta += equations.linear
    # Go back from Q to the linear columns themselves.
    back = linalg.block_diag(equations.back, np.eye(len(theta) - p))

    parts, start, df = {}, 0, equations.df(cost)
    for name, columns in lines.items():
        straight = slice(start, start := start + len(columns))
        curved = equations.spans.get(name, slice(0))
        c, XX = theta[curved], equations.XX[curved]
        parts[name] = Part(
            lines=columns,
            centres=equations.centres[straight],
            smooth=smooths.get(name),
            positions=np.r_[straight, curved],
            penalties=penalties.get(name, np.empty(0)),
            bends=df.get(name, 0.0),
            linear_gain=np.sum(theta[straight] ** 2),
            # ‖r‖² + 2s′e, as in chapter 11. The equations make s′e the penalty.
            nonlinear_gain=c @ XX[:, curved] @ c
            - np.sum((c @ XX[:, :p]) ** 2)
            + 2 * cost[curved] @ c**2,
        )
    fit = {"coefficients": back @ theta, "unscaled": back @ V @ back.T}
    return fit | {"parts": parts, "converged": converged}


def _penalties(
    design: Design, lines: dict[str, list[int]], equations: Equations
) -> tuple[dict[str, Array], bool]:
    """Each smooth's λs, from a df or from the data; and whether that converged."""
    given, room, chosen = {}, float(equations.spare), []
    for term in design.terms:
        if not (smooth := equations.smooths.get(term.name)):
            continue
        if term.df is None:
            chosen.append(term.name)
            continue
        count, least = len(smooth.roughness), len(lines[term.name])
        mix = np.array(term.mix) if len(term.mix) == count else np.ones(count)
        spectrum = smooth.spectrum(mix @ smooth.roughness)
        df = number(term.df, f"df in {term.name}", least, least + len(spectrum))
        given[term.name] = mix * min(penalty_for(spectrum, df - least), 1e20)
        room -= df - least
    if room <= 1e-9:
        raise ValueError(
            f"The formula spends {len(design.y) - room:g} degrees of freedom, so it "
            f"needs more rows than that, but data has {len(design.y)}. Lower a df."
        )
    if not chosen:
        return given, True
    cost = equations.cost(given)
    found, converged = equations.choose(cost, chosen, room / 2)
    spent = equations.df(equations.cost(given | found))
    if sum(spent[name] for name in chosen) > 0.9 * room:  # Leave some for the noise.
        found, converged = equations.choose(cost, chosen, 0.9 * room / len(chosen))
    return given | found, converged
