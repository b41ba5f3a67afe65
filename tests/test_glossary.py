"""The glossary and the bibliography keep up with the chapters."""

import re
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).parents[1]
LINK = r"\[Chapter \d+, (.*?)\]\(\.\./(notebooks/\w+)\.ipynb#?([^)]*)\)"
SURNAME = r"(?:de |van der |Le |Santos )?[A-ZÀ-ÖØ-ÞČ][\w'-]+"
CITATION = rf"((?:{SURNAME}, )*(?:{SURNAME} and )?{SURNAME})(?:'s)? \((\d{{4}})\)"


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_each_glossary_entry_links_to_a_section_of_its_chapter():
    entries = re.findall(r"^\*\*.*", read("docs/glossary.md"), re.MULTILINE)
    assert entries
    for entry in entries:
        links = re.findall(LINK, entry)
        assert links, entry
        for section, chapter, anchor in links:
            headings = re.findall(r"^# #+ (.*)", read(f"{chapter}.py"), re.MULTILINE)
            assert section == "opening" or headings.count(section) == 1, entry
            # JupyterLab's anchor, from which scripts/pages.py makes the site's. A
            # heading with quotation marks or mathematics has none that serves both.
            anchored = section != "opening" and not re.search('["$]', section)
            assert unquote(anchor) == section.replace(" ", "-") * anchored, entry


def test_the_further_reading_is_in_the_bibliography():
    without_initials = re.sub(r",(?:[ -]\w\.)+", "", read("docs/bibliography.md"))
    listed = set(re.findall(f"^{CITATION}", without_initials, re.MULTILINE))
    for chapter in sorted(ROOT.glob("notebooks/[0-9]*.py")):
        cited = set(re.findall(CITATION, read(chapter).partition("## Further")[2]))
        assert cited, chapter.name
        assert cited <= listed, chapter.name
