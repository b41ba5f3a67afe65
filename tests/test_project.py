"""Promises about the project as a whole."""

import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
LAYERS = [
    "datasets",
    "core",
    "theory",
    "regression",
    "density",
    "models",
    "inference",
    "course",
]


def test_the_conda_environment_names_what_pyproject_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    groups = project["dependency-groups"]
    tools = [
        name for name in groups["dev"] + groups["grading"] if isinstance(name, str)
    ]
    python = "python" + project["project"]["requires-python"]
    expected = {python, "pip", *project["project"]["dependencies"], *tools}
    *named, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())[
        "dependencies"
    ]
    assert set(named) == expected
    assert pip == {"pip": ["-e ."]}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    imported = {
        node.module.split(".")[0]
        for file in (ROOT / "npteach" / layer).glob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.level == 2
    }
    assert imported <= set(LAYERS[: LAYERS.index(layer)])


def test_no_modules_import_each_other():
    imports = {}
    for file in (ROOT / "npteach").rglob("*.py"):
        imports[file] = {
            file.parents[node.level - 1] / f"{node.module.replace('.', '/')}.py"
            for node in ast.walk(ast.parse(file.read_bytes()))
            if isinstance(node, ast.ImportFrom) and node.level and node.module
        }
    order = list(TopologicalSorter(imports).static_order())  # A cycle would raise.
    assert set(order) == set(imports)


def test_no_public_name_loads_a_library_that_it_may_not_need():
    code = "from npteach import *; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"matplotlib", "IPython", "statsmodels", "sympy"}.isdisjoint(loaded)
