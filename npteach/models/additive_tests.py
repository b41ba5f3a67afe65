"""An additive model's covariance, and the tests of its terms (chapter 11)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from scipy.special import betaincc, fdtrc

from ..core.inputs import Array
from ..core.threads import one_thread
from ..regression.families import Quantile
from ..regression.penalised import PenalisedFit, inverse
from ..regression.penalty import Spectrum
from ..regression.smoothness import noise
from .parts import Part
from .quantile_errors import for_quantile
from .sandwich import score_products, score_variance
from .summary import Table


@one_thread()
def covariance(fit: PenalisedFit, df_resid: float) -> Array:
    """V(M + σ²C)V + δδ′: the variance of θ̂, the bias that C expects, and that seen.

    REML's λ vouches for too much: it can shrink a faint bend to nothing, or suit a long
    straight tail and not a sharp bend at the other end. So C and V are those of a
    rougher fit, and δ is its distance from θ̂.
    """
    turns, costs = zip(*(_rougher(fit, j) for j in range(-1, len(fit.smooths))))
    T, cost = block_diag(*turns), np.concatenate(costs)
    X, unit = fit.X, (loss := fit.family).variance(fit.eta)
    M = score_variance(X, fit.influence, lambda: fit.leverage, fit.rows, df_resid, unit)
    sigma2, effects = noise(fit)
    prior = np.repeat([0, *sigma2 * effects], [*map(len, costs)])
    TV = T @ inverse(T.T @ fit.hessian(steadied=True) @ T + np.diag(cost))
    delta = TV @ (T.T @ (fit.cost * fit.theta) - cost * (fit.theta @ T))
    cov = TV @ (T.T @ M @ T + np.diag(prior * cost)) @ TV.T + np.outer(delta, delta)
    return for_quantile(fit, loss, cov) if isinstance(loss, Quantile) else cov


def _rougher(fit: PenalisedFit, j: int) -> tuple[Array, Array]:
    """Term j's columns in the rougher fit, as sums of its own; and their costs.

    If its λ was chosen, it gets the tapered penalty, and 2 more df.
    """
    span = fit.X.spans[j + 1]
    cost = fit.cost[span]
    if not cost.any() or fit.smooths[j].df is not None:
        return np.eye(len(cost)), cost
    G = fit.G[span, span]
    df = float(np.vdot(inverse(G + np.diag(cost)), G))
    T, rho = fit.smooths[j].basis.tapered()
    cost = fit.penalties[j] @ rho
    bends = Spectrum(T.T @ G @ T, cost, 0 * cost, df + 2)
    most = (df + bends.df(bends.roughest)) / 2  # If x has few values.
    return T, cost * bends.penalty_for(min(df + 2, most))


@one_thread()
def robust_tables(
    fit: PenalisedFit, parts: dict[str, Part], t_tests: pd.DataFrame
) -> dict[str, Table]:
    """Test each term, and each smooth term's bends, given all the other terms.

    Each is given a test that finds a single departure, and one that finds a broad one.
    For a factor those are its levels' t tests and a score test. A Wald test of them all
    would trust a variance from the two or three rows of a rare level.
    """
    terms, nonlinear, half = {}, {}, (fit.rows.units.max() + 1) // 2
    for name, part in parts.items():
        own, p = part.positions, len(part.lines)
        if part.smooth is None or len(own) == p:
            tests = [Test(t**2, 1, P) for t, P in t_tests[["t", "p"]].to_numpy()[own]]
            joint = _score_tests(fit, own, {p}, pooled=True) if p > 1 else []
            terms[name] = part.df, *_bonferroni([_bonferroni(tests), *joint])
            continue
        bends = min(int(fit.df[part.smooth] + 2.5), len(own) - p)
        tests = _score_tests(fit, own, {1, min(p + bends, half)})
        terms[name] = part.df, *_bonferroni(tests)
        if p:
            tests = _score_tests(fit, own[p:], {1, min(bends, half)})
            nonlinear[name] = max(part.df - p, 0), *_bonferroni(tests)
    tables = {"Terms, each given the others": terms, "Nonlinear parts": nonlinear}
    columns = ["df", "chi2", "test df", "p"]
    return {
        title: pd.DataFrame.from_dict(rows, "index", float, columns)
        for title, rows in tables.items()
        if rows
    }


class Test(NamedTuple):
    """A statistic, its degrees of freedom and its p value."""

    chi2: float
    df: int
    p: float


def _bonferroni(tests: list[Test]) -> Test:
    """The most significant of some tests, with its p multiplied by their number."""
    best = min(tests, key=lambda test: test.p, default=Test(np.nan, 0, np.nan))
    return best._replace(p=min(len(tests) * best.p, 1))


def _score_tests(
    fit: PenalisedFit, dropped: Array, sizes: set[int], pooled: bool = False
) -> list[Test]:
    """Fit without some columns, and ask if the residuals follow the first r of them.

    With Z those columns less what the rest explain, and uᵢ = Zᵢeᵢ, the statistic is
    (Σuᵢ)′(Σuᵢuᵢ′)⁻¹(Σuᵢ), which is near χ² whatever the variance of each row. It is
    found for each r in ``sizes``. It cannot exceed the number G of rows or clusters, so
    p comes from its law for normal uᵢ, which is G times a beta variable. With no more
    clusters than columns there is no test.

    The few rows of a level can agree by chance, as when most responses are 0. So with
    ``pooled``, the statistic is at most what it would be for the average noise.
    """
    G, tested, tests = fit.rows.units.max() + 1, dropped[: max(sizes)], []
    if len(tested) >= G:
        return []
    null = fit.refit(fit.rows, dropped)
    left = np.eye(fit.X.size)[:, tested] - null.V @ null.G[:, tested]
    e, unit = null.influence, fit.rows.w**2 * null.family.variance(null.eta)
    fillings = [score_products(fit.X, e, fit.rows)]
    if pooled:
        fillings.append(fit.X.gram(unit * (e @ e) / unit.sum()))
    total, variances = null.gradient @ left, [left.T @ M @ left for M in fillings]
    for r in sorted(sizes):
        chi2 = min(_chi2(total[:r], M[:r, :r]) for M in variances)
        p = betaincc(r / 2, (G - r) / 2, np.clip(chi2 / G, 0, 1))
        tests.append(Test(chi2, r, p))
    return tests


def _chi2(total: Array, M: Array) -> float:
    """total′M⁻¹total, whatever the units of each entry."""
    sd = np.sqrt(M.diagonal().clip(1e-300))
    return total / sd @ np.linalg.lstsq(M / np.outer(sd, sd), total / sd, 1e-10)[0]


def classical_tables(
    fit: PenalisedFit, parts: dict[str, Part], scale: float, df_resid: float
) -> dict[str, Table]:
    """The two ANOVA tables of R's ``gam``, which assume noise of one variance."""
    linear, theta = fit.X.spans[0], fit.theta
    L = np.linalg.cholesky(fit.G[linear, linear])
    gains = (L.T @ theta[linear]) ** 2  # Those of y less the nonlinear parts.
    lines, bends = {}, {}
    for name, part in parts.items():
        straight, curved = np.split(part.positions, [len(part.lines)])
        if len(straight):
            lines[name] = len(straight), gains[straight].sum(), 0
        if len(curved) and (j := part.smooth) is not None:
            # ‖r‖² + 2s′e, as in chapter 11. The equations make s′e the penalty.
            c, G = theta[curved], fit.G[:, curved] @ theta[curved]
            gain = c @ G[curved] - np.sum(np.linalg.solve(L, G[linear]) ** 2)
            # A df that the data chose makes F too large, so each such λ counts as a df.
            chosen = len(fit.penalties[j]) * (fit.smooths[j].df is None)
            bends[name] = fit.df[j], gain + 2 * fit.cost[curved] @ c**2, chosen

    def anova(rows: dict[str, tuple]) -> Table:
        table = pd.DataFrame.from_dict(rows, "index", float, ["df", "sum_sq", "extra"])
        df = table.df + table.pop("extra")
        table["F"] = table.sum_sq / df / scale
        return table.assign(p=fdtrc(df, df_resid, table.F))

    tables = {"Linear parts, in sequence": lines, "Nonlinear parts": bends}
    return {title: anova(rows) for title, rows in tables.items() if rows}
