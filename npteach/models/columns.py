"""The input gate for formulas: check a frame's columns, and expressions in them."""

import ast
import builtins
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS, C
from formulaic.utils.code import sanitize_variable_names
from formulaic.utils.stateful_transforms import stateful_eval, stateful_transform

from ..core.inputs import as_pandas, as_vector


def _factor(values: Any, *args: Any, **options: Any) -> Any:
    """C(), with the level 6 labelled as 6 although its column is now float64."""
    values = pd.Series(values)
    if values.dtype == float and (values % 1 == 0).all():
        values = values.astype(np.int64)
    return C(values, *args, **options)


def _by_column(transform: Callable[..., Any]) -> Any:
    """A transform that remembers each column apart: `a+` and `a-` share a key."""

    def wrapped(x: Any, *args: Any, _state: Any = None, **options: Any) -> Any:
        own = _state.setdefault(getattr(x, "name", None), {})
        return transform(x, *args, _state=own, **options)

    return stateful_transform(wrapped)


PLAIN = ("np", "I", "log", "log2", "log10", "exp", "Treatment", "Sum", "contr")
REMEMBERING = ("center", "scale", "poly", "bs", "cr")
FUNCTIONS = {name: TRANSFORMS[name] for name in PLAIN} | {"C": _factor, "pd": pd}
FUNCTIONS |= {name: _by_column(TRANSFORMS[name]) for name in REMEMBERING}


def as_frame(data: Any, name: str) -> pd.DataFrame:
    """Return a frame, from a frame, a dictionary of columns or a single row."""
    data = as_pandas(data)
    if isinstance(data, pd.Series):
        data = data.to_dict()
    if isinstance(data, Mapping):
        data = pd.DataFrame(data if any(map(np.ndim, data.values())) else [data])
    if not isinstance(data, pd.DataFrame):
        raise TypeError(
            f"{name} must be a pandas DataFrame or a dictionary of columns, not "
            f"{type(data).__name__}."
        )
    if len(data) == 0:
        raise ValueError(f"{name} is empty; it needs at least one row.")
    return data.rename(columns=str)


def syntax(expression: str) -> tuple[ast.expr, dict[str, str]]:
    """Parse an expression, and map each stand-in to the `quoted name` it replaces."""
    quoted: dict[str, str] = {}
    code = sanitize_variable_names(expression, {}, quoted, template="_quoted_{}_")
    return ast.parse(code, mode="eval").body, quoted


def columns_in(expression: str, available: Collection[str]) -> list[str]:
    """The columns that an expression needs, whether or not they are available."""
    tree, quoted = syntax(expression)
    nodes = list(ast.walk(tree))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [n.id for n in nodes if isinstance(n, ast.Name) and n not in called]
    return [
        quoted.get(name, name)
        for name in dict.fromkeys(names)
        if name in available or not (name in FUNCTIONS or hasattr(builtins, name))
    ]


def checked_column(frame: pd.DataFrame, name: str) -> pd.Series:
    """A copy of one column with nothing missing, as float64 if it holds numbers."""
    if name not in frame:  # Python respells some letters in names, such as µ and º.
        frame = frame.rename(columns=lambda column: normalize("NFKC", column))
    if name not in frame:
        raise ValueError(
            f"There is no column {name!r}. The columns are {list(frame.columns)}. In a "
            "formula, put a name with spaces or symbols between backticks: `like this`."
        )
    column = frame[name]
    if column.ndim > 1:
        raise ValueError(f"More than one column is called {name!r}. Rename one.")
    kind = pd.api.types.infer_dtype(column)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return pd.Series(as_vector(column, "data"), name=name, copy=False)
    require_complete(column, f"data (column {name!r})")
    if kind == "categorical":
        column = column.cat.remove_unused_categories()
    elif kind in ("boolean", "string"):
        column = column.astype(bool if kind == "boolean" else object)
    return column.reset_index(drop=True).copy()


def require_complete(labels: pd.Series, name: str) -> None:
    """Refuse labels of which some are missing."""
    if missing := labels.isna().sum():
        raise ValueError(
            f"{name} has {missing} missing value(s) among {len(labels)}. Drop those "
            "rows, with dropna(), or fill them in."
        )


