"""A file's labels, notes and tags as entries of the ledger."""

from collections import defaultdict
from functools import cached_property
from math import inf

from tartui.ingest.adding.incoming import IncomingFile
from tartui.ingest.adding.pacing import Pacer
from tartui.ingest.contents import Annotation
from tartui.model.clock import time_after
from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry, standing
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.store.ledger import Ledger, append_entries, read_entries
from tartui.store.project import Project
from tartui.store.topics import DEFAULT, load_topic

_ENTRIES = 20_000  # a transaction
_NO_ANNOTATION = Annotation()
_NO_COLUMN = (
    "--relevant has no effect, as no column holds labels. Name one with --label-column, or "
    "use --all-relevant if every record in the file is relevant"
)


class ImportedLabels:
    """One import's labels in one topic.

    They fill a gap or correct an earlier import, and never overrule a reviewer.
    """

    def __init__(self, project: Project, topic: str, old_rows: int, pacer: Pacer) -> None:
        self._project, self._old_rows, self._pacer = project, old_rows, pacer
        self._topic = load_topic(project.database, topic, create=True).id

    @cached_property
    def _ledger(self) -> Ledger:
        project = self._project
        return Ledger(project.database, self._topic, None, project.heads(project.count()))

    @cached_property
    def _full_text(self) -> Ledger:
        project = self._project
        heads = project.heads(project.count())
        ledger = Ledger(project.database, self._topic, None, heads, Stage.FULL_TEXT)
        ledger.sync()
        return ledger

    @cached_property
    def _imported(self) -> dict[int, list[Entry]]:
        """The imported labels that stood before this import, by row."""
        by_row = defaultdict(list)
        for entry in standing(read_entries(self._project.database, self._topic)):
            if entry.origin is Origin.IMPORTED and entry.decision:
                by_row[entry.row].append(entry)
        return by_row

    def store(self, file: IncomingFile, resuming: bool) -> None:
        """Notes the label options in `file.saved`, if they were applied to the whole file."""
        contents, source, saved, chosen = file.contents, file.source, file.saved, file.plan.chosen
        if chosen.labels.get("all_relevant"):
            contents.labels = [Decision.RELEVANT] * len(file.rows)
            contents.label_column = "--all-relevant"
        elif chosen.labels.get("relevant") and not contents.label_column:
            contents.notes.append(_NO_COLUMN)
            if source.digest:
                return
        # Labels that were withheld stay so, and an older release's may follow unknown options.
        topic, changed = chosen.topic.casefold(), saved.changes_labels(chosen)
        unknown = source.digest and topic not in saved.labels
        asked = changed and not (source.labels_withheld and resuming)
        if not asked and (source.labels_withheld or unknown):
            self._give(file, file.first_new_row)
            return
        read_before = source.digest or (source.first_digest and changed)
        if read_before and (chosen.labels or topic in saved.labels):
            self._take_back(file, topic in saved.labels)
        self._give(file, 0)
        saved.labels.pop(topic, None)
        saved.labels[topic] = chosen.labels

    def _take_back(self, file: IncomingFile, times_are_known: bool) -> None:
        """Undo the labels that the file gave when it was read otherwise.

        They are told by their times, or else taken to be all on the file's own documents.
        """
        own_rows, times = (
            set(self._project.rows_from(file.plan.number)),
            set(file.saved.label_times),
        )
        undoing, unlabelled = [], set()
        for row, label in zip(file.rows, file.contents.labels, strict=True):
            for entry in self._imported.get(row, ()):
                is_own = entry.time in times if times_are_known else row in own_rows
                if is_own and entry.decision is not label:
                    undoing.append(Entry(row, DEFAULT, None, Origin.IMPORTED, undoes=entry.id))
                    if entry.note or entry.tags:
                        kept = Entry(row, DEFAULT, None, Origin.IMPORTED, entry.note, entry.tags)
                        undoing.append(kept)
                    if label is None:
                        unlabelled.add(row)
        self._append(undoing)
        file.counts.taken_back = len(unlabelled)

    def _give(self, file: IncomingFile, first_row: int) -> None:
        """In the order of reading, to the rows from `first_row` on."""
        contents, rows, annotations = file.contents, file.rows, file.contents.annotations
        if not (annotations or any(contents.labels)):
            return
        remarked = {position for position, each in annotations.items() if each.note or each.tags}
        positions = [
            position
            for position, label in enumerate(contents.labels)
            if (label or position in remarked) and rows[position] >= first_row
        ]
        if orders := {p: each.order for p, each in annotations.items() if each.order is not None}:
            positions.sort(key=lambda position: orders.get(position, inf))
        if any(rows[position] < self._old_rows for position in positions):
            self._ledger.sync()
        stamp = time_after(file.last_stamp)  # by which the entries are known for this file's
        entries, overruled = [], 0
        for position in positions:
            row, label = rows[position], contents.labels[position]
            note, tags, _, reason, at_full_text = annotations.get(position, _NO_ANNOTATION)
            if at_full_text:
                later = Entry(row, DEFAULT, at_full_text, Origin.IMPORTED, note, tags, time=stamp)
                later.reason, later.stage = reason, Stage.FULL_TEXT
                note, tags = "", ()
                if not self._full_text.labels(row):
                    entries.append(later)
            if row < self._old_rows:
                present = self._ledger.labels(row)
                if any(entry.origin is not Origin.IMPORTED for entry in present):
                    if label not in (None, self._ledger.decision(row)):
                        overruled += 1
                    continue
                if {entry.decision for entry in present} == {label}:
                    label = None
                if self._is_there(row, note, tags):
                    note, tags = "", ()
            if label or note or tags:
                entries.append(Entry(row, DEFAULT, label, Origin.IMPORTED, note, tags, time=stamp))
                if label is Decision.IRRELEVANT:
                    entries[-1].reason = reason
        if overruled:
            unused = counted(overruled, "label")
            contents.notes.append(f"{unused} unused: the reviewer decided otherwise")
        if entries:
            self._append(entries)
            file.saved.label_times.append(stamp)
            file.counts.labels = len({entry.row for entry in entries if entry.decision})

    def _append(self, entries: list[Entry]) -> None:
        for start in range(0, len(entries), _ENTRIES):
            with self._pacer.writing():
                part = entries[start : start + _ENTRIES]
                append_entries(self._project.database, self._topic, part)

    def _is_there(self, row: int, note: str, tags: tuple[str, ...]) -> bool:
        """Whether the document shows that already, as when the file is an export from here."""
        shown = [*self._ledger.notes(row), *filter(None, [self._ledger.latest(row)])]
        return any(note in ("", entry.note) and set(tags) <= set(entry.tags) for entry in shown)
