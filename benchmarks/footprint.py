"""Start-up time and peak memory, each measured in a fresh process."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from cases import CASES
from page import duration, say, table

N = 10_000_000
LIMIT = 30  # Seconds after which an estimator is stopped, and its peak so far is read.

STARTS = {
    "`import npteach`": "import npteach",
    "That, and a first `kde`": "import npteach; npteach.kde([1, 2, 4, 8])(3)",
    "That, and a first `local_polynomial`": (
        "import npteach; npteach.local_polynomial([1, 2, 4, 8], [1, 3, 2, 5])(3)"
    ),
    "For scale, `import scipy.stats`": "import scipy.stats",
}

START = """
import time
now = time.process_time if {clock!r} == "cpu" else time.perf_counter
start = now()
{code}
print(now() - start)
"""

# The usual ru_maxrss will not do, since a child inherits its parent's peak.
PEAK = """
from cases import CASES, Data
from timing import time_limit
try:
    with time_limit({limit}, {clock!r}):
        CASES[{name!r}].answer(Data("smooth", {n}), {kernel!r})
    print()
except TimeoutError:
    print(" when stopped after {limit} s")
except ValueError:
    print(" when refused")
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def child(code: str, bytecode: str) -> list[str]:
    """Run code, caching its compiled modules in a folder, as an install would."""
    command, folder = [sys.executable, "-c", code], Path(__file__).parent
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    return subprocess.check_output(command, cwd=folder, env=env, text=True).splitlines()


def start_up(clock: str, bytecode: str) -> Iterator[str]:
    rows = []
    for label, code in STARTS.items():
        runs = [child(START.format(clock=clock, code=code), bytecode) for _ in range(3)]
        rows.append([label, duration(min(float(run[0]) for run in runs))])
    yield "### Start-up"
    yield table(["In a fresh process", "Time"], rows)


def memory(names: list[str], clock: str, bytecode: str) -> Iterator[str]:
    yield f"### Memory at {N:,} points"
    if not Path("/proc/self/status").exists():
        yield "Skipped: peak memory is read from Linux's /proc."
        return

    def peak(name: str, kernel: str) -> str:
        code = PEAK.format(limit=LIMIT, clock=clock, name=name, kernel=kernel, n=N)
        outcome, kilobytes = child(code, bytecode)
        size = int(kilobytes) * 1024 / 1e9
        return (f"{size:.2f} GB" if size <= 1 else f"**{size:.2f} GB**") + outcome

    rows = []
    for name in names:
        compact = peak(name, "biweight") if CASES[name].kernels else ""
        rows.append([name, peak(name, "gaussian"), compact])
        say("memory", *rows[-1])
    yield table(["Estimator", "Peak", "With the biweight kernel"], rows)


def run(only: str, clock: str) -> Iterator[str]:
    names = [name for name in CASES if only in name]
    with TemporaryDirectory() as bytecode:
        if only in "import":
            yield from start_up(clock, bytecode)
        if names:
            yield from memory(names, clock, bytecode)
