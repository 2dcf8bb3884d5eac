"""The append-only record of decisions: entries into and out of the project file."""

import json
import os
import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from tartui.model.clock import now
from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.lineage import Fork
from tartui.model.ledger.view import LedgerView
from tartui.model.stage import Stage
from tartui.store.database import Database
from tartui.store.documents.rows import groups_with
from tartui.store.project import Project, withdrawn_rows
from tartui.store.topics import load_plan, reviewer_id

_DECISIONS: dict[str | None, Decision] = {decision.value: decision for decision in Decision}
_ORIGINS = {origin.value: origin for origin in Origin}
_COLUMNS = """decision, origin, note, tags, batch, ranker, scope, undoes, id, time, action, key,
              public, reason"""


class Ledger(LedgerView):
    """A view that learns of every entry, its own too, by `sync`."""

    def __init__(
        self,
        database: Database,
        topic: int,
        reviewer: str | None = None,
        heads: Mapping[int, int] | None = None,
        stage: Stage = Stage.SCREENING,
    ) -> None:
        super().__init__(reviewer, heads, read_forks(database), withdrawn_rows(database))
        self._database, self._topic, self.stage = database, topic, stage
        self.revision = 0
        self._wording = cache(load_plan(database, topic).wording)

    def sync(self, until: str | None = None) -> set[int]:
        """Read the entries made since the last call; returns the heads that they touch."""
        entries = read_entries(self._database, self._topic, self.revision, stage=self.stage)
        if entries:
            self.revision = entries[-1].id
        for entry in entries:
            if entry.reason:
                entry.reason = self._wording(entry.reason)
        return self.take(entries if until is None else (e for e in entries if e.time <= until))


def load_ledger(
    project: Project,
    topic: int,
    reviewer: str | None = None,
    until: str | None = None,
    stage: Stage = Stage.SCREENING,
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
    stage: Stage = Stage.SCREENING,
) -> list[Entry]:
    """A topic's entries as they were written: everyone's, the undone and the undoing too."""
    condition = "id > ? AND topic = ? AND origin = coalesce(?, origin)"
    return _read(database, stage, condition, (after, topic, origin))


def _read(
    database: Database, stage: Stage, condition: str, values: Sequence[object]
) -> list[Entry]:
    sql = f"""SELECT document, (SELECT name FROM reviewers WHERE id = reviewer), {_COLUMNS},
                  (SELECT group_concat(part || ' ' || replaced) FROM replacements WHERE entry = id)
              FROM decisions WHERE {condition} AND stage = ? ORDER BY id"""
    return [
        Entry(row, reviewer, _DECISIONS.get(decision), _ORIGINS[how], note,
              () if tags == "[]" else tuple(json.loads(tags)), batch, ranker, scope, undoes,
              number, time, action, key, public == 1, reason, stage,
              _ids(replaced, "label") if replaced else (),
              _ids(replaced, "note") if replaced else ())
        for (row, reviewer, decision, how, note, tags, batch, ranker, scope, undoes,
             number, time, action, key, public, reason, replaced)
        in database.read(sql, (*values, stage))
    ]  # fmt: skip


def _ids(replaced: str, wanted: str) -> tuple[int, ...]:
    """From a list such as "label 4,note 7"."""
    pairs = map(str.split, replaced.split(","))
    return tuple(int(number) for part, number in pairs if part == wanted)


def reasons_given(database: Database, topic: int) -> list[str]:
    """As they were written, on labels that are not undone."""
    sql = """SELECT DISTINCT reason FROM decisions WHERE topic = ?1 AND reason != '' AND id NOT IN (
                 SELECT undoes FROM decisions WHERE topic = ?1 AND undoes NOT NULL)"""
    return [reason for (reason,) in database.read(sql, (topic,))]


