"""The start of the log of events in a project that is older than the log."""

import hashlib
import json
from datetime import UTC, datetime
from sqlite3 import Connection

from tartui.model.text import counted

_BEGAN = (
    "A project or copy from before the full log was upgraded. Of its past, only labels, notes, "
    "samples and the files that brought documents are known"
)


def upgrade_events(connection: Connection) -> None:
    """Keys follow from the content, so that copies upgraded apart share their common past."""
    inputs = connection.execute(
        """SELECT time, name, count(*) FROM inputs i JOIN documents ON input = i.id
           GROUP BY i.id ORDER BY i.id"""
    ).fetchall()
    if not inputs:
        return
    events = [
        (_key(number, time, name), time, "imported", f"Added {counted(n, 'document')} from {name}")
        for number, (time, name, n) in enumerate(inputs)
    ]
    ledger = connection.execute("SELECT count(*), max(time) FROM decisions").fetchone()
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    events.append((_key(inputs[-1], ledger), now, "log began", _BEGAN))
    connection.executemany(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, '', '', ?)",
        ((*head, json.dumps({"summary": summary})) for *head, summary in events),
    )


def _key(*content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]
