"""Format results as Markdown, and write them between the markers of a docs page."""

import os
import platform
import re
import sys
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGE = DOCS / "benchmarks.md"


def say(*words: object) -> None:
    """Report progress, apart from the tables on standard output."""
    print(*words, sep=" | ", file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def machine(clock: str, libraries: Iterable[str]) -> str:
    """The processor, the settings, and the versions of whatever is installed."""
    info = Path("/proc/cpuinfo")
    text = info.read_text(encoding="utf-8") if info.exists() else ""
    names = re.findall(r"model name\s*: (.*)", text) or [platform.machine()]
    versions = [f"Python {platform.python_version()}"] + [
        f"{found.name} {found.version}"
        for name in libraries
        for found in list(metadata.distributions(name=name))[:1]
    ]
    load = f"{os.getloadavg()[1]:.1f}" if hasattr(os, "getloadavg") else "unknown"
    return (
        f"*{names[0]}, {os.cpu_count()} cores, {platform.system()}; one "
        f"thread, {clock} clock, load average {load}. "
        f"{', '.join(versions)}.*"
    )


def replace_between_markers(text: str, part: str, results: str) -> str:
    start, end = f"<!-- {part} -->", f"<!-- /{part} -->"
    before, after = text[: text.index(start)], text[text.index(end) :]
    return f"{before}{start}\n\n{results}\n\n{after}"


def rewrite(part: str, results: str, path: Path = PAGE) -> None:
    text = replace_between_markers(path.read_text(encoding="utf-8"), part, results)
    path.write_text(text, encoding="utf-8")
