"""How time grows with n, boiled down to the worst cases."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise, product
from typing import Any

import numpy as np
from cases import CASES, KINDS, Case, Data, Method
from page import duration, say, table
from timing import least_time, time_limit

import npteach as npt

SIZES = (100, 10_000, 1_000_000)
CLASSROOM = (100, 500, 2_000)
SWEEP = [round(100 * 2 ** (i / 2)) for i in range(19)]
LIMIT = 25  # Seconds after which a call is stopped. Its time is then infinite.
WORST = 8  # Rows in each table.

Times = dict[tuple[str, str, str], dict[int, float]]  # By call, kernel, data; then n.


@cache
def data(kind: str, n: int) -> Data:
    """A sample with every column made already, so that no timing includes that."""
    sample = Data(kind, n)
    _ = sample.xz, sample.frame
    return sample


def measure(work: Callable[[], Any], clock: str) -> tuple[float, Any]:
    """The time and the answer. A call that refuses its input has a time of NaN."""
    try:
        with time_limit(LIMIT, clock):
            return least_time(work, clock, runs=1, budget=0.01)
    except TimeoutError:
        return np.inf, None
    except ValueError as error:
        say("refused", error)
        return np.nan, None


def show(seconds: float) -> str:
    if np.isnan(seconds):
        return "no result"
    return f"over {LIMIT:g} s" if np.isinf(seconds) else duration(seconds)


def afresh(method: Method, estimate: Any, sample: Data) -> Any:
    """A copy of a curve leaves its caches behind, so no run profits from another."""
    return method(copy.copy(estimate), sample)


def warm_up(case: Case) -> None:
    """Get the imports over with, since start-up is timed apart."""
    sample = data("smooth", SIZES[0])
    estimate = case.answer(sample)
    for method in case.methods.values():
        afresh(method, estimate, sample)


def one_case(name: str, kernel: str, kind: str, clock: str) -> Times:
    case, times = CASES[name], defaultdict(dict)
    for n in SIZES:
        sample = data(kind, n)
        seconds, estimate = measure(partial(case.answer, sample, kernel), clock)
        times[name, kernel, kind][n] = seconds
        for label, method in case.methods.items():
            work = partial(afresh, method, estimate, sample)
            seconds = np.nan if estimate is None else measure(work, clock)[0]
            times[f"{name}: {label}", kernel, kind][n] = seconds
    for key, row in times.items():
        say(*key, *map(show, row.values()))
    return times


def growth(row: dict[int, float]) -> float:
    """The worst factor in time for ten times the data: a lower bound, if stopped."""
    factors = [
        (min(row[b], LIMIT) / row[a]) ** (1 / np.log10(b / a))
        for a, b in pairwise(row)
        if np.isfinite(row[a]) and not np.isnan(row[b])
    ]
    return max(factors, default=0.0)


def worst_of_each(times: Times, badness: Callable[[dict], Any]) -> list[tuple]:
    """Each estimator's worst call, kernel and data, with the worst of them first."""
    worst: dict[str, tuple] = {}
    for key, row in sorted(times.items(), key=lambda i: badness(i[1]), reverse=True):
        worst.setdefault(key[0].split(":")[0], (*key, row))
    return list(worst.values())


def summary(times: Times) -> Iterator[str]:
    def rows(badness: Callable[[dict], Any]) -> Iterator[list[str]]:
        for *key, row in worst_of_each(times, badness)[:WORST]:
            bound = "≥ " if np.inf in row.values() else ""
            cells = [show(row[n]) for n in SIZES]
            yield [*key, *cells, f"{bound}{growth(row):.1f}×"]

    header = ["Call", "Kernel", "Data", *(f"n = {n:,}" for n in SIZES), "Growth"]
    steep = sum(growth(row) > 12 for row in times.values())
    stopped = sum(np.inf in row.values() for row in times.values())
    refused = [key for key, row in times.items() if np.isnan([*row.values()]).any()]
    names = sorted({key[0] for key in refused if ":" not in key[0]})
    yield (
        f"### Growth\n\nOf {len(times)} combinations of call, kernel and data, {steep} "
        f"take more than 12 times as long on ten times the data, and {stopped} were "
        f"stopped after {LIMIT:g} s. Estimators that refuse some size or kind of "
        f"data: {'; '.join(names) or 'none'}. The steepest:"
    )
    yield table(header, rows(growth))
    yield "The slowest:"
    yield table(header, rows(lambda row: sorted(np.nan_to_num([*row.values()]))[::-1]))


def cliff(row: dict[int, float]) -> tuple[float, int, int]:
    """The largest step in time, beyond growth in proportion to n, or downwards."""
    steps = [
        (max(row[b] / row[a] * a / b, row[a] / row[b]), a, b)
        for a, b in pairwise(row)
        if np.isfinite(row[a] + row[b])
    ]
    return max(steps, default=(0.0, SWEEP[0], SWEEP[1]))


def along(case: Case, kernel: str, clock: str) -> dict[int, float]:
    """Times at each size of the sweep, until one is too slow to go on."""
    row = {}
    for n in SWEEP:
        row[n] = measure(partial(case.answer, data("smooth", n), kernel), clock)[0]
        if row[n] > 0.15:
            break
    return row


def cliffs(names: list[str], clock: str) -> Iterator[str]:
    times: Times = {}
    for name, kernel in product(names, ["gaussian", "epanechnikov"]):
        if kernel == "gaussian" or CASES[name].kernels:
            row = along(CASES[name], kernel, clock)
            times[name, kernel, "smooth"] = row
            say("sweep", name, kernel, *map(show, row.values()))
    rows = []
    for name, kernel, _, row in worst_of_each(times, cliff)[:WORST]:
        size, *ends = cliff(row)
        steps = [f"{show(row.get(n, np.nan))} at {n:,}" for n in ends]
        rows.append([name, kernel, *steps, f"{size:.1f}×"])
    yield "### Cliffs"
    yield table(["Estimator", "Kernel", "From", "To", "Step"], rows)


def classroom(names: list[str], clock: str) -> Iterator[str]:
    rows = []
    for name in (name for name in names if CASES[name].classroom):
        worst = []
        for n in CLASSROOM:
            calls = [partial(CASES[name].answer, data(kind, n)) for kind in KINDS]
            times = [measure(call, clock)[0] for call in calls]
            say("classroom", name, n, *map(show, times))
            worst.append(np.fmax.reduce(times))
        rows.append([name, *map(show, worst), "yes" if max(worst) < 0.05 else "**no**"])
    yield "### Classroom sizes"
    yield table(["Estimator", *(f"n = {n:,}" for n in CLASSROOM), "Under 50 ms"], rows)


def run(only: str, clock: str) -> Iterator[str]:
    names = [name for name in CASES if only in name]
    times: Times = {}
    for name in names:
        warm_up(CASES[name])
        kernels = npt.KERNELS if CASES[name].kernels else ["gaussian"]
        for kernel, kind in product(kernels, KINDS):
            times |= one_case(name, kernel, kind, clock)
    if names:
        yield from summary(times)
        yield from cliffs(names, clock)
        yield from classroom(names, clock)
