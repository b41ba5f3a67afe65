"""Rewrite a notebook's cells for the page: folded code, figures and their captions."""

import itertools
import json
import re
import unicodedata
from html import escape
from pathlib import Path
from typing import Any

from contents import anchor
from frames import DPI, is_hint, last_drawn
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from PIL import Image

CAPTION = re.compile(r"\*\*Figure (\d+\.\d+)\.\*\*")
SPOKEN = {"le": "≤", "ge": "≥", "pm": "±", "times": "×", "to": "→", "infty": "∞"}


def spoken(markdown: str) -> str:
    """A caption without its Markdown and TeX, for a screen reader."""

    def command(match: re.Match[str]) -> str:
        name = match[1].removeprefix("var")
        try:
            letter = name.replace("lambda", "lamda")  # As Unicode spells it.
            return unicodedata.lookup(f"greek small letter {letter}")
        except KeyError:
            return SPOKEN.get(name, f" {name} ")

    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", markdown)
    text = re.sub(r"\\t?frac\{(.*?)\}\{(.*?)\}", r"\1/\2", text)
    text = re.sub(r"\\(text|operatorname|math[a-z]+|left|right|[,;! ])", "", text)
    text = re.sub(r"\\[lr]vert", "|", text)
    text = re.sub(r"\\([a-zA-Z]+)", command, text)
    return " ".join(re.sub(r"[$`{}\\]|(?<!\^)\*", "", text).split())


def control_html(control: dict[str, Any]) -> str:
    labels, start = control["labels"], control["start"]
    name, value = escape(control["name"]), escape(labels[start])
    data = f'data-labels="{escape(json.dumps(labels))}" aria-label="{name}"'
    if control["menu"]:
        items = "".join(
            f'<option value="{i}"{" selected" * (i == start)}>{escape(label)}</option>'
            for i, label in enumerate(labels)
        )
        field = f'<select {data} autocomplete="off">{items}</select>'
    else:
        field = (
            f'<input type="range" max="{len(labels) - 1}" value="{start}" {data} '
            f'aria-valuetext="{value}" autocomplete="off">'
        )
    shown = f'<span class="value" aria-hidden="true">{value}</span>'
    return f'<label><span class="name">{name}</span> {field} {shown}</label>'


def picture_html(figure: dict[str, Any], alt: str) -> str:
    """The controls, if any, and the first frame. sliders.js swaps in the others."""
    first = 0
    for control in figure["controls"]:
        first = first * len(control["labels"]) + control["start"]
    size = ' width="{}" height="{}"'.format(*figure["size"]) if "size" in figure else ""
    image = f'<img src="{figure["frames"][first]}" alt="{escape(alt)}"{size}>'
    if not figure["controls"]:
        return image
    return (
        f'<div class="slider" data-frames="{escape(json.dumps(figure["frames"]))}">'
        f'<div class="settings">{"".join(map(control_html, figure["controls"]))}</div>'
        f"{image}</div>"
    )


def figure_markdown(figure: dict[str, Any], caption: str, description: str) -> str:
    """With no caption, the alt text is the description's titles and axis labels."""
    if not caption:
        lines = [line for line in description.splitlines() if not line.startswith(" ")]
        alt = ". ".join(line.rstrip(".") for line in lines)
        return f"<figure>{picture_html(figure, alt)}</figure>"
    alt = spoken(CAPTION.sub("", caption))
    name = anchor("figure", CAPTION.findall(caption)[0])
    return (
        f'<figure id="{name}">{picture_html(figure, alt)}<figcaption>\n\n'
        f"{caption}\n\n</figcaption></figure>"
    )


def folded_markdown(source: str) -> str:
    """Code behind a line that opens it. Its first comment says what it is."""
    comment = re.match(r"# (.*)\n", source)
    summary, code = (
        (comment[1], source[comment.end() :]) if comment else ("Code", source)
    )
    return (
        f'<details class="folded"><summary>{escape(summary)}</summary>\n\n'
        f"``````ipython3\n{code}\n``````\n\n</details>"
    )


def drawn_figures(path: Path, cache: Path, address: str) -> list[list[dict[str, Any]]]:
    """Each code cell's figures, if they have been drawn since the code changed."""
    cells = last_drawn(path, cache).get("cells", [])
    for figure in itertools.chain(*cells):
        with Image.open(cache / path.stem / figure["frames"][0]) as image:
            figure["size"] = [round(side * 110 / DPI) for side in image.size]
        figure["frames"] = [f"{address}/{path.stem}/{f}" for f in figure["frames"]]
    return cells


def stored_figure(output: NotebookNode) -> dict[str, Any]:
    png = output.data["image/png"].strip()
    return {"controls": [], "frames": [f"data:image/png;base64,{png}"]}


def take_caption(cell: NotebookNode) -> str:
    """Remove and return the cell's first paragraph, if it is a caption."""
    if cell.cell_type != "markdown" or not CAPTION.match(cell.source):
        return ""
    caption, _, cell.source = cell.source.partition("\n\n")
    return caption


def rewrite(
    cells: list[NotebookNode], drawn: list[list[dict[str, Any]]]
) -> list[NotebookNode]:
    """The cells with folded code and figures as Markdown, in their places."""
    page, drawings = [], iter(drawn)
    for cell, following in zip(cells, [*cells[1:], new_markdown_cell()]):
        if cell.cell_type != "code":
            # Set apart by blank lines, a summary is Markdown, and may hold maths.
            summary = r"<summary>\n\n\1\n\n</summary>"
            cell.source = re.sub(r"<summary>(.*?)</summary>", summary, cell.source)
            page.append(cell)
            continue
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            page.append(new_markdown_cell(folded_markdown(cell.source)))
            cell.metadata["tags"] = ["remove-input"]
        stored = [out for out in cell.outputs if "image/png" in out.get("data", {})]
        cell.outputs = [o for o in cell.outputs if o not in stored and not is_hint(o)]
        page.append(cell)
        figures = next(drawings, None) or map(stored_figure, stored)
        for figure, output in zip(figures, stored):
            caption = take_caption(following) if output is stored[-1] else ""
            text = figure_markdown(figure, caption, output.data["text/plain"])
            page.append(new_markdown_cell(text))
    return page
