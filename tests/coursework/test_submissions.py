"""Whatever a student wrote reaches the marker, on every sheet and after any edit."""

import base64
import functools
import json

import pytest
from editions import Editions
from hypothesis import given
from hypothesis import strategies as st
from marking import score
from nbformat.v4 import new_code_cell, new_markdown_cell
from sheets import ROOT, every_sheet, label_of, question_of, role_of
from submissions import read, restore

from .students import EDITS, answered, cell, question, saved

SHEET = "03_kernel_density"
PHOTO = {"image/png": base64.b64encode(b"photo").decode()}


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    return functools.cache(lambda sheet: Editions(sheet, folder))


def restored(editions, data, files=None):
    cells = read(data)
    return restore(cells, editions.of(cells).master, files or {}, editions.checks)


def assert_nothing_is_lost(editions, clean, data):
    """Code runs, in order and before its check, and prose is in its own answer."""
    master = editions.of(submitted := read(data)).master
    work = restore(submitted, master, {}, editions.checks)
    cells = work.notebook.cells
    code = "\n".join(c.source for c in cells if c.cell_type == "code")
    code, at = "".join(code.replace("logging.info('called')", "").split()), 0
    for own, real in zip(clean.cells, master.cells):
        if role_of(own) in ("answer", "check"):
            wanted = own.source if role_of(own) == "answer" else real.source
            at = code.find("".join(wanted.split()), at)
            assert at >= 0, label_of(own)
        elif role_of(own) == "written":
            assert own.source in cell(work.notebook, label_of(own)).source
        if role_of(own) == "answer":  # No stub may run after the answer.
            later = code[at : code.find("@self_check", at)]
            assert (
                "#YOURCODEHERE" not in later
                or "@self_check" not in code[at:]
                or (f"q{question(own)}-check" not in map(label_of, cells))
            )
    return work


@pytest.mark.parametrize("sheet", every_sheet())
def test_no_edit_loses_an_answer(editions, sheet):
    clean = answered(sheet)
    for metadata in (True, False):
        for edits in [[], *([edit] for edit in EDITS)]:
            data = saved(clean, sheet, edits, metadata)
            print(edits, metadata)
            work = assert_nothing_is_lost(editions(sheet), clean, data)
            if "import_at_the_top" in edits:
                assert "import math" in work.notebook.cells[2].source
            if not edits:
                assert not work.notes and not work.doubts


@given(
    st.sampled_from(every_sheet()),
    st.sets(st.sampled_from(list(EDITS)), min_size=2, max_size=4),
    st.booleans(),
)
def test_nor_do_several_together(editions, sheet, edits, metadata):
    clean, edits = answered(sheet), [edit for edit in EDITS if edit in edits]
    assert_nothing_is_lost(editions(sheet), clean, saved(clean, sheet, edits, metadata))


@pytest.mark.parametrize("sheet", every_sheet())
def test_a_blank_sheet_raises_no_doubt(editions, sheet):
    for metadata in (True, False):
        work = restored(editions(sheet), saved(answered(sheet, []), metadata=metadata))
        assert set(score(work, {}, set).values()) == {0} and not work.notes
        sources = [c.source.split() for c in editions(sheet).current.master.cells]
        assert len(work.notebook.cells) == len(sources)


@pytest.mark.parametrize("sheet", [s for s in every_sheet() if s < "16"])
def test_the_first_releases_sheets_are_known(editions, sheet):
    clean = answered(sheet, version="0.1.0")
    work = assert_nothing_is_lost(editions(sheet), clean, saved(clean, metadata=False))
    assert not work.doubts


def test_another_sheet_or_the_chapter_is_not_this_sheet(editions):
    chapter = (ROOT / "notebooks" / f"{SHEET}.ipynb").read_bytes()
    assert editions(SHEET).of(read(chapter)) is None
    for sheet in set(every_sheet()) - {SHEET}:
        assert editions(SHEET).of(read(saved(answered(sheet)))) is None


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"cells": [1]}', b"\xff", b'{"cells": [']
)
def test_what_is_not_a_notebook_is_not_read(data):
    assert read(data) is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_is_read_however_it_was_saved(encoding):
    text = json.dumps(answered(SHEET), ensure_ascii=False)
    assert read(text.encode(encoding)) == read(saved(answered(SHEET)))


def doubted(editions, notebook, stages=None, broken=set):
    """The questions left to a marker, when every check fails."""
    work = restored(editions(SHEET), saved(notebook))
    left = {
        q for q, points in score(work, stages or {}, broken).items() if points is None
    }
    assert all(f"Question {q} needs a marker" in str(work.notes) for q in left)
    return left


def test_a_plain_wrong_answer_gets_0(editions):
    assert doubted(editions, answered(SHEET, ["1", "5a"])) == set()


def test_an_answer_to_another_wording_goes_to_the_marker(editions):
    notebook = answered(SHEET, ["1", "5a"])
    for each in notebook.cells:
        each.source = each.source.replace("all at $h = 0.3$", "all at $h = 0.4$")
    assert doubted(editions, notebook) & {"1", "5a"} == {"5a"}


def test_a_check_that_passed_for_the_student_goes_to_the_marker(editions):
    notebook = answered(SHEET, ["1", "2"])
    for label in ("q1-check", "q2-check"):
        cell(notebook, label).outputs = [{"text": "Correct.\n"}]
    # Failing only the hidden tests is no surprise.
    assert doubted(editions, notebook, {"1": "none", "2": "visible"}) == {"1"}


def test_a_check_that_the_solution_fails_goes_to_the_marker(editions):
    assert doubted(editions, answered(SHEET, ["1", "2"]), broken=lambda: {"2"}) == {"2"}


def test_prose_out_of_place_keeps_a_blank_answer_from_0(editions):
    notebook = answered(SHEET, [])
    notebook.cells.append(new_markdown_cell("5b. The bandwidth matters more."))
    assert doubted(editions, notebook) >= {"5b", "6a"}


def test_a_comment_in_code_keeps_a_blank_answer_from_0(editions):
    notebook = answered(SHEET, [])
    place = notebook.cells.index(cell(notebook, "q5b-written"))
    notebook.cells.insert(place, new_code_cell("# The bandwidth matters more."))
    assert doubted(editions, notebook) == {"5b"}


def test_pictures_are_kept_and_html_is_not(editions):
    notebook = answered(SHEET, [])
    answer = cell(notebook, "q6a-written")
    answer.source = "![](attachment:image.png) <script>alert(1)</script>"
    answer.attachments = {"image.png": PHOTO}
    more = '![](attachment:image.png) <img src="page 3.JPG" width=9> ![](C:\\lost.png)'
    notebook.cells.insert(
        notebook.cells.index(answer) + 1,
        new_markdown_cell(more, attachments={"image.png": {"image/png": "AAAA"}}),
    )
    work = restored(
        editions(SHEET), saved(notebook), {"page 3.JPG": b"3", "4.png": b"4"}
    )
    answer = cell(work.notebook, "q6a-written")
    assert len(answer.attachments) == 3 and "<script" not in answer.source
    assert all(f"(attachment:{name})" in answer.source for name in answer.attachments)
    assert work.notes == ["The picture lost.png cannot be shown."]
    assert work.notebook.cells[-1].attachments
    assert question_of(work.notebook.cells)[-1] == "6c"
