"""What is stored about duplicates: groups, the links between documents, and search keys."""

import json
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from tartui.documents import Document
from tartui.store.database import Database

_CHUNK = 2_000


class Verdict(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    MERGED = "merged"  # by the user
    APART = "apart"  # by the user


class Link(NamedTuple):
    """`one` is the lower row."""

    one: int
    other: int
    verdict: Verdict
    reason: str


def members(database: Database, row: int) -> list[int]:
    """The group that the document is in, head first."""
    head = database.value("SELECT coalesce(duplicate_of, row) FROM documents WHERE row = ?", (row,))
    copies = database.read("SELECT row FROM documents WHERE duplicate_of = ?", (head,))
    return [head, *sorted(copy for (copy,) in copies)]


def groups(database: Database) -> dict[int, list[int]]:
    """The copies of each head."""
    found: dict[int, list[int]] = {}
    sql = "SELECT duplicate_of, row FROM documents WHERE duplicate_of NOT NULL ORDER BY 1, 2"
    for head, row in database.read(sql):
        found.setdefault(head, []).append(row)
    return found


def links(database: Database, verdict: Verdict) -> list[Link]:
    sql = "SELECT one, other, reason FROM duplicate_links WHERE verdict = ?"
    return [Link(one, other, verdict, why) for one, other, why in database.read(sql, (verdict,))]


def heads(database: Database) -> list[int]:
    sql = "SELECT DISTINCT duplicate_of FROM documents WHERE duplicate_of NOT NULL ORDER BY 1"
    return [head for (head,) in database.read(sql)]


def pairs(database: Database, verdict: Verdict = Verdict.DOUBTFUL) -> list[Link]:
    """A link between the heads of each two groups that are in doubt, or else kept apart."""
    sql = """
        SELECT min(a, b), max(a, b), max(iif(verdict = ?, reason, '')) FROM (
            SELECT coalesce(x.duplicate_of, one) a, coalesce(y.duplicate_of, other) b,
                   verdict, reason
            FROM duplicate_links JOIN documents x ON x.row = one JOIN documents y ON y.row = other
            WHERE verdict IN ('doubtful', 'apart')
        ) WHERE a != b GROUP BY 1, 2 HAVING max(verdict = 'apart') = (? = 'apart')"""
    found = database.read(sql, (verdict, verdict))
    return [Link(one, other, verdict, why) for one, other, why in found]


def reasons(database: Database, rows: Sequence[int]) -> list[str]:
    """Why the members of a group are together."""
    sql = """
        WITH member AS (SELECT value FROM json_each(?))
        SELECT DISTINCT reason FROM duplicate_links
        WHERE one IN member AND +other IN member AND verdict IN ('same', 'merged')"""
    return [reason for (reason,) in database.read(sql, (json.dumps(list(rows)),))]


def save_links(database: Database, new: Iterable[Link]) -> None:
    with database.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO duplicate_links VALUES (?, ?, ?, ?)", new)


def citations(database: Database, rows: Sequence[int]) -> Iterator[tuple[int, Document]]:
    """Documents without their original fields, which are slow to read and not compared."""
    sql = """SELECT row, id, title, text, file, page, source, section, date, authors, details
             FROM documents WHERE row IN (SELECT value FROM json_each(?))"""
    for start in range(0, len(rows), _CHUNK):
        wanted = json.dumps(list(rows[start : start + _CHUNK]))
        for row, *plain, details in database.read(sql, (wanted,)):
            document = Document(*plain)
            document.details = json.loads(details)
            yield row, document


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
