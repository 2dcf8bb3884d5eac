"""What was done to a project besides labelling, for the audit log and for merges."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from tartui.model.clock import now
from tartui.store.database import Database


class Action(StrEnum):
    IMPORTED = "imported"
    READ_AGAIN = "read again"
    READ_BY_OCR = "read by OCR"
    RELINKED = "relinked"
    WITHDRAWN = "withdrawn"
    RESTORED = "restored"
    SEARCH_RECORDED = "search recorded"
    ROUND_OPENED = "round opened"
    FETCHED = "fetched"
    CORRECTED = "corrected"
    FEED_FAILED = "feed failed"
    NEWSLETTER_ISSUED = "newsletter issued"
    ABSTRACT_PASTED = "abstract pasted"
    DUPLICATES_FOUND = "duplicates found"
    DUPLICATES_MERGED = "duplicates merged"
    DUPLICATES_PARTED = "duplicates parted"
    DUPLICATES_UNDONE = "choice on duplicates undone"
    PDF_ATTACHED = "PDF attached"
    PDF_SET_ASIDE = "PDF set aside"
    REPORTS_LINKED = "reports linked"
    REPORT_UNLINKED = "report unlinked"
    TOPIC_CHANGED = "topic changed"
    SAMPLE_DRAWN = "sample drawn"
    MODEL_ASKED = "language model asked"
    MODEL_ANSWERED = "language model answered"
    SUGGESTIONS_SHOWN = "suggestions shown"
    CUSTODY = "custody recorded"
    PRODUCED = "produced"
    COPY_MERGED = "copy merged"
    LOG_BEGAN = "log began"  # in a project from before the log


@dataclass(frozen=True)
class Event:
    """`details["summary"]` says it in a sentence. `key` is the same in every copy."""

    action: Action
    details: dict[str, Any]
    topic: str = ""
    reviewer: str = ""
    time: str = field(default_factory=now)
    key: str = field(default_factory=lambda: os.urandom(16).hex())


def record(
    database: Database,
    action: Action,
    summary: str,
    topic: str = "",
    reviewer: str = "",
    **details: Any,
) -> None:
    """Call it in the transaction that makes the change, so that neither stands alone."""
    save_events(database, [Event(action, {"summary": summary, **details}, topic, reviewer)])


def save_events(database: Database, events: Iterable[Event]) -> None:
    """Those that the project holds already are passed over."""
    database.write_many(
        "INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        ((e.key, e.time, e.action, e.topic, e.reviewer, json.dumps(e.details)) for e in events),
    )


def load_events(database: Database) -> list[Event]:
    """In the order in which the project learnt of them."""
    sql = "SELECT action, details, topic, reviewer, time, key FROM events ORDER BY id"
    return [
        Event(Action(action), json.loads(details), *rest)
        for action, details, *rest in database.read(sql)
    ]
