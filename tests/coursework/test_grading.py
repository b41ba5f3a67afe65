"""A class goes from its uploads to its marks, and the instructor's work stands.

class_0.1.0.zip is a class's folder as release 0.1.0 left it, less its feedback pages.
"""

import copy
import re
import shutil
from pathlib import Path

import editions
import grader
import pytest
import release
from grade import grade
from nbformat.v4 import new_code_cell
from sheets import ROOT, worked

from . import term
from .students import answered, cell, mark, saved, table

SHEET = "03_kernel_density"


class Class:
    """A class's folder, which counts the notebooks that grading runs."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.inbox = folder, folder / "handed_in" / SHEET
        self.inbox.mkdir(parents=True, exist_ok=True)
        self.runs, real = 0, grader.run

        def run(*arguments):
            self.runs += 1
            return real(*arguments)

        monkeypatch.setattr(grader, "run", run)
        # test_submissions.py has what follows when a sheet's own solution fails.
        monkeypatch.setattr(grader.Grader, "broken", lambda *_: set())

    def hand_in(self, name, notebook):
        (self.inbox / f"{name}.ipynb").write_bytes(saved(notebook))

    def configure(self, line):
        settings = self.folder / "nbgrader_config.py"
        source = settings if settings.exists() else ROOT / "scripts" / settings.name
        settings.write_text(f"{source.read_text('utf-8')}\n{line}\n", encoding="utf-8")

    def grade(self, **options):
        self.runs = 0
        assert grade([SHEET], self.folder, jobs=2, **options) == []
        rows = table(self.folder, SHEET)
        for row in rows.values():
            marks = [value for name, value in row.items() if name.startswith("q")]
            assert float(row["total"]) == sum(float(value or 0) for value in marks)
            assert int(row["to mark"]) == marks.count("")
        return rows

    def page(self, name):
        return (self.folder / "feedback" / SHEET / f"{name}.html").read_text("utf-8")


@pytest.fixture
def course(tmp_path, monkeypatch):
    return Class(tmp_path / "who? Stats%20101", monkeypatch)


def test_a_small_term_gets_the_marks_worked_out_beforehand(tmp_path):
    term.run(tmp_path / "class", [SHEET], 3)


def test_the_guides_commands_exist():
    guide = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
    commands = re.findall(r"^uv run python (scripts/\S+)(.*)", guide, re.M)
    assert commands
    for script, arguments in commands:
        source = (ROOT / script).read_text("utf-8")
        assert all(f'"{flag}"' in source for flag in re.findall(r"--\w+", arguments))


def test_no_submission_stops_the_others_or_reaches_the_browser(course):
    notebook = answered(SHEET, ["1", "5b", "6b"])
    cell(notebook, "q2-answer").source += "\nwhile True:\n    pass"
    cell(notebook, "q3-answer").source += "\nimport os\nos._exit(1)"
    cell(notebook, "q4-check").source = "print('Correct.')"
    cell(notebook, "q5b-written").source += "\n\n<script>alert(1)</script>"
    html = "from IPython.display import HTML\nHTML('<script>alert(2)</script>')"
    notebook.cells.append(new_code_cell(html))
    course.hand_in("=1+1", notebook)
    (course.inbox / "Ann & Bo.pdf").write_bytes(b"%PDF")
    # Do not wait long for the loop, and do not hurry other cells on a busy machine.
    course.configure(
        "c.Execute.timeout_func = lambda x: 1 if 'while True' in x.source else 120"
    )

    rows = course.grade()
    row = rows["'=1+1"]
    assert [row[q] for q in ("q1", "q2", "q3", "q4", "q6b")] == [
        "2",
        "0",
        "0",
        "0",
        "2",
    ]
    assert (
        "2: a cell ran out of time" in row["note"] and "3: a cell crash" in row["note"]
    )
    assert "<script>alert" not in course.page("=1+1")
    assert rows["Ann & Bo"]["to mark"] == "9" and "Bo.pdf" in rows["Ann & Bo"]["note"]
    assert "Feedback for Ann &amp; Bo" in course.page("Ann & Bo")
    assert [path.name for path in course.folder.parent.iterdir()] == [
        course.folder.name
    ]
    assert (course.folder / ".gitignore").exists()


def test_hand_marks_stand_until_the_answer_changes(course, monkeypatch):
    first = answered(SHEET, ["1", "2", "5b", "6a"])
    answer = cell(first, "q2-answer")
    answer.source = answer.source.replace("(counts.sum() * h)", "counts.sum()")
    course.hand_in("Ann", first)
    assert course.grade()["Ann"]["total"] == "2"
    page = course.page("Ann")
    assert "Did you divide by the bandwidth?\n" in page
    assert re.search(r"5b\. The verdict</a></td><td>.*Not marked yet", page)
    assert "2. The estimator</a></td><td><b>0</b> of 3" in page

    mark(course.folder, SHEET, "Ann", "q2-check", 1)
    mark(course.folder, SHEET, "Ann", "q5b-written", 2.5, "Use your numbers.")
    mark(course.folder, SHEET, "Ann", "q6a-written", 3, "Neat.")

    def marks(name="Ann Lee"):
        rows = course.grade()
        assert list(rows) == list(table(course.folder, "term")) == [name]
        return [rows[name][q] for q in ("q2", "q5b", "q6a")]

    # Neither a time limit, nor a new release, nor a file's name changes anything.
    course.configure("c.Execute.timeout = 90")
    newer = worked(SHEET)
    cell(newer, "q1-check").source += "\n    assert False"
    monkeypatch.setattr(editions, "worked", lambda _: copy.deepcopy(newer))
    (course.inbox / "Ann.ipynb").rename(course.inbox / "Ann Lee.ipynb")
    assert marks() == ["1", "2.5", "3"] and course.runs == 0
    for folder in ("autograded", f"feedback/{SHEET}"):
        assert [p.stem for p in (course.folder / folder).iterdir()] == ["Ann Lee"]

    second = answered(SHEET, ["1", "2", "5b", "6a"])
    cell(second, "q5b-written").source = "A better answer."
    course.hand_in("Ann Lee", second)
    assert marks() == ["3", "", "3"]
    assert "On your earlier answer: Use your numbers." in course.page("Ann Lee")
    row = table(course.folder, SHEET)["Ann Lee"]
    assert row["q1"] == "2" and "5b has changed since it was given 2.5" in row["note"]

    # An answer that comes back gets its mark back, here under a corrected check.
    course.hand_in("Ann Lee", first)
    roster = course.folder / "students.csv"
    text = roster.read_text("utf-8").replace("Ann Lee,Ann Lee", 'Ann Lee,"Lee, Ann"')
    roster.write_text(text, encoding="utf-8")
    row = course.grade(update=True)["Lee, Ann"]
    assert [row[q] for q in ("q1", "q2", "q5b", "q6a")] == ["0", "1", "2.5", "3"]

    (course.inbox / "Ann Lee.ipynb").unlink()
    assert marks("Lee, Ann") == ["1", "2.5", "3"]


def test_a_sheet_with_other_questions_is_marked_by_its_own(tmp_path):
    sheet = "15_your_own_data"
    (inbox := tmp_path / "handed_in" / sheet).mkdir(parents=True)
    (inbox / "Ann.ipynb").write_bytes(saved(answered(sheet, version="0.1.0")))
    grade([sheet], tmp_path)
    row = table(tmp_path, sheet)["Ann"]
    assert (row["total"], row["out of"], row["to mark"]) == ("19", "26", "2")
    assert "another version" in row["note"]


def test_a_class_made_with_the_first_release_opens_whole(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("class_0.1.0.zip"), tmp_path)
    old = table(tmp_path, SHEET)
    course = Class(tmp_path, monkeypatch)
    was = {
        "Zoë Núñez": "Zoë Núñez",
        "leebo (Canvas 202)": f"leebo_LATE_202_9001_{SHEET}",
    }
    for _ in range(2):
        rows = course.grade()
        assert rows.keys() == was.keys() and course.runs == 0
        for name, before in was.items():
            assert old[before].items() - rows[name].items() <= {("student", before)}
    assert "Name a second exception." in course.page("Zoë Núñez")
    assert "Only the h is missing." in course.page("leebo (Canvas 202)")

    # Its copy of the sheet is the one that it was marked by.
    copied = editions.Editions(SHEET, tmp_path)
    assert copied.is_outdated and copied.current.has_solutions


def test_its_hand_marks_stand_when_more_of_an_upload_is_found(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("class_0.1.0.zip"), tmp_path)
    course = Class(tmp_path, monkeypatch)
    # 0.1.0 threw away what was typed into a question's own cell.
    upload = course.inbox / "Zoë Núñez.ipynb"
    text = upload.read_text("utf-8").replace(
        "about the kernel.", "about the kernel. Mine."
    )
    upload.write_text(text, encoding="utf-8")
    row = course.grade()["Zoë Núñez"]
    assert (row["q5b"], row["q6a"], row["total"]) == ("2.5", "3.5", "24")
    assert row["note"] == "Question 5b shows more than was marked."
    assert "Mine." in course.page("Zoë Núñez")


def test_a_sheet_that_fails_its_own_check_is_not_released(monkeypatch):
    sheet = worked(SHEET)
    sheet.cells = sheet.cells[: sheet.cells.index(cell(sheet, "q1-check")) + 1]
    cell(sheet, "q1-answer").source += "\ntriangular = np.abs"
    monkeypatch.setattr(release, "worked", lambda _: sheet)
    monkeypatch.setattr(release, "student_copy", None)
    monkeypatch.setattr("sys.argv", ["release.py", "03"])
    with pytest.raises(SystemExit, match="q1-check: .*Not right yet"):
        release.main()
