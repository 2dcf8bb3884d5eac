"""The audit log: a topic's ledger and the project's events, in the order of time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tartui.model.batch import Steering
from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.model.text import counted
from tartui.review.steering.wording import steering_note
from tartui.store.documents.rows import ids_and_titles
from tartui.store.events import Action, Event, load_events
from tartui.store.project import Project
from tartui.store.samples import Sample, load_samples
from tartui.store.topics import Topic

COLUMNS = (
    "entry", "time", "reviewer", "id", "title", "decision", "origin", "batch", "ranker", "note",
    "tags", "undoes", "undone_by", "action", "summary", "stage", "reason",
)  # fmt: skip
_ACTIONS = {
    Origin.IMPORTED: "label imported",
    Origin.RESOLVED: "settled",
    Origin.MACHINE: "classified",
    Origin.VALIDATION: "validated",
    Origin.QUALITY: "checked",
}


def events_of(project: Project, topic: Topic) -> list[Event]:
    """The whole project's and this topic's. A stored sample is its own record of a draw."""
    names = ("", topic.name.casefold())
    events = [event for event in load_events(project.database) if event.topic.casefold() in names]
    events += (_draw(sample, topic) for sample in load_samples(project.database, topic.id))
    return sorted(events, key=lambda event: event.time)


def _draw(sample: Sample, topic: Topic) -> Event:
    design = sample.design
    summary = (
        f"Drew sample {sample.id} for the {design['test']} test of "
        f"{' against '.join(design['reviews'])}: {counted(len(sample.members), 'document')}, "
        f"with seed {design['seed']}"
    )
    return Event(Action.SAMPLE_DRAWN, {"summary": summary}, topic.name, time=sample.time)


def audit_rows(
    project: Project,
    entries: Sequence[Entry],
    events: Sequence[Event],
    steering: Mapping[int, Steering],
) -> list[dict[str, Any]]:
    """`steering` is that of each batch."""
    rows = [*map(_event_row, events), *_entry_rows(project, entries, steering)]
    return sorted(rows, key=lambda row: row["time"])


def _event_row(event: Event) -> dict[str, Any]:
    return dict.fromkeys(COLUMNS) | {
        "time": event.time,
        "reviewer": event.reviewer,
        "tags": [],
        "action": event.action,
        "summary": event.details["summary"],
    }


def _entry_rows(
    project: Project, entries: Sequence[Entry], steering: Mapping[int, Steering]
) -> Iterator[dict[str, Any]]:
    documents = ids_and_titles(project.database, sorted({entry.row for entry in entries}))
    undone_by = {entry.undoes: entry.id for entry in reversed(entries)}
    for entry in entries:
        document_id, title = documents[entry.row]
        steered = entry.origin is not Origin.VALIDATION and steering.get(entry.batch or 0)
        yield {
            "entry": entry.id,
            "time": entry.time,
            "reviewer": entry.reviewer,
            "id": document_id,
            "title": title,
            "decision": "undo" if entry.undoes else entry.decision,
            "origin": entry.origin,
            "batch": entry.batch,
            "ranker": entry.ranker,
            "note": entry.note,
            "tags": list(entry.tags),
            "undoes": entry.undoes,
            "undone_by": undone_by.get(entry.id),
            "action": _action(entry),
            "summary": f"Order steered by {steering_note(steered)}" if steered else "",
            "stage": entry.stage,
            "reason": entry.reason,
        }


def _action(entry: Entry) -> str:
    if entry.undoes:
        return "undone"
    if entry.decision:
        return _ACTIONS.get(entry.origin, "labelled")
    if entry.origin is Origin.MACHINE:
        return "classification withdrawn"
    return "note imported" if entry.origin is Origin.IMPORTED else "noted"
