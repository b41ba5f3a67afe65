"""What the models of chapter 13 share: coefficients with robust standard errors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.binning import chunks
from ..core.inputs import Array
from ..regression.smoother import LinearSmoother
from .model import CoefficientModel
from .summary import Table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Semiparametric(CoefficientModel):
    """A model with coefficients, whose standard errors allow for uneven noise."""

    def cov_params(self) -> pd.DataFrame:
        """The robust covariance matrix of the coefficients."""
        raise NotImplementedError

    @property
    def bse(self) -> pd.Series:
        """The robust standard errors."""
        return pd.Series(np.sqrt(np.diag(self.cov_params())), self.params.index)

    def _facts(self, **own: Any) -> Table:
        fit = {"residual df": self.df_resid, "RSS": self.rss, "R²": self.r_squared}
        return {"rows": len(self.y)} | own | fit

    def _tests(self, estimate: pd.Series, se: pd.Series) -> pd.DataFrame:
        names = {"se": "robust_se", "lower": "2.5%", "upper": "97.5%"}
        return self._t_tests(estimate, se).rename(columns=names)


def sandwich(W: Array, WZ: Array, curve: LinearSmoother) -> Array:
    """The covariance of (W′Z)⁻¹W′y, with Var Yᵢ taken as {eᵢ/(1 − hᵢ)}², or HC3.

    The residuals are the curve's. hᵢ is its leverage, plus that of the coefficients.
    """
    meat, hat = np.zeros_like(WZ), inverse(W.T @ W)
    for rows in chunks(len(W)):
        w, e = W[rows], curve.y[rows] - curve.fitted[rows]
        left = 1 - curve.leverage[rows] - np.sum(w @ hat * w, axis=1)
        scores = w.T * (e / np.maximum(left, 0.05))
        meat += scores @ scores.T
    return inverse(WZ) @ meat @ inverse(WZ).T


def left_by(smoother: Any, v: Array) -> Array:
    """The residuals of another response v, smoothed in just the same way."""
    return replace(smoother, y=v).residuals


def inverse(products: Array) -> Array:
    """Invert sums of products whose columns may be in very different units."""
    scale = np.sqrt(np.abs(np.outer(products.diagonal(), products.diagonal())))
    return np.linalg.inv(products / scale) / scale
