"""A class's marks: nbgrader's gradebook, and the notebooks that a marker reads."""

import os
import re
import shutil
import sysconfig
import warnings
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from editions import Edition, digest, load, save
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry, SubmittedNotebook
from sheets import is_the_sheets, question_in, question_of, role_of
from sqlalchemy import URL
from submissions import PICTURE, PROMPTS, squashed

EARLIER = "On your earlier answer: "
PICTURED = "\0"  # Starts the line that stands for a picture in an answer.
FIT_PICTURES = "<style>img { max-width: 100%; height: auto }</style>"


@dataclass
class Mark:
    points: float
    auto: float | None  # None if a marker must decide.
    hand: float | None = None
    extra: float | None = None

    @property
    def value(self) -> float | None:
        base = self.auto if self.hand is None else self.hand
        return None if base is None else base + (self.extra or 0)

    @property
    def by_hand(self) -> bool:
        return self.hand is not None or bool(self.extra)


@dataclass
class Record:
    """One student's work on one sheet."""

    student: str
    assignment: str
    notebook: NotebookNode | None
    marks: dict[str, Mark]
    comments: dict[str, str] = field(default_factory=dict)  # By the cell's label.

    @property
    def facts(self) -> NotebookNode:
        """What grade.py noted of it. 0.1.0 kept only a note."""
        metadata = self.notebook.metadata if self.notebook else NotebookNode()
        return metadata.setdefault("marking", NotebookNode())

    @property
    def total(self) -> float:
        return sum(mark.value or 0 for mark in self.marks.values())

    @property
    def out_of(self) -> float:
        return sum(mark.points for mark in self.marks.values())

    @property
    def to_mark(self) -> int:
        return sum(mark.value is None for mark in self.marks.values())

    @property
    def note(self) -> str:
        parts = [self.facts.get(k, []) for k in ("uploads", "notes", "changes")]
        return " ".join(dict.fromkeys(note for part in parts for note in part))


def answers(notebook: NotebookNode) -> dict[str, list[str]]:
    """The lines and pictures that are the student's, under each question."""
    found = defaultdict(list)
    for cell, question in zip(notebook.cells, question_of(notebook.cells)):
        is_note = cell.id == "notes" or cell.source.strip() == notebook.metadata.get(
            "note"
        )
        if role_of(cell) in ("answer", "written") or not (
            is_the_sheets(cell) or is_note
        ):
            lines = PROMPTS.sub("", cell.source).split("\n")
            found[question] += [line.rstrip() for line in lines if line.strip()]
            pictures = cell.get("attachments", {}).values()
            found[question] += [PICTURED + digest(picture) for picture in pictures]
    # A question with no answer in the notebook may have one in a file beside it.
    papers = notebook.metadata.get("marking", {}).get("papers", [])
    questions = dict.fromkeys(question_of(notebook.cells))
    return {question: found[question] or papers for question in questions}


def _found(lines: list[str], text: str) -> bool:
    """Whether the words of an answer are all in this text."""
    words = (squashed(PICTURE.sub("", line)) for line in lines if line[0] != PICTURED)
    return all(line in text for line in words)


def carry_over(earlier: list[Record], record: Record, handed_in: str) -> None:
    """Keep each hand mark whose answer stands. One that falls is kept in reserve.

    `handed_in` is the text of the student's notebook and of the blank sheet.
    """
    now, text = answers(record.notebook), squashed(PICTURE.sub("", handed_in))
    reserve, notes, resubmitted = {}, [], False
    for old in earlier:
        reserve |= old.facts.get("reserve", {})
        then = answers(old.notebook) if old.notebook else now
        resubmitted |= then != now
        for question, mark in old.marks.items():
            # 0.1.0 may have shown the marker only a part of the same upload.
            differs = question in now and then[question] != now[question]
            if differs and "digest" not in old.facts and _found(then[question], text):
                then[question] = now[question]
                if mark.by_hand:
                    notes.append(f"Question {question} shows more than was marked.")
            if mark.by_hand:
                key = f"{question} {digest(then.get(question))}"
                reserve[key] = [mark.auto, mark.hand, mark.extra]
        for label, comment in old.comments.items():
            question = question_in(label)
            stands = then.get(question) == now.get(question)
            if not stands and not comment.startswith(EARLIER):
                comment = EARLIER + comment
            record.comments[label] = comment

    for question, mark in record.marks.items():
        kept = reserve.pop(f"{question} {digest(now[question])}", None)
        fallen = [old for key, old in reserve.items() if key.split()[0] == question]
        if kept:
            auto, hand, mark.extra = kept
            # A repair to another answer can make this one's check pass.
            improved = resubmitted and (mark.auto or 0) > (auto or 0)
            if improved and hand is not None and mark.auto > hand:
                notes.append(
                    f"Question {question} now beats its hand mark of {hand:g}."
                )
            else:
                mark.hand = hand
        elif fallen:
            was = Mark(mark.points, *fallen[-1]).value or 0
            notes.append(f"Question {question} has changed since it was given {was:g}.")
            if (mark.auto or 0) < min(was, mark.points):
                mark.auto = None
    record.facts.update(reserve=reserve, changes=notes)


