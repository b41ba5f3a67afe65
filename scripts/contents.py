"""What the course holds, as the site, the book and the slides all see it."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "docs" / "_build"
SITE = BUILD / "html"
TITLE = "Nonparametric estimation"
BOOK = "nonparametric_estimation.pdf"

# Each part runs from its first chapter up to the next part's.
PARTS = {
    0: "Densities",
    9: "Regression",
    14: "Inference and practice",
    16: "Beyond the mean",
    21: "Adaptation and limits",
}
NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]


@dataclass(frozen=True)
class Chapter:
    name: str  # 04_mise
    title: str  # Without its number.

    @property
    def number(self) -> int:
        return int(self.name.partition("_")[0])

    @property
    def path(self) -> Path:
        return ROOT / "notebooks" / f"{self.name}.ipynb"

    @property
    def page(self) -> str:
        """Its address on the site, less the .html."""
        return f"notebooks/{self.name}"


@cache
def chapters() -> list[Chapter]:
    found = []
    for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb")):
        heading = nbformat.read(path, 4).cells[0].source.partition("\n")[0]
        found.append(Chapter(path.stem, heading.partition(". ")[2]))
    return found


def parts() -> list[tuple[str, str, list[Chapter]]]:
    """The numeral, the title and the chapters of each part that has any."""
    members: dict[str, list[Chapter]] = {}
    for chapter in chapters():
        first = max(number for number in PARTS if number <= chapter.number)
        members.setdefault(PARTS[first], []).append(chapter)
    return [(numeral, *part) for numeral, part in zip(NUMERALS, members.items())]


def repository() -> str | None:
    """The repository's address, if the build is told it, as GitHub Actions does."""
    name = os.environ.get("GITHUB_REPOSITORY")
    return f"https://github.com/{name}" if name else None


def binder(chapter: Chapter) -> str | None:
    """The address that runs a chapter on Binder, if the repository's is known."""
    name = os.environ.get("GITHUB_REPOSITORY")
    address = f"https://mybinder.org/v2/gh/{name}/HEAD?labpath={chapter.page}.ipynb"
    return address if name else None


def anchor(kind: str, number: str) -> str:
    """Where a numbered thing stands on its page, such as theorem-4-1."""
    return f"{kind.lower()}-{number.replace('.', '-')}"
