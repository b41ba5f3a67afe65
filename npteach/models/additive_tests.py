"""An additive model's covariance, and the tests of its terms (chapter 11)."""

import numpy as np
import pandas as pd
from scipy.special import betaincc, fdtrc

from ..core.inputs import Array
from ..core.threads import one_thread
from ..regression.penalised import PenalisedFit, inverse
from ..regression.penalty import Spectrum
from ..regression.smoothness import noise
from .parts import Part
from .sandwich import level_variance, score_products, score_variance
from .summary import Table


@one_thread()
def covariance(fit: PenalisedFit, df_resid: float) -> Array:
    """V(M + σ²C)V. The first part is the variance of θ̂, and the second its bias.

    REML can shrink a faint bend to nothing, and its λ then denies that there is any
    bias. So where λ was chosen, C and V are those of a term with 2 more df.
    """
    cost = fit.cost.copy()
    for smooth, span, df in zip(fit.smooths, fit.X.spans[1:], fit.df):
        if smooth.df is None and cost[span].any():
            bends = Spectrum(fit.G[span, span], cost[span], 0 * cost[span], df + 2)
            most = (bends.df(1) + bends.df(bends.roughest)) / 2  # If x has few values.
            cost[span] *= bends.penalty_for(min(bends.df(1) + 2, most))
    M = score_variance(fit.X, fit.score, lambda: fit.leverage, fit.rows, df_resid)
    sigma2, effects = noise(fit)
    prior = np.repeat([0, *sigma2 * effects], [len(b.columns.T) for b in fit.X.blocks])
    V = inverse(fit.G + np.diag(cost))
    cov = V @ (M + np.diag(prior * cost)) @ V
    cov[0, 0] += level_variance(fit, cov[0, 0])
    return cov


@one_thread()
def robust_tables(
    fit: PenalisedFit, parts: dict[str, Part], cov: Array, df_tests: Array
) -> dict[str, Table]:
    """Test each term, and each smooth term's bends, given all the other terms."""
    terms, nonlinear = {}, {}
    for name, part in parts.items():
        own, p = part.positions, len(part.lines)
        if part.smooth is None or len(own) == p:
            df = df_tests[own].min(initial=np.inf)
            test = _wald_test(fit.theta[own], cov[np.ix_(own, own)], df)
            terms[name] = part.df, *test
            continue
        tested = p + int(fit.df[part.smooth] + 2.5)
        terms[name] = part.df, *_score_test(fit, own, own[:tested])
        if p:
            test = _score_test(fit, own[p:], own[p:tested])
            nonlinear[name] = max(part.df - p, 0), *test
    tables = {"Terms, each given the others": terms, "Nonlinear parts": nonlinear}
    columns = ["df", "chi2", "test df", "p"]
    return {
        title: pd.DataFrame.from_dict(rows, "index", float, columns)
        for title, rows in tables.items()
        if rows
    }


def _wald_test(beta: Array, cov: Array, df_tests: float) -> tuple[float, int, float]:
    """β′(cov)⁻¹β, its df and its p value. Too few clusters for it give NaN."""
    se, r = np.sqrt(cov.diagonal()), len(beta)
    if r > df_tests or not r or not se.all():
        return np.nan, r, np.nan
    chi2 = beta / se @ np.linalg.lstsq(cov / np.outer(se, se), beta / se)[0]
    left = df_tests - r + 1  # Hotelling's T², as the covariance is itself estimated.
    return chi2, r, fdtrc(r, left, chi2 * left / (r * df_tests))


def _score_test(
    fit: PenalisedFit, dropped: Array, tested: Array
) -> tuple[float, int, float]:
    """Fit without some columns, and ask if the residuals follow the smoothest of them.

    With Z those columns less what the rest explain, and uᵢ = Zᵢeᵢ, the statistic is
    (Σuᵢ)′(Σuᵢuᵢ′)⁻¹(Σuᵢ), which is near χ² whatever the variance of each row. It is
    found for the first column alone and for all, and the smaller p is doubled
    (Bonferroni). It cannot exceed the number G of rows or clusters, so p comes from its
    law for normal uᵢ, which is G times a beta variable, and at most G/2 columns count.
    """
    null, G, tests = fit.refit(fit.rows, dropped), fit.rows.units.max() + 1, []
    left = np.eye(fit.X.size)[:, tested] - null.V @ null.G[:, tested]
    M = left.T @ score_products(fit.X, null.score, fit.rows) @ left
    sd = np.sqrt(M.diagonal().clip(1e-300))
    total, M = null.gradient @ left / sd, M / np.outer(sd, sd)
    for r in {1, min(len(tested), G // 2)}:
        chi2 = total[:r] @ np.linalg.lstsq(M[:r, :r], total[:r], 1e-10)[0]
        tests.append((betaincc(r / 2, (G - r) / 2, np.clip(chi2 / G, 0, 1)), r, chi2))
    p, r, chi2 = min(tests)
    return chi2, r, min(len(tests) * p, 1)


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
