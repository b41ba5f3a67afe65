"""What ``additive`` returns: its components, their errors, tables and plots."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ..core.binning import chunks
from ..core.inputs import Array, as_numbers, as_rows, one_of
from .additive_fit import Part, solve, split_terms
from .additive_plot import draw_term, draw_terms
from .formula import Columns, Design
from .model import CoefficientModel
from .summary import Table
from .terms import Term


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AdditiveModel(CoefficientModel):
    """A fitted additive model.

    Standard errors come from σ̂²(X′X + penalty)⁻¹, as in ``mgcv``. They allow for the
    smoothing bias on average and for concurvity, and assume even noise.

    Attributes
    ----------
    converged
        Whether the search for the smoothness, if there was one, came to rest.
    """

    parts: dict[str, Part]
    coefficients: Array
    unscaled: Array  # The coefficients' covariance, over σ².
    converged: bool

    _title = "Additive model"
    _shown = ("rss", "df_resid")

    def _effect(self, name: str, values: Array) -> Array:
        return self.parts[name].effect(values, self.coefficients)

    def _predict(self, columns: Columns) -> Array:
        return sum((self._effect(k, columns[k]) for k in self.parts), self.y.mean())

    def _held(self, terms: Iterable[Term]) -> Iterator[Term]:
        """These smooth terms, as if written with the smoothness that they have here."""
        for term in terms:
            penalties = self.parts[term.name].penalties
            mix = penalties / penalties.max() if penalties.any() else ()
            yield replace(term, df=self.df[term.name], mix=(*mix,))

    def _refit(self, design: Design) -> AdditiveModel:
        design = design.with_terms(self._held(t for t in design.terms if t.smooth))
        return AdditiveModel(design=design, **solve(design, *split_terms(design)))

    def _spread(self, columns: Columns) -> Array:
        """The variance over σ² of the sum of these terms, a block of rows at a time."""
        used = np.concatenate([self.parts[name].positions for name in columns])
        V, blocks = self.unscaled[np.ix_(used, used)], []
        for rows in chunks(len(next(iter(columns.values()))), 8192):
            X = np.hstack([self.parts[k].columns(v[rows]) for k, v in columns.items()])
            blocks.append(np.einsum("ij,ij->i", X @ V, X))
        return np.maximum(np.concatenate(blocks), 0)

    def _term(self, term: str) -> Term:
        """The term of that name, or the only one in that variable alone."""
        terms = {t.name: t for t in self.design.terms}
        using = [t for t in terms.values() if set(t.variables) == {term}]
        return using[0] if len(using) == 1 else terms[one_of(term, "term", terms)]

    @property
    def df(self) -> pd.Series:
        """Each term's degrees of freedom: the trace of its own smoother, less 1."""
        return pd.Series({k: len(p.lines) + p.bends for k, p in self.parts.items()})

    @property
    def df_resid(self) -> float:
        """n − 1 − the terms' degrees of freedom."""
        return float(len(self.y) - 1 - self.df.sum())

    @property
    def dispersion(self) -> float:
        """σ̂², the residual sum of squares over its degrees of freedom."""
        return self.rss / self.df_resid

    @property
    def aic(self) -> float:
        """−2 log likelihood + 2(df + 1), for normal noise. As in R, σ² counts."""
        n = len(self.y)
        fit = n * np.log(2 * np.pi * np.e * self.rss / n) if self.rss else -np.inf
        return float(fit + 2 * (n - self.df_resid + 1))

    @property
    def params(self) -> pd.Series:
        """The intercept and the linear coefficients, with each smooth term's slope."""
        return self._linear()["coefficient"]

    @property
    def bse(self) -> pd.Series:
        """The standard errors of ``params``."""
        return self._linear()["se"]

    def _linear(self) -> pd.DataFrame:
        labels = ["Intercept"]
        for term in self.design.terms:
            labels += [term.labels[j] for j in self.parts[term.name].lines]
        centres = np.concatenate([part.centres for part in self.parts.values()])
        p = len(centres)
        beta, V = self.coefficients[:p], self.unscaled[:p, :p]
        spread = np.r_[1 / len(self.y) + centres @ V @ centres, V.diagonal()]
        beta = np.r_[self.y.mean() - centres @ beta, beta]
        se = np.sqrt(self.dispersion * spread)
        table = self._t_tests(pd.Series(beta, labels), pd.Series(se, labels))
        return table.loc[:, :"p"].rename(columns={"estimate": "coefficient"})

    @property
    def components(self) -> pd.DataFrame:
        """f̂ⱼ(Xᵢⱼ), a centred column for each term. With ȳ they add up to ``fitted``."""
        columns = self.design.columns
        effects = {name: self._effect(name, columns[name]) for name in self.parts}
        return pd.DataFrame(effects, self.design.data.index)

    def component(self, term: str, at: Any = None) -> pd.DataFrame:
        """One term's ``effect`` and its ``se``; at the data, ``partial_residual`` too.

        Name the term in full or by its variable. ``at`` is a frame, as for ``predict``,
        or values of the term's own argument: pairs for s(a, b), logs for s(np.log(x)).
        """
        found = self._term(term)
        name, index = found.name, None
        if at is None:
            values, index = self.design.columns[name], self.design.data.index
        elif isinstance(at, pd.DataFrame | Mapping):
            values = self.design.columns_for(at)[name]
            index = getattr(at, "index", None)
        elif name in self.design.levels:
            raise TypeError(f"{name} is a factor, so at must be a frame of new rows.")
        else:
            k = len(found.labels)
            rows = as_rows(at, [*found.labels], "at") if k > 1 else as_numbers(at, "at")
            values = rows.reshape(-1, k)
        se = np.sqrt(self.dispersion * self._spread({name: values}))
        table = pd.DataFrame({"effect": self._effect(name, values), "se": se}, index)
        if at is None:
            table["partial_residual"] = table.effect + self.residuals
        return table

    def standard_error(self, frame: Any) -> Array:
        """The standard error of ``predict(frame)``, as an estimate of the mean of Y."""
        spread = 1 / len(self.y) + self._spread(self.design.columns_for(frame))
        return np.sqrt(self.dispersion * spread)

    def plot(self, ax: Any = None, *, term: str | None = None, **style: Any) -> Any:
        """Draw each component ± 2 standard errors, its partial residuals and a rug.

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

    def _anova(self, rows: dict[str, Any], extra: Any = 0) -> Table:
        table = pd.DataFrame.from_dict(rows, "index", float, ["df", "sum_sq"])
        table["F"] = table.sum_sq / (table.df + extra) / self.dispersion
        return table.assign(p=fdtrc(table.df + extra, self.df_resid, table.F))

    def _tables(self) -> dict[str, Table]:
        n, parts = len(self.y), self.parts.items()
        quartiles = np.quantile(self.residuals, [0, 0.25, 0.5, 0.75, 1])
        fit = {
            "rows": n,
            "null deviance": n * self.y.var(),
            "residual deviance": self.rss,
            "residual df": self.df_resid,
            "dispersion": self.dispersion,
            "R²": self.r_squared,
            "AIC": self.aic,
        }
        lines = {k: (len(p.lines), p.linear_gain) for k, p in parts if p.lines}
        bends = {k: (p.bends, p.nonlinear_gain) for k, p in parts if p.smooth}
        # Choosing a df from the data flatters F. So each chosen λ counts as a df.
        chosen = [term.name for term in self.design.terms if term.df is None]
        extra = [len(p.smooth.roughness) * (k in chosen) for k, p in parts if p.smooth]
        tables: dict[str, Table] = {
            "Fit": fit if self.converged else fit | {"converged": "NO"},
            "Residuals": dict(zip(["min", "Q1", "median", "Q3", "max"], quartiles)),
            "Coefficients": self._linear(),
            "Linear parts, in sequence": self._anova(lines),
        }
        if bends:
            tables["Nonlinear parts"] = self._anova(bends, np.array(extra))
        return tables
