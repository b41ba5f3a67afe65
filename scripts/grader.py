"""Bring a class's records of one sheet up to date with what has been handed in."""

import copy
import hashlib
import shutil
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cached_property, partial

from editions import Edition, Editions, digest
from marking import run, score
from nbformat import NotebookNode
from records import Book, Mark, Record, answers, carry_over
from sheets import label_of, question_in, role_of
from submissions import Cell, Restored, read, restore
from tqdm import tqdm
from traitlets.config import Config
from uploads import Upload, lay_out


def _checksum(upload: Upload) -> str:
    return hashlib.sha256(upload.data).hexdigest()[:16]


@dataclass
class Entry:
    """All that one student handed in, and the notebook of theirs that counts."""

    student: str
    senders: list[str]
    uploads: list[Upload]
    editions: Editions
    edition: Edition
    counted: Upload | None = None
    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[Upload]:
        """What came beside the notebook. If none can be marked, that is everything."""
        return [u for u in self.uploads if not (self.counted and u.is_notebook)]

    @cached_property
    def digest(self) -> str:
        cells = [(c.source, c.is_code, c.label, c.pictures) for c in self.cells]
        files = sorted({(upload.name, _checksum(upload)) for upload in self.files})
        return digest(self.editions.current.digest, cells, files)

    def restored(self, edition: Edition) -> Restored:
        files = {upload.name: upload.data for upload in self.files if upload.data}
        work = restore(self.cells, edition.master, files, self.editions.checks)
        papers = [u for u in self.files if u.is_paper or u.problem or not self.counted]
        facts = NotebookNode(papers=sorted(set(map(_checksum, papers))))
        work.notebook.metadata["marking"] = facts
        for cell in edition.master.cells if papers else []:
            if role_of(cell) == "written":
                question = question_in(label_of(cell))
                work.doubts[question] = "the answer may be in another file"
                work.attempted.add(question)
        return work

    @cached_property
    def answers(self) -> dict[str, list[str]]:
        return answers(self.restored(self.edition).notebook)


