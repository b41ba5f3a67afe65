"""The input gate: anything array-like becomes checked float64, or a clear error.

Public functions pass their arguments through here. Nothing behind it checks again.
"""

import datetime
import math
from collections.abc import Collection
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Values = float | Array  # A number for one point, and an array for several.
Seed = np.random.Generator | int | None

# Two numbers that differ by less than this share of their size are the same number,
# as 0.3 and 0.1 + 0.2 are.
ROUNDING = 4 * float(np.finfo(float).eps)

_TIMES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64, pd.Period)


def as_numbers(
    values: ArrayLike, name: str, *, infinite: bool = False, kept: bool = True
) -> Array:
    """Return read-only float64, of any shape, with no missing values.

    Numbers that will be ``kept`` are copied, so that the caller cannot change them.
    """
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), None, values.data)  # type: ignore
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered:
        raise TypeError(
            f"{name} is an unordered category, but numbers are needed here. If its "
            "labels are amounts, convert them with .astype(float). If not, fit each "
            "category alone, or use it as a factor in a formula."
        )
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length.") from None
    if raw.dtype.kind not in "biuf":
        raw = _numbers_among(raw, name)
    numbers = np.array(raw, dtype=float) if kept else np.asarray(raw, float).view()
    if not np.isfinite(numbers).all():
        bad = np.isnan(numbers) if infinite else ~np.isfinite(numbers)
        if bad.any():
            raise ValueError(
                f"{name} has {bad.sum()} missing or infinite value(s) among "
                f"{bad.size}. Drop those rows, with dropna() or np.isfinite, or "
                "fill them in."
            )
    numbers.flags.writeable = False
    return numbers


def _numbers_among(raw: Array, name: str) -> Array:
    """Refuse text and dates, and turn every kind of missing value into NaN."""
    missing = pd.isna(raw)
    odd = [v for v in raw[~missing] if not _is_number(v)]
    if not odd:
        return np.where(missing, np.nan, raw.astype(object))
    if isinstance(odd[0], _TIMES):
        raise TypeError(
            f"{name} holds dates or times, such as {odd[0]}. Convert them to numbers "
            "in a unit of your choice: (t - t.min()) / pd.Timedelta(days=1)."
        )
    if isinstance(odd[0], str):
        # One stray word turns a whole column into text, so show that word.
        unreadable = pd.isna(pd.to_numeric([str(v) for v in odd], errors="coerce"))
        raise TypeError(
            f"{name} holds text, such as {str(odd[unreadable.argmax()])!r}. Convert "
            "it with pd.to_numeric. If it came from a file, give pd.read_csv the "
            "file's decimal=',', thousands= or na_values=."
        )
    raise TypeError(f"{name} must hold real numbers, not {type(odd[0]).__name__}.")


def _is_number(value: Any) -> bool:
    numeric = isinstance(value, Real | Decimal | np.bool_)
    return numeric and not isinstance(value, _TIMES)


def as_vector(values: ArrayLike, name: str, *, kept: bool = True) -> Array:
    """Return one variable's observations, as a non-empty one-dimensional array."""
    label = label_of(values, name)
    name = name if label == name else f"{name} (column {label!r})"
    numbers = as_numbers(values, name, kept=kept)
    if numbers.size == 0:
        raise ValueError(f"{name} is empty; it needs at least one value.")
    if numbers.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"{name} must be one column, but has shape {numbers.shape}. Pick a column."
        )
    return numbers.reshape(-1)


def as_pandas(values: Any) -> Any:
    """Turn another library's frame, such as polars', into pandas'. Leave all else."""
    if hasattr(values, "columns") and not isinstance(values, pd.DataFrame | pd.Series):
        names = getattr(values, "column_names", values.columns)
        return pd.DataFrame({name: np.asarray(values[name]) for name in names})
    return values


def as_columns(values: ArrayLike, name: str) -> tuple[list[Array], list[str]]:
    """Return the columns of a frame or an n × d array, and their names."""
    values = as_pandas(values)
    if not isinstance(values, pd.DataFrame | pd.Series):
        table = np.atleast_1d(values) if np.ndim(values) < 2 else np.asanyarray(values)
        if table.ndim > 2:
            raise ValueError(f"{name} must be a table, but has shape {table.shape}.")
        columns = [table] if table.ndim == 1 else list(table.T)
        names = [f"x{j + 1}" for j in range(len(columns))]
    else:
        frame = pd.DataFrame(values)
        columns = [column for _, column in frame.items()]
        names = [str(column) for column in frame.columns]
    if not names:
        raise ValueError(f"{name} is empty; it needs at least one column.")
    if len(set(names)) < len(names):
        raise ValueError(f"{name} repeats a column name: {names}. Rename one.")
    return [as_vector(column, name) for column in columns], names


def as_points(points: ArrayLike, names: list[str], name: str = "t") -> Array:
    """Return points in d dimensions, with shape (..., d). Frames match by name."""
    points = as_pandas(points)
    if isinstance(points, pd.Series) and set(names) <= set(map(str, points.index)):
        return as_points(points.to_frame().T, names, name)[0]
    if isinstance(points, pd.DataFrame):
        frame = points.rename(columns=str)
        for column in names:
            one_of(column, f"each column that the fit needs in {name}", frame.columns)
        return np.column_stack(as_columns(frame[names], name)[0])
    rows = as_numbers(points, name)
    if rows.shape[-1:] != (len(names),):
        raise ValueError(
            f"{name} needs {len(names)} values a point, for {names}, but has shape "
            f"{rows.shape}."
        )
    return rows


