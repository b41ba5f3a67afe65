"""Choosing every λ of a penalised fit, and its knots, as the fit proceeds."""

from dataclasses import replace

import numpy as np
from scipy import linalg

from ..core.inputs import ROUNDING, Array
from ..core.rows import Rows
from ..core.threads import one_thread
from .censoring import censor, censors
from .corner import first_loss, suit_loss
from .families import Family, Quantile
from .jitter import jittered
from .matrix import Block, Matrix
from .penalised import PenalisedFit, inverse
from .penalty import Spectrum
from .smooth import Smooth


def penalised_fit(
    lines: Array,
    smooths: list[Smooth],
    rows: Rows,
    family: Family,
    names: list[str],
    pilot: PenalisedFit | None = None,
) -> PenalisedFit:
    """Fit, and add knots for as long as some term needs them.

    ``lines`` holds the unpenalised columns: the constant, and then centred ones. They
    have these ``names``. A ``pilot`` fit to the same rows gives the curve to start
    from, and a loss and responses that are kept as they are.
    """
    X = Matrix([Block(lines), *(s.block for s in smooths)], rows.w, names)
    if pilot:
        theta = inverse(X.plain_gram) @ X.total(rows.weighted(pilot.eta))
        rows = rows.with_response(pilot.rows.y)
        return tuned(PenalisedFit(X, smooths, rows, pilot.family, theta), adapt=False)
    if isinstance(family, Quantile):
        bent = any({"convex", "concave"} & set(s.shape) for s in smooths)
        rows, ties = jittered(rows, lines, family.tau, family.narrow, bent)
        family = first_loss(replace(family, ties=ties), rows)
    return tuned(PenalisedFit(X, smooths, rows, family))


@one_thread()
def tuned(fit: PenalisedFit, refine: bool = True, adapt: bool = True) -> PenalisedFit:
    """Alternate Newton's steps with the choice of λ and the knots, until none moves."""
    bending = [j for j, smooth in enumerate(fit.smooths) if smooth.basis.penalties.size]
    chosen = [j for j in bending if fit.smooths[j].df is None]
    rows, effects, length = fit.rows, np.full(len(fit.smooths), np.inf), np.inf
    room = rows.count - fit.X.spans[0].stop
    adapt = adapt and isinstance(fit.family, Quantile)
    # Rounds in which its loss adapts. Two more find the bends before any censoring.
    unsuited = (5 + 2 * censors(fit.family)) * adapt
    for count in range(40):
        before = fit.df.copy()
        if count and unsuited:
            if censors(fit.family) and unsuited <= 5:
                censor(fit, rows.y)
            suit_loss(fit, rows)
            effects[:], unsuited = np.inf, unsuited - 1
        if chosen and count:  # A fit that is too smooth overstates a design effect.
            sigma2, latest = noise(fit)
            effects = np.minimum(effects, latest)
            worth = fit.working_rss / (sigma2 * effects) * room / (room - before.sum())
        for j in bending:
            smooth, span = fit.smooths[j], fit.X.spans[j + 1]
            rho = smooth.basis.penalties
            own = _information(fit, span, [0, *smooth.lines])[0]
            if j in chosen and count:
                most = (room - fit.df.sum() + fit.df[j]) / 2
                # Choices that still go round in a cycle stop at its smoothest point.
                _choose(fit, j, worth[j], most if count < 25 else fit.df[j])
            else:  # A df that is to be chosen starts low.
                start = min(4 * len(rho), len(own) / 2, room / (10 * len(before)))
                df = start if smooth.df is None else smooth.df
                mix = np.ones(len(rho)) if smooth.mix is None else smooth.mix
                spectrum = Spectrum(own, mix @ rho, 0 * rho[0], df)
                fit.penalties[j] = mix * spectrum.penalty_for(df)
            fit.cost[span] = fit.penalties[j] @ rho
            fit.df[j] = np.vdot(inverse(own + np.diag(fit.cost[span])), own)
        moved = chosen and np.any(np.abs(fit.df - before) > 0.02 * (1 + before / 10))
        # Working weights are those of the final fit once the steps are short.
        converged = not (moved or unsuited) and (fit.squares or length < 3)
        length = fit.step()
        if refine and (finer := _refined(fit, converged)):
            fit, unsuited = finer, max(unsuited, 2) * adapt
        elif converged:
            fit.converged = True
            break
    if fit.rows is not rows:
        fit.rows = rows
        fit.move_to(fit.theta, fit.eta)
    return fit if fit.squares and fit.converged else fit.settle()


