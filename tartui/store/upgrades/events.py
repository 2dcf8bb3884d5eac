"""The start of the log of events in a project that is older than the log."""

import json
from sqlite3 import Connection

from tartui.model.clock import now
from tartui.model.text import counted
from tartui.store.upgrades.keys import content_key

_BEGAN = (
    "A project or copy from before the full log was upgraded. Of its past, only labels, notes, "
    "samples and the files that brought documents are known"
)


def upgrade_events(connection: Connection) -> None:
    sources = connection.execute(
        """SELECT time, name, count(*) FROM inputs i JOIN documents ON input = i.id
           GROUP BY i.id ORDER BY i.id"""
    ).fetchall()
    for number, (time, name, size) in enumerate(sources):
        summary = f"Added {counted(size, 'document')} from {name}"
        _log(connection, content_key(number, time, name), time, "imported", summary=summary)
    if sources:
        ledger = connection.execute("SELECT count(*), max(time) FROM decisions").fetchone()
        _log(connection, content_key(sources[-1], ledger), now(), "log began", summary=_BEGAN)
    _log_wording(connection)


def _log_wording(connection: Connection) -> None:
    """Later edits replace these events, which tells a merge that they are later."""
    for name, *texts in connection.execute(
        "SELECT name, criteria, keywords FROM topics ORDER BY id"
    ):
        for what, text in zip(("criteria", "keywords"), texts, strict=True):
            if text:
                key = content_key(name.casefold(), what, text)
                summary = f"At the upgrade the {what} were “{text}”"
                change = {"what": what, "new": text, "changed": [], "replaces": []}
                _log(connection, key, now(), "topic changed", name, summary=summary, **change)


def _log(
    connection: Connection, key: int, time: str, action: str, topic: str = "", **details: object
) -> None:
    sql = "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, '', ?)"
    connection.execute(sql, (f"{key:x}", time, action, topic, json.dumps(details)))
