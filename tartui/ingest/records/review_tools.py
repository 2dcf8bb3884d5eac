"""Decisions, notes, tags and reading order that a review tool left in a record."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from tartui.ingest.contents import Annotation
from tartui.ingest.records.label_words import ABSTRACKR, meaning_of
from tartui.ingest.text.markup import plain_text
from tartui.model.document import Decision
from tartui.model.stage import Stage
from tartui.model.text import clean, one_line

EXPORT_COLUMNS = frozenset({"decision", "origin", "rank", "score", "reviewer"})
MATCH_COLUMNS = frozenset({"query", "rank", "score", "cluster_label"})  # of a comparison

_NO_REASON = "No reason given"  # for a label that somebody changed in a spreadsheet
_ASREVIEW_LABEL = re.compile(r"ASReview_(relevant|irrelevant|not_seen)\b")
_ASREVIEW_VALUE = re.compile(r"^(?:<p>)?(asreview_\w+): (.*?)(?:</p>)?$", re.MULTILINE)
_OWN_NOTE = re.compile(r"^(?:<p>)?tartui: (?=\{)", re.MULTILINE)
_RAYYAN_PART = re.compile(
    r"(RAYYAN-[A-Z-]+|USER-NOTES): *(.*?)(?= *\| *(?:RAYYAN-[A-Z-]+|USER-NOTES):|$)", re.MULTILINE
)
_RAYYAN_VOTE = re.compile(r'"([^"]*)"\s*(?:=>|:)\s*"(\w+)"')
_RAYYAN_NOTE = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*(?:=>|:))?')


@dataclass(slots=True)
class ToolState:
    """What one tool says of one record."""

    tool: str
    decision: Decision | None = None
    annotation: Annotation = field(default_factory=Annotation)
    id: str = ""


def from_export(cells: dict[str, str], is_table: bool) -> ToolState:
    """A row of tartui's own export. `label` is what people edit in a spreadsheet, so it wins.

    tartui writes no table with `asreview_label`: in one that has it, the review went on there.
    """
    names = ["asreview_label", "label", "decision"] if is_table else ["label", "decision"]
    decision = next(filter(None, (meaning_of(cells.get(name, "")) for name in names)), None)
    note, tags = cells.get("note", ""), cells.get("tags", "").split("; ")
    if is_table and "asreview_label" in cells:
        later = asreview_annotation(cells)
        note, tags = f"{note}\n{later.note}".strip(), [*tags, *later.tags]
    return _own_state(cells, decision, Annotation(note, _tags(tags), _order(cells, "rank")))


def _own_state(cells: dict[str, str], decision: Decision | None, noted: Annotation) -> ToolState:
    """A report of the full-text stage has passed screening, whatever became of it then."""
    if decision is Decision.IRRELEVANT:
        noted = noted._replace(reason=one_line(cells.get("reason", "")))
    if cells.get("stage") != Stage.FULL_TEXT:
        return ToolState("tartui", decision, noted)
    if not cells.get("label") and cells.get("decision") == Decision.UNAVAILABLE:
        decision = Decision.UNAVAILABLE
    if decision is Decision.IRRELEVANT and not noted.reason:
        noted = noted._replace(reason=_NO_REASON)
    later = decision if decision in Stage.FULL_TEXT.decisions else None
    return ToolState("tartui", Decision.RELEVANT, noted._replace(at_full_text=later))


def from_notes(notes: str) -> ToolState | None:
    """Reference formats have no column for decisions, so tools put them among the notes."""
    if "tartui: {" in notes and (own := _own_note(notes)):
        return own
    if label := _ASREVIEW_LABEL.search(notes):
        values = {}
        for name, written in _ASREVIEW_VALUE.findall(notes):
            with suppress(ValueError, RecursionError):
                value = json.loads(written)
                values[name] = "" if value is None or value != value else clean(str(value))  # NaN
        return ToolState("ASReview", meaning_of(label[1]), asreview_annotation(values))
    return _rayyan(notes) if "RAYYAN-" in notes else None


def from_abstrackr(cells: dict[str, str]) -> ToolState:
    """The consensus, or else the votes in the columns after it, one for each reviewer."""
    names = list(cells)
    after = names[names.index("consensus") + 1 :]
    notes = [cells[name] for name in after if " notes (" in name]
    votes = {
        name: vote
        for name in after
        if " notes (" not in name and (vote := ABSTRACKR.get(cells[name]))
    }
    decision = ABSTRACKR.get(cells["consensus"]) or next(iter(votes.values()), None)
    if cells["consensus"] == "x":  # they disagree
        notes.insert(0, "In Abstrackr: " + ", ".join(f"{who} {v}" for who, v in votes.items()))
    tags = _tags(cells.get("tags", "").split(","))
    return ToolState("Abstrackr", decision, Annotation("\n".join(notes), tags))


def asreview_annotation(cells: dict[str, str]) -> Annotation:
    notes = [c for n, c in cells.items() if n.startswith(("asreview_note", "exported_notes")) and c]
    tags = [
        name.removeprefix("asreview_tag_").replace("_", ": ", 1)
        for name, cell in cells.items()
        if name.startswith("asreview_tag_") and meaning_of(cell) is Decision.RELEVANT
    ]
    return Annotation("\n".join(notes), _tags(tags), _order(cells, "asreview_time"))


def _own_note(notes: str) -> ToolState | None:
    start = _OWN_NOTE.search(notes)
    if start is None:
        return None
    written = notes[start.end() :]
    if start[0].startswith("<p>"):  # Zotero keeps notes as HTML
        written = plain_text("<p>" + written)
    try:
        state = json.JSONDecoder(strict=False).raw_decode(written)[0]
    except (ValueError, RecursionError):
        return None
    cells = {name: clean(str(value)) for name, value in state.items() if value is not None}
    newer = _ASREVIEW_LABEL.search(re.sub(r"tartui: \{.*", "", notes))
    decision = (meaning_of(newer[1]) if newer else None) or meaning_of(cells.get("decision", ""))
    tags = _tags(state["tags"]) if isinstance(state.get("tags"), list) else ()
    annotation = Annotation(cells.get("note", ""), tags, _order(cells, "rank"))
    return replace(_own_state(cells, decision, annotation), id=cells.get("id", ""))


def _rayyan(notes: str) -> ToolState:
    """Reviewers who disagree make a maybe, with their votes as its note."""
    parts = dict(_RAYYAN_PART.findall(notes))
    votes = _RAYYAN_VOTE.findall(parts.get("RAYYAN-INCLUSION", ""))
    decisions = {decision for _, vote in votes if (decision := meaning_of(vote))}
    remarks = [
        text.replace('\\"', '"').replace("\\n", "\n")
        for text, is_name in _RAYYAN_NOTE.findall(parts.get("USER-NOTES", ""))
        if not is_name
    ]
    if len(decisions) > 1:
        decisions = {Decision.MAYBE}
        remarks.insert(0, "In Rayyan: " + ", ".join(f"{who} {vote.lower()}" for who, vote in votes))
    listed = f"{parts.get('RAYYAN-LABELS', '')},{parts.get('RAYYAN-EXCLUSION-REASONS', '')}"
    annotation = Annotation("\n".join(remarks), _tags(listed.split(",")))
    return ToolState("Rayyan", next(iter(decisions), None), annotation)


def _tags(names: list[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (one_line(str(name)) for name in names))))


def _order(cells: dict[str, str], name: str) -> float | None:
    """A rank, or a time as a number or a date."""
    if cell := cells.get(name):
        with suppress(ValueError):
            return float(cell.replace(",", "."))
        with suppress(ValueError):
            return datetime.fromisoformat(cell).replace(tzinfo=UTC).timestamp()
    return None
