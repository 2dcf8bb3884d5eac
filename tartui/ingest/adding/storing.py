"""Storing what was read, in transactions short enough for another process to label meanwhile.

A source gets its digest last. One without was interrupted, and adding its file again goes on
where it stopped.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from tartui.ingest.adding import pairing
from tartui.ingest.adding.announcing import Announcer
from tartui.ingest.adding.imported_labels import ImportedLabels
from tartui.ingest.adding.options import SavedOptions
from tartui.ingest.adding.planning import FilePlan
from tartui.ingest.adding.rereading import Rereading
from tartui.ingest.contents import FileContents
from tartui.ingest.counts import Counts
from tartui.ingest.ids import Ids
from tartui.ingest.spool import in_batches, weight
from tartui.model.clock import time_after
from tartui.model.document import Decision, Document
from tartui.model.entry import Entry
from tartui.model.source import Source
from tartui.model.text import counted
from tartui.model.watching import OnStep, unwatched
from tartui.store import events
from tartui.store.ledger import append_entries
from tartui.store.topics import load_topic
from tartui.store.versions import earlier_versions, revise

_LOCK_SECONDS = 1.0
_PAUSE_SECONDS = 0.11  # a waiting SQLite connection tries the lock every 0.1 s
_ENTRIES = 20_000  # a transaction
_NO_COLUMN = (
    "--relevant has no effect, as no column holds labels. Name one with --label-column, or "
    "use --all-relevant if every record in the file is relevant"
)


class Storing:
    """Writes one import's files into a project."""

    def __init__(
        self, announcer: Announcer, withhold_labels: bool = False, on_step: OnStep = unwatched
    ) -> None:
        self._announcer, self._planner = announcer, announcer.planner
        self._project, self._withhold = announcer.project, withhold_labels
        self._on_step = on_step
        self._labels: dict[str, ImportedLabels] = {}
        self._ids, self._old_rows = Ids(), self._project.count()
        self._last_stamp = ""
        self._locked_seconds = 0.0

    def store(self, plan: FilePlan, documents: Sequence[Document]) -> None:
        """The file gets its counts, and lets go of its documents."""
        file, contents, project = plan.file, plan.file.contents, self._project
        assert contents is not None
        if plan.earlier and plan.pairs is None:
            self._announcer.compare_with_earlier(plan, documents)
        if plan.earlier:
            self._announcer.join_earlier(plan)
        source, first_new = project.sources.get(plan.number), project.count()
        contents.notes += plan.notes
        if not source.first_digest:
            project.sources.update(
                plan.number,
                first_digest=file.digest,
                labels_withheld=self._withhold,
                columns=contents.columns,
                text_column=contents.text_column,
            )
        counts, saved = Counts(read=len(documents)), SavedOptions.of(source)
        pairs = self._pairs(plan, contents, documents) if plan.pairs is None else plan.pairs
        rereading = Rereading(saved, plan)
        rows = self._store_documents(plan.number, contents, documents, pairs, rereading, counts)
        if not self._withhold:
            self._store_labels(plan, source, saved, contents, rows, first_new, counts)
        with self.writing():
            self._complete(plan, source, saved, contents, counts)
            self._record(plan, source, counts)
        file.counts = counts
        file.contents = replace(contents, documents=[], labels=[], annotations={}, own_ids=set())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction, and now and then a pause in which another process can write."""
        database = self._project.database
        with database.writing() as connection:
            start = time.monotonic()
            yield
        if not connection.in_transaction:
            self._locked_seconds += time.monotonic() - start
            if self._locked_seconds > _LOCK_SECONDS:
                self._locked_seconds = 0.0
                time.sleep(_PAUSE_SECONDS)

    def _pairs(
        self, plan: FilePlan, contents: FileContents, documents: Sequence[Document]
    ) -> pairing.Pairs:
        """With the documents that this very file gave before."""
        pairs: pairing.Pairs = {}
        for number in (*self._planner.older_parts(plan.number), plan.number):
            stored = partial(self._project.documents_from, number)
            if number != plan.number:
                pairing.pair_records(stored, documents, pairs)
            elif left := pairing.pair_same_file(stored, documents, pairs):
                contents.notes.append(f"{len(left):,} from the earlier reading kept as they were")
        return pairs

    def _store_documents(
        self,
        number: int,
        contents: FileContents,
        documents: Sequence[Document],
        pairs: pairing.Pairs,
        rereading: Rereading,
        counts: Counts,
    ) -> list[int]:
        """Returns the row of each."""
        project, rows = self._project, list[int]()
        renamed: dict[str, str] = {}
        # Two documents may swap their ids, so new ids are given all at once.
        parts = [list(documents)] if pairs and rereading.renames else in_batches(documents, weight)
        for part in parts:
            if len(part) < len(documents):
                self._on_step(f"Storing {part[0].file}", len(rows), len(documents))
            places = [pairs.get(position) for position in range(len(rows), len(rows) + len(part))]
            again = {row: d for row, d in zip(places, part, strict=True) if row is not None}
            if contents.is_export:
                places = [
                    self._exported_row(document) if row is None else row
                    for document, row in zip(part, places, strict=True)
                ]
            fresh = [document for document, row in zip(part, places, strict=True) if row is None]
            with self.writing():
                if revised := rereading.revised(project, again, renamed):
                    counts.revised += len(revise(project, revised))
                # Another process may have added documents.
                if (revised and rereading.renames) or len(self._ids) != project.count():
                    self._ids = Ids(project.ids())
                self._ids.assign(fresh, renamed, contents.own_ids)
                counts.rows.append(project.append(number, fresh))
            new_rows = iter(counts.rows[-1])
            rows += [next(new_rows) if row is None else row for row in places]
            counts.without_text += sum(not document.text for document in part)
            counts.attachments += len([document for document in part if document.parent])
        return rows

    def _exported_row(self, document: Document) -> int | None:
        """Its row if it was exported from here, perhaps before its text was read again."""
        project = self._project
        if (row := project.row_of(document.id)) is None:
            return None
        earlier = (version.document for version in earlier_versions(project.database, row))
        wording = document.title, document.text.split()
        same = any((d.title, d.text.split()) == wording for d in (project.document(row), *earlier))
        return row if same else None

    def _store_labels(
        self,
        plan: FilePlan,
        source: Source,
        saved: SavedOptions,
        contents: FileContents,
        rows: list[int],
        first_new: int,
        counts: Counts,
    ) -> None:
        """Enters the label options in `saved`, if they were applied to the whole file."""
        chosen, topic = plan.chosen, plan.chosen.topic.casefold()
        if chosen.labels.get("all_relevant"):
            contents.labels, contents.label_column = (
                [Decision.RELEVANT] * len(rows),
                "--all-relevant",
            )
        elif chosen.labels.get("relevant") and not contents.label_column:
            contents.notes.append(_NO_COLUMN)
            if source.digest:
                return
        # Labels that were withheld stay so, and an older release's may follow unknown options.
        unknown = source.digest and topic not in saved.labels
        changed = saved.changes_labels(chosen)
        asked = changed and not (source.labels_withheld and self._planner.resuming)
        whole = asked or not (source.labels_withheld or unknown)
        labels = self._labels_in(chosen.topic)
        read_before = source.digest or (source.first_digest and changed)
        if whole and read_before and (chosen.labels or topic in saved.labels):
            own_rows = set(self._project.rows_from(plan.number))
            times = set(saved.label_times) if topic in saved.labels else None
            undoing, counts.taken_back = labels.taking_back(contents, rows, own_rows, times)
            self._append(labels, undoing)
        stamp = time_after(self._last_stamp)  # by which the entries are known for this file's
        entries, counts.labels = labels.entries(contents, rows, 0 if whole else first_new, stamp)
        if entries:
            self._append(labels, entries)
            self._last_stamp = stamp
            saved.label_times.append(stamp)
        if whole:
            saved.labels.pop(topic, None)
            saved.labels[topic] = chosen.labels

    def _labels_in(self, topic: str) -> ImportedLabels:
        if topic not in self._labels:
            number = load_topic(self._project.database, topic, create=True).id
            self._labels[topic] = ImportedLabels(self._project, number, self._old_rows)
        return self._labels[topic]

    def _append(self, labels: ImportedLabels, entries: list[Entry]) -> None:
        for start in range(0, len(entries), _ENTRIES):
            with self.writing():
                part = entries[start : start + _ENTRIES]
                append_entries(self._project.database, labels.topic, part)

    def _complete(
        self,
        plan: FilePlan,
        source: Source,
        saved: SavedOptions,
        contents: FileContents,
        counts: Counts,
    ) -> None:
        columns, text_column = contents.columns, contents.text_column
        if source.columns and not counts.revised:  # the stored documents keep their fields
            columns = list(dict.fromkeys([*source.columns, *(columns if counts.added else ())]))
            text_column = source.text_column
        self._project.sources.update(
            plan.number,
            digest=plan.file.digest,
            options=replace(saved, text=plan.chosen.text, underway=None).as_json(),
            columns=columns,
            text_column=text_column,
        )

    def _record(self, plan: FilePlan, source: Source, counts: Counts) -> None:
        label, action = self._announcer.labels[plan.number], events.Action.IMPORTED
        parts = [f"{counted(counts.added, 'document')} added"]
        if source.digest or plan.pairs is not None:
            action = events.Action.READ_AGAIN
            parts.append(f"{counts.revised:,} changed")
            if not (counts.added or counts.revised or counts.labels or counts.taken_back):
                return
        elif stored := counts.read - counts.added:
            parts.append(f"{stored:,} in the project already")
        if counts.labels:
            parts.append(f"{counted(counts.labels, 'label')} taken over")
        if counts.taken_back:
            parts.append(f"{counted(counts.taken_back, 'label')} taken back")
        events.record(
            self._project.database, action, f"{label} was {action}: {', '.join(parts)}.",
            file=label, documents=counts.added, options=plan.chosen.text | plan.chosen.labels,
        )  # fmt: skip
