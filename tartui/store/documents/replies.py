"""Which mail answers which, by Message-ID and In-Reply-To."""

import re
from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from tartui.model.document import Relation

_MESSAGE_ID = re.compile(r"<([^<>]+)>")
# Mails with one Message-ID are copies, and a reply is related to the first of them.
_RELATE_REPLIES = f"""
    INSERT OR IGNORE INTO relations (document, relation, other)
    SELECT document, '{Relation.REPLY_TO}', answered FROM (
        SELECT min(document) answered FROM message_ids WHERE message_id = ?1 AND role = 'own'
    ), message_ids
    WHERE message_id = ?1 AND role = 'answers' AND document != answered
      AND document >= iif(answered >= ?2, 0, ?2)"""


def relate_replies(connection: Connection, mails: Iterable[tuple[int, Mapping[str, str]]]) -> None:
    """Takes the rows and headers of the newest mails. A reply may come before what it answers."""
    named = [
        (message_id, role, row)
        for row, headers in mails
        for header, role in (("Message-ID", "own"), ("In-Reply-To", "answers"))
        for message_id in message_ids(headers.get(header, ""))
    ]
    connection.executemany("INSERT OR IGNORE INTO message_ids VALUES (?, ?, ?)", named)
    first = min((row for _, _, row in named), default=0)
    connection.executemany(_RELATE_REPLIES, {(message_id, first) for message_id, _, _ in named})


def message_ids(header: str) -> list[str]:
    """Older programs write words around them, fold them, or leave the brackets off."""
    found = ("".join(each.split()) for each in _MESSAGE_ID.findall(header) or [header.strip("<>")])
    return list(filter(None, found))
