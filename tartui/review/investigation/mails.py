"""The headers that threads are built from."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from tartui.duplicates.envelope import instant
from tartui.store.database import Database
from tartui.store.documents.replies import message_ids
from tartui.store.documents.rows import cells_at

_COLUMNS = "row, title, date, fields, details"


class MailHead(NamedTuple):
    row: int
    subject: str
    sent: str  # in UTC; empty if it is not known
    message_id: str
    answers: list[str]  # the Message-IDs of its forerunners, the nearest first
    attachments: str  # as a load file lists them, which may not have brought them along


def mail_heads(database: Database, rows: Sequence[int]) -> Iterator[MailHead]:
    for row, subject, date, stored, details in cells_at(database, _COLUMNS, rows):
        fields = json.loads(stored)
        own, answered, references = (
            message_ids(fields.get(name, ""))
            for name in ("Message-ID", "In-Reply-To", "References")
        )
        answers = [each for each in dict.fromkeys(answered + references[::-1]) if each not in own]
        sent = _in_utc(fields.get("Date") or date)
        listed = (
            "" if "attachments_digest" in json.loads(details) else fields.get("Attachments", "")
        )
        yield MailHead(row, subject, sent, "".join(own[:1]), answers, listed)


def _in_utc(written: str) -> str:
    try:
        datetime.fromisoformat(time := instant(written))
    except ValueError:
        return ""
    return time
