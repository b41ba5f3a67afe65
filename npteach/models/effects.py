"""The changes to the data whose effects `Model.marginal_effects` averages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.inputs import Array
from .formula import Columns, Design


class Contrast(NamedTuple):
    """The columns before and after a change, and the weight on each row's effect."""

    before: Columns
    after: Columns
    share: Array
    across: Array | None = None  # For a slope, the steps to the two ends of x's spread.


def contrasts(design: Design) -> Iterator[tuple[str, Contrast]]:
    """For each regressor, a small step up; or for a factor, each change of level."""
    data, share = design.data, design.rows.w / len(design.y)

    def setting(name: str, value: object) -> Columns:
        new = design.columns_for(data.assign(**{name: value}))
        moved = [term.name for term in design.terms if name in term.variables]
        return design.columns | {term: new[term] for term in moved}

    for name in dict.fromkeys(v for term in design.terms for v in term.variables):
        x, own = data[name], [t.name for t in design.terms if t.variables == (name,)]
        factor = any(len(design.levels.get(term, ())) == x.nunique() for term in own)
        if factor or x.dtype != float:
            first, *others = pd.Categorical(x).categories
            for level in others:
                label = f"{level:g}" if isinstance(level, float) else level
                ends = setting(name, first), setting(name, level)
                yield f"{name}[{label}]", Contrast(*ends, share)
        else:  # Both ends lie just above x, so a jump at x itself is no slope.
            step = max(1e-8 * x.std(), 1e-13 * x.abs().max())
            low, high = x.to_numpy() + step, x.to_numpy() + 2 * step
            ends = setting(name, low), setting(name, high)
            mean = share @ low
            reach = np.sqrt(3 * share @ (low - mean) ** 2)  # That of a uniform x.
            spread = np.clip([[mean - reach], [mean + reach]], low.min(), low.max())
            across = (spread - low) / (high - low)
            yield name, Contrast(*ends, share / (high - low), across)


def among(contrast: Contrast, chosen: Array) -> Contrast:
    """The same change, averaged over some of the rows."""
    *ends, share, _ = contrast
    before, after = ({k: v[chosen] for k, v in end.items()} for end in ends)
    return Contrast(before, after, share[chosen] / chosen.mean())
