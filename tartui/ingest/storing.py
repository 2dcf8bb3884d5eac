"""Storing what was read, in transactions short enough for another process to label meanwhile.

An input gets its digest last. One without was interrupted, and adding its file again goes on
where it stopped, just as for a file that has grown.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tartui.documents import Document
from tartui.ingest.files import FileResult, OnStage, unwatched
from tartui.ingest.ids import Ids
from tartui.ingest.imported_labels import ImportedLabels
from tartui.ingest.markup import plain_text
from tartui.ingest.reading import Reading
from tartui.ingest.spool import BATCH_WEIGHT, weight
from tartui.store.ledger import append_entries
from tartui.store.project import Input, Project
from tartui.store.topics import DEFAULT, load_topic
from tartui.text import clean, one_line

_LOCK_SECONDS = 1.0
_PAUSE_SECONDS = 0.11  # a waiting SQLite connection tries the lock every 0.1 s
_ENTRIES = 20_000  # a transaction

Known = dict[int, list[int]]  # the rows of documents, by the hash of what they say


def place_of(path: Path) -> str:
    return clean(str(path.resolve()))


class Storing:
    """Writes one import's files into a project."""

    def __init__(
        self,
        project: Project,
        topic: str = DEFAULT,
        withhold_labels: bool = False,
        on_stage: OnStage = unwatched,
    ) -> None:
        self._project, self._withhold, self._on_stage = project, withhold_labels, on_stage
        self._topic = load_topic(project.database, topic, create=True).id
        self._labels = ImportedLabels(project, self._topic)
        self._ids = Ids(project.ids())
        self._earlier: defaultdict[str, dict[int, Input]] = defaultdict(dict)
        for number, origin in project.inputs().items():
            self._earlier[origin.name][number] = origin
        self._locked_seconds = 0.0

    def store_together(self, files: Iterable[tuple[FileResult, Sequence[Document]]]) -> None:
        """Small files, in one transaction."""
        with self._writing():
            for result, documents in files:
                self.store(result, documents)

    def store(self, result: FileResult, documents: Sequence[Document]) -> None:
        reading, project = result.reading, self._project
        assert reading is not None
        origin = Input(
            one_line(result.path.name), place_of(result.path), "",
            reading.columns, reading.text_column, self._withhold,
        )  # fmt: skip
        versions = self._versions(origin)
        known, old_rows = self._documents_of(versions), project.count()
        number = next((n for n, earlier in versions.items() if not earlier.digest), 0)
        rows: list[int] = []
        renamed: dict[str, str] = {}
        for part in _parts(documents):
            if len(part) < len(documents):
                self._on_stage(f"Storing {origin.name}", len(rows), len(documents))
            places = [self._row_of(document, known, reading, renamed) for document in part]
            fresh = [document for document, row in zip(part, places, strict=True) if row is None]
            with self._writing():
                number = number or project.add_input(origin)
                if len(self._ids) != project.count():  # another process has added some
                    self._ids = Ids(project.ids())
                self._ids.assign(fresh, renamed, reading.own_ids)
                result.rows.append(project.append(number, fresh))
            new_rows = iter(result.rows[-1])
            rows += [next(new_rows) if row is None else row for row in places]
            result.added += len(fresh)
            result.without_text += sum(not document.text for document in part)
            result.attachments += sum("parent" in document.details for document in part)
        result.read = len(rows)
        if not self._withhold:
            withheld = any(earlier.labels_withheld for earlier in versions.values())
            entries, result.labels = self._labels.entries(reading, rows, old_rows * withheld)
            for start in range(0, len(entries), _ENTRIES):
                with self._writing():
                    append_entries(project.database, self._topic, entries[start : start + _ENTRIES])
        project.update_input(number or project.add_input(origin), digest=result.digest)
        result.reading = replace(reading, documents=[], labels=[], annotations={}, own_ids=set())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        database = self._project.database
        with database.writing() as connection:
            start = time.monotonic()
            yield
        if not connection.in_transaction:
            self._locked_seconds += time.monotonic() - start
            if self._locked_seconds > _LOCK_SECONDS:
                self._locked_seconds = 0.0
                time.sleep(_PAUSE_SECONDS)

    def _versions(self, origin: Input) -> dict[int, Input]:
        """Inputs of the same name, at the same place unless they have gone from theirs."""
        return {
            number: earlier
            for number, earlier in self._earlier.get(origin.name, {}).items()
            if earlier.path == origin.path or not Path(earlier.path).exists()
        }

    def _documents_of(self, versions: Iterable[int]) -> Known:
        known: Known = {}
        for version in versions:
            for row, document in self._project.documents_from(version):
                known.setdefault(_hash(document), []).append(row)
        for rows in known.values():
            rows.reverse()
        return known

    def _row_of(
        self, document: Document, known: Known, reading: Reading, renamed: dict[str, str]
    ) -> int | None:
        """Its row if an earlier version of the file held it, or it was exported from here."""
        project = self._project
        if known and (rows := known.get(_hash(document))):
            if document.details.get("format") == "mail":
                renamed[document.id] = project.document(rows[-1]).id
            return rows.pop()
        if reading.is_export and (row := project.row_of(document.id)) is not None:
            present = project.document(row)
            if (present.title, present.text.split()) == (document.title, document.text.split()):
                return row
        return None


def _hash(document: Document) -> int:
    """Without markup, which documents stored by format 1 still have."""
    title, text = (" ".join(plain_text(part).split()) for part in (document.title, document.text))
    return hash((title, text, document.page))


def _parts(documents: Iterable[Document]) -> Iterator[list[Document]]:
    part, size = [], 0
    for document in documents:
        part.append(document)
        size += weight(document)
        if size > BATCH_WEIGHT:
            yield part
            part, size = [], 0
    if part:
        yield part
