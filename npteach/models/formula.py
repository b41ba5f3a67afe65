"""Formulas such as ``mpg ~ s(hp, df=4) + np.log(wt) + C(cyl)``, for every model.

formulaic codes the factors. This module keeps the terms in the order in which they
were written, and refuses what cannot be fitted.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import formulaic
import numpy as np
import pandas as pd
from scipy.linalg import lapack

from ..core.inputs import Array, as_numbers, as_vector, require_spread
from ..core.rows import Rows, observations
from ..regression.families import as_events
from .columns import (
    FUNCTIONS,
    as_frame,
    checked_column,
    evaluate,
    labels_of,
    reads_other_rows,
    require_complete,
    require_meaning,
)
from .terms import Term, as_term, name_of, parse

MAX_LEVELS = 1_000

Columns = dict[str, Array]  # For each term's name, an array with a row for each case.


@dataclass(frozen=True, eq=False)
class Design:
    """A formula, and the numbers that it makes of the data.

    Attributes
    ----------
    response, y
        The name of the left-hand side, and its values.
    terms, columns
        The terms in formula order, without the constant that every model has, and
        each one's read-only n × k array, by name.
    levels
        The levels of each factor, such as ``C(cyl)``.
    data
        A copy of the columns that the formula reads, with the caller's index. A refit
        with other values of y leaves it as it was.
    weight, cluster, named
        As in `Rows`; and the names of their columns, if they were given by name.
    event
        The label that a binomial response counts as 1, if it has labels.
    """

    formula: str
    response: str
    terms: tuple[Term, ...]
    y: Array = field(repr=False)
    columns: Columns = field(repr=False)
    levels: dict[str, list[Any]] = field(repr=False)
    data: pd.DataFrame = field(repr=False)
    _spec: formulaic.ModelSpec | None = field(repr=False)
    _state: dict[str, Any] = field(repr=False)
    weight: Array | None = field(repr=False)
    cluster: Array | None = field(repr=False)
    named: dict[str, str]
    event: Any

    @cached_property
    def rows(self) -> Rows:
        """The data, with every term's columns as x."""
        return Rows(self.vectors().T, self.y, self.weight, self.cluster)

    def take(self, chosen: Array) -> "Design":
        """Some of the rows, coded as they were."""
        rows = Rows(self.y, self.y, self.weight, self.cluster).take(chosen)
        columns = {name: values[chosen] for name, values in self.columns.items()}
        part = {"y": rows.y, "weight": rows.weight, "cluster": rows.cluster}
        design = replace(self, columns=columns, data=self.data.iloc[chosen], **part)
        _require_independent(design)
        return design

    def vectors(self, of: Columns | None = None, terms: Sequence[Term] = ()) -> Array:
        """A row for each column of these terms, or of all. There is no constant."""
        return np.vstack([(of or self.columns)[t.name].T for t in terms or self.terms])

    def labels(self, terms: Sequence[Term] = ()) -> list[str]:
        """The names of those columns."""
        return [label for t in terms or self.terms for label in t.labels]

    @cached_property
    def _summaries(self) -> list[str]:
        """The expressions, such as ``I(z - z.mean())``, that new rows would change."""
        linear: Any = self._spec.formula if self._spec else []
        used = [f.expr for term in linear if term.degree for f in term.factors]
        used += [x for term in self.terms if term.smooth for x in term.labels]
        computed = [x for x in dict.fromkeys(used) if x not in self.data]
        return [x for x in computed if reads_other_rows(x, self.data, self._state)]

    def columns_for(self, data: Any) -> Columns:
        """Each term's columns for new rows, coded as the fitted rows were."""
        if self._summaries:
            raise ValueError(
                f"{self._summaries[0]} depends on the other rows, so new rows would "
                "change its meaning. Fit again with center() or scale(), which "
                "remember the data, or with the summary written as a number, or with "
                "the term as a column of the data."
            )
        frame = _checked(as_frame(data, "frame"), self.terms)
        for name in frame:  # Categories keep the levels and order that they had.
            if isinstance(kind := self.data[name].dtype, pd.CategoricalDtype):
                _require_seen(name, frame[name].unique(), kind.categories.tolist())
                frame[name] = frame[name].astype(object).astype(kind)
        if self._spec is not None:
            _check_factors(self._spec.formula, frame, self._state, self.levels)
        for name in self.levels.keys() & set(frame):
            frame[name] = pd.Categorical(frame[name].astype(object), self.levels[name])
        return self._build(frame, self._spec and _coded(self._spec, frame))

    def _build(self, frame: pd.DataFrame, coded: Any) -> Columns:
        columns = {}
        for term in self.terms:
            if term.smooth or coded is None:
                values = [_variable(x, frame, self._state) for x in term.labels]
                values += [frame[term.by] == term.level] if term.by else []
                block = np.array(values).T if values[1:] else values[0][:, None]
            else:
                spans = {name_of(t): s for t, s in coded.model_spec.term_slices.items()}
                block = np.array(np.asarray(coded)[:, spans[term.name]], dtype=float)
            block.flags.writeable = False
            columns[term.name] = block
        return columns


