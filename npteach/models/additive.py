"""The additive model, Y = α + Σ fⱼ(Xⱼ) + ε (chapter 11)."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..regression.groups import LEVELS
from ..regression.penalty import rounding_noise
from ..regression.safeguards import chased_means, for_uneven_noise, is_uneven
from ..regression.spline_basis import SplineBasis
from .additive_fit import solve, split_terms
from .additive_model import AdditiveModel
from .formula import Design, read_formula
from .smooths import Bends
from .terms import Term

MAX_KNOTS = 320


def additive(formula: str, data: Any) -> AdditiveModel:
    """Fit Y = α + Σ fⱼ(Xⱼ) + ε, with each fⱼ centred (chapter 11).

    The fit minimises Σ(Yᵢ − α − Σⱼ fⱼ(Xᵢⱼ))² + Σⱼ λⱼ∫fⱼ″². It is the point at which
    backfitting comes to rest, where each fⱼ is the smoothing spline of its partial
    residuals. We solve for that point directly.

    Parameters
    ----------
    formula
        A response, ``~``, and a sum of terms.

        - ``x``, ``np.log(x)``, ``C(group)``, ``a:b``: as in a linear model.
        - ``s(x, df=4)``: a smoothing spline. As in R's ``gam``, df leaves out the
          constant, so 1 is a line, and this is ``smoothing_spline(df=5)``.
        - ``s(x)``: restricted maximum likelihood (REML) chooses df, as ``mgcv`` can.
          As in `smoothing_spline`, it is overruled if uneven noise or repeated rows
          have misled it.
        - ``s(a, b)``, with or without df: a surface, on 10 knots each way. Beside
          ``s(a)`` and ``s(b)`` it holds only the interaction.
    data
        A frame, or a dictionary of columns.

    Examples
    --------
    >>> import npteach as npt
    >>> formula = "mpg ~ s(qsec, df=4) + s(hp, df=4) + wt + C(cyl)"
    >>> model = npt.additive(formula, npt.datasets.mtcars())
    >>> print(f"{model.rss:.2f} on {model.df_resid:.0f} df; {model.params['wt']:.2f}")
    96.42 on 20 df; -3.98
    >>> model.predict({"qsec": 18, "hp": 120, "wt": 3, "cyl": 6}).round(1)
    array([20.3])
    """
    model = _automatic(read_formula(formula, data))
    if not model.converged:
        warnings.warn(
            "The search for the smoothness did not converge, so the terms may be too "
            "rough or too smooth. Give each s() a df, or drop one that others mimic.",
            stacklevel=2,
        )
    return model


def _automatic(design: Design) -> AdditiveModel:
    """Fit; add knots while some term needs them; and overrule REML if it was misled."""
    lines, smooths = split_terms(design)
    while True:
        model = AdditiveModel(design=design, **solve(design, lines, smooths))
        if not (finer := _finer(model)):
            break
        smooths |= finer
    if held := _between_ties(model):
        return replace(_automatic(design.with_terms(held)), design=design)
    if held := _calmer(model):
        fields = solve(design.with_terms(held), lines, smooths)
        return AdditiveModel(design=design, **fields)
    return model


def _chosen(model: AdditiveModel) -> Iterator[tuple[Term, SplineBasis, float]]:
    """Each s(x) whose smoothness the data chose, with its basis and nonlinear df."""
    for term in model.design.terms:
        part = model.parts[term.name]
        if part.smooth and term.df is None and not term.surface:
            yield term, part.smooth.basis, part.bends


def _finer(model: AdditiveModel) -> dict[str, Bends]:
    """Twice the knots, for each s(x) whose chosen smoothness they may have limited."""
    finer, noise = {}, rounding_noise(model.y)
    for term, basis, bends in _chosen(model):
        if basis.complete or basis.size == MAX_KNOTS:
            continue
        if bends > 0.8 * basis.size or basis.misses(model.residuals, noise):
            values = model.design.columns[term.name]
            finer[term.name] = Bends(values, SplineBasis(basis.x, 2 * basis.size))
    return finer


def _between_ties(model: AdditiveModel) -> list[Term]:
    """The terms as the means at each distinct row choose them, if far smoother."""
    design, df = model.design, model.df
    chosen = [term for term in design.terms if term.smooth and term.df is None]
    names = [term.name for term in chosen]
    chased = chosen and chased_means(design.vectors(), design.y, df[names].sum())
    fixed = df.sum() - sum(model.parts[name].bends for name in names)
    if not chased or len(chased[0]) <= fixed + LEVELS:
        return []
    rows, means = chased
    columns = {name: values[rows] for name, values in design.columns.items()}
    between = _automatic(replace(design, y=means, columns=columns))
    smoother = 3 * between.df[names].sum() <= df[names].sum()
    return [*between._held(chosen)] if smoother else []


def _calmer(model: AdditiveModel) -> list[Term]:
    """With a lower df, each s(x) in which REML has mistaken uneven noise for bends."""
    calmer = []
    for term, basis, bends in _chosen(model):
        if is_uneven(basis, model.residuals):
            partial = model._effect(term.name, model.design.columns[term.name])
            partial += model.residuals
            if search := for_uneven_noise(basis, partial, basis.penalty_for(bends + 2)):
                df = basis.shrinkage(search.best).sum() - 1
                calmer.append(replace(term, df=max(1, df)))
    return calmer
