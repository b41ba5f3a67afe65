"""Formulas such as ``mpg ~ s(hp, df=4) + np.log(wt) + C(cyl)``, for every model.

formulaic codes the factors. This module keeps the terms in the order in which they
were written, and refuses what cannot be fitted.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import formulaic
import numpy as np
import pandas as pd
from scipy.linalg import lapack

from ..core.inputs import Array, as_numbers, as_vector, require_spread
from .columns import (
    FUNCTIONS,
    as_frame,
    checked_column,
    evaluate,
    labels_of,
    reads_other_rows,
    require_complete,
)
from .terms import Term, as_term, name_of, parse

MAX_LEVELS = 1_000
COLLINEAR = 1e-11  # An eigenvalue of the columns' correlations that counts as 0.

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

    def vectors(
        self, columns: Columns | None = None, terms: Sequence[Term] = ()
    ) -> list[Array]:
        """Each column of these terms, or of all. There is no constant."""
        columns = columns or self.columns
        return [x for t in terms or self.terms for x in columns[t.name].T]

    def labels(self, terms: Sequence[Term] = ()) -> list[str]:
        """The names of those columns."""
        return [label for t in terms or self.terms for label in t.labels]

    def with_terms(self, terms: Iterable[Term]) -> "Design":
        """The same design, with these in place of the terms of the same names."""
        named = {term.name: term for term in [*self.terms, *terms]}
        return replace(self, terms=(*named.values(),))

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
                block = np.array(values).T if values[1:] else values[0][:, None]
            else:
                spans = {name_of(t): s for t, s in coded.model_spec.term_slices.items()}
                block = np.array(np.asarray(coded)[:, spans[term.name]], dtype=float)
            block.flags.writeable = False
            columns[term.name] = block
        return columns


def read_formula(formula: str, data: Any) -> Design:
    """Check a formula against the data, and work out every term's columns.

    A formula may use NumPy as ``np``, pandas as ``pd``, formulaic's own functions,
    and backticks round an awkward name. It is run as Python code.

    >>> import npteach as npt
    >>> design = read_formula("mpg ~ s(np.log(hp)) + C(cyl)", npt.datasets.mtcars())
    >>> design.labels()
    ['np.log(hp)', 'C(cyl)[T.6]', 'C(cyl)[T.8]']
    >>> design.vectors(design.columns_for({"cyl": 8, "hp": 1}))
    [array([0.]), array([0.]), array([1.])]
    """
    given = as_frame(data, "data")
    left, parsed = parse(formula, list(given.columns))
    response, *terms = (as_term(term, given.columns) for term in [left, *parsed])
    frame = _checked(given, [response, *terms])
    state: dict[str, Any] = {}
    y = _variable(response.name, frame, state)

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
    design = Design(formula, response.name, (*terms,), y, {}, levels, kept, spec, state)
    design.columns.update(design._build(frame, coded))
    _require_independent(design)
    return design


def _checked(given: pd.DataFrame, terms: Iterable[Term]) -> pd.DataFrame:
    names = dict.fromkeys(name for term in terms for name in term.variables)
    columns = {name: checked_column(given, name) for name in names}
    return pd.DataFrame(columns, index=range(len(given)), copy=False)


def _value(expression: str, frame: pd.DataFrame, state: dict[str, Any]) -> Any:
    return (
        frame[expression] if expression in frame else evaluate(expression, frame, state)
    )


def _variable(expression: str, frame: pd.DataFrame, state: dict[str, Any]) -> Array:
    """The values of the response, or of an argument of s(), which must be numbers."""
    value = _value(expression, frame, state)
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
        if seen and (new := [v for v in levels[name] if v not in seen[name]]):
            raise ValueError(
                f"{name} has the level {new[0]!r}, which the fit never saw. Its levels "
                f"are {seen[name]}."
            )
    return levels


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
        for label, column in zip(term.labels, design.columns[term.name].T):
            require_spread(column, label, f"Take {term.name} out of the formula.")
            # s(a, b) may stand beside other terms in a or b.
            if not (term.surface and label in earlier):
                owners.append((term.name, label))
                columns.append(column)
    if len(design.y) <= len(columns) + 1:
        raise ValueError(
            f"The formula has {len(columns) + 1} coefficients, so it needs more rows "
            f"than that, but data has {len(design.y)}."
        )
    Z = np.array(columns)
    Z -= Z.mean(axis=1, keepdims=True)
    products = Z @ Z.T
    R = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    # Cholesky's method stops at the first column that the earlier ones all but explain.
    j = lapack.dpotrf(R - COLLINEAR * np.eye(len(R)))[1] - 1
    if j > 0:
        shares = np.abs(np.linalg.solve(R[:j, :j], R[:j, j]))
        others = dict.fromkeys(owners[i][0] for i in np.flatnonzero(shares > 1e-5))
        raise ValueError(
            f"The term {owners[j][0]} is redundant: it is collinear with "
            f"{' and '.join(others)}. Take one of them out of the formula."
        )
