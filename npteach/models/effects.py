"""The changes to the data whose effects `Model.marginal_effects` averages."""

from collections.abc import Iterator

import pandas as pd

from ..core.inputs import Array
from .formula import Columns, Design

# The columns before and after, and the weight on each row's change in prediction.
Contrast = tuple[Columns, Columns, Array]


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
                contrast = setting(name, first), setting(name, level), share
                yield f"{name}[{label}]", contrast
        else:  # Both ends lie just above x, so a jump at x itself is no slope.
            step = max(1e-8 * x.std(), 1e-13 * x.abs().max())
            low, high = x.to_numpy() + step, x.to_numpy() + 2 * step
            yield name, (setting(name, low), setting(name, high), share / (high - low))


def among(contrast: Contrast, chosen: Array) -> Contrast:
    """The same change, averaged over some of the rows."""
    *ends, share = contrast
    before, after = ({k: v[chosen] for k, v in end.items()} for end in ends)
    return before, after, share[chosen] / chosen.mean()