def read_formula(
    formula: str,
    data: Any,
    weights: Any = None,
    cluster: Any = None,
    events: bool = False,
) -> Design:
    """Check a formula against the data, and work out every term's columns.

    A formula may use NumPy as ``np``, pandas as ``pd``, a few of formulaic's
    functions, and backticks round an awkward name. It is run as Python code. With
    ``events``, the response may be two labels.

    >>> design = read_formula("mpg ~ s(np.log(hp)) + C(cyl)", npt.datasets.mtcars())
    >>> design.labels()
    ['np.log(hp)', 'C(cyl)[T.6]', 'C(cyl)[T.8]']
    >>> design.vectors(design.columns_for({"cyl": 8, "hp": 1})).T
    array([[0., 0., 1.]])
    """
    given = as_frame(data, "data")
    extras = {"weights": weights, "cluster": cluster}
    named = {key: name for key, name in extras.items() if isinstance(name, str)}
    extras |= {key: checked_column(given, name).array for key, name in named.items()}
    rows = observations(given, None, **extras, checked=np.arange(len(given)))
    given = given.iloc[rows.x] if len(rows) < len(given) else given

    left, parsed = parse(formula, list(given.columns))
    response, *terms = (as_term(term, given.columns) for term in [left, *parsed])
    frame = _checked(given, [response, *terms])
    for extra in dict.fromkeys(_constants(terms, frame)):
        parsed += parse(f"_ ~ {extra}", list(frame))[1]
        terms.append(as_term(parsed[-1], given.columns))
    for raw, term in zip([left, *parsed], [response, *terms]):
        for x in term.labels if term.smooth else [f.expr for f in raw.factors]:
            if x not in frame:
                require_meaning(x, frame)
    state: dict[str, Any] = {}
    y, event = _value(response.name, frame, state), None
    if events:
        y, event = as_events(y, response.name)
    y = _numbers(y, response.name)

    coded, levels = None, {}
    linear = [raw for raw, term in zip(parsed, terms) if not term.smooth]
    numbers = [name for name, column in frame.items() if column.dtype.kind == "f"]
    if all(raw.degree == 1 and name_of(raw) in numbers for raw in linear):
        # Plain columns need no coding, which takes longer than a small fit.
        terms = [t if t.smooth else replace(t, labels=(t.name,)) for t in terms]
    else:
        levels = _check_factors(linear, frame, state, None)
        # Main effects must be coded before interactions, wherever they were written.
        # s(x) holds x's, so beside it g:x gives only the differences between slopes.
        held = {x for term in terms if term.smooth for x in term.labels}
        mains = [type(t)([f]) for t in linear for f in t.factors if f.expr in held]
        every = dict.fromkeys([*linear, *mains])
        by_degree = formulaic.Formula(["1", *every], _ordering="degree")
        coded = _coded(formulaic.ModelSpec(formula=by_degree), frame)
        names = {name_of(row.term): row.columns for row in coded.model_spec.structure}
        terms = [t if t.smooth else replace(t, labels=(*names[t.name],)) for t in terms]
    spec = None if coded is None else coded.model_spec
    kept = frame.set_axis(given.index)
    terms = [each for term in terms for each in _by_level(term, frame)]
    rest: Any = levels, kept, spec, state, rows.weight, rows.cluster, named, event
    design = Design(formula, response.name, (*terms,), y, {}, *rest)
    design.columns.update(design._build(frame, coded))
    _require_independent(design)
    return design


def _constants(terms: list[Term], frame: pd.DataFrame) -> Iterator[str]:
    """A factor for each ``by`` column whose levels do not yet have their constants."""
    for g in (term.by for term in terms if term.by):
        plain = frame[g].dtype != float or frame[g].nunique() == 2
        own = [t.name for t in terms if t.variables == (g,) and not t.smooth]
        if not any(name.startswith("C(") or (name == g and plain) for name in own):
            yield f"C({g})" if g.isidentifier() else f"C(`{g}`)"


def _by_level(term: Term, frame: pd.DataFrame) -> Iterator[Term]:
    """The term itself, or a curve for each level of its ``by`` column."""
    if not term.by:
        yield term
        return
    sizes = frame.groupby(term.by, observed=True)[term.variables[0]].nunique()
    if len(sizes) > 30:
        raise ValueError(
            f"{term.name} would have {len(sizes):,} curves; at most 30 fit."
        )
    for level, size in sizes.items():
        label = f"{level:g}" if isinstance(level, float) else level
        if size < 4:
            raise ValueError(
                f"The group {term.by} = {label} has {size} distinct value(s) of "
                f"{term.labels[0]}, and a curve needs 4. Merge it with another."
            )
        yield replace(term, name=f"{term.name}[{label}]", level=level)


