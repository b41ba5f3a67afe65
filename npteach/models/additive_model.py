"""What `additive` returns: its components, their errors, tables and plots."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, stdtrit, xlogy

from ..core.inputs import Array, as_coverage, as_numbers, as_pandas, as_points, one_of
from ..core.plotting import Axes
from ..core.rows import chunks
from ..regression.families import Family
from ..regression.penalised import PenalisedFit
from .additive_plot import draw_term, draw_terms
from .additive_tests import classical_tables, covariance, robust_tables
from .effects import Contrast
from .formula import Columns, Design
from .model import CoefficientModel
from .parts import Part
from .quantile_errors import heap_bias
from .sandwich import effective_df
from .steps import level_effect, slope_effect
from .summary import Table
from .terms import Term


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AdditiveModel(CoefficientModel):
    """A fitted additive model.

    With V = (X′WX + penalty)⁻¹, its standard errors come from V(M + σ²·penalty)V, where
    M is the variance of the scores. For independent noise of one variance that is σ²V,
    as in ``mgcv``. They allow for concurvity, and for the smoothing bias on average.
    Where the data chose a penalty, the robust ones are those of a rougher fit, and add
    its squared distance from this one.
    """

    parts: dict[str, Part]
    cov_type: str
    _fit: PenalisedFit
    _estimator: Callable[[Design, Family, str], AdditiveModel]

    _title = "Additive model"
    _shown = ("rss", "df_resid")

    @cached_property
    def _at_data(self) -> Columns:
        theta, columns = self._fit.theta, self.design.columns
        return {k: part.effect(columns[k], theta) for k, part in self.parts.items()}

    def _effect(self, name: str, values: Array) -> Array:
        if values is self.design.columns[name]:
            return self._at_data[name]
        return self.parts[name].effect(values, self._fit.theta)

    def _eta(self, columns: Columns) -> Array:
        """α + Σⱼ fⱼ, where fⱼ is a line plus Σₖ θⱼₖφⱼₖ."""
        return self._fit.theta[0] + sum(map(self._effect, columns, columns.values()))

    def _predict(self, columns: Columns) -> Array:
        return self._fit.family.mean(self._eta(columns))

    def _refit(self, design: Design) -> AdditiveModel:
        held = [self.parts[term.name].held(term, self._fit) for term in design.terms]
        design = replace(design, terms=(*held,))
        return self._estimator(design, self._fit.family, self.cov_type)

    @property
    def converged(self) -> bool:
        """Whether the choice of the smoothness, if there was one, came to rest."""
        return self._fit.converged

    @property
    def df(self) -> pd.Series:
        """Each term's degrees of freedom: the trace of its own smoother, less 1."""
        return pd.Series({name: part.df for name, part in self.parts.items()})

    @property
    def df_resid(self) -> float:
        """n − 1 − the terms' degrees of freedom."""
        return float(len(self.y) - 1 - self.df.sum())

    @property
    def deviance(self) -> float:
        """The sum of the losses, which for least squares is ``rss``."""
        return self.rss if self._fit.squares else self._fit.deviance

    @property
    def dispersion(self) -> float:
        """σ̂²: the sum of squared Pearson residuals over its degrees of freedom."""
        squares = self.residuals * self._working_residuals
        return float(self.design.rows.w @ squares / self.df_resid)

    @property
    def _working_residuals(self) -> Array:
        """The residuals, on the link's scale if there is a likelihood."""
        family, e = self._fit.family, self.residuals
        return e / family.slope(self._fit.eta).clip(1e-9) if family.likelihood else e

    @property
    def aic(self) -> float:
        """−2 log likelihood + 2·df. As in R, a normal σ² counts. A quantile has NaN."""
        n, y, family = len(self.y), self.y, self._fit.family
        fit = self.deviance if family.likelihood else np.nan
        if family.name == "gaussian":
            fit = 2 + xlogy(n, 2 * np.pi * np.e * self.rss / n)
        elif family.name == "poisson":
            fit -= 2 * self.design.rows.w @ (xlogy(y, y) - y - gammaln(y + 1))
        return float(fit + 2 * (n - self.df_resid))

    @property
    def _scale(self) -> float:
        """The classical σ², which a likelihood fixes at 1."""
        return 1 if self._fit.family.likelihood else self.dispersion

    @cached_property
    def _covariance(self) -> Array:
        if self.cov_type == "robust":
            return covariance(self._fit, self.df_resid)
        return self._fit.V * self._scale

    @cached_property
    def _terms_covariance(self) -> Array:
        """That of θ as a description of Y. A prediction undoes what jittering did."""
        return self._covariance + np.outer(bias := heap_bias(self._fit), bias)

    @cached_property
    def _uncentring(self) -> pd.DataFrame:
        """The matrix that turns the first of θ into the intercept and the slopes."""
        centres = [part.centres * (not part.by) for part in self.parts.values()]
        L = np.eye(len(self._fit.X.names))
        L[0, 1:] = -np.concatenate(centres)
        return pd.DataFrame(L, self._fit.X.names)

    @property
    def params(self) -> pd.Series:
        """The intercept and the linear coefficients, with each smooth term's slope."""
        return self._uncentring @ self._fit.theta[: len(self._uncentring)]

    def cov_params(self) -> pd.DataFrame:
        L, p = self._uncentring, len(self._uncentring)
        return L @ self._terms_covariance[:p, :p] @ L.T

    def _df_of(self, J: Array) -> Array | float:
        """The df of the variance of Jθ̂, where J may leave out the last of θ."""
        if self.cov_type == "nonrobust":
            return np.inf
        fit, Z = self._fit, J @ self._fit.V[: J.shape[1]]
        # A link leans of itself, so its skewness needs no allowance.
        e = fit.influence / fit.rows.w * (not fit.family.likelihood)
        Ws = (fit.weight[:, None] * (fit.X @ Z[some].T) for some in chunks(len(Z), 32))
        return np.concatenate([effective_df(W, fit.rows, e) for W in Ws])

    @cached_property
    def _df_effective(self) -> Array | float:
        return self._df_of(self._uncentring.to_numpy())

    def _df_component(self, name: str, values: Array) -> Array:
        """The df of a term's variance: a level's own, or the median along a curve.

        Only a share of that variance is the sandwich's, and 1/df shrinks in proportion.
        """
        part, fit, data = self.parts[name], self._fit, self.design.columns[name]
        if factor := self.design.levels.keys() & {name, *name.split(":")}:
            signs, level = np.unique(np.sign(values), axis=0, return_inverse=True)
            values = signs * np.abs(data).max(axis=0)
        else:
            data = data[data[:, -1] > 0] if part.by else data
            data = pd.DataFrame(data).drop_duplicates().to_numpy()
            values = data[np.lexsort(data.T)[len(data) * np.arange(1, 10) // 10]]
        J = np.zeros((len(values), fit.X.size))
        J[:, part.positions] = part.columns(values)
        Z = J @ fit.V
        share = (np.vecdot(Z @ fit.G, Z) + 1e-300) / (np.vecdot(Z, J) + 1e-300)
        df = np.minimum(self._df_of(J) / share, self.df_resid)
        return df[level] if factor else np.median(df)

    def _se(self, columns: Columns, constant: bool) -> Array:
        """The standard error of the sum of these terms, a block of rows at a time."""
        own = np.concatenate([[0], *(self.parts[name].positions for name in columns)])
        cov = self._covariance if constant else self._terms_covariance
        cov, variances = cov[np.ix_(own, own)], []
        for rows in chunks(len(next(iter(columns.values()))), 4096):
            X = np.hstack([self.parts[k].columns(v[rows]) for k, v in columns.items()])
            X = np.insert(X, 0, constant, axis=1)
            variances.append(np.vecdot(X @ cov, X))
        return np.sqrt(np.concatenate([[], *variances]).clip(0))

    def standard_error(self, frame: Any) -> Array:
        """The standard error of ``predict(frame)``, as an estimate of the curve."""
        columns = self.design.columns_for(frame)
        se = self._se(columns, True)
        return self._fit.family.stretch(self._eta(columns), se) * se

    def _effect_limits(self, pairs: list[Contrast], se: Array, c: Array) -> Array:
        if not (ties := self._fit.family.ties):
            return super()._effect_limits(pairs, se, c)
        found = []
        for (before, after, share, across), half, t in zip(pairs, c * se, c):
            a, b = self._eta(before), self._eta(after)
            if across is None:  # The error of η matters where an end is free to move.
                w = share * np.maximum(ties.clear(a), ties.clear(b))
                pair = Contrast(before, after, w / w.sum())
                error = t * self._delta_method([pair], np.ones_like)[1].item()
                found.append(level_effect(ties, a, b, share, half, error))
            else:
                found.append(slope_effect(ties, a, b - a, share, half, across))
        return np.transpose(found)

    def _effect_errors(self, pairs: list[Contrast]) -> tuple[Array, Any]:
        J, se = self._delta_method(pairs, self._fit.family.slope)
        return se, np.minimum(self._df_of(J), self.df_resid)

    def _delta_method(self, pairs: list[Contrast], slope: Any) -> tuple[Array, Array]:
        """The effects' gradients in θ and standard errors, if dμ/dη is this slope."""

        def gradient(columns: Columns, share: Array) -> Array:
            w = share * slope(self._eta(columns))
            total = self._fit.X.total(w)
            for name, part in self.parts.items():
                if columns[name] is not self.design.columns[name]:
                    total[part.positions] = part.total(columns[name], w)
            return total

        J = np.array([gradient(b, w) - gradient(a, w) for a, b, w, _ in pairs])
        return J, np.sqrt(np.vecdot(J @ self._covariance, J))

    def _term(self, term: str) -> Term:
        """The term of that name, or the only one in that variable alone."""
        terms = {t.name: t for t in self.design.terms}
        using = [t for t in terms.values() if set(t.variables) == {term}]
        return using[0] if len(using) == 1 else terms[one_of(term, "term", terms)]

    @property
    def components(self) -> pd.DataFrame:
        """f̂ⱼ(Xᵢⱼ), a centred column for each term.

        With α̂ they add up to the fit: on the link's scale, or for a quantile with ties
        on that of the jittered response.
        """
        return pd.DataFrame(self._at_data, self.design.data.index)

    def component(
        self, term: str, at: Any = None, *, level: float | None = None
    ) -> pd.DataFrame:
        """One term's ``effect`` and its ``se``; at the data, ``partial_residual`` too.

        Name the term in full or by its variable. ``at`` is a frame, as for ``predict``,
        or values of the term's own argument: pairs for s(a, b), logs for s(np.log(x)).
        A ``level`` adds the ``lower`` and ``upper`` ends of a pointwise band, by
        Student's t on the rows, or clusters, that the effect rests on.
        """
        found, at = self._term(term), as_pandas(at)
        name, index = found.name, None
        if at is None:
            values, index = self.design.columns[name], self.design.data.index
        elif isinstance(at, pd.DataFrame | dict):
            values = self.design.columns_for(at)[name]
            index = getattr(at, "index", None)
        elif name in self.design.levels:
            raise TypeError(f"{name} is a factor, so at must be a frame of new rows.")
        else:
            k = len(found.labels)
            at = as_points(at, [*found.labels], "at") if k > 1 else as_numbers(at, "at")
            values = at.reshape(-1, k)
            values = np.c_[values, np.ones(len(values))] if found.by else values
        effect = self._effect(name, values)
        se = self._se({name: values}, constant=False)
        table = pd.DataFrame({"effect": effect, "se": se}, index)
        if at is None:
            table["partial_residual"] = effect + self._working_residuals
        if level is not None:
            level = as_coverage(level)
            half = stdtrit(self._df_component(name, values), (1 + level) / 2) * se
            table = table.assign(lower=effect - half, upper=effect + half)
        return table

    def plot(
        self, ax: Any = None, *, term: str | None = None, **style: Any
    ) -> Axes | list[Axes]:
        """Draw each component with its 95% band, its partial residuals and a rug.

        With ``term``, draw that one on ``ax`` or the current axes, and return them.
        Otherwise ``ax`` may hold axes for every term, and we return a list.
        """
        if term is not None:
            return draw_term(self, self._term(term), ax, style)
        if ax is not None and (isinstance(ax, str) or np.size(ax) < len(self.parts)):
            raise ValueError(
                f"ax must hold axes for each of the {len(self.parts)} term(s). To draw "
                f"one alone, name it: plot(ax, term={self.design.terms[0].name!r})."
            )
        return draw_terms(self, ax, style)

    def _tables(self) -> dict[str, Table]:
        fit, quartiles = self._fit, np.quantile(self.residuals, [0, 0.25, 0.5, 0.75, 1])
        facts = self._facts() | {"null deviance": fit.null_deviance}
        facts |= {"residual deviance": self.deviance, "residual df": self.df_resid}
        if tau := getattr(fit.family, "tau", None):
            facts |= {"quantile": tau, "share below": fit.rows.mean(self.residuals < 0)}
            if ties := fit.family.ties:
                on_ties = fit.rows.mean(np.isin(self.fitted, ties.y))
                facts |= {"share at or below": fit.rows.mean(self.residuals <= 0)}
                facts |= {"share fitted on a tie": on_ties}
                facts |= {
                    "deviance, coefficients and tests": "of the jittered response"
                }
        else:
            facts |= {"dispersion": self.dispersion, "R²": self.r_squared}
            facts |= {"AIC": self.aic}
        facts |= {"family": fit.family.name} if self._fit.family.likelihood else {}
        t_tests = self._t_tests(self.params, self.bse).loc[:, :"p"]
        coefficients = self._listed(t_tests)
        tables: dict[str, Table] = {
            "Fit": facts if self.converged else facts | {"converged": "NO"},
            "Residuals": dict(zip(["min", "Q1", "median", "Q3", "max"], quartiles)),
            "Coefficients": coefficients.rename(columns={"estimate": "coefficient"}),
        }
        if self.cov_type == "robust":
            return tables | robust_tables(fit, self.parts, t_tests)
        return tables | classical_tables(fit, self.parts, self._scale, self.df_resid)