def ledgers_held(database: Database, rows: Sequence[int] | None = None) -> list[tuple[int, Stage]]:
    """Each topic and stage that has entries, on any documents or on these."""
    sql, values = "SELECT DISTINCT topic, stage FROM decisions", list[str]()
    if rows is not None:
        sql += " WHERE document IN (SELECT value FROM json_each(?))"
        values.append(json.dumps(rows))
    return [(topic, Stage(stage)) for topic, stage in database.read(sql, values)]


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
    entries = [entry.copy() for entry in entries]
    keys = struct.unpack(f"{len(entries)}Q", os.urandom(8 * len(entries)))
    with database.writing():
        first, time = next_entry_id(database), now()
        action = first if one_action and len(entries) > 1 else None
        for position, entry in enumerate(entries):
            entry.id, entry.key = first + position, keys[position] >> 1  # SQLite's are signed
            entry.time, entry.action = entry.time or time, action or entry.action
        _relate(database, topic, entries)
        insert_entries(database, topic, entries)


def _relate(database: Database, topic: int, entries: list[Entry]) -> None:
    """Fill in what each replaces. That is nothing for the only entry on a lone document."""
    counts = Counter(int(entry.row) for entry in entries)
    sql = """SELECT value FROM json_each(?1) WHERE
             EXISTS (SELECT 1 FROM decisions WHERE document = value AND topic = ?2)
             OR EXISTS (SELECT 1 FROM documents WHERE duplicate_of = value)
             OR (SELECT duplicate_of FROM documents WHERE row = value) NOT NULL"""
    rows = {row for (row,) in database.read(sql, (json.dumps(list(counts)), topic))}
    rows.update(row for row, count in counts.items() if count > 1)
    views: dict[Stage, LedgerView] = {}
    for entry in entries:
        if entry.row in rows:
            if entry.stage not in views:
                views[entry.stage] = _view_of(database, topic, entry.stage, rows)
            views[entry.stage].relate(entry)
            views[entry.stage].take([entry])


def _view_of(database: Database, topic: int, stage: Stage, rows: set[int]) -> LedgerView:
    """The team's view of just these documents' groups."""
    heads = {row: head for head, *copies in groups_with(database, rows) for row in copies}
    entries = entries_on(database, topic, stage, [*rows, *heads, *heads.values()])
    view = LedgerView(None, heads, read_forks(database) if entries else ())
    view.take(entries)
    return view


def entries_on(database: Database, topic: int, stage: Stage, rows: Sequence[int]) -> list[Entry]:
    """Those on these documents, with all that they replace."""
    condition = """topic = ? AND id IN (
        WITH RECURSIVE held AS (
            SELECT id FROM decisions WHERE document IN (SELECT value FROM json_each(?))
            UNION SELECT replaced FROM replacements JOIN held ON entry = held.id
        ) SELECT id FROM held)"""
    return _read(database, stage, condition, (topic, json.dumps(rows)))


def insert_entries(database: Database, topic: int, entries: Sequence[Entry]) -> None:
    """Store entries just as they are, with their ids and keys."""
    # The sqlite3 module is slow to bind None and enums, so they go as '' and plain strings.
    sql = f"""INSERT INTO decisions (document, reviewer, {_COLUMNS}, stage, topic)
              VALUES (?, ?, nullif(?, ''), ?, ?, ?, nullif(?, ''), ?, nullif(?, ''), nullif(?, ''),
                      ?, ?, nullif(?, ''), ?, ?, ?, ?, ?)"""
    with database.writing() as connection:
        reviewers = {name: reviewer_id(database, name) for name in {e.reviewer for e in entries}}
        connection.executemany(
            sql,
            (
                (e.row, reviewers[e.reviewer], str(e.decision or ""), str(e.origin), e.note,
                 json.dumps(e.tags) if e.tags else "[]", "" if e.batch is None else e.batch,
                 e.ranker, e.scope or "", e.undoes or "", e.id, e.time, e.action or "", e.key,
                 int(e.public), e.reason, str(e.stage), topic)
                for e in entries
            ),
        )  # fmt: skip
        save_replacements(database, entries)


def save_replacements(database: Database, entries: Iterable[Entry]) -> None:
    """Add to what the stored entries with these ids replace and rewrite."""
    if rows := [row for e in entries if e.replaces or e.rewrites for row in e.replacements()]:
        with database.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO replacements VALUES (?, ?, ?)", rows)
