"""The ledger's part of the migration from format 2.

Keys follow from the content, so that copies upgraded apart know their common past.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from sqlite3 import Connection

from tartui.model.document import Decision, Origin
from tartui.model.entry import Entry
from tartui.model.groups import Link, LinkState, amendments
from tartui.model.view import LedgerView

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
        part TEXT NOT NULL,  -- label or note
        replaced INTEGER NOT NULL REFERENCES decisions,
        PRIMARY KEY (entry, part, replaced)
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
_NO_NOTES = {Origin.MACHINE, Origin.VALIDATION}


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
    """Work out what each replaced, by the rules under which it was made."""
    team, by_id = LedgerView(None, heads), {entry.id: entry for entry in entries}
    _relate_imports([entry for entry in entries if entry.origin is Origin.IMPORTED], heads)
    for entry in entries:
        if entry.undoes is not None:
            entry.origin = by_id[entry.undoes].origin
        elif entry.origin is not Origin.IMPORTED:
            _relate(entry, team)
        team.take([entry])


def _relate_imports(imports: list[Entry], heads: dict[int, int]) -> None:
    """The last one stood, unless a merge had filed it under another name."""
    labelled: defaultdict[tuple[int, str], list[Entry]] = defaultdict(list)
    noted: dict[int, int] = {}
    for entry in imports:
        if entry.decision:
            earlier = labelled[heads.get(entry.row, entry.row), entry.reviewer]
            if earlier and earlier[0].decision is not entry.decision:
                entry.replaces = tuple(e.id for e in earlier)
                earlier.clear()
            earlier.append(entry)
        if entry.note or entry.tags:
            entry.rewrites = (noted[entry.row],) if entry.row in noted else ()
            noted[entry.row] = entry.id


def _relate(entry: Entry, team: LedgerView) -> None:
    """An old entry holds a document's whole state: the label, note and tags that its maker saw."""
    if entry.origin not in _AT_FIRST_SIGHT:
        team.relate(entry)
    if entry.origin in _NO_NOTES:
        return
    history = team.history(entry.row)
    if entry.is_vote:  # whoever settled a conflict could change the outcome with a plain label
        own = (e for e in history if e.reviewer == entry.reviewer and e.id not in entry.replaces)
        entry.replaces += tuple(e.id for e in own if e.origin is Origin.RESOLVED)
    if entry.note or entry.tags or entry.origin is not Origin.RESOLVED:
        entry.rewrites = tuple(e.id for e in team.notes(entry.row) if _rewrites(entry, e))
    if _is_note(entry, history):
        entry.origin = Origin.NOTED


def _rewrites(later: Entry, earlier: Entry) -> bool:
    """Whether whoever made the later entry had the earlier note before them, and kept or cut it."""
    own = earlier.reviewer == later.reviewer and earlier.origin is not Origin.IMPORTED
    seen = earlier.public or earlier.origin is Origin.IMPORTED
    if earlier.row == later.row and (own or (seen and later.origin is not Origin.RESOLVED)):
        return True
    same_hand = earlier.reviewer == later.reviewer or earlier.shared
    return same_hand and earlier.note in later.note and set(earlier.tags) <= set(later.tags)


def _is_note(entry: Entry, history: list[Entry]) -> bool:
    """A note on a labelled document was logged as a recheck. It keeps the label it repeated."""
    if entry.decision is None:
        return True
    shown = next((e for e in reversed(history) if e.shared or e.reviewer == entry.reviewer), None)
    if not shown or entry.origin is not Origin.RECHECKED or entry.decision is not shown.decision:
        return False
    return (entry.note, entry.tags) != (shown.note, shown.tags)


def _save(connection: Connection, entries: list[Entry]) -> None:
    sql = "UPDATE decisions SET key = ?, origin = ? WHERE id = ?"
    connection.executemany(sql, ((entry.key, entry.origin, entry.id) for entry in entries))
    rows = (row for entry in entries for row in entry.replacements())
    connection.executemany("INSERT INTO replacements VALUES (?, ?, ?)", rows)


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
        Link(one, other, LinkState(verdict), *rest)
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
