"""Linear algebra on one thread, for code that alternates between NumPy and SciPy."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # Those that are loaded by the first fit.


@contextmanager
def one_thread() -> Iterator[None]:
    """A decorator or a context, after which the caller's own setting returns.

    NumPy and SciPy each bring a BLAS, whose idle threads spin on the cores that the
    other's need. On two cores, that makes a fit five to ten times slower.
    """
    with _libraries().limit(limits=1, user_api="blas"):
        yield
