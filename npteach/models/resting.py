"""Predictions of a quantile that rests on a heap in mid-range (chapter 17)."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from ..core.inputs import Array
from .additive_model import AdditiveModel
from .formula import Columns


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RestingModel(AdditiveModel):
    """An additive model whose predictions come from a second fit, with wide heaps.

    Its terms add up on the scale of Y, so they cross a heap without a pause. In the
    second fit they add up on a scale that gives the heap a stretch of its own.
    """

    _wide: AdditiveModel

    def _predict(self, columns: Columns) -> Array:
        return self._wide._predict(columns)

    def standard_error(self, frame: Any) -> Array:
        return self._wide.standard_error(frame)

    def marginal_effects(self) -> pd.DataFrame:
        return self._wide.marginal_effects()


def resting_if_better(
    narrow: AdditiveModel, wide: AdditiveModel, tau: float
) -> AdditiveModel:
    """The narrow fit, which predicts too unless the wide one has less check loss."""
    e = np.array([narrow.residuals, wide.residuals])
    if narrow.design.rows.mean(np.subtract(*e * (tau - (e < 0)))) <= 0:
        return narrow
    own = {field.name: getattr(narrow, field.name) for field in fields(narrow)}
    return RestingModel(**own, _wide=wide)
