"""Recording and correcting the search behind a source, in a way that copies can merge."""

from collections.abc import Mapping
from typing import Any

from tartui.model.clock import time_after
from tartui.model.errors import TartuiError
from tartui.model.search import FIELDS
from tartui.model.source import Source
from tartui.model.text import one_line
from tartui.store import events
from tartui.store.project import Project

_SHOWN = 60


def check_round(project: Project, number: int) -> None:
    """A source can go to an earlier round, the present one or the next."""
    highest = project.sources.present_round() + bool(project.count())
    if number > highest:
        raise TartuiError(f"no round {number}. The next new round would be {highest}")


def record_search(
    project: Project, number: int, label: str, given: Mapping[str, Any], reviewer: str = ""
) -> str:
    """Save and log the given fields. Returns what changed in words, if anything did."""
    with project.database.writing():
        source = project.sources.get(number)
        new = {name: value for name, value in given.items() if value != getattr(source, name)}
        if not new:
            return ""
        times = {name: time_after(source.search_edits.get(name)) for name in new}
        project.sources.update(number, **new, search_edits=source.search_edits | times)
        old = {name: getattr(source, name) for name in new}
        words = ", ".join(_in_words(name, old[name], new[name]) for name in new)
        action, summary = events.Action.SEARCH_RECORDED, f"{label}: {words}."
        events.record(project.database, action, summary, "", reviewer, file=label, old=old, new=new)
    return words


def _in_words(field: str, old: object, new: object) -> str:
    name = field.replace("_", " ")
    if field == "round":
        return f"moved from round {old} to round {new}"
    if not new:
        return f"{name} removed"
    return f"{name} changed from {_short(old)} to {_short(new)}" if old else f"{name} {_short(new)}"


def _short(value: object) -> str:
    text = one_line(str(value))
    return f"“{text[:_SHOWN]}…”" if len(text) > _SHOWN else f"“{text}”"


def take_later_search(project: Project, number: int, theirs: Source) -> None:
    """Field by field, the later edit holds, and any edit holds over what nobody gave."""
    ours = project.sources.get(number)

    def state(source: Source, name: str) -> tuple[str, Any]:
        return source.search_edits.get(name, ""), getattr(source, name)

    if later := [name for name in FIELDS if state(theirs, name) > state(ours, name)]:
        times = {name: time for name, time in theirs.search_edits.items() if name in later}
        values = {name: getattr(theirs, name) for name in later}
        project.sources.update(number, **values, search_edits=ours.search_edits | times)
