"""A family is a mail or file with all that is attached to it, at any depth."""

import json
from collections.abc import Iterable

import numpy as np

from tartui.model.arrays import Ints
from tartui.model.document import Relation
from tartui.store.database import Database
from tartui.store.documents.replies import message_ids

_ATTACHED = f"relation = '{Relation.ATTACHMENT_OF}' AND NOT removed"


def attachment_pairs(database: Database, size: int) -> list[tuple[int, int]]:
    """Each attachment's row, with its parent's."""
    sql = f"SELECT document, other FROM relations WHERE {_ATTACHED} AND max(document, other) < ?"
    return database.read(sql, (size,))


def family_tops(database: Database, size: int) -> Ints:
    """For each document, the one at the top of its family, or itself."""
    pairs, tops = attachment_pairs(database, size), np.arange(size)
    tops[[child for child, _ in pairs]] = [parent for _, parent in pairs]
    for _ in range(size.bit_length()):  # each turn doubles the depth that is reached
        tops = tops[tops]
    return tops


def with_families(database: Database, size: int, rows: Iterable[int]) -> list[int]:
    tops = family_tops(database, size)
    whole: list[int] = np.flatnonzero(np.isin(tops, tops[list(rows)])).tolist()
    return whole


def parents_of(database: Database, rows: Iterable[int]) -> list[int]:
    """Without withdrawn ones."""
    sql = f"""SELECT DISTINCT other FROM relations
              JOIN documents ON row = other JOIN inputs ON inputs.id = input
              WHERE document IN (SELECT value FROM json_each(?)) AND {_ATTACHED} AND NOT withdrawn
              ORDER BY other"""
    return [row for (row,) in database.read(sql, (json.dumps(list(rows)),))]


def attachments_of(database: Database, row: int) -> list[int]:
    sql = f"SELECT document FROM relations WHERE other = ? AND {_ATTACHED} ORDER BY document"
    return [child for (child,) in database.read(sql, (int(row),))]


def holds_mail(database: Database) -> bool:
    """Quick, as it looks only for mails with a Message-ID."""
    return bool(database.read("SELECT 1 FROM message_ids LIMIT 1"))


def mails_with_id(database: Database, header: str) -> list[int]:
    sql = "SELECT document FROM message_ids WHERE message_id = ? AND role = 'own'"
    return [row for each in message_ids(header) for (row,) in database.read(sql, (each,))]