class Book:
    """The records of a class, whose folder is laid out as an nbgrader course."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / "gradebook.db"
        # 0.1.0 cut the path short at a question mark, and kept the gradebook there.
        stray = Path(str(path).partition("?")[0])
        if not path.exists() and stray.is_file() and (folder / "autograded").exists():
            shutil.copy(stray, path)
        # nbgrader runs a program of this environment's, which may not be activated.
        os.environ["PATH"] = (
            sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        )
        warnings.filterwarnings(
            "ignore", "Object of type .* not in session"
        )  # Its own.
        self.gradebook = Gradebook(URL.create("sqlite", database=str(path)))

    def close(self) -> None:
        self.gradebook.close()

    def sheets(self) -> list[str]:
        found = {nb.name for a in self.gradebook.assignments for nb in a.notebooks}
        return sorted(found)

    def folder_of(self, record: Record) -> Path:
        return self.folder / "autograded" / record.student / record.assignment

    def _submissions(self, sheet: str) -> list[SubmittedNotebook]:
        self.gradebook.db.expire_all()  # A marker may be at work meanwhile.
        return [
            submission
            for assignment in self.gradebook.assignments
            for notebook in assignment.notebooks
            if notebook.name == sheet
            for submission in notebook.submissions
        ]

    def students(self, sheet: str) -> set[str]:
        return {work.student.id for work in self._submissions(sheet)}

    def records(
        self, sheet: str, students: Container[str] | None = None
    ) -> dict[str, Record]:
        found = {}
        for work in self._submissions(sheet):
            student = work.student.id
            if students is not None and student not in students:
                continue
            marks = {
                question_in(g.name): Mark(
                    g.max_score, g.auto_score, g.manual_score, g.extra_credit
                )
                for g in work.grades
            }
            comments = {
                c.name: c.manual_comment for c in work.comments if c.manual_comment
            }
            marks = dict(sorted(marks.items(), key=lambda item: in_order(item[0])))
            record = Record(student, work.assignment.name, None, marks, comments)
            if (path := self.folder_of(record) / f"{sheet}.ipynb").exists():
                record.notebook = load(path.read_bytes())
            found[student] = record
        return found

    def marked_by(self, sheet: str) -> NotebookNode | None:
        """The sheet that 0.1.0 marked by, rebuilt from the records that it left."""
        for record in self.records(sheet).values():
            if record.notebook and "digest" not in record.facts:
                notebook = self.gradebook.find_notebook(sheet, sheet)
                sources = {cell.name: cell.source for cell in notebook.source_cells}
                cells = list(filter(is_the_sheets, record.notebook.cells))
                for cell in cells:
                    cell.pop("attachments", None)
                    if label := cell.metadata.get("nbgrader"):
                        cell.source = sources[label.grade_id]
                    if cell.cell_type == "code":
                        cell.outputs, cell.execution_count = [], None
                kernel = {"kernelspec": record.notebook.metadata.kernelspec}
                return nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        return None

    def assignment(self, sheet: str, edition: Edition) -> str:
        """Where an edition's marks go. One with other questions needs its own place."""
        graded = {
            f"q{question}-{role_of(cell)}": (edition.points[question], cell.cell_type)
            for cell, question in zip(
                edition.master.cells, question_of(edition.master.cells)
            )
            if role_of(cell) in ("check", "written")
        }
        book = self.gradebook
        other = f"{sheet}-{digest(graded, sorted(edition.answers))[:6]}"
        for name in (sheet, other):
            try:
                known = book.find_notebook(sheet, name)
            except MissingEntry:
                book.update_or_create_assignment(name)
                book.add_notebook(sheet, name)
                for label, (points, kind) in graded.items():
                    book.add_grade_cell(
                        label, sheet, name, max_score=points, cell_type=kind
                    )
                for label in edition.answers:
                    book.add_solution_cell(label, sheet, name)
                break
            cells = {c.name: (c.max_score, c.cell_type) for c in known.grade_cells}
            if (
                cells == graded
                and {c.name for c in known.solution_cells} == edition.answers
            ):
                break
        # The formgrader lists an assignment only if it has a folder here.
        (self.folder / "source" / name).mkdir(parents=True, exist_ok=True)
        return name

    def store(self, sheet: str, record: Record) -> None:
        book = self.gradebook
        book.update_or_create_student(record.student)
        book.update_or_create_submission(record.assignment, record.student)
        work = book.find_submission_notebook(sheet, record.assignment, record.student)
        for grade in work.grades:
            mark = record.marks[question_in(grade.name)]
            grade.auto_score, grade.manual_score = mark.auto, mark.hand
            grade.extra_credit, grade.needs_manual_grade = (
                mark.extra,
                mark.value is None,
            )
        for comment in work.comments:
            comment.auto_comment = None
            comment.manual_comment = record.comments.get(comment.name)
        self.store_notebook(sheet, record)
        book.db.commit()

    def store_notebook(self, sheet: str, record: Record) -> None:
        """Write the notebook that the marker sees, with the notes at its head."""
        cells = [cell for cell in record.notebook.cells if cell.id != "notes"]
        # Every sign is escaped, so that a file's name stays text.
        text = re.sub(r"[^\w ]|_", lambda sign: f"&#{ord(sign[0])};", record.note)
        head = f"{FIT_PICTURES}\n\n> {text}" if text else FIT_PICTURES
        cells.insert(0, nbformat.v4.new_markdown_cell(head, id="notes"))
        record.notebook.cells = cells
        path = self.folder_of(record) / f"{sheet}.ipynb"
        save(path, nbformat.v4.writes(record.notebook))

    def remove(self, record: Record) -> None:
        self.gradebook.remove_submission(record.assignment, record.student)
        shutil.rmtree(folder := self.folder_of(record), ignore_errors=True)
        if not self.gradebook.find_student(record.student).submissions:
            self.gradebook.remove_student(record.student)
            shutil.rmtree(folder.parent, ignore_errors=True)


def in_order(question: str) -> tuple[int, str]:
    return int(re.match(r"\d+", question)[0]), question
