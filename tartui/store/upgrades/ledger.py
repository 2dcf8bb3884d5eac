"""Entries of formats 1 and 2 had no keys, and did not say what they replaced."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from sqlite3 import Connection

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.view import LedgerView
from tartui.store.upgrades.keys import content_key, document_keys

# A label of these origins was given to a document that showed none, so it replaced none.
_AT_FIRST_SIGHT = {Origin.RANKED, Origin.RANDOM, Origin.UNCERTAIN, Origin.SAMPLED, Origin.SEARCHED}
_NO_NOTES = {Origin.MACHINE, Origin.VALIDATION}


def upgrade_ledger(connection: Connection) -> None:
    sql = "SELECT sql FROM sqlite_master WHERE name = 'decisions_are_not_updated'"
    (guard,) = connection.execute(sql).fetchone()
    connection.execute("DROP TRIGGER decisions_are_not_updated")
    # In format 1, whose entries have the action 0, all reviewers saw all entries.
    connection.execute("UPDATE decisions SET public = 1, action = NULL WHERE action = 0")
    sql = "SELECT row, duplicate_of FROM documents WHERE duplicate_of NOT NULL"
    heads, contents = dict(connection.execute(sql)), document_keys(connection)
    for (topic,) in connection.execute("SELECT id FROM topics").fetchall():
        entries = list(_keyed(_old_entries(connection, topic), contents))
        _convert(entries, heads)
        _save(connection, entries)
    connection.execute(guard)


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
        content = content_key(contents[e.row], time, e.decision, e.note, e.tags, e.undoes is None)
        e.key = content_key(content, seen[content]) if seen[content] else content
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
