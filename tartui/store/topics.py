"""Review questions, their settings and limits, and reviewers."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from tartui.model.document import Origin
from tartui.model.errors import TartuiError
from tartui.model.plan import Plan
from tartui.model.stage import Stage
from tartui.model.text import one_line
from tartui.store.database import Database

DEFAULT = "default"


@dataclass
class Topic:
    id: int
    name: str
    criteria: str = ""
    keywords: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    scope: int | None = None
    plan: Plan = field(default_factory=Plan)


@dataclass(frozen=True)
class Scope:
    """The part of the collection that a review is limited to."""

    description: str
    rows: list[int]


def topic_names(database: Database) -> list[str]:
    return [name for (name,) in database.read("SELECT name FROM topics ORDER BY id")]


def everyone(database: Database) -> list[str]:
    """All who have been offered a batch or made an entry, in any topic."""
    return [name for (name,) in database.read("SELECT name FROM reviewers ORDER BY id")]


def reviewer_names(database: Database, topic: int) -> list[str]:
    """Those who have labelled for the topic, in the order in which they began."""
    sql = """SELECT name FROM decisions d JOIN reviewers r ON r.id = reviewer
             WHERE topic = ? AND stage = ? AND decision NOT NULL AND origin NOT IN (?, ?, ?)
             GROUP BY reviewer ORDER BY min(d.id)"""
    unread = (Origin.IMPORTED, Origin.MACHINE, Origin.VALIDATION)
    return [name for (name,) in database.read(sql, (topic, Stage.SCREENING, *unread))]


def has_begun(database: Database, topic: Topic, stage: Stage) -> bool:
    """Whether anybody has been offered a batch or made an entry at that stage."""
    sql = """SELECT EXISTS (SELECT 1 FROM batches WHERE topic = ?1 AND stage = ?2)
             OR EXISTS (SELECT 1 FROM decisions WHERE topic = ?1 AND stage = ?2)"""
    return bool(database.value(sql, (topic.id, stage)))


def load_topic(database: Database, name: str, create: bool = False) -> Topic:
    number = _named_row(database, "topics", name, create)
    if number is None:
        names = ", ".join(topic_names(database))
        raise TartuiError(f"{database.path}: no topic '{name}'. Its topics: {names}")
    sql = "SELECT name, criteria, keywords, settings, scope FROM topics WHERE id = ?"
    stored_name, criteria, keywords, settings, scope = database.read(sql, (number,))[0]
    agreed = load_plan(database, number)
    return Topic(number, stored_name, criteria, keywords, json.loads(settings), scope, agreed)


def load_plan(database: Database, topic: int) -> Plan:
    return Plan(**json.loads(database.value("SELECT plan FROM topics WHERE id = ?", (topic,))))


def update_topic(database: Database, topic: Topic, **changes: Any) -> None:
    """Save the named attributes only, so that another process's other changes stand."""
    with database.writing() as connection:
        for name, value in changes.items():
            stored = json.dumps(value, default=vars) if name in ("settings", "plan") else value
            connection.execute(f"UPDATE topics SET {name} = ? WHERE id = ?", (stored, topic.id))
    vars(topic).update(changes)


def reviewer_id(database: Database, name: str) -> int:
    return _named_row(database, "reviewers", name, create=True) or 0


def save_scope(database: Database, description: str, rows: Sequence[int]) -> int:
    """The id of the scope with just these rows; choosing it again resumes its evidence."""
    listed = json.dumps(sorted(rows))
    with database.writing() as connection:
        known = database.value("SELECT id FROM scopes WHERE documents = ?", (listed,))
        sql = "INSERT INTO scopes VALUES (NULL, ?, ?)"
        return int(known or connection.execute(sql, (description, listed)).lastrowid or 0)


def load_scope(database: Database, number: int) -> Scope:
    sql = "SELECT description, documents FROM scopes WHERE id = ?"
    description, rows = database.read(sql, (number,))[0]
    return Scope(description, json.loads(rows))


def spelled(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant. SQLite's NOCASE would fold ASCII letters only."""
    name = one_line(name)
    alike = [known for known in names if _folded(known) == _folded(name)]
    return name if name in alike else next(iter(alike), None)


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _named_row(database: Database, table: str, name: str, create: bool) -> int | None:
    name = one_line(name) or DEFAULT
    numbers: dict[str, int] = dict(database.read(f"SELECT name, id FROM {table} ORDER BY id"))
    if (number := numbers.get(spelled(name, numbers) or "")) or not create:
        return number
    with database.writing() as connection:
        connection.execute(f"INSERT OR IGNORE INTO {table} (name) VALUES (?)", (name,))
    return _named_row(database, table, name, create=False)
