"""One rule for timing, which serves npteach and its peers alike."""

import os
import time
from collections.abc import Callable
from typing import Any

CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}
THREADS = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"
ROUNDS = 3
SHORTEST = 0.03  # Seconds in a round, as R's CPU clock ticks in milliseconds.
BUDGET = 0.5  # Seconds after which no new round starts.


def use_one_thread() -> None:
    """Set what NumPy reads when it is imported, and turn off progress bars."""
    os.environ.update(dict.fromkeys(THREADS.split(), "1"), NPTEACH_MODE="test")


def least_time(work: Callable[[], Any], clock: str) -> tuple[float, Any]:
    """The mean time of a call in the quickest round, and the call's answer."""
    now, times = CLOCKS[clock], list[float]()
    while len(times) < ROUNDS and sum(times) < BUDGET:
        start, calls = now(), 0
        while not calls or now() - start < SHORTEST:
            answer, calls = work(), calls + 1
        times.append((now() - start) / calls)
    return min(times), answer
