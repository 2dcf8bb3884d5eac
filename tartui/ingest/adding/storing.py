"""Storing what was read, in transactions short enough for another process to label meanwhile.

A source gets its digest last. One without was interrupted, and adding its file again goes on
where it stopped.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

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
from tartui.model.source import Source
from tartui.model.text import counted
from tartui.model.watching import OnStep, unwatched
from tartui.store import events
from tartui.store.custody.exceptions import save_lost_parts
from tartui.store.custody.places import natives_of, save_natives
from tartui.store.versions import earlier_versions, revise

_MOST_BATCHES = 4  # in a transaction. Each commit waits for the disk several times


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

    def store(self, plan: FilePlan) -> None:
        """The file gets its counts, and lets go of its documents."""
        file, topic = self._begin(plan), plan.chosen.topic
        self._store_documents(file, plan.pairs or self._pairs(file))
        if not self._withhold:
            if topic not in self._labels:
                self._labels[topic] = ImportedLabels(
                    self._project, topic, self._old_rows, self.pacer
                )
            self._labels[topic].store(file, self._planner.resuming)
            self._last_stamp = max([self._last_stamp, *file.saved.label_times])
        with self.pacer.writing():
            self._complete(file)
            self._record(plan, file.source, file.counts)
        plan.file.counts = file.counts
        plan.file.contents = replace(
            file.contents, documents=[], labels=[], annotations={}, own_ids=set()
        )

    def _begin(self, plan: FilePlan) -> IncomingFile:
        contents, project = plan.file.contents, self._project
        assert contents is not None
        self._announcer.compare_with_earlier(plan)
        if plan.earlier:
            self._announcer.join_earlier(plan)
        contents.notes += plan.notes
        source = project.sources.get(plan.number)
        if not source.first_digest:
            project.sources.update(
                plan.number,
                first_digest=plan.file.digest,
                labels_withheld=self._withhold,
                columns=contents.columns,
                text_column=contents.text_column,
            )
        counts = Counts(read=len(contents.documents))
        return IncomingFile(
            plan,
            contents,
            source,
            SavedOptions.of(source),
            project.count(),
            self._last_stamp,
            counts,
        )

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

    def _store_documents(self, file: IncomingFile, pairs: Pairs) -> None:
        documents, rereading = file.contents.documents, Rereading(file.saved, file.plan)
        # Two documents may swap their ids, so new ids are given all at once.
        parts = [list(documents)] if pairs and rereading.renames else in_batches(documents, weight)
        for together in _by_transaction(parts):
            if len(together[0]) < len(documents):
                self._on_step(f"Storing {together[0][0].file}", len(file.rows), len(documents))
            with self.pacer.writing():
                appended = [self._store_part(file, part, pairs, rereading) for part in together]
            for rows, fresh in appended:
                self._on_appended(rows, fresh)

    def _store_part(
        self, file: IncomingFile, part: list[Document], pairs: Pairs, rereading: Rereading
    ) -> tuple[range, list[Document]]:
        """Those with a pair are revised. The others are appended, and returned with their rows."""
        project, rows, counts = self._project, file.rows, file.counts
        places = list(map(pairs.get, range(len(rows), len(rows) + len(part))))
        again = {row: d for row, d in zip(places, part, strict=True) if row is not None}
        if file.contents.is_export:
            places = [
                self._exported_row(document) if row is None else row
                for document, row in zip(part, places, strict=True)
            ]
        fresh = [document for document, row in zip(part, places, strict=True) if row is None]
        if revised := rereading.revised(project, again, file.renamed):
            counts.revised += len(revise(project, revised))
        counts.revised += self._take_scores(file, places, part)
        # Another process may have added documents.
        if (revised and rereading.renames) or len(self._ids) != project.count():
            self._ids = Ids(project.ids())
        self._ids.assign(fresh, file.renamed, file.contents.own_ids)
        counts.rows.append(project.append(file.plan.number, fresh))
        new_rows = iter(counts.rows[-1])
        rows += [next(new_rows) if row is None else row for row in places]
        self._keep_natives(file, part)
        counts.without_text += len([document for document in part if not document.text])
        if "" not in file.databases:
            file.databases.update(map(database_of, part))
        counts.attachments += len([document for document in part if document.parent])
        return counts.rows[-1], fresh

    def _take_scores(
        self, file: IncomingFile, places: list[int | None], part: list[Document]
    ) -> int:
        """From a file that was saved anew, or an export that comes back; returns how many."""
        column = file.plan.chosen.text.get("score_column", "")
        if column.casefold() not in map(str.casefold, filter(None, file.contents.columns)):
            return 0
        known = {row: d for row, d in zip(places, part, strict=True) if row is not None}
        return len(revise(self._project, rescored(self._project, known, column)))

    def _keep_natives(self, file: IncomingFile, part: list[Document]) -> None:
        """Of the documents that were stored last."""
        without_text, natives = file.contents.without_text, {}
        for position, document in enumerate(part, len(file.rows) - len(part)):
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
        save_natives(self._project.database, natives)

    def _exported_row(self, document: Document) -> int | None:
        """Its row if it was exported from here, perhaps before its text was read again."""
        project = self._project
        if (row := project.row_of(document.id)) is None:
            return None
        earlier = (version.document for version in earlier_versions(project.database, row))
        wording = document.title, document.text.split()
        same = any((d.title, d.text.split()) == wording for d in (project.document(row), *earlier))
        return row if same else None

    def _complete(self, file: IncomingFile) -> None:
        plan, source, contents, counts = file.plan, file.source, file.contents, file.counts
        columns, text_column = contents.columns, contents.text_column
        if source.columns and not counts.revised:  # the stored documents keep their fields
            columns = list(dict.fromkeys([*source.columns, *(columns if counts.added else ())]))
            text_column = source.text_column
        self._project.sources.update(
            plan.number,
            digest=plan.file.digest,
            options=replace(file.saved, text=plan.chosen.text, underway=None).as_json(),
            columns=columns,
            text_column=text_column,
        )
        if file.holds_natives:
            lost = {f"line {line}": f"skipped {reason}" for line, reason in contents.skips}
            save_lost_parts(self._project.database, plan.number, lost)
        if len(file.databases) == 1 and "database" not in source.search_edits:
            self._project.sources.update(plan.number, database=min(file.databases))

    def _record(self, plan: FilePlan, source: Source, counts: Counts) -> None:
        label, action = self._announcer.labels[plan.number], events.Action.IMPORTED
        added = counts.added
        parts = [f"{counted(added, 'document')} added"]
        if source.digest or plan.pairs is not None:
            action = events.Action.READ_AGAIN
            parts.append(f"{counts.revised:,} changed")
            if not counts.changed:
                return
        elif stored := counts.read - added:
            parts.append(f"{stored:,} in the project already")
        if source.round > 1:
            parts.append(f"in round {source.round}")
        if counts.labels:
            parts.append(f"{counted(counts.labels, 'label')} taken over")
        if counts.taken_back:
            parts.append(f"{counted(counts.taken_back, 'label')} taken back")
        database, options = self._project.database, plan.chosen.text | plan.chosen.labels
        summary = f"{label} was {action}: {', '.join(parts)}."
        events.record(database, action, summary, file=label, documents=added, options=options)


def _by_transaction(batches: Iterable[list[Document]]) -> Iterator[list[list[Document]]]:
    """The first are small, so that indexing can begin."""
    remaining, count = iter(batches), 1
    while together := list(islice(remaining, count)):
        yield together
        count = min(2 * count, _MOST_BATCHES)
