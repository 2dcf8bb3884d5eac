"""Validation samples, stored so that they are drawn once and can be resumed."""

import json
from dataclasses import dataclass
from typing import Any

from tartui.model.clock import now
from tartui.store.database import Database


@dataclass(frozen=True)
class Sample:
    """`members` pairs each row with its stratum, in the order shown."""

    id: int
    time: str
    design: dict[str, Any]
    members: list[tuple[int, int]]


def save_sample(
    database: Database,
    topic: int,
    design: dict[str, Any],
    members: list[tuple[int, int]],
    time: str = "",
) -> Sample:
    time, stored = time or now(), json.dumps(design)
    sql = "INSERT INTO samples VALUES (NULL, ?, ?, ?, ?)"
    number = database.write(sql, (topic, time, stored, json.dumps(members)))
    return Sample(number, time, json.loads(stored), members)


def load_samples(database: Database, topic: int) -> list[Sample]:
    """Oldest first."""
    sql = "SELECT id, time, design, members FROM samples WHERE topic = ? ORDER BY time, id"
    return [
        Sample(number, time, json.loads(design), list(map(tuple, json.loads(members))))
        for number, time, design, members in database.read(sql, (topic,))
    ]


def last_entry_time(database: Database) -> str | None:
    """What a sample is drawn after. Merged entries may come from a clock that is ahead of ours."""
    time: str | None = database.value("SELECT max(time) FROM decisions")
    return time
