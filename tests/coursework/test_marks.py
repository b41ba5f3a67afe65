"""Each check gives its points to right answers, and to no others.

Cells run in this process, which is far quicker than a kernel for each answer. That the
sheets' own solutions pass is left to nbval, which runs them with their hidden tests.
"""

import ast
import copy
import functools
import inspect
import io
import itertools
import re
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from sheets import HIDDEN, blank, every_sheet, kind_of, worked

CASE = re.compile(r"^# %% (\w+) (right|wrong):? *(.*)\n", re.M)


def run(source, namespace):
    """Run a cell, and return its stderr, for which nbgrader would award nothing."""
    with (
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()) as errors,
        mock.patch("matplotlib.pyplot.show"),
        mock.patch("npteach.course.explore"),
        plt.rc_context(),
    ):
        exec(source, namespace)
    plt.close("all")
    return errors.getvalue()


def question_of(cell):
    return cell.metadata.nbgrader.grade_id.split("-")[0].removeprefix("q")


def code_of(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


class Question:
    """A check, as graded and as students see it, after the solutions above it ran."""

    def __init__(self, check, stubs, namespace):
        self.graded, self.visible = check, HIDDEN.sub("", check)
        self.namespace, self.solved = namespace, dict(namespace)
        self.functions = [
            node.name
            for node in ast.parse(stubs).body
            if isinstance(node, ast.FunctionDef)
            and "raise NotImplementedError" in ast.unparse(node)
        ]
        self.names = self.functions + re.findall(r"^(\w+) = \.\.\.$", stubs, re.M)

    def mark(self, check, answer="", **replaced):
        self.namespace.clear()  # Functions keep this very dict as their globals.
        self.namespace.update({"pd": pd} | self.solved | replaced)
        run(answer, self.namespace)
        changed = [n for n in self.names if self.namespace[n] is not self.solved[n]]
        assert changed or not answer, f"This answer sets none of {self.names}."
        return run(check, self.namespace)


@functools.cache
def questions(sheet):
    plt.switch_backend("agg")
    solutions, namespace, stubs, found = worked(sheet), {}, "", {}
    for cell, given in zip(code_of(solutions), code_of(blank(solutions))):
        if kind_of(cell) == "check":
            found[question_of(cell)] = Question(given.source, stubs, namespace)
            stubs = ""
        elif "@once_answered" not in cell.source:  # nbval runs those.
            run(cell.source, namespace)
            stubs += given.source + "\n" if kind_of(cell) == "answer" else ""
    return found


def automatic(sheet):
    return [question_of(c) for c in worked(sheet).cells if kind_of(c) == "check"]


def other_answers(sheet):
    """Each one's question, right or wrong, expected words, and code."""
    path = Path(__file__).parent / "answers" / f"{sheet}.py"
    parts = CASE.split(path.read_text("utf-8") if path.exists() else "")[1:]
    return [parts[i : i + 4] for i in range(0, len(parts), 4)]


@pytest.fixture(params=every_sheet(), scope="module")
def sheet(request):
    return request.param


def test_a_blank_sheet_runs_to_the_end_and_earns_nothing(sheet):
    plt.switch_backend("agg")
    namespace = {}
    for cell in code_of(blank(worked(sheet))):
        message = run(cell.source, namespace)
        if cell.metadata.nbgrader.grade:
            assert "Not answered yet" in message, cell.source


def test_every_check_has_a_wrong_and_another_right_answer(sheet):
    listed = {(number, kind) for number, kind, _, _ in other_answers(sheet)}
    assert listed == set(itertools.product(automatic(sheet), ["right", "wrong"]))


def test_wrong_answers_fail_and_are_told_why(sheet):
    for number, kind, words, code in other_answers(sheet):
        if kind == "wrong":
            question = questions(sheet)[number]
            # A hidden test may be the one to catch it, so mark it as graded.
            message = question.mark(question.graded, code)
            assert "Not right yet" in message, f"{number}: {message}\n{code}"
            assert words and words in message, f"{number}: {message}\n{code}"


def test_right_answers_written_another_way_pass(sheet):
    for number, kind, _, code in other_answers(sheet):
        if kind == "right":
            question = questions(sheet)[number]
            assert question.mark(question.graded, code) == "", f"{number}:\n{code}"


def replay(question, name):
    """Mark a function that only repeats what the visible check wants to hear."""
    heard = []

    def listen(*args, **kwargs):
        heard.append(question.solved[name](*args, **kwargs))
        return heard[-1]

    assert question.mark(question.visible, **{name: listen}) == ""
    assert heard, f"The visible check never calls {name}."
    replies = itertools.cycle(heard)
    return question.mark(question.graded, **{name: lambda *a, **k: next(replies)})


def test_returning_the_visible_numbers_fails(sheet):
    for number, question in questions(sheet).items():
        for name in question.functions:
            assert replay(question, name), f"{number}: {name} needs a hidden test."


def ignoring(function, argument):
    """The function, but deaf to one argument: it keeps the value that it first met."""
    first = []

    def deaf(*args, **kwargs):
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        first.append(call.arguments[argument])
        call.arguments[argument] = copy.deepcopy(first[0])
        return function(*call.args, **call.kwargs)

    return deaf


def test_a_visible_check_notices_an_ignored_argument(sheet):
    unnoticed = [
        f"{number}: {name}({argument})"
        for number, question in questions(sheet).items()
        for name in question.functions
        for argument in inspect.signature(question.solved[name]).parameters
        if not question.mark(
            question.visible, **{name: ignoring(question.solved[name], argument)}
        )
    ]
    assert not unnoticed, f"Vary these above the hidden tests: {', '.join(unnoticed)}"


def test_the_code_that_a_hint_suggests_runs(sheet):
    """It runs with the names that a student has on reaching that check."""
    for cell in code_of(worked(sheet)):
        if kind_of(cell) == "check":
            names = questions(sheet)[question_of(cell)].solved
            for node in ast.walk(ast.parse(cell.source)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    parts = node.value.split("`")
                    bare = re.search(r"\b(np|npt|pd|stats)\.\w", " ".join(parts[::2]))
                    assert not bare, f"Put the code in backticks: {node.value}"
                    for code in parts[1::2]:
                        run(code, dict(names))
