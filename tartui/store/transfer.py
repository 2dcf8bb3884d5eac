"""Reading and copying in bulk, for merges and reports."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tartui.store.batches import Batch, load_batches
from tartui.store.database import Database
from tartui.store.topics import Topic

_CHUNK = 2_000


class OwnedBatch(NamedTuple):
    reviewer: str
    scope: int | None
    batch: Batch


def all_batches(database: Database, topic: Topic) -> dict[int, OwnedBatch]:
    """Every reviewer's, under every limit, by rising number."""
    sql = """SELECT DISTINCT name, scope FROM batches JOIN reviewers r ON r.id = reviewer
             WHERE topic = ?"""
    found = {
        batch.number: OwnedBatch(name, scope, batch)
        for name, scope in database.read(sql, (topic.id,))
        for batch in load_batches(database, replace(topic, scope=scope), name)
    }
    return dict(sorted(found.items()))


def copy_summaries(
    source: Database, its_topic: int, target: Database, topic: int, rows: Mapping[int, int]
) -> None:
    """A newsletter's summaries, for the documents that have none yet."""
    sql = "SELECT document, theme, summary FROM summaries WHERE topic = ?"
    with target.writing() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO summaries VALUES (?, ?, ?, ?)",
            ((topic, rows[row], *words) for row, *words in source.read(sql, (its_topic,))),
        )


def documents_by_input(database: Database) -> dict[str, int]:
    """How many documents came from each file name, the largest first."""
    sql = """SELECT name, sum(n) FROM (SELECT input, count(*) n FROM documents GROUP BY input)
             JOIN inputs ON id = input GROUP BY name ORDER BY 2 DESC, name"""
    return dict(database.read(sql))


def ids_and_titles(database: Database, rows: Sequence[int]) -> dict[int, tuple[str, str]]:
    """Titles are cut at 200 characters."""
    sql = """SELECT row, id, substr(title, 1, 200) FROM documents
             WHERE row IN (SELECT value FROM json_each(?))"""
    return {
        row: (document_id, title)
        for start in range(0, len(rows), _CHUNK)
        for row, document_id, title in database.read(
            sql, (json.dumps(rows[start : start + _CHUNK]),)
        )
    }
