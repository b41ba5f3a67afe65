"""The versions of a sheet that a class's students may hold.

A class marks by its own copy, in source/. It also knows the copies that this replaced,
the sheet as it now is in solutions/, and the sheets of past releases.
"""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from release import RELEASED, student_copy
from sheets import blank, every_sheet, label_of, points_of, role_of, worked
from submissions import Cell, lines_of, squashed


def digest(*things: object) -> str:
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()[:16]


def save(path: Path, text: str) -> None:
    """Replace a file whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text, encoding="utf-8", errors="replace", newline="")
    draft.replace(path)


def load(text: str | bytes) -> NotebookNode:
    """One of our own notebooks, which needs no validating."""
    return nbformat.v4.to_notebook(json.loads(text))


class Edition:
    """One version of a sheet, with its solutions."""

    def __init__(self, solutions: NotebookNode) -> None:
        self.solutions, self.master = solutions, blank(solutions)
        self.digest = digest([cell.source for cell in self.master.cells])
        self.points = points_of(self.master)
        self.answers = {
            label_of(cell)
            for cell in self.master.cells
            if role_of(cell) in ("answer", "written")
        }

    @cached_property
    def wording(self) -> set[str]:
        """The lines that set the questions. A corrected check leaves them alone."""
        cells = [cell for cell in self.master.cells if role_of(cell) != "check"]
        del cells[1]  # The instructions, which every sheet has.
        return {line for cell in cells for line in lines_of(cell.source)}

    @property
    def has_solutions(self) -> bool:
        return any("# BEGIN SOLUTION" in cell.source for cell in self.solutions.cells)


class Editions:
    """`current` is the class's copy, and `known` starts with it."""

    def __init__(
        self,
        sheet: str,
        folder: Path,
        marked_by: Callable[[str], NotebookNode | None] = lambda _: None,
    ) -> None:
        """`marked_by` finds the sheet that a class with no copy has been marking by."""
        self.sheet, self.folder = sheet, folder
        self.path = folder / "source" / sheet / f"{sheet}.ipynb"
        self.latest = Edition(worked(sheet)) if sheet in every_sheet() else None
        others = list(map(Edition, self._others())) + [self.latest] * bool(self.latest)
        if self.path.exists():
            self.current = Edition(load(self.path.read_bytes()))
        elif marked := marked_by(sheet):
            found = Edition(marked)
            self.current = next((e for e in others if e.digest == found.digest), found)
            save(self.path, nbformat.writes(self.current.solutions))
        else:
            self._set()
        self.others = others

    def _others(self) -> Iterator[NotebookNode]:
        for path in sorted(self.path.parent.glob("other_versions/*.ipynb")):
            yield load(path.read_bytes())
        for path in sorted(RELEASED.glob("*.zip"), reverse=True):
            with zipfile.ZipFile(path) as archive:
                if self.path.name in archive.namelist():
                    yield load(archive.read(self.path.name))

    def _set(self) -> None:
        self.current = self.latest
        handout = self.folder / "release" / self.sheet / self.path.name
        save(handout, student_copy(self.sheet))
        save(self.path, nbformat.writes(self.current.solutions))

    def keep(self, edition: Edition) -> None:
        path = self.path.parent / "other_versions" / f"{edition.digest}.ipynb"
        save(path, nbformat.writes(edition.solutions))

    @property
    def is_outdated(self) -> bool:
        return bool(self.latest) and self.latest.digest != self.current.digest

    def update(self) -> None:
        """Make the sheet in solutions/ the class's copy."""
        if self.is_outdated:
            self.keep(self.current)
            self.others.insert(0, self.current)
            self._set()

    @property
    def known(self) -> list[Edition]:
        return [self.current, *self.others]

    @cached_property
    def checks(self) -> str:
        cells = [cell for edition in self.known for cell in edition.master.cells]
        return squashed("".join(c.source for c in cells if role_of(c) == "check"))

    def of(self, submitted: list[Cell]) -> Edition | None:
        """The version that a notebook started from, or None if it is another sheet."""
        text = squashed("".join(cell.source for cell in submitted))

        def found(edition: Edition) -> int:
            return sum(line in text for line in edition.wording)

        best = max(self.known, key=lambda e: 2 * found(e) - len(e.wording))
        title = re.match(r"# Sheet \d+\.", best.master.cells[0].source)
        titled = title and squashed(title[0]) in text
        return best if titled or found(best) > len(best.wording) / 3 else None
