"""The ledger's part of the migration from format 2.

Keys follow from the content, so that copies upgraded apart know their common past.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from sqlite3 import Connection

from tartui.documents import Decision, Origin
from tartui.model.entry import Entry
from tartui.model.groups import Link, Verdict, amendments
from tartui.model.view import View

_TABLES = [
    "DROP TRIGGER decisions_are_not_updated",
    "ALTER TABLE decisions ADD COLUMN key INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE decisions ADD COLUMN public INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE decisions ADD COLUMN stage TEXT NOT NULL DEFAULT 'screening'",
    "ALTER TABLE decisions ADD COLUMN reason TEXT NOT NULL DEFAULT ''",
    # In format 1, whose entries have the action 0, all reviewers saw all entries.
    "UPDATE decisions SET public = 1, action = NULL WHERE action = 0",
    "CREATE INDEX decisions_by_document ON decisions (document)",
    """CREATE TABLE replacements (
        entry INTEGER NOT NULL REFERENCES decisions,
        replaced INTEGER NOT NULL REFERENCES decisions,
        PRIMARY KEY (entry, replaced)
    ) WITHOUT ROWID""",
    "ALTER TABLE reviewers ADD COLUMN continues INTEGER REFERENCES decisions",
    "ALTER TABLE batches ADD COLUMN stage TEXT NOT NULL DEFAULT 'screening'",
    "ALTER TABLE duplicate_links ADD COLUMN version INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE duplicate_links ADD COLUMN key INTEGER NOT NULL DEFAULT 0",
    "UPDATE duplicate_links SET version = 1 WHERE verdict IN ('merged', 'apart')",
]
_APPEND_ONLY = [
    f"""CREATE TRIGGER {table}_are_not_{change.lower()}d BEFORE {change} ON {table}
        BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"""
    for table, change in (
        ("decisions", "UPDATE"),
        ("replacements", "UPDATE"),
        ("replacements", "DELETE"),
    )
]
# A label of these origins was given to a document that showed none, so it replaced none.
_AT_FIRST_SIGHT = {Origin.RANKED, Origin.RANDOM, Origin.UNCERTAIN, Origin.SAMPLED, Origin.SEARCHED}
_AS_WRITTEN = {Origin.IMPORTED, Origin.MACHINE, Origin.VALIDATION}


def upgrade_ledger(connection: Connection) -> None:
    for statement in _TABLES:
        connection.execute(statement)
    sql = "SELECT row, duplicate_of FROM documents WHERE duplicate_of NOT NULL"
    heads, contents = dict(connection.execute(sql)), _contents(connection)
    for topic, name in connection.execute("SELECT id, name FROM topics").fetchall():
        entries = list(_keyed(_old_entries(connection, topic), contents))
        _convert(entries, heads)
        _save(connection, entries)
        _log_wording(connection, topic, name)
    _upgrade_links(connection, heads, contents)
    for statement in _APPEND_ONLY:
        connection.execute(statement)


def _key(*content: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(content).encode()).digest()[:8]) >> 1


def _contents(connection: Connection) -> dict[int, int]:
    """A key for each document that has an entry or a link. Rows and ids differ between copies."""
    sql = """SELECT row, title, iif(text = '', authors || date, text) FROM documents WHERE row IN (
                 SELECT document FROM decisions UNION SELECT one FROM duplicate_links
                 UNION SELECT other FROM duplicate_links)"""
    return {
        row: _key(" ".join(f"{title} {text}".casefold().split()))
        for row, title, text in connection.execute(sql)
    }


def _old_entries(connection: Connection, topic: int) -> Iterator[Entry]:
    sql = """SELECT document, name, decision, origin, note, tags, undoes, d.id, time, public
             FROM decisions d JOIN reviewers r ON r.id = reviewer WHERE topic = ? ORDER BY d.id"""
    for row, name, word, how, note, tags, undoes, number, time, public in connection.execute(
        sql, (topic,)
    ):
        yield Entry(
            row, name, word and Decision(word), Origin(how), note, tuple(json.loads(tags)),
            undoes=undoes, id=number, time=time, public=bool(public),
        )  # fmt: skip


def _keyed(entries: Iterator[Entry], contents: dict[int, int]) -> Iterator[Entry]:
    """Without the reviewer and origin, which merges of format 2 changed.

    Those merges also took equal imports for one, whenever each was made.
    """
    seen: Counter[int] = Counter()
    for e in entries:
        time = "" if e.origin is Origin.IMPORTED else e.time
        content = _key(contents[e.row], time, e.decision, e.note, e.tags, e.undoes is None)
        e.key = _key(content, seen[content]) if seen[content] else content
        seen[content] += 1
        yield e


def _convert(entries: list[Entry], heads: dict[int, int]) -> None:
    """An old entry held a document's whole state. Keep of each the part that it changed."""
    team, by_id = View(None, heads), {entry.id: entry for entry in entries}
    own = {name: View(name, heads) for name in {entry.reviewer for entry in entries}}
    for entry in entries:
        if entry.undoes is not None:
            entry.origin = by_id[entry.undoes].origin
        elif entry.origin not in _AS_WRITTEN:
            _separate(entry, own[entry.reviewer].latest(entry.row))
        if entry.origin not in _AT_FIRST_SIGHT:
            entry.replaces = team.to_replace(entry)
        seen_by_all = entry.shared or entry.undoes is not None
        for view in (team, *(own.values() if seen_by_all else [own[entry.reviewer]])):
            view.take([entry])


