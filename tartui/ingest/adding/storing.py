"""Storing what was read, in transactions short enough for another process to label meanwhile.

A source gets its digest last. One without was interrupted, and adding its file again goes on
where it stopped.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from tartui.ingest.adding.announcing import Announcer
from tartui.ingest.adding.custody import native_to_keep
from tartui.ingest.adding.imported_labels import ImportedLabels
from tartui.ingest.adding.incoming import IncomingFile
from tartui.ingest.adding.options import SavedOptions
from tartui.ingest.adding.pacing import Pacer
from tartui.ingest.adding.pairing import Pairs, pair_records, pair_same_file
from tartui.ingest.adding.planning import FilePlan
from tartui.ingest.adding.rereading import Rereading, rescored
from tartui.ingest.counts import Counts
from tartui.ingest.ids import Ids
from tartui.ingest.records.databases import database_of
from tartui.ingest.spool import in_batches, weight
from tartui.model.document import Document, Kind, Native
from tartui.model.text import counted
from tartui.model.watching import OnStep, unwatched
from tartui.store import events
from tartui.store.custody.exceptions import save_lost_parts
from tartui.store.custody.places import natives_of, save_natives
from tartui.store.versions import earlier_versions, revise

_MOST_BATCHES = 4  # in a transaction. Each commit waits for the disk several times


class _Part(NamedTuple):
    """Of a file's documents, as many as memory should hold."""

    file: IncomingFile
    documents: list[Document]
    pairs: Pairs
    rereading: Rereading