def _refined(fit: PenalisedFit, converged: bool) -> PenalisedFit | None:
    """The same curves and λs with more knots, if some term needs them."""
    X, rows = fit.X, fit.rows
    # Rows of a cluster are alike for a reason that more knots would not mend.
    telling = rows.cluster is None and fit.deviance > 1e-8 * fit.null_deviance
    score = _free_scores(fit) if telling and converged else None
    smooths = [smooth.finer(df, score) for smooth, df in zip(fit.smooths, fit.df)]
    if smooths == fit.smooths:
        return None
    lines, *bends = (fit.theta[span] for span in X.spans)
    theta = np.concatenate([lines, *map(Smooth.matching, smooths, fit.smooths, bends)])
    X = Matrix([X.blocks[0], *(s.block for s in smooths)], rows.w, X.names)
    new = PenalisedFit(X, smooths, rows, fit.family, theta)
    new.penalties, new.df = fit.penalties, fit.df
    for smooth, span, penalties in zip(smooths, X.spans[1:], fit.penalties):
        new.cost[span] = penalties @ smooth.basis.penalties
    return new.settle() if len(new.constraints) else new  # It starts from a constant.


def _free_scores(fit: PenalisedFit) -> tuple[Array, Array]:
    """The scores and their squares, without any shape: no knots mend a false one."""
    e = fit.score
    if len(fit.active):
        V = inverse(fit.G + np.diag(fit.cost))
        e = e - fit.weight * (fit.X @ (V @ (fit.gradient - fit.cost * fit.theta)))
    return e, e**2 * fit.rows.copies


def _information(
    fit: PenalisedFit, span: slice, others: list[int]
) -> tuple[Array, ...]:
    """X′WX and X′We for one term, once other columns are fitted; and their gain."""
    H = fit.G[np.ix_(others, others)] + np.diag(fit.cost[others])
    sides = np.c_[fit.G[others, span], (fit.gradient - fit.cost * fit.theta)[others]]
    Z = linalg.solve_triangular(np.linalg.cholesky(H), sides, lower=True)
    Z, z = Z[:, :-1], Z[:, -1]
    return fit.G[span, span] - Z.T @ Z, fit.gradient[span] - z @ Z, z @ z


def _choose(fit: PenalisedFit, j: int, worth: float, most: float) -> None:
    """Choose each of term j's λs by REML, with every other λ held."""
    span, penalties = fit.X.spans[j + 1], fit.penalties[j]
    rho = fit.smooths[j].basis.penalties
    others, theta = [*range(span.start), *range(span.stop, fit.X.size)], fit.theta[span]
    A, b, gain = _information(fit, span, others)
    # The penalised sum of squares without this term's bends. It is never quite 0.
    without = fit.working_rss + fit.cost[others] @ fit.theta[others] ** 2 - gain
    rounding = (100 * ROUNDING) ** 2 * (fit.rows.y @ fit.rows.y) or 1.0
    without = max(without + theta @ (A @ theta + 2 * b), 0) + rounding
    for k in range(len(rho)):
        held = np.delete(penalties, k) @ np.delete(rho, k, 0)
        spectrum = Spectrum(A, rho[k], held, fit.df[j])
        fit.searches[j] = search = spectrum.reml(b + A @ theta, without, worth, most)
        penalties[k] = search.best


def noise(fit: PenalisedFit) -> tuple[float, Array]:
    """The dispersion σ², and each smooth term's design effect, which is at least 1.

    REML takes every row's noise to be independent, with one variance σ². But what
    tempts a curve to bend is the variance M of its scores X′e, which is larger when
    thin regions are noisy, weights vary, or rows share noise. So a term's σ² is raised
    to tr(VM)/tr(V·X′WX), where V = (X′WX + C)⁻¹, as Rao and Scott (1981) do for survey
    tests. For independent rows that is the mean of eᵢ²/(1 − Sᵢᵢ), weighted by the
    leverages Sᵢᵢ: the noise where the curve spends its df.
    """
    rows, X, weight = fit.rows, fit.X, fit.weight
    n, squares = rows.count, rows.copies * fit.score**2
    df_resid = max(n - X.spans[0].stop - fit.df.sum(), 1)
    each = fit.score**2 / rows.w * np.maximum(rows.copies, 1)
    sigma2 = max(each.sum() / weight.sum() * n / df_resid, 1e-200)
    if fit.family.likelihood and np.all(rows.y == np.rint(rows.y)):
        sigma2 = max(sigma2, 1)  # Counts vary by chance.
    Vs = [inverse(fit.G[span, span] + np.diag(fit.cost[span])) for span in X.spans]
    own = [b.products(Block(b.columns @ V, b.cell)) for b, V in zip(X.blocks, Vs)]
    if rows.cluster is None:
        squares /= np.maximum(1 - rows.copies * weight * sum(own), 0.05)
        traces = np.array([leverage @ squares for leverage in own])
    else:
        U = X.by_group(rows.cluster, fit.score)
        traces = np.array([np.vdot(U[:, s] @ V, U[:, s]) for s, V in zip(X.spans, Vs)])
    df = np.array([np.vdot(V, fit.G[s, s]) for s, V in zip(X.spans, Vs)]).clip(1e-100)
    return sigma2, np.maximum(traces / df / sigma2, 1)[1:]
