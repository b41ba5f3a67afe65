"""The additive model, Y = α + Σ fⱼ(Xⱼ) + ε (chapter 11)."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.inputs import one_of
from ..regression.families import Family, Quantile, as_family
from ..regression.smoothness import penalised_fit
from .additive_model import AdditiveModel
from .formula import Design, read_formula
from .parts import split_terms
from .tied import quantile_model


def additive(
    formula: str,
    data: Any,
    *,
    family: str = "gaussian",
    quantile: float | None = None,
    weights: ArrayLike | str | None = None,
    cluster: ArrayLike | str | None = None,
    cov_type: str = "robust",
) -> AdditiveModel:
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
        - ``s(x)``: restricted maximum likelihood (REML) chooses df.
        - ``s(x, shape='increasing')``, ``s(day, period=365)``: as in
          `smoothing_spline`.
        - ``s(x, by=g)``: a curve and a constant for each level of g.
        - ``s(a, b)``, with or without df: a surface, on 10 knots each way. Beside
          ``s(a)`` and ``s(b)`` it holds only the interaction.
    data
        A frame, or a dictionary of columns.
    family, quantile
        As in `smoothing_spline`. Fitted values are on the response's scale, and
        components on the link's. A quantile takes a floor or a ceiling as censoring, so
        its coefficients and components are the effects where it is clear of them. For
        counts or ratings they are effects on the quantile interpolated between steps,
        and ``marginal_effects`` gives those on the recorded one.
    weights, cluster
        Sampling weights, and labels of rows that share noise; or their columns' names.
    cov_type
        ``"robust"``: sandwich standard errors, and tests of each term given all the
        others, which allow for heteroskedasticity, overdispersion and clusters.
        ``"nonrobust"``: the classical ones, with the two ANOVA tables of R's ``gam``.

    Returns
    -------
    AdditiveModel
        With ``summary``, ``plot``, ``predict``, ``component`` and ``marginal_effects``.

    Examples
    --------
    >>> formula = "mpg ~ s(qsec, df=4) + s(hp, df=4) + wt + C(cyl)"
    >>> model = npt.additive(formula, npt.datasets.mtcars())
    >>> print(f"{model.rss:.2f} on {model.df_resid:.0f} df; {model.params['wt']:.2f}")
    96.42 on 20 df; -3.98
    >>> model.predict({"qsec": 18, "hp": 120, "wt": 3, "cyl": 6}).round(1)
    array([20.3])
    """
    loss = as_family(family, quantile)
    if one_of(cov_type, "cov_type", ["robust", "nonrobust"]) == "nonrobust":
        for name, given in [
            ("quantile", quantile),
            ("weights", weights),
            ("cluster", cluster),
        ]:
            if given is not None:
                raise ValueError(f"{name} needs cov_type='robust', not 'nonrobust'.")
    design = read_formula(formula, data, weights, cluster, events=family == "binomial")
    model = fit_additive(design, loss, cov_type)
    if model._fit.family.ties and np.ptp(model._fit.eta) and not np.ptp(model.fitted):
        warnings.warn(
            f"The {quantile:g} quantile of {design.response} is {model.fitted[0]:g} at "
            "every row, so the coefficients and tests tell only of the chance of that "
            "value. Try another quantile, or fit the chance with family='binomial'.",
            stacklevel=2,
        )
    return model


def fit_additive(design: Design, family: Family, cov_type: str) -> AdditiveModel:
    """Solve (X′X + C)θ = X′y, which is chapter 11's system for all the terms at once.

    X holds the constant and the linear columns, and then the bends φⱼₖ of each smooth
    term. C is diagonal: 0 for the former, and λⱼρⱼₖ for the latter.
    """
    family.check(design.y, design.response)
    if isinstance(family, Quantile):
        return quantile_model(lambda loss: _solved(design, loss, cov_type), family.tau)
    return _solved(design, family, cov_type)


def _solved(design: Design, family: Family, cov_type: str) -> AdditiveModel:
    lines, smooths, parts = split_terms(design)
    labels = ["Intercept", *(label for part in parts.values() for label in part.labels)]
    try:
        fit = penalised_fit(lines, smooths, design.rows, family, labels)
    except np.linalg.LinAlgError:
        names = " and ".join(t.name for t in design.terms if t.smooth or not smooths)
        raise ValueError(
            f"The data cannot tell {names} from the other terms. Lower a df, or take "
            "out a term that others repeat."
        ) from None
    parts = {name: part.placed(fit) for name, part in parts.items()}
    return AdditiveModel(
        design=design, parts=parts, cov_type=cov_type, _fit=fit, _estimator=fit_additive
    )
