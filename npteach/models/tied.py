"""An additive model of a quantile, on two scales for its tied values (chapter 17).

Coefficients need terms that add up on the scale of Y. But such a sum crosses a heap
without a pause, and runs on past a count's zero or the top of a rating. A second fit
gives each heap a stretch of its own, and takes each such end as censoring.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..core.inputs import Array
from ..regression.families import Quantile
from .additive_model import AdditiveModel
from .effects import Contrast
from .formula import Columns


def quantile_model(solve: Callable[..., AdditiveModel], tau: float) -> AdditiveModel:
    """The fit on the scale of Y, and the second fit if that could differ."""
    first = solve(Quantile(tau, censored=True, narrow=True))
    if not (ties := first._fit.family.ties):
        return first
    # The ends at which the first fit has left a row a weight of over 1/n.
    ends = [b.value for b in ties.bounds if (1 - b.excess) ** 2 * len(first.y) > 1]
    if not (ties.cramped or np.isin(ties.recorded(first._fit.eta), ends).any()):
        return first
    second, rows = solve(Quantile(tau, censored=True)), first.design.rows
    e = np.array([first.residuals, second.residuals])
    check = e * (tau - (e < 0))
    gains = np.bincount(rows.units, rows.weighted(check[0] - check[1]))
    better, worse = (second, first) if gains.sum() > 0 else (first, second)
    rival = worse if abs(gains.sum()) < 2 * np.linalg.norm(gains) else None
    own = {field.name: getattr(first, field.name) for field in fields(first)}
    return TiedModel(**own, _better=better, _rival=rival)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TiedModel(AdditiveModel):
    """The first fit's terms, with the predictions of whichever has less check loss."""

    _better: AdditiveModel
    _rival: AdditiveModel | None  # The other, unless it loses by two standard errors.

    def _predict(self, columns: Columns) -> Array:
        return self._better._predict(columns)

    def standard_error(self, frame: Any) -> Array:
        return self._better.standard_error(frame)

    def _effect_errors(self, pairs: list[Contrast]) -> tuple[Array, Any]:
        return self._better._effect_errors(pairs)

    def _effect_limits(self, pairs: list[Contrast], se: Array, c: Array) -> Array:
        """They are stretched by the distance to the rival's effects."""
        found = self._better._effect_limits(pairs, se, c)
        if self._rival:
            gap = self._rival._effect_limits(pairs, se, c)[0] - found[0]
            found[1:] += gap.clip(None, 0), gap.clip(0)
        return found
