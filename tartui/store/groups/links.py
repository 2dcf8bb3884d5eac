"""What is stored about duplicates: groups, the links between documents, and search keys."""

import json
import secrets
from collections.abc import Iterable, Sequence

from tartui.model.groups import Link, LinkState
from tartui.store.database import Database
from tartui.store.project import withdrawn_rows


def all_members(database: Database, row: int) -> list[int]:
    """The group that the document is in, head first, with its withdrawn records."""
    head = database.value("SELECT coalesce(duplicate_of, row) FROM documents WHERE row = ?", (row,))
    copies = database.read("SELECT row FROM documents WHERE duplicate_of = ?", (head,))
    return [head, *sorted(copy for (copy,) in copies)]


def members(database: Database, row: int) -> list[int]:
    """The group that the document is in, head first."""
    head, *copies = all_members(database, row)
    withdrawn = set(withdrawn_rows(database)) if copies else ()
    return [head, *(copy for copy in copies if copy not in withdrawn)]


def groups(database: Database, with_withdrawn: bool = False) -> dict[int, list[int]]:
    """The copies of each head."""
    found: dict[int, list[int]] = {}
    hidden = () if with_withdrawn else set(withdrawn_rows(database))
    sql = "SELECT duplicate_of, row FROM documents WHERE duplicate_of NOT NULL ORDER BY 1, 2"
    for head, row in database.read(sql):
        if row not in hidden:
            found.setdefault(head, []).append(row)
    return found


def links(database: Database, state: LinkState | None = None) -> list[Link]:
    return _links(database, "verdict = coalesce(?, verdict)", state)


def links_of(database: Database, rows: Iterable[int]) -> list[Link]:
    """Those with one end or both among these documents."""
    among = "IN (SELECT value FROM json_each(?))"
    listed = json.dumps(list(rows))
    return _links(database, f"one {among} OR other {among}", listed, listed)


def _links(database: Database, condition: str, *values: object) -> list[Link]:
    rows = database.read(f"SELECT * FROM duplicate_links WHERE {condition}", values)
    return [Link(one, other, LinkState(state), *rest) for one, other, state, *rest in rows]


def pairs(database: Database, state: LinkState = LinkState.DOUBTFUL) -> list[Link]:
    """A link between the heads of each two groups that are in doubt, or else kept apart."""
    sql = """
        SELECT min(a, b), max(a, b), max(iif(verdict = ?, reason, '')) FROM (
            SELECT coalesce(x.duplicate_of, one) a, coalesce(y.duplicate_of, other) b,
                   verdict, reason
            FROM duplicate_links JOIN documents x ON x.row = one JOIN documents y ON y.row = other
            WHERE verdict IN ('doubtful', 'apart')
        ) WHERE a != b GROUP BY 1, 2 HAVING max(verdict = 'apart') = (? = 'apart')"""
    found = database.read(sql, (state, state))
    withdrawn = set(withdrawn_rows(database))
    return [Link(a, b, state, why) for a, b, why in found if withdrawn.isdisjoint((a, b))]


def reasons(database: Database, rows: Sequence[int]) -> list[str]:
    """Why the members of a group are together."""
    sql = """
        WITH member AS (SELECT value FROM json_each(?))
        SELECT DISTINCT reason FROM duplicate_links
        WHERE one IN member AND +other IN member AND verdict IN ('same', 'merged')"""
    return [reason for (reason,) in database.read(sql, (json.dumps(list(rows)),))]


def save_links(database: Database, found: Iterable[Link]) -> None:
    """What a search has found. It gives way to a user's choice."""
    clause = """version + (version > 0 AND verdict != excluded.verdict)
                WHERE verdict NOT IN ('merged', 'apart')"""
    _upsert(database, found, 0, clause)


def change_links(database: Database, changed: Iterable[Link]) -> None:
    """These outweigh the present links, here and in every copy that holds those."""
    _upsert(database, changed, 1, "version + 1")


def _upsert(database: Database, new: Iterable[Link], version: int, next_version: str) -> None:
    database.write_many(
        f"""INSERT INTO duplicate_links VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (one, other) DO UPDATE
            SET verdict = excluded.verdict, reason = excluded.reason,
                version = {next_version}""",
        ((*link[:4], version, secrets.randbits(63)) for link in new),
    )


def copy_links(database: Database, copied: Iterable[Link]) -> None:
    sql = "INSERT OR REPLACE INTO duplicate_links VALUES (?, ?, ?, ?, ?, ?)"
    database.write_many(sql, copied)


def examined(database: Database, version: int) -> int:
    """How many documents, from the first, have been searched for duplicates."""
    sql = "SELECT max(end_row) FROM duplicate_keys WHERE version = ?"
    return int(database.value(sql, (version,)) or 0)


def load_keys(database: Database, version: int) -> bytes:
    sql = "SELECT keys FROM duplicate_keys WHERE version = ?"
    return b"".join(keys for (keys,) in database.read(sql, (version,)))


def save_keys(database: Database, end: int, version: int, keys: bytes) -> None:
    with database.writing() as connection:
        connection.execute("DELETE FROM duplicate_keys WHERE version != ?", (version,))
        connection.execute("INSERT INTO duplicate_keys VALUES (?, ?, ?)", (end, version, keys))
