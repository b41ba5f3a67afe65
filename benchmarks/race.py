"""Run entrants, in Python and in R, on the same inputs."""

import json
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from timing import BUDGET, ROUNDS, SHORTEST, least_time

Inputs = dict[str, Any]


@dataclass(frozen=True)
class Python:
    """A call that gets its library, and then the inputs by name."""

    label: str
    library: str
    call: Callable[..., Any]


@dataclass(frozen=True)
class R:
    """A call in R. Then ``finish``, untimed, takes the numbers out of its ``fit``."""

    label: str
    library: str
    call: str
    finish: str = "fit"


@dataclass(frozen=True)
class Outcome:
    """An entrant's time and the numbers that it returned, end to end; or a failure."""

    label: str
    seconds: float = np.nan
    answer: np.ndarray = field(default_factory=lambda: np.empty(0))
    version: str = ""
    failure: str = ""


def in_python(entrant: Python, inputs: Inputs, clock: str) -> Outcome:
    try:
        work = partial(entrant.call, import_module(entrant.library), **inputs)
        seconds, answer = least_time(work, clock)
    except Exception as error:  # Whatever stops an entrant is a result to report.
        return Outcome(entrant.label, failure=str(error) or repr(error))
    parts = answer if isinstance(answer, tuple) else [answer]
    return Outcome(entrant.label, seconds, np.concatenate([*map(np.ravel, parts)]))


def in_r(entrants: list[R], cases: list[Inputs], clock: str) -> list[list[Outcome]]:
    def failed(why: str) -> list[list[Outcome]]:
        return [[Outcome(e.label, failure=why) for e in entrants] for _ in cases]

    def write(value: Any, file: str) -> dict:
        np.ravel(value, order="F").astype(float).tofile(Path(folder, file))
        return {"file": file, "shape": np.shape(value)}

    def read(entrant: R, result: dict) -> Outcome:
        if "file" in result:
            result["answer"] = np.fromfile(result.pop("file"))
        return Outcome(entrant.label, **result)

    if not (entrants and shutil.which("Rscript")):
        return failed("Rscript is not on the PATH")
    with TemporaryDirectory() as folder:
        task = {
            "entrants": [asdict(entrant) for entrant in entrants],
            "cases": [
                {name: write(value, f"{i}-{name}") for name, value in inputs.items()}
                for i, inputs in enumerate(cases)
            ],
            "clock": clock,
            "rounds": ROUNDS,
            "shortest": SHORTEST,
            "budget": BUDGET,
        }
        Path(folder, "task.json").write_text(json.dumps(task), encoding="utf-8")
        command = ["Rscript", str(Path(__file__).with_name("peers.R")), folder]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            return failed(f"R stopped: {done.stderr}")
        results = json.loads(Path(folder, "results.json").read_bytes())
        return [[*map(read, entrants, case)] for case in results]


def race(
    entrants: Sequence[Python | R], cases: list[Inputs], clock: str
) -> list[list[Outcome]]:
    """For each case, the outcomes of Python's entrants and then of R's."""
    python = [entrant for entrant in entrants if isinstance(entrant, Python)]
    r = in_r([entrant for entrant in entrants if isinstance(entrant, R)], cases, clock)
    return [
        [in_python(entrant, inputs, clock) for entrant in python] + from_r
        for inputs, from_r in zip(cases, r)
    ]
