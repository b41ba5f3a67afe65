"""A Sphinx extension for numbered things: equations, results, figures and problems.

Each gets an anchor, such as #theorem-4-1, and each mention of it becomes a link.
Mathematics is left as TeX, which maths.js typesets.
"""

import re
from functools import cache
from html import escape
from typing import Any

import nbformat
from contents import anchor, chapters
from docutils import nodes

KINDS = "Theorem|Proposition|Lemma|Corollary|Definition|Figure|Problem"
NUMBER = r"\d+\.\d+[a-z]?"
LABEL = re.compile(rf"({KINDS}) ({NUMBER})")
TAG = re.compile(rf"\\tag\{{({NUMBER})\}}")
MENTION = re.compile(rf"\b({KINDS}) ({NUMBER})\b|(?<!\w)\(({NUMBER})\)")


@cache
def targets() -> dict[str, str]:
    """The page that holds each anchor."""
    found = {}
    for chapter in chapters():
        cells = nbformat.read(chapter.path, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        labels = re.findall(rf"^(?:> )?\*\*{LABEL.pattern}", text, re.MULTILINE)
        labels += [("equation", number) for number in TAG.findall(text)]
        found |= {anchor(*label): chapter.page for label in labels}
    return found


def add_anchors(tree: nodes.document) -> None:
    for bold in tree.findall(nodes.strong):
        label, paragraph = LABEL.match(bold.astext()), bold.parent
        opens = paragraph.astext().startswith(bold.astext())
        if label and opens and label[1] != "Figure":  # Those have theirs already.
            quoted = isinstance(paragraph.parent, nodes.block_quote)
            block = paragraph.parent if quoted else paragraph
            block["ids"].append(anchor(*label.groups()))
            block["classes"].append("result" if quoted else "problem")
            bold["classes"].append("label")


def link_mentions(app: Any, tree: nodes.document) -> None:
    page = app.env.docname
    for text in list(tree.findall(nodes.Text)):
        if not isinstance(text.parent, nodes.paragraph):
            continue
        pieces, done = [], 0
        for mention in MENTION.finditer(text):
            name = anchor(mention[1] or "equation", mention[2] or mention[3])
            if home := targets().get(name):
                address = f"{app.builder.get_relative_uri(page, home)}#{name}"
                link = nodes.reference(
                    "", mention[0], refuri=address, internal=True, classes=["mention"]
                )
                pieces += [nodes.Text(text[done : mention.start()]), link]
                done = mention.end()
        if pieces:
            text.parent.replace(text, [*pieces, nodes.Text(text[done:])])


def number(app: Any, tree: nodes.document) -> None:
    if app.env.docname.startswith("notebooks/"):
        add_anchors(tree)
    if not app.env.docname.startswith("docs/") or app.env.docname == "docs/glossary":
        link_mentions(app, tree)


def inline_maths(writer: Any, node: nodes.math) -> None:
    writer.body.append(f'<span class="tex">{escape(node.astext())}</span>')
    raise nodes.SkipNode


def displayed_maths(writer: Any, node: nodes.math_block) -> None:
    """The number stands outside the formula, so that it can never overlap it."""
    tex, name, label = node.astext(), "", ""
    if len(tags := TAG.findall(tex)) == 1:
        tex, name = TAG.sub("", tex), f' id="{anchor("equation", tags[0])}"'
        label = f'<span class="number">({tags[0]})</span>'
    formula = f'<div class="formula"><div class="tex">{escape(tex)}</div></div>'
    writer.body.append(f'<div class="equation"{name}>{formula}{label}</div>\n')
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.connect("doctree-read", number)
    app.add_html_math_renderer("katex", (inline_maths, None), (displayed_maths, None))
