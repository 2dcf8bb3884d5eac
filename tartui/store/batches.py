"""Batches, stored so that they keep their members across restarts."""

import json
from dataclasses import dataclass

from tartui.documents import Origin
from tartui.store.database import Database
from tartui.store.topics import Topic, reviewer_id


@dataclass(frozen=True)
class Batch:
    number: int
    ranker: str
    members: dict[int, Origin]


def save_batch(
    database: Database, topic: Topic, reviewer: str, ranker: str, members: dict[int, Origin]
) -> Batch:
    with database.writing() as connection:
        sql = "SELECT coalesce(max(number), 0) + 1 FROM batches WHERE topic = ?"
        number = database.value(sql, (topic.id,))
        connection.execute(
            """INSERT INTO batches (topic, reviewer, scope, number, ranker, members)
               VALUES (?, ?, ?, ?, ?, ?)""",
            (topic.id, reviewer_id(database, reviewer), topic.scope, number, ranker,
             json.dumps(list(members.items()))),
        )  # fmt: skip
    return Batch(number, ranker, members)


def load_batches(database: Database, topic: Topic, reviewer: str) -> list[Batch]:
    """The reviewer's batches under the topic's present scope, oldest first."""
    rows = database.read(
        """SELECT number, ranker, members FROM batches JOIN reviewers r ON r.id = reviewer
           WHERE topic = ? AND name = ? AND scope IS ? ORDER BY number""",
        (topic.id, reviewer, topic.scope),
    )
    return [
        Batch(number, ranker, {row: Origin(origin) for row, origin in json.loads(members)})
        for number, ranker, members in rows
    ]
