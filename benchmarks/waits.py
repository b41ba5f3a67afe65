"""The calls that have no peer: how long a user waits, on the worst shape."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import Any

from jobs import additive
from matplotlib.figure import Figure
from page import duration, say, table
from samples import CLASSROOM, SHAPES, curve, draw, five_smooths, noisy
from timing import CLOCKS, least_time

import npteach as npt

SIZES, LIMIT = (CLASSROOM, 10**6), 10  # Rows, and seconds.


def columns(*d: int) -> Callable[[str, int], tuple]:
    """A sampler of x and y, where x is a vector or has d columns."""

    def sample(shape: str, n: int) -> tuple:
        x = draw(shape, n, *d)
        return x, noisy(curve(x).reshape(n, -1).sum(axis=1))

    return sample


def table_of_five(shape: str, n: int) -> tuple:
    return npt, *five_smooths(shape, n)[0].values()


def plot(estimate: Any) -> Any:
    return estimate.plot(Figure().subplots())


# Each call starts from the raw data, so its time includes the fit.
CALLS = {
    "`plot` of a density": (columns(), lambda x, y: plot(npt.kde(x))),
    "`plot` of a local line": (
        columns(),
        lambda x, y: plot(npt.local_polynomial(x, y)),
    ),
    "`fitted` of a local line": (
        columns(),
        lambda x, y: npt.local_polynomial(x, y).fitted,
    ),
    "Simultaneous band of a local line": (
        columns(),
        lambda x, y: npt.confidence_band(npt.local_polynomial(x, y), simultaneous=True),
    ),
    "Simultaneous band of a spline": (
        columns(),
        lambda x, y: npt.confidence_band(npt.smoothing_spline(x, y), simultaneous=True),
    ),
    "`summary` of five smooths": (
        table_of_five,
        lambda *data: str(additive(*data).summary()),
    ),
    "`marginal_effects` of five smooths": (
        table_of_five,
        lambda *data: additive(*data).marginal_effects(),
    ),
    "`grid` of a two-column local line, h given": (
        columns(2),
        lambda X, y: npt.local_polynomial(X, y, len(y) ** (-1 / 6)).grid(),
    ),
    "`plot` of a 2-D density, compact kernel": (
        columns(2),
        lambda X, y: plot(npt.multivariate_kde(X, kernel="epanechnikov")),
    ),
}


def in_worker(name: str, shape: str, n: int, clock: str) -> float:
    """Time a call, and end this process if the call passes the limit."""
    warnings.simplefilter("ignore")
    sample, call = CALLS[name]
    call(*sample(shape, 100))  # So that no import is timed.
    data, done, now = sample(shape, n), threading.Event(), CLOCKS[clock]

    def watch(deadline: float) -> None:
        while not done.wait(0.2):
            if now() > deadline:
                os._exit(1)

    threading.Thread(target=watch, args=[now() + LIMIT]).start()
    try:
        return least_time(lambda: call(*data), clock)[0]
    finally:
        done.set()


@cache
def worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"))


def longest_wait(name: str, n: int, clock: str) -> str:
    """The time on the slowest shape, or the first shape that gives no answer."""
    seconds = {}
    for shape in SHAPES:
        try:
            seconds[shape] = worker().submit(in_worker, name, shape, n, clock).result()
        except BrokenExecutor:
            worker.cache_clear()
            return f"**Stopped** at {LIMIT} s ({shape})"
        except ValueError as error:
            return f"**Refused** ({shape}): {error}"
        say(name, f"{n:,}", shape, duration(seconds[shape]))
    slowest = max(seconds, key=seconds.__getitem__)
    return f"{duration(seconds[slowest])} ({slowest})"


def run(only: str, clock: str) -> Iterator[str]:
    if rows := [
        [name, *(longest_wait(name, n, clock) for n in SIZES)]
        for name in CALLS
        if only in name
    ]:
        yield table(["Call", *(f"n = {n:,}" for n in SIZES)], rows)