class Storing:
    """Writes one import's files into a project."""

    def __init__(
        self,
        announcer: Announcer,
        withhold_labels: bool = False,
        on_step: OnStep = unwatched,
        on_appended: Callable[[range, list[Document]], None] = lambda rows, documents: None,
    ) -> None:
        self._on_appended = on_appended
        self._announcer, self._planner = announcer, announcer.planner
        self._project, self._withhold, self._on_step = announcer.project, withhold_labels, on_step
        self.pacer = Pacer(self._project.database)
        self._labels: dict[str, ImportedLabels] = {}  # by topic
        self._ids, self._old_rows, self._last_stamp = Ids(), self._project.count(), ""

    def store(self, plans: Sequence[FilePlan]) -> None:
        """One file or, inside a transaction, small ones.

        Each gets its counts, and lets go of its documents.
        """
        files = self._begin(plans)
        begun = {file.plan.number: self._beginning(file) for file in files}
        if len(files) == 1:  # several are stored in one transaction, so none is ever half there
            self._project.sources.update_all({n: own for n, own in begun.items() if own})
        for alike in self._in_runs(files):
            self._store_documents(alike)
            for file in () if self._withhold else alike:
                self._store_labels(file)
        with self.pacer.writing():
            changes = {f.plan.number: begun[f.plan.number] | self._complete(f) for f in files}
            self._project.sources.update_all(changes)
            events.save_events(self._project.database, filter(None, map(self._event, files)))
        for file in files:
            contents, file.plan.file.counts = file.contents, file.counts
            contents.documents, contents.labels = [], []
            contents.annotations, contents.own_ids = {}, set()

    def _begin(self, plans: Sequence[FilePlan]) -> list[IncomingFile]:
        for plan in plans:
            self._announcer.compare_with_earlier(plan)
            if plan.earlier:
                self._announcer.join_earlier(plan)
            else:
                self._announcer.change_reading(plan)
        sources, files = self._project.sources.some(p.number for p in plans), []
        for plan in plans:
            contents, source = plan.file.contents, sources[plan.number]
            assert contents is not None
            contents.notes += plan.notes
            counts = Counts(read=len(contents.documents))
            files.append(IncomingFile(plan, contents, source, SavedOptions.of(source), counts))
        return files

    def _beginning(self, file: IncomingFile) -> dict[str, Any]:
        """What a new source must record before any of its documents."""
        if file.source.first_digest:
            return {}
        return {
            "first_digest": file.plan.file.digest,
            "labels_withheld": self._withhold,
            "columns": file.contents.columns,
            "text_column": file.contents.text_column,
        }

    def _store_labels(self, file: IncomingFile) -> None:
        if (topic := file.plan.chosen.topic) not in self._labels:
            self._labels[topic] = ImportedLabels(self._project, topic, self._old_rows, self.pacer)
        file.last_stamp = self._last_stamp
        self._labels[topic].store(file, self._planner.resuming)
        self._last_stamp = max([self._last_stamp, *file.saved.label_times])

    def _pairs(self, file: IncomingFile) -> Pairs:
        """With the documents that this very file gave before."""
        number, contents, pairs = file.plan.number, file.contents, Pairs()
        if number not in self._planner.sources:
            return pairs
        for older in self._planner.older_parts(number):
            pair_records(partial(self._project.documents_from, older), contents.documents, pairs)
        stored = partial(self._project.documents_from, number)
        if left := pair_same_file(stored, contents.documents, pairs):
            contents.notes.append(f"{len(left):,} from the earlier reading kept as they were")
        return pairs

    def _in_runs(self, files: list[IncomingFile]) -> Iterator[list[IncomingFile]]:
        """New files are stored together. One that is compared with what is stored comes alone."""

        def is_new(file: IncomingFile) -> bool:
            return file.plan.number not in self._planner.sources and not file.contents.is_export

        for are_new, group in groupby(files, is_new):
            alike = list(group)
            yield from [alike] if are_new else ([file] for file in alike)

    def _store_documents(self, files: list[IncomingFile]) -> None:
        first_new_row, first = self._project.count(), files[0]
        for file in files:
            file.first_new_row = first_new_row
        parts = chain.from_iterable(map(self._parts, files))
        batches = [list(parts)] if len(files) > 1 else ([part] for part in parts)
        for together in _by_transaction(filter(None, batches)):
            if len(begun := together[0][0].documents) < len(first.contents.documents):
                self._on_step(f"Storing {begun[0].file}", len(first.rows), first.counts.read)
            with self.pacer.writing():
                appended = list(map(self._store_batch, together))
            for rows, fresh in appended:
                self._on_appended(rows, fresh)

    def _parts(self, file: IncomingFile) -> Iterator[_Part]:
        documents, rereading = file.contents.documents, Rereading(file.saved, file.plan)
        pairs = file.plan.pairs or self._pairs(file)
        # Two documents may swap their ids, so new ids are given all at once.
        parts = [list(documents)] if pairs and rereading.renames else in_batches(documents, weight)
        return (_Part(file, part, pairs, rereading) for part in parts)

    def _store_batch(self, parts: list[_Part]) -> tuple[range, list[Document]]:
        """Returns the documents that were appended, with their rows."""
        project, natives = self._project, dict[int, Native]()
        fresh, sources, starts = list[Document](), list[int](), []
        if len(self._ids) != (count := project.count()):  # another process has added some
            self._ids = Ids(project.ids())
        for part in parts:
            starts.append(len(part.file.rows))
            new = self._place(part, count + len(fresh))
            fresh += new
            sources += [part.file.plan.number] * len(new)
        rows = project.append(sources, fresh)
        for part, start in zip(parts, starts, strict=True):
            natives |= self._natives(part.file, part.documents, start)
        save_natives(project.database, natives)
        return rows, fresh

    def _place(self, part: _Part, next_row: int) -> list[Document]:
        """Those with a pair are revised. The others get their ids and rows, and are returned."""
        file, documents, pairs, rereading = part
        project, rows, counts = self._project, file.rows, file.counts
        places = list(map(pairs.get, range(len(rows), len(rows) + len(documents))))
        again = {row: d for row, d in zip(places, documents, strict=True) if row is not None}
        if file.contents.is_export:
            places = [
                self._exported_row(document) if row is None else row
                for document, row in zip(documents, places, strict=True)
            ]
        fresh = [document for document, row in zip(documents, places, strict=True) if row is None]
        if again and (revised := rereading.revised(project, again, file.renamed)):
            counts.revised += len(revise(project, revised))
            if rereading.renames:
                self._ids = Ids(project.ids())
        if len(fresh) < len(documents):
            counts.revised += self._take_scores(file, places, documents)
        self._ids.assign(fresh, file.renamed, file.contents.own_ids)
        counts.rows.append(range(next_row, next_row + len(fresh)))
        new_rows = iter(counts.rows[-1])
        rows += [next(new_rows) if row is None else row for row in places]
        counts.without_text += len([document for document in documents if not document.text])
        if "" not in file.databases:
            file.databases.update(map(database_of, documents))
        counts.attachments += len([document for document in documents if document.parent])
        return fresh

    def _take_scores(
        self, file: IncomingFile, places: list[int | None], part: list[Document]
    ) -> int:
        """From a file that was saved anew, or an export that comes back; returns how many."""
        column = file.plan.chosen.text.get("score_column", "")
        if column.casefold() not in map(str.casefold, filter(None, file.contents.columns)):
            return 0
        known = {row: d for row, d in zip(places, part, strict=True) if row is not None}
        return len(revise(self._project, rescored(self._project, known, column)))

    def _natives(self, file: IncomingFile, part: list[Document], start: int) -> dict[int, Native]:
        """Those to be kept, of stored documents from that position in the file on."""
        without_text, natives = file.contents.without_text, {}
        for position, document in enumerate(part, start):
            row = file.rows[position]
            if position in without_text and self._project.document(row).text:
                del without_text[position]  # an earlier reading gave it
            no_text = without_text.get(position, "")
            if native := native_to_keep(document, file.plan.file.digest, no_text):
                natives[row] = native
            elif row < file.first_new_row and document.kind is Kind.FILE:  # now read in full
                natives[row] = Native("", file.plan.file.digest[:64])
        file.holds_natives |= bool(natives)
        worse = [r for r, native in natives.items() if native.problem and r < file.first_new_row]
        for row, _, old in natives_of(self._project.database, worse):
            if old and not old.problem and natives[row].digest in ("", old.digest):
                del natives[row]  # as for want of the password
        return natives

    def _exported_row(self, document: Document) -> int | None:
        """Its row if it was exported from here, perhaps before its text was read again."""
        project = self._project
        if (row := project.row_of(document.id)) is None:
            return None
        earlier = (version.document for version in earlier_versions(project.database, row))
        wording = document.title, document.text.split()
        same = any((d.title, d.text.split()) == wording for d in (project.document(row), *earlier))
        return row if same else None

    def _complete(self, file: IncomingFile) -> dict[str, Any]:
        """Returns the changes to its source."""
        plan, source, contents, counts = file.plan, file.source, file.contents, file.counts
        columns, text_column = contents.columns, contents.text_column
        if source.columns and not counts.revised:  # the stored documents keep their fields
            columns = list(dict.fromkeys([*source.columns, *(columns if counts.added else ())]))
            text_column = source.text_column
        if file.holds_natives and (contents.skips or source.first_digest):
            lost = {f"line {line}": f"skipped {reason}" for line, reason in contents.skips}
            save_lost_parts(self._project.database, plan.number, lost)
        file.saved.text, file.saved.underway = plan.chosen.text, None
        changes = {"digest": plan.file.digest, "options": file.saved.as_json()}
        if len(file.databases) == 1 and "database" not in source.search_edits:
            changes["database"] = min(file.databases)
        return changes | {"columns": columns, "text_column": text_column}

    def _event(self, file: IncomingFile) -> events.Event | None:
        plan, source, counts = file.plan, file.source, file.counts
        label, action = self._announcer.labels[plan.number], events.Action.IMPORTED
        added = counts.added
        parts = [f"{counted(added, 'document')} added"]
        if source.digest or plan.pairs is not None:
            action = events.Action.READ_AGAIN
            parts.append(f"{counts.revised:,} changed")
            if not counts.changed:
                return None
        elif stored := counts.read - added:
            parts.append(f"{stored:,} in the project already")
        if source.round > 1:
            parts.append(f"in round {source.round}")
        if counts.labels:
            parts.append(f"{counted(counts.labels, 'label')} taken over")
        if counts.taken_back:
            parts.append(f"{counted(counts.taken_back, 'label')} taken back")
        summary = f"{label} was {action}: {', '.join(parts)}."
        options = plan.chosen.text | plan.chosen.labels
        details = {"summary": summary, "file": label, "documents": added, "options": options}
        return events.Event(action, details)


def _by_transaction(batches: Iterable[list[_Part]]) -> Iterator[list[list[_Part]]]:
    """The first are small, so that indexing can begin."""
    remaining, count = iter(batches), 1
    while together := list(islice(remaining, count)):
        yield together
        count = min(2 * count, _MOST_BATCHES)