def require_meaning(expression: str, frame: pd.DataFrame) -> None:
    """Refuse an expression that would run, but not give what it seems to say."""
    tree, quoted = syntax(expression)
    nodes = list(ast.walk(tree))
    calls = [n for n in nodes if isinstance(n, ast.Call)]
    calls = [call for call in calls if isinstance(call.func, ast.Name)]
    for name, text in (made := [(ast.unparse(n.func), ast.unparse(n)) for n in calls]):
        if name in frame:
            raise ValueError(
                f"{expression} calls {name}(), but the formula also uses a column "
                f"called {name!r}. Rename that column."
            )
        if name not in FUNCTIONS and not hasattr(builtins, name):
            raise ValueError(
                f"A formula cannot call {name}(). It has {', '.join(FUNCTIONS)}, and "
                "`backticks` for awkward names. Or make the column first."
            )
        if name in REMEMBERING and made.count((name, text)) > 1:
            raise ValueError(
                f"{expression} repeats {name}(). Use it once, or make a column."
            )
    aliases = {a: frame[b] for a, b in quoted.items() if b in frame}
    columns = FUNCTIONS | dict(frame) | aliases
    for node in nodes:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            # What fails here fails again later, with a message.
            with np.errstate(all="ignore"), suppress(Exception):
                total = eval(ast.unparse(node), columns)
                if np.asarray(total).dtype == bool:
                    break
    else:
        return
    raise ValueError(
        f"{expression} adds true-or-false values, which gives their logical or. For "
        "that write a | b, and to count them write 1*a + 1*b."
    )


def evaluate(expression: str, frame: pd.DataFrame, state: dict[str, Any]) -> Any:
    """An expression's value. ``state`` remembers what center() and the like learn."""
    try:
        with np.errstate(all="ignore"):  # The caller counts the NaNs and names them.
            return stateful_eval(expression, FUNCTIONS | dict(frame), None, state, None)
    except Exception as error:
        if isinstance(error, TypeError):  # Text or dates are the usual cause.
            for name in columns_in(expression, frame.columns):
                as_vector(frame[name], "data")
        raise ValueError(f"{expression} cannot be computed: {error}.") from error


def reads_other_rows(
    expression: str, frame: pd.DataFrame, state: dict[str, Any]
) -> bool:
    """Whether a row's value depends on the other rows, as in ``z - z.mean()``.

    We compute it again for a few rows, each alone. They are the extremes of the result
    and of each column that it reads, which lie furthest from any summary.
    """

    def table(rows: pd.DataFrame) -> pd.DataFrame:
        value = evaluate(expression, rows, state)
        value = getattr(value, "__wrapped__", value)
        return pd.DataFrame(value if isinstance(value, dict) else np.asarray(value))

    together, extremes = table(frame), set()
    for _, x in [*together.items(), *frame[columns_in(expression, frame)].items()]:
        order = x if x.dtype.kind in "biufM" else pd.factorize(x)[0]
        extremes |= {order.argmin(), order.argmax()}
    try:
        alone = np.vstack([table(frame.iloc[[i]]) for i in extremes])
        expected = together.iloc[list(extremes)].to_numpy()
        if expected.dtype.kind != "f":
            return not np.array_equal(alone, expected)
        return not np.allclose(alone, expected, 1e-14, 1e-9 * np.ptp(expected))
    except ValueError:  # One row is too few, as for pd.qcut.
        return True


def labels_of(value: Any) -> pd.Series | None:
    """The labels, if a value is a factor: wrapped in C(), categorical, or words."""
    if hasattr(value, "__formulaic_metadata__"):
        marked = value.__formulaic_metadata__.kind.value == "categorical"
        return pd.Series(value.__wrapped__) if marked else None
    if np.ndim(value) != 1 or value.dtype.kind not in "OU":
        return None
    labels = pd.Series(value)
    if isinstance(labels.dtype, pd.CategoricalDtype):
        return labels
    # "3,5" and "$1,200" are numbers that were read badly, not labels.
    distinct = pd.Series(labels.unique())
    numeric = distinct.astype(str).str.fullmatch(r"\W*\d[\d.,\s]*([eE][-+]?\d+)?%?")
    words = pd.api.types.infer_dtype(distinct) == "string" and numeric.mean() <= 0.5
    return labels if words else None