class Grader:
    def __init__(
        self, sheet: str, editions: Editions, book: Book, config: Config
    ) -> None:
        self.sheet, self.editions, self.book, self.config = (
            sheet,
            editions,
            book,
            config,
        )
        self.timeout = config.Execute.get("timeout")
        self._broken: dict[str, set[str]] = {}
        self._lock = threading.Lock()
        book.assignment(sheet, editions.current)

    def choose(self, student: str, senders: list[str], uploads: list[Upload]) -> Entry:
        """The latest copy of this sheet that holds any work is the one that counts."""
        as_entry = partial(Entry, student, senders, uploads, self.editions)
        whole = as_entry(self.editions.current)
        usable, reasons = [], {}
        for upload in uploads:
            if upload.problem:
                reasons[upload] = upload.problem
            elif not upload.is_notebook:
                continue
            elif (cells := read(upload.data)) is None:
                reasons[upload] = "it is damaged, or is not a notebook"
            elif edition := self.editions.of(cells):
                usable.append(as_entry(edition, upload, cells))
            else:
                reasons[upload] = "it is not this sheet"
        numbered = all(entry.counted.number for entry in usable)

        def rank(entry: Entry) -> tuple:
            done = len(
                restore(
                    entry.cells, entry.edition.master, {}, self.editions.checks
                ).attempted
            )
            upload = entry.counted
            return done > 0, numbered * upload.number, upload.time, done, str(upload)

        best = max(usable, key=rank) if len(usable) > 1 else (usable or [whole])[0]
        for other in (entry.counted for entry in usable):
            if other.data != best.counted.data:
                reasons[other] = "another upload counts"
        if not best.counted:
            best.notes.append("Not graded: no copy of this sheet could be read.")
        for upload, reason in reasons.items():
            late = " (late)" if upload.late else ""
            best.notes.append(f"{upload}{late} was not marked: {reason}.")
        if extra := sorted(
            {u.name for u in uploads if not (u.is_notebook or u.problem)}
        ):
            best.notes.append(f"Also handed in: {', '.join(extra)}.")
        if "(participant " in student:
            best.notes.append("Two students share this name: see students.csv.")
        return best

    def broken(self, edition: Edition) -> set[str]:
        """The checks that an edition's own solutions fail, with today's package."""
        with self._lock:
            if edition.has_solutions and edition.digest not in self._broken:
                stages = run(copy.deepcopy(edition.solutions), self.config)
                self._broken[edition.digest] = {q for q in stages if stages[q] != "all"}
            return self._broken.get(edition.digest, set())

    def mark(self, entry: Entry) -> tuple[Edition, NotebookNode, dict[str, Mark]]:
        """Run a submission. One on another version gets the better of two results."""
        current, own = self.editions.current, entry.edition
        comparable = own is not current and own.points == current.points
        results = []
        for edition in [current, own] if comparable else [own]:
            work, scores, stages = entry.restored(edition), {}, {}
            if entry.counted:
                stages = run(
                    work.notebook,
                    self.config,
                    lambda folder: lay_out(entry.files, entry.counted, folder),
                )
                scores = score(work, stages, lambda e=edition: self.broken(e))
            if own is not current:
                work.notes.insert(0, "This answers another version of the sheet.")
            work.notebook.metadata.marking.notes = work.notes
            marks = {
                q: Mark(points, scores.get(q)) for q, points in edition.points.items()
            }
            results.append((edition, work.notebook, marks))
            if set(stages.values()) == {"all"}:
                break
        return max(results[::-1], key=lambda r: sum(m.auto or 0 for m in r[2].values()))

    def stands(self, record: Record, entry: Entry) -> bool:
        """Whether a record is already the result of this submission."""
        if not record.notebook:
            return False
        if "digest" not in record.facts:  # Made by 0.1.0.
            note = record.notebook.metadata.get("note", "")
            record.facts.notes = [note] if note else []
            return not note and answers(record.notebook) == entry.answers
        timed_out = any("a cell " in note for note in record.facts.notes)
        return record.facts.digest == entry.digest and (
            not timed_out or record.facts.timeout == self.timeout
        )

    def former_names(self, entry: Entry, unclaimed: dict[str, Record]) -> list[str]:
        """The students with no upload whose records are of this entry's work."""

        def is_ours(record: Record) -> bool:
            if record.facts.get("sender") in entry.senders:
                return True
            if "digest" in record.facts:
                known = record.facts.digest == entry.digest
            else:  # 0.1.0 named a student after the file, or the folder that held it.
                first = entry.counted and entry.counted.origin[0]
                known = first and record.student in (first, first.rpartition(".")[0])
            return known or answers(record.notebook) == entry.answers

        return [
            name
            for name, record in unclaimed.items()
            if record.notebook and is_ours(record)
        ]

    def file(self, entry: Entry, record: Record, replaced: list[Record]) -> None:
        """Store a record, with its files, and remove those that it replaces."""
        record.facts.update(
            digest=entry.digest,
            timeout=self.timeout,
            sender=entry.senders[0],
            file=str(entry.counted or ""),
            late=any(
                u.late for u in ([entry.counted] if entry.counted else entry.uploads)
            ),
            uploads=entry.notes,
        )
        files = self.book.folder_of(record) / "files"
        shutil.rmtree(files, ignore_errors=True)
        lay_out(entry.files, entry.counted, files)
        self.book.store(self.sheet, record)
        for old in replaced:
            if (old.student, old.assignment) != (record.student, record.assignment):
                self.retire(old, keep_page=old.student == record.student)

    def retire(self, record: Record, keep_page: bool = False) -> None:
        self.book.remove(record)
        if not keep_page:
            page = self.book.folder / "feedback" / self.sheet / f"{record.student}.html"
            page.unlink(missing_ok=True)

    def grade(
        self, senders: dict[str, list[Upload]], names: dict[str, str], jobs: int
    ) -> None:
        labels = defaultdict(list)
        for label in senders:
            labels[names[label]].append(label)
        absent = self.book.students(self.sheet) - labels.keys()
        unclaimed = self.book.records(self.sheet, absent)
        to_run = []
        for student, own in labels.items():
            entry = self.choose(
                student, own, [u for label in own for u in senders[label]]
            )
            former = self.former_names(entry, unclaimed)
            for name in former:
                del unclaimed[name]
            former = [student, *former]
            earlier = list(self.book.records(self.sheet, former).values())
            if len(earlier) == 1 and self.stands(earlier[0], entry):
                record = copy.copy(earlier[0])
                record.student = student
                self.file(entry, record, earlier)
            else:
                to_run.append((entry, former))

        for record in unclaimed.values():
            marks = record.marks.values()
            if record.notebook and (
                record.total or record.comments or any(m.by_hand for m in marks)
            ):
                record.facts.uploads = ["The upload is no longer in handed_in."]
                self.book.store_notebook(self.sheet, record)
            else:
                self.retire(record)

        pool = ThreadPoolExecutor(jobs)  # Each thread waits on a kernel of its own.
        try:
            running = {pool.submit(self.mark, job[0]): job for job in to_run}
            done = as_completed(running)
            for result in tqdm(
                done, self.sheet, len(running), leave=False, disable=None
            ):
                self.record(*running[result], *result.result())
        finally:
            pool.shutdown(cancel_futures=True)

    def record(
        self,
        entry: Entry,
        former: list[str],
        edition: Edition,
        notebook: NotebookNode,
        marks: dict[str, Mark],
    ) -> None:
        if edition is not self.editions.current:
            self.editions.keep(edition)
        assignment = self.book.assignment(self.sheet, edition)
        record = Record(entry.student, assignment, notebook, marks)
        earlier = list(self.book.records(self.sheet, former).values())
        cells = [*entry.cells, *edition.master.cells]
        carry_over(earlier, record, "\n".join(cell.source for cell in cells))
        self.file(entry, record, earlier)