def as_bandwidths(bandwidth: Any, names: list[str]) -> Array:
    """Return an h for each column, from one for all or one each. Labels match names."""
    if isinstance(bandwidth, pd.Series):
        bandwidth = as_points(bandwidth.to_frame().T, names, "bandwidth")[0]
    h = as_numbers(bandwidth, "bandwidth")
    if h.shape not in [(), (len(names),)]:
        raise ValueError(
            f"bandwidth must be one number, or one for each of {names}, but has shape "
            f"{h.shape}."
        )
    positive(h.min(), "bandwidth")
    return h * np.ones(len(names))


def as_weights(weights: ArrayLike, x: ArrayLike) -> Array:
    """Return sampling weights for the rows of x, scaled to sum to 1."""
    w = as_vector(weights, "weights")
    same_rows(x=x, weights=weights)
    if w.min() < 0:
        raise ValueError(f"weights cannot be negative, but {(w < 0).sum()} are.")
    if w.max() == 0:
        raise ValueError("weights are all zero; at least one must be positive.")
    return w / w.sum()


def as_clusters(cluster: ArrayLike, x: ArrayLike) -> Array:
    """Return the labels of the rows of x, whatever their type, as 0, 1, … in order."""
    if np.ndim(cluster) != 1:
        raise ValueError("cluster must be one column, with a label for each row.")
    same_rows(x=x, cluster=cluster)
    codes = pd.factorize(pd.Series(np.asarray(cluster)), sort=True)[0]
    if missing := np.count_nonzero(codes < 0):
        raise ValueError(
            f"cluster has {missing} missing value(s) among {len(codes)}. Drop those "
            "rows, with dropna(), or fill them in."
        )
    return codes


def as_level(level: float, name: str = "level") -> float:
    """Return a probability that lies strictly between 0 and 1."""
    if not 0 < number(level, name) < 1:
        raise ValueError(f"{name} must be between 0 and 1, such as 0.95, not {level}.")
    return float(level)


def as_coverage(level: float) -> float:
    """Return an interval's level. One below a half is likely to be meant as α."""
    return as_level(number(level, "level, the coverage,", 0.5, 1))


def as_probabilities(p: ArrayLike) -> Array:
    """Return an array of numbers from 0 to 1."""
    values = as_numbers(p, "p")
    if (bad := values[(values < 0) | (values > 1)]).size:
        raise ValueError(f"p must hold probabilities, from 0 to 1, not {bad[0]:g}.")
    return values


def as_interval(ends: Any, name: str, *, infinite: bool) -> tuple[float, float]:
    """Return two numbers in increasing order."""
    if np.shape(ends) == (2,) and all(end is not None for end in ends):
        a, b = as_numbers(ends, name, infinite=True).tolist()
        if a < b and (infinite or b - a < np.inf):
            return a, b
    kind = "numbers, such as (0, np.inf)" if infinite else "finite numbers"
    raise ValueError(f"{name} must be two {kind}, the lower first; got {ends}.")


def same_rows(**arguments: Any) -> None:
    """Refuse two arguments whose rows cannot be paired off by position."""
    (a, first), (b, second) = arguments.items()
    rows = [len(v) if np.ndim(v) else 1 for v in (first, second)]
    if rows[0] != rows[1]:
        raise ValueError(
            f"{a} has {rows[0]} rows and {b} has {rows[1]}; they need the same length."
        )
    labelled = all(isinstance(v, pd.Series | pd.DataFrame) for v in (first, second))
    if labelled and not first.index.equals(second.index):
        raise ValueError(
            f"{a} and {b} have different pandas indexes, so their rows may not match. "
            f"Pair them by label with {b}.loc[{a}.index], or by position with "
            f"{b}.to_numpy()."
        )


def label_of(values: Any, default: str) -> str:
    """Return the name of a Series or one-column frame, for an axis label."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return str(values.columns[0])
    named = isinstance(values, pd.Series) and values.name is not None
    return str(values.name) if named else default


def number(value: Any, name: str, low: float = -np.inf, high: float = np.inf) -> float:
    """Return a finite number from low to high, both included."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not _is_number(value) or isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value}.")
    if not low <= value <= high:
        allowed = f"from {low:,} to {high:,}" if high < np.inf else f"at least {low:,}"
        raise ValueError(f"{name} must be {allowed}, not {value}.")
    return float(value)


def positive(value: Any, name: str) -> float:
    """Return a finite number above zero."""
    if number(value, name) <= 0:
        raise ValueError(f"{name} must be positive, not {value}.")
    return float(value)


def whole(value: Any, name: str, low: int = 1, high: float = np.inf) -> int:
    """Return a whole number from low to high, both included."""
    if not number(value, name, low, high).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}.")
    return int(value)


def one_of(value: Any, name: str, choices: Collection[str]) -> str:
    """Return one of the choices, or list them."""
    if not (isinstance(value, str) and value in choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}; got {value!r}.")
    return value


def require_spread(x: Array, name: str, remedy: str) -> None:
    """Refuse a variable that is constant, to within rounding error."""
    low, high = x.min(), x.max()
    if high - low <= ROUNDING * max(abs(low), abs(high)):
        raise ValueError(f"The values of {name} are all equal ({low:g}). {remedy}")