def _separate(entry: Entry, shown: Entry | None) -> None:
    """Make it a note if it changed only what was noted, or else a label without the old note."""
    if entry.decision is None or (
        shown
        and entry.origin is Origin.RECHECKED
        and entry.decision is shown.decision
        and (entry.note, entry.tags) != (shown.note, shown.tags)
    ):
        entry.decision, entry.origin = None, Origin.NOTED
    elif shown and (shown.note or shown.tags):
        entry.note, entry.tags = "", ()


def _save(connection: Connection, entries: list[Entry]) -> None:
    connection.executemany(
        "UPDATE decisions SET key = ?, decision = ?, origin = ?, note = ?, tags = ? WHERE id = ?",
        ((e.key, e.decision, e.origin, e.note, json.dumps(e.tags), e.id) for e in entries),
    )
    pairs = ((entry.id, earlier) for entry in entries for earlier in entry.replaces)
    connection.executemany("INSERT INTO replacements VALUES (?, ?)", pairs)


def _log_wording(connection: Connection, topic: int, name: str) -> None:
    """Later edits replace these events, which tells a merge that they are later."""
    time = datetime.now(UTC).isoformat(timespec="milliseconds")
    sql = "SELECT criteria, keywords FROM topics WHERE id = ?"
    texts = connection.execute(sql, (topic,)).fetchone()
    for what, text in zip(("criteria", "keywords"), texts, strict=True):
        if text:
            summary = f"At the upgrade the {what} were “{text}”"
            details = {"summary": summary, "what": what, "new": text, "changed": [], "replaces": []}
            connection.execute(
                "INSERT INTO events VALUES (NULL, ?, ?, 'topic changed', ?, '', ?)",
                (f"{_key(name.casefold(), what, text):x}", time, name, json.dumps(details)),
            )


def _upgrade_links(connection: Connection, heads: dict[int, int], contents: dict[int, int]) -> None:
    """Groups follow from the links now, and an old group may have lost the record that held it."""
    links = [
        Link(one, other, Verdict(verdict), *rest)
        for one, other, verdict, *rest in connection.execute("SELECT * FROM duplicate_links")
    ]
    members = defaultdict(list)
    for row, head in heads.items():
        members[head].append(row)
    single = {row for link in links for row in link[:2]} - heads.keys() - members.keys()
    groups = [[head, *rest] for head, rest in members.items()] + [[row] for row in single]
    links += [link._replace(version=link.version + 1) for link in amendments(groups, links)]
    connection.executemany(
        "INSERT OR REPLACE INTO duplicate_links VALUES (?, ?, ?, ?, ?, ?)",
        ((*link[:5], _key(sorted(contents.get(row, 0) for row in link[:2]))) for link in links),
    )
