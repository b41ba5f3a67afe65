"""What a race consists of: the inputs, the entrants, and a measure of error."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from npteach.core.inputs import Array

Inputs = dict[str, Any]


@dataclass(frozen=True)
class Python:
    """A call that gets its library, and then the inputs by name."""

    label: str
    library: str
    call: Callable[..., Any]

    def prepare(self, inputs: Inputs) -> Callable[[], Any]:
        library = import_module(self.library)
        return lambda: self.call(library, **inputs)


@dataclass(frozen=True)
class R:
    """A call in R. Then ``finish``, untimed, takes the numbers out of its ``fit``."""

    label: str
    library: str
    call: str
    finish: str = "fit"


@dataclass(frozen=True)
class Job:
    """``setup(n)`` gives the inputs, and a function that scores an answer.

    npteach is the first entrant, and aims to be ``target`` times as fast as those whose
    labels begin with ``rival``. A peer is as accurate if its error is at most
    ``promise``, or at most a quarter above that of npteach.
    """

    title: str
    n: int
    target: float
    rival: str
    measure: str
    promise: float
    setup: Callable[[int], tuple[Inputs, Callable[[Array], float]]]
    entrants: list[Python | R]
