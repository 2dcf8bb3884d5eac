"""Changes of a topic's wording, plan, settings and scope, and their record in the log."""

from dataclasses import asdict, replace
from typing import Any

from tartui.model.plan import Plan
from tartui.model.text import counted
from tartui.review.strategy import Strategy
from tartui.store.database import Database
from tartui.store.events import Action, Event, load_events, record
from tartui.store.topics import DEFAULT, Topic, load_scope, load_topic, spelled, update_topic

WORDING = ("criteria", "keywords")
PLANNED = tuple(vars(Plan()))


def change_topic(database: Database, topic: Topic, reviewer: str = "", **changes: Any) -> None:
    """Save the named attributes, and log those that really change."""
    reviewer = "" if reviewer == DEFAULT else reviewer
    with database.writing():
        stored = load_topic(database, topic.name)
        for what, new in changes.items():
            if (old := getattr(stored, what)) != new:
                _log_change(database, topic, reviewer, what, old, new)
        update_topic(database, topic, **changes)


def change_plan(database: Database, topic: Topic, reviewer: str = "", **changes: Any) -> None:
    """Save the named parts of the plan. Each is logged apart, so that copies merge part by part."""
    with database.writing():
        stored = load_topic(database, topic.name).plan
        plan = replace(stored, **changes)
        for what, new in changes.items():
            if (old := getattr(stored, what)) != new:
                _log_change(
                    database, topic, "" if reviewer == DEFAULT else reviewer, what, old, new
                )
        update_topic(database, topic, plan=plan)


def _log_change(
    database: Database, topic: Topic, reviewer: str, what: str, old: Any, new: Any
) -> None:
    details: dict[str, Any] = {"changed": [what]}
    if what in (*WORDING, *PLANNED):
        details["replaces"] = [edit.key for edit in last_edits(database, topic, what)]
        name = what.replace("_", " ")
        summary = f"Changed the {name} from “{_shown(old)}” to “{_shown(new)}”"
        if what.endswith("pilot"):
            summary = f"Set the {name} to {counted(len(new), 'record')}"
        elif what == "score_column" and not new:
            summary = f"Dropped the {name} “{old}”"
        elif not old:
            summary = f"Set the {name} to “{_shown(new)}”"
    elif what == "settings":
        before = asdict(Strategy(**old))
        new = {name: value for name, value in new.items() if value != before[name]}
        old, details["changed"] = {name: before[name] for name in new}, list(new)
        steps = (f"{name} from {_shown(old[name])} to {_shown(new[name])}" for name in new)
        summary = f"Changed the settings: {', '.join(steps)}"
    else:
        old, new = _scope_in_words(database, old), _scope_in_words(database, new)
        summary = f"Changed the limit from {old} to {new}"
    if details["changed"]:
        details |= {"what": what, "old": old, "new": new}
        record(database, Action.TOPIC_CHANGED, summary, topic.name, reviewer, **details)


def _shown(setting: object) -> object:
    if isinstance(setting, list):
        return "; ".join(map(str, setting))
    return "the default" if setting is None else setting


def _scope_in_words(database: Database, number: int | None) -> str:
    if number is None:
        return "all documents"
    scope = load_scope(database, number)
    return f"{scope.description} ({counted(len(scope.rows), 'document')})".strip()


def last_edits(database: Database, topic: Topic, what: str) -> list[Event]:
    """The edits of a wording or a part of the plan that no later one replaced."""
    edits = [
        event
        for event in load_events(database)
        if event.action is Action.TOPIC_CHANGED
        and event.details["what"] == what
        and spelled(event.topic, [topic.name])
    ]
    replaced = {key for edit in edits for key in edit.details["replaces"]}
    return [edit for edit in edits if edit.key not in replaced]
