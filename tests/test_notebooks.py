"""What nbval cannot see: pairs that disagree, cells that never ran, unsafe Markdown."""

import functools
import os
import re
import shutil
import symtable

import jupytext
import nbformat
import pytest
from ipykernel.kernelspec import get_kernel_dict
from refresh import cells, every_pair

pytestmark = pytest.mark.parametrize(
    "script", every_pair(), ids=lambda path: f"{path.parent.name}/{path.stem}"
)


@functools.cache
def cells_of(script, kind):
    notebook = nbformat.read(script.with_suffix(".ipynb"), as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def globals_in(table):
    names = {s.get_name() for s in table.get_symbols() if s.is_global()}
    return names.union(*map(globals_in, table.get_children()))


def test_the_pair_holds_the_same_cells(script):
    notebook = jupytext.read(script.with_suffix(".ipynb"))
    assert cells(jupytext.read(script)) == cells(notebook)


def test_jupyterlab_opens_the_pair_when_the_notebook_is_the_newer(script, tmp_path):
    os.utime(shutil.copy(script, tmp_path), (0, 0))
    shutil.copy(script.with_suffix(".ipynb"), tmp_path)
    manager = jupytext.TextFileContentsManager(root_dir=str(tmp_path))
    notebook = manager.get(f"{script.stem}.ipynb")["content"]
    assert (
        notebook.metadata.kernelspec.display_name == get_kernel_dict()["display_name"]
    )


def test_every_cell_ran_once_and_in_order(script):
    counts = [cell.execution_count for cell in cells_of(script, "code")]
    assert counts == list(range(1, len(counts) + 1))


def test_no_error_or_raw_warning_is_stored(script):
    outputs = [out for cell in cells_of(script, "code") for out in cell.outputs]
    assert not [o for o in outputs if "ename" in o or o.get("name") == "stderr"]


def test_only_timings_escape_nbval(script):
    for cell in cells_of(script, "code"):
        assert "NBVAL_" not in cell.source
        tags = [
            t for t in cell.metadata.get("tags", []) if "nbval" in t or "raises" in t
        ]
        assert tags in ([], ["nbval-ignore-output"])
        assert not tags or re.search("timeit|perf_counter", cell.source)


def test_every_figure_is_described(script):
    for cell in cells_of(script, "code"):
        for data in [out.get("data", {}) for out in cell.outputs]:
            assert "image/png" not in data or data["text/plain"].startswith("Figure.")


def test_markdown_renders_in_jupyterlab_and_on_the_site(script):
    for cell in cells_of(script, "markdown"):
        assert not re.search(r"```\{|:::|\[!NOTE\]|\\begin\{align\*?\}", cell.source)


def test_links_lead_somewhere(script):
    text = "\n".join(cell.source for cell in cells_of(script, "markdown"))
    targets = re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))[#)]", text)
    assert [t for t in targets if not (script.parent / t).exists()] == []


def test_no_later_cell_rebinds_what_a_slider_draws_from(script):
    """A reader moves the sliders after running the whole notebook."""
    reads, needed = {}, set()
    for cell in cells_of(script, "code"):
        table = symtable.symtable(cell.source, script.name, "exec")
        assigned = {s.get_name() for s in table.get_symbols() if s.is_assigned()}
        assert not assigned & needed
        reads |= {inner.get_name(): globals_in(inner) for inner in table.get_children()}
        for draw in re.findall(r"explore\(\s*(\w+)", cell.source):
            needed |= reads[draw]
        for _ in range(3):  # A function that a slider calls reads names too.
            needed = needed.union(*(reads.get(name, ()) for name in needed))
