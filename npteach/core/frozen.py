"""What every result shares: it is immutable, arrays and all, and prints on a line."""

from dataclasses import fields
from typing import Any, ClassVar

import numpy as np


class Frozen:
    """A base for frozen dataclasses. Their arrays are read-only, also once pickled."""

    _shown: ClassVar[tuple[str, ...]] = ()  # The attributes that repr reports.

    def __post_init__(self) -> None:
        for value in vars(self).values():
            for part in value if isinstance(value, tuple) else [value]:
                if isinstance(part, np.ndarray):
                    read_only(part)

    def __getstate__(self: Any) -> dict[str, Any]:
        # Leave the caches out of a pickle: they are large, and not part of the result.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def _line(self, subject: str, **first: Any) -> str:
        """The repr: what this is, what it is of, and its settings."""
        shown = first | {name: getattr(self, name) for name in self._shown}
        settings = ", ".join(f"{name}={rounded(v)}" for name, v in shown.items())
        return f"<{type(self).__name__} {subject}: {settings}>"


def read_only(values: np.ndarray) -> np.ndarray:
    """Forbid writing to an array, and return it."""
    values.flags.writeable = False
    return values


def rounded(value: Any) -> str:
    """A value as text, to four significant figures, which every platform agrees on.

    >>> [rounded(v) for v in (96.4213, 20.0, 12345.6, 3.6e-6, -0.0, np.nan)]
    ['96.42', '20', '12346', '3.6e-06', '0', '']
    """
    if isinstance(value, np.ndarray):
        return f"[{', '.join(map(rounded, value))}]"
    if not isinstance(value, float | np.floating):
        return str(getattr(value, "name", value))
    if np.isnan(value):
        return ""
    x = float(value) + 0.0  # Adding zero turns −0 into 0.
    return f"{x:.0f}" if 1e3 <= abs(x) < 1e6 else f"{x:.4g}"
