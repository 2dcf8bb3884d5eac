"""Batches, stored so that they keep their members across restarts."""

import json
from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tartui.model.batch import Batch
from tartui.model.document import Origin
from tartui.model.stage import Stage
from tartui.store.database import Database
from tartui.store.topics import Topic, reviewer_id

_ORIGINS = {origin.value: origin for origin in Origin}


class OwnedBatch(NamedTuple):
    reviewer: str
    scope: int | None
    batch: Batch


class SizeMet(NamedTuple):
    """The last batch that anybody drew from a collection of some size, and one of its members."""

    number: int
    size: int
    member: int


def save_batch(database: Database, topic: Topic, reviewer: str, batch: Batch) -> Batch:
    """Returns it with its number."""
    columns = ("number", "ranker", "members", "stage")
    details = {name: value for name, value in vars(batch).items() if value and name not in columns}
    with database.writing() as connection:
        sql = "SELECT coalesce(max(number), 0) + 1 FROM batches WHERE topic = ?"
        number = database.value(sql, (topic.id,))
        connection.execute(
            """INSERT INTO batches (topic, reviewer, scope, number, ranker, members, details, stage)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (topic.id, reviewer_id(database, reviewer), topic.scope, number, batch.ranker,
             json.dumps(list(batch.members.items())), json.dumps(details, default=_packed),
             batch.stage),
        )  # fmt: skip
    return replace(batch, number=number)


def load_batches(
    database: Database, topic: Topic, reviewer: str, after: int = 0, stage: Stage = Stage.SCREENING
) -> list[Batch]:
    """The reviewer's batches under the topic's present scope, oldest first."""
    rows = database.read(
        """SELECT number, ranker, members, details
           FROM batches JOIN reviewers r ON r.id = reviewer
           WHERE topic = ? AND name = ? AND scope IS ? AND number > ? AND stage = ?
           ORDER BY number""",
        (topic.id, reviewer, topic.scope, after, stage),
    )
    members, details = (json.loads(f"[{','.join(row[i] for row in rows)}]") for i in (2, 3))
    batches = [
        Batch({row: _ORIGINS[way] for row, way in pairs},
              number=number, ranker=ranker, stage=stage, **rest)
        for (number, ranker, _, _), pairs, rest in zip(rows, members, details, strict=True)
    ]  # fmt: skip
    for batch in batches:
        for name, value in batch.state.items():
            batch.state[name] = _unpacked(value)
    return batches


def all_batches(database: Database, topic: Topic) -> dict[int, OwnedBatch]:
    """Every reviewer's, under every limit, by rising number."""
    sql = """SELECT DISTINCT name, scope, stage FROM batches JOIN reviewers r ON r.id = reviewer
             WHERE topic = ?"""
    found = {
        batch.number: OwnedBatch(name, scope, batch)
        for name, scope, stage in database.read(sql, (topic.id,))
        for batch in load_batches(database, replace(topic, scope=scope), name, 0, Stage(stage))
    }
    return dict(sorted(found.items()))


def newest_batches(
    database: Database, topic: Topic, stage: Stage, after: int
) -> dict[str, list[int]]:
    """The members of each reviewer's newest batch, if it came after the one with that number."""
    sql = """SELECT name, members, max(number) FROM batches JOIN reviewers r ON r.id = reviewer
             WHERE topic = ? AND number > ? AND stage = ? GROUP BY r.id"""
    newest = database.read(sql, (topic.id, after, stage))
    return {name: [row for row, _ in json.loads(members)] for name, members, _ in newest}


def sizes_met(database: Database, topic: Topic, stage: Stage) -> list[SizeMet]:
    sql = """SELECT max(number), json_extract(details, '$.documents') AS size,
                    json_extract(members, '$[0][0]')
             FROM batches WHERE topic = ? AND scope IS ? AND stage = ? AND size GROUP BY size"""
    return [SizeMet(*row) for row in database.read(sql, (topic.id, topic.scope, stage))]


def steered_batches(database: Database, topic: Topic, after: int) -> dict[int, bool]:
    """For everybody's batches after that number, whether outside scores had a say."""
    sql = """SELECT number, json_type(details, '$.steering') NOT NULL
             FROM batches WHERE topic = ? AND number > ?"""
    return {number: bool(steered) for number, steered in database.read(sql, (topic.id, after))}


def busiest_reviewer(database: Database, topic: Topic) -> str | None:
    """Who has been offered the most batches under the topic's present scope."""
    name: str | None = database.value(
        """SELECT name FROM batches JOIN reviewers r ON r.id = reviewer
           WHERE topic = ? AND scope IS ? AND stage = ?
           GROUP BY r.id ORDER BY count(*) DESC, r.id LIMIT 1""",
        (topic.id, topic.scope, Stage.SCREENING),
    )
    return name


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return {"dtype": value.dtype.str, "base64": b64encode(value.tobytes()).decode()}


def _unpacked(value: Any) -> Any:
    if isinstance(value, dict) and "base64" in value:
        return np.frombuffer(b64decode(value["base64"]), value["dtype"])
    return value
