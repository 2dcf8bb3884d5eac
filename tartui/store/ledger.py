"""The append-only record of decisions: entries into and out of the project file."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from random import Random

from tartui.model.clock import now
from tartui.model.document import Decision, Origin
from tartui.model.entry import SCREENING, Entry
from tartui.model.lineage import Fork
from tartui.model.view import LedgerView
from tartui.store.database import Database
from tartui.store.project import Project, withdrawn_rows
from tartui.store.topics import reviewer_id

_DECISIONS: dict[str | None, Decision] = {decision.value: decision for decision in Decision}
_ORIGINS = {origin.value: origin for origin in Origin}
_ID = attrgetter("id")
_COLUMNS = """document, reviewer, decision, origin, note, tags, batch, ranker, scope, undoes, id,
              time, action, key, public, reason"""


class Ledger(LedgerView):
    """A view that learns of every entry, its own too, by `sync`."""

    def __init__(
        self,
        database: Database,
        topic: int,
        reviewer: str | None = None,
        heads: Mapping[int, int] | None = None,
        stage: str = SCREENING,
    ) -> None:
        super().__init__(reviewer, heads, read_forks(database), withdrawn_rows(database))
        self._database, self._topic, self._stage = database, topic, stage
        self.revision = 0

    def sync(self, until: str | None = None) -> set[int]:
        """Read the entries made since the last call; returns the heads that they touch."""
        entries = read_entries(self._database, self._topic, self.revision, stage=self._stage)
        if entries:
            self.revision = entries[-1].id
        return self.take(entries if until is None else (e for e in entries if e.time <= until))


def load_ledger(
    project: Project,
    topic: int,
    reviewer: str | None = None,
    until: str | None = None,
    stage: str = SCREENING,
) -> Ledger:
    """A ledger that knows the project's duplicates, and the entries up to now or to that time."""
    ledger = Ledger(project.database, topic, reviewer, project.heads(project.count()), stage)
    ledger.sync(until)
    return ledger


def read_entries(
    database: Database,
    topic: int,
    after: int = 0,
    origin: Origin | None = None,
    stage: str = SCREENING,
) -> list[Entry]:
    """A topic's entries as they were written: everyone's, the undone and the undoing too."""
    condition = "id > ? AND topic = ? AND origin = coalesce(?, origin)"
    return _read(database, stage, condition, (after, topic, origin))


def _read(database: Database, stage: str, condition: str, values: Sequence[object]) -> list[Entry]:
    chosen, values = f"WHERE {condition} AND stage = ?", (*values, stage)
    rows = database.read(f"SELECT {_COLUMNS} FROM decisions {chosen} ORDER BY id", values)
    if not rows:
        return []
    names = dict(database.read("SELECT id, name FROM reviewers"))
    entries = [
        Entry(row, names[who], _DECISIONS.get(decision), _ORIGINS[how], note,
              () if tags == "[]" else tuple(json.loads(tags)), batch, ranker, scope, undoes,
              number, time, action, key, public == 1, reason, stage)
        for (row, who, decision, how, note, tags, batch, ranker, scope, undoes,
             number, time, action, key, public, reason) in rows
    ]  # fmt: skip
    sql = f"""SELECT entry, part, replaced FROM replacements JOIN decisions ON id = entry {chosen}
              AND entry BETWEEN ? AND ?"""
    for number, part, earlier in database.read(sql, (*values, entries[0].id, entries[-1].id)):
        entry = entries[bisect_left(entries, number, key=_ID)]
        if part == "label":
            entry.replaces += (earlier,)
        else:
            entry.rewrites += (earlier,)
    return entries


def ledgers_held(database: Database) -> list[tuple[int, str]]:
    """Each topic and stage that has entries."""
    return database.read("SELECT DISTINCT topic, stage FROM decisions")


def read_forks(database: Database) -> list[Fork]:
    sql = """SELECT heir.name, r.name, d.id FROM reviewers heir
             JOIN decisions d ON d.id = heir.continues JOIN reviewers r ON r.id = d.reviewer"""
    return [Fork(*row) for row in database.read(sql)]


def save_fork(database: Database, heir: str, last: int) -> None:
    with database.writing() as connection:
        sql = "UPDATE reviewers SET continues = ? WHERE id = ?"
        connection.execute(sql, (last, reviewer_id(database, heir)))


def next_entry_id(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(id), 0) + 1 FROM decisions"))


def append_entries(
    database: Database, topic: int, entries: Iterable[Entry], one_action: bool = False
) -> None:
    """Store new entries. Each gets a key, and replaces what its maker has before them.

    With `one_action`, a single undo takes all of them back.
    """
    entries = list(entries)
    with database.writing():
        first = next_entry_id(database)
        action = first if one_action and len(entries) > 1 else None
        insert_entries(database, topic, list(_completed(database, topic, entries, first, action)))


def _completed(
    database: Database, topic: int, entries: list[Entry], first: int, action: int | None
) -> Iterator[Entry]:
    rows, time, keys = {entry.row for entry in entries}, now(), Random()
    views = {stage: _view_of(database, topic, stage, rows) for stage in {e.stage for e in entries}}
    for number, given in enumerate(entries, first):
        entry = given.copy()
        entry.id, entry.key = number, keys.getrandbits(63)
        entry.time, entry.action = given.time or time, action or given.action
        view = views[entry.stage]
        view.relate(entry)
        view.take([entry])
        yield entry


def _view_of(database: Database, topic: int, stage: str, rows: set[int]) -> LedgerView:
    """The team's view of just these documents' groups."""
    sql = """SELECT row, duplicate_of FROM documents WHERE duplicate_of IN (
                 SELECT coalesce(duplicate_of, row) FROM documents
                 WHERE row IN (SELECT value FROM json_each(?)))"""
    heads = dict(database.read(sql, (json.dumps(list(map(int, rows))),)))
    members = json.dumps([*map(int, rows), *heads, *heads.values()])
    condition = """topic = ? AND id IN (
        WITH RECURSIVE held AS (
            SELECT id FROM decisions WHERE document IN (SELECT value FROM json_each(?))
            UNION SELECT replaced FROM replacements JOIN held ON entry = held.id
        ) SELECT id FROM held)"""
    entries = _read(database, stage, condition, (topic, members))
    view = LedgerView(None, heads, read_forks(database) if entries else ())
    view.take(entries)
    return view


def insert_entries(database: Database, topic: int, entries: Sequence[Entry]) -> None:
    """Store entries just as they are, with their ids and keys."""
    with database.writing() as connection:
        reviewers = {name: reviewer_id(database, name) for name in {e.reviewer for e in entries}}
        connection.executemany(
            f"INSERT INTO decisions ({_COLUMNS}, stage, topic) VALUES (?{', ?' * 17})",
            (
                (e.row, reviewers[e.reviewer], e.decision, e.origin, e.note,
                 json.dumps(e.tags) if e.tags else "[]", e.batch, e.ranker, e.scope, e.undoes,
                 e.id, e.time, e.action, e.key, int(e.public), e.reason, e.stage, topic)
                for e in entries
            ),
        )  # fmt: skip
        save_replacements(database, entries)


def save_replacements(database: Database, entries: Iterable[Entry]) -> None:
    """Add to what the stored entries with these ids replace and rewrite."""
    rows = (row for e in entries if e.replaces or e.rewrites for row in e.replacements())
    with database.writing() as connection:
        connection.executemany("INSERT OR IGNORE INTO replacements VALUES (?, ?, ?)", rows)