def _checked(given: pd.DataFrame, terms: Iterable[Term]) -> pd.DataFrame:
    names = dict.fromkeys(name for term in terms for name in term.variables)
    columns = {name: checked_column(given, name) for name in names}
    return pd.DataFrame(columns, index=range(len(given)), copy=False)


def _value(expression: str, frame: pd.DataFrame, state: dict[str, Any]) -> Any:
    return (
        frame[expression] if expression in frame else evaluate(expression, frame, state)
    )


def _variable(expression: str, frame: pd.DataFrame, state: dict[str, Any]) -> Array:
    return _numbers(_value(expression, frame, state), expression)


def _numbers(value: Any, expression: str) -> Array:
    """The values of the response, or of an argument of s(), which must be numbers."""
    if expression.startswith("C(") or getattr(value, "dtype", None) == "category":
        raise TypeError(f"{expression} is a factor, but numbers are needed there.")
    return as_vector(np.asarray(value), expression, kept=False)  # The frame is ours.


def _check_factors(
    terms: Any, frame: pd.DataFrame, state: dict[str, Any], seen: dict[str, Any] | None
) -> dict[str, list[Any]]:
    """Check what the linear terms are made of, and return each factor's levels."""
    levels = {}
    for name in dict.fromkeys(f.expr for t in terms if t.degree for f in t.factors):
        value = _value(name, frame, state)
        labels = labels_of(value)
        if seen is not None and (labels is None) == (name in seen):
            labels = pd.Series(value) if name in seen else None  # As when fitted.
        if labels is None:
            parts = list(value.values()) if isinstance(value, dict) else value
            if as_numbers(np.asarray(parts), name).size < len(frame):
                raise ValueError(f"{name} must give a value for each row.")
            continue
        if isinstance(value, np.ndarray) and not name.startswith("C("):
            raise ValueError(f"{name} gives labels, so write it as C({name}).")
        require_complete(labels, name)
        levels[name] = pd.Categorical(labels).categories.tolist()
        if seen is None and not 1 < len(levels[name]) <= MAX_LEVELS:
            raise ValueError(
                f"The factor {name} has {len(levels[name]):,} level(s), and needs from "
                f"2 to {MAX_LEVELS:,}. Take it out of the formula."
            )
        if seen:
            _require_seen(name, levels[name], seen[name])
    return levels


def _require_seen(name: str, levels: Iterable[Any], seen: list[Any]) -> None:
    if new := [level for level in levels if level not in seen]:
        raise ValueError(
            f"{name} has the level {new[0]!r}, which the fit never saw. Its levels are "
            f"{seen}."
        )


def _coded(spec: formulaic.ModelSpec, frame: pd.DataFrame) -> Any:
    options = {"output": "numpy", "na_action": "ignore"}  # Nothing is missing by now.
    return spec.get_model_matrix(frame, context=FUNCTIONS, **options)


def _require_independent(design: Design) -> None:
    """Refuse a column that is constant, or a linear function of earlier ones."""
    owners: list[tuple[str, str]] = []
    columns = []
    for term in sorted(design.terms, key=lambda t: t.surface):
        if not term.labels:
            raise ValueError(f"The term {term.name} is redundant. Take it out.")
        earlier = [label for _, label in owners]
        values = design.columns[term.name]
        for label, column in zip(term.labels, values.T):
            column = column * values[:, -1] if term.by else column
            require_spread(column, label, f"Take {term.name} out of the formula.")
            # s(a, b) may stand beside other terms in a or b. A cycle holds no line.
            if not (term.period or term.surface and label in earlier):
                owners.append((term.name, label))
                columns.append(column)
    if len(design.y) <= len(columns) + 1:
        raise ValueError(
            f"The formula has {len(columns) + 1} coefficients, so it needs more rows "
            f"than that, but data has {len(design.y)}."
        )
    if not columns:
        return
    Z = np.array(columns)
    Z -= Z.mean(axis=1, keepdims=True)
    products = Z @ Z.T
    R = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    # Cholesky's method stops at the first column that the earlier ones all but explain.
    j = lapack.dpotrf(R - 1e-11 * np.eye(len(R)))[1] - 1
    if j > 0:
        shares = np.abs(np.linalg.solve(R[:j, :j], R[:j, j]))
        others = dict.fromkeys(owners[i][0] for i in np.flatnonzero(shares > 1e-5))
        raise ValueError(
            f"The term {owners[j][0]} is redundant: it is collinear with "
            f"{' and '.join(others)}. Take one of them out of the formula."
        )
