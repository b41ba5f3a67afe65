"""Grade a class's submissions, and write their marks and feedback.

    python scripts/grade.py 03 class     one sheet
    python scripts/grade.py all class    every sheet that the class has been set

This reads class/handed_in/, and writes to class/marks/ and class/feedback/. Run it as
often as you like: it runs only what is new or changed, and keeps the marks that you
gave by hand. Submissions are code: see docs/instructors.md.
"""

import argparse
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

from editions import Editions, save
from grader import Grader
from records import Book, Record
from reports import feedback, sheet_table, term_table
from roster import Roster
from sheets import every_sheet
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader
from uploads import by_sender, loose


def prepare(folder: Path) -> Config:
    """Make what a class's folder lacks, and read its settings."""
    (folder / "handed_in").mkdir(parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        save(folder / ".gitignore", "*\n")  # Students' work stays out of Git.
    settings = folder / "nbgrader_config.py"
    standard = Path(__file__).with_name(settings.name)
    if not settings.exists():
        shutil.copy(standard, settings)
    if "db_url" not in (text := settings.read_text("utf-8")):
        save(settings, text + "\n" + standard.read_text("utf-8").split("\n\n")[-1])
    return PyFileConfigLoader(str(settings)).load_config()


def grade(
    sheets: list[str], folder: Path, *, update: bool = False, jobs: int = 1
) -> list[str]:
    """Grade these sheets, or all if none is named. Return what could not be read."""
    config, problems = prepare(folder), []
    roster, dropped = (
        Roster(folder / "students.csv"),
        loose(folder / "handed_in", problems),
    )
    records = {}
    with closing(Book(folder)) as book:
        for sheet in sheets or [
            sheet
            for sheet in sorted({*every_sheet(), *book.sheets()})
            if (folder / "handed_in" / sheet).exists() or int(sheet[:2]) in dropped
        ]:
            (inbox := folder / "handed_in" / sheet).mkdir(exist_ok=True)
            editions = Editions(sheet, folder, book.marked_by)
            if update:
                editions.update()
            if editions.is_outdated:
                print(f"{sheet} differs in solutions/. --update marks by that.")
            entries = sorted(inbox.iterdir()) + dropped[int(sheet[:2])]
            senders = by_sender(entries, problems)
            roster.enrol(list(senders))
            Grader(sheet, editions, book, config).grade(senders, roster.names, jobs)
            records[sheet] = book.records(sheet)
            report(sheet, records[sheet], folder, inbox)
        records |= {s: book.records(s) for s in book.sheets() if s not in records}

    term = {
        sheet: {
            roster.names.get(record.facts.get("sender"), record.student): record
            for record in records[sheet].values()
        }
        for sheet in sorted(records)
        if records[sheet]
    }
    if term:
        term_table(folder / "marks" / "term.csv", roster.listed, term)
        print(
            f"Marks are in {folder / 'marks'}, and feedback in {folder / 'feedback'}."
        )
    return problems


def report(sheet: str, records: dict[str, Record], folder: Path, inbox: Path) -> None:
    pages, table = folder / "feedback" / sheet, folder / "marks" / f"{sheet}.csv"
    if records or table.exists():
        sheet_table(table, list(records.values()))
    if not records:
        print(f"Put the submissions in {inbox}, and run this again.")
    for student, record in sorted(records.items()):
        if record.notebook:
            feedback(pages / f"{student}.html", record)
        points = f"{record.total:g} of {record.out_of:g}"
        print(f"{student}: {points}, {record.to_mark} to mark. {record.note}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sheet", help="its name or number, or all")
    parser.add_argument("folder", type=Path, help="the class's folder")
    parser.add_argument(
        "--update",
        action="store_true",
        help="replace the class's copy of the sheet by the one in solutions/",
    )
    parser.add_argument(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, 8),
        help="how many submissions to run at once (default: %(default)s)",
    )
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    copies = [
        p.stem for p in folder.glob("source/*/*.ipynb") if p.stem == p.parent.name
    ]
    known = sorted({*every_sheet(), *copies})
    sheets = [name for name in known if name.startswith(arguments.sheet.zfill(2))]
    if len(sheets) != 1 and arguments.sheet != "all":
        parser.error(f"choose all, or one sheet from {', '.join(known)}.")
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1.")

    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")  # The kernels already fill the cores.
    sys.stdout.reconfigure(errors="replace")  # A console may lack a name's letters.
    try:
        problems = grade(sheets, folder, update=arguments.update, jobs=arguments.jobs)
    except OSError as error:
        sys.exit(
            f"{error}\nIf another program has that file open, close it and try again."
        )
    if problems:
        sys.exit("\n".join(dict.fromkeys(problems)))


if __name__ == "__main__":
    main()
