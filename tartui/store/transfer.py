"""Reading and copying in bulk, for merges and reports."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from tartui.model.batch import Batch
from tartui.store.batches import load_batches
from tartui.store.clusterings import load_clusters, save_clusters
from tartui.store.database import Database
from tartui.store.feeds import load_feeds
from tartui.store.summaries import Edit, load_edits, save_edit
from tartui.store.topics import Topic


class OwnedBatch(NamedTuple):
    reviewer: str
    scope: int | None
    batch: Batch


def all_batches(database: Database, topic: Topic) -> dict[int, OwnedBatch]:
    """Every reviewer's, under every limit, by rising number."""
    sql = """SELECT DISTINCT name, scope, stage FROM batches JOIN reviewers r ON r.id = reviewer
             WHERE topic = ?"""
    found = {
        batch.number: OwnedBatch(name, scope, batch)
        for name, scope, stage in database.read(sql, (topic.id,))
        for batch in load_batches(database, replace(topic, scope=scope), name, stage=stage)
    }
    return dict(sorted(found.items()))


def copy_summaries(
    source: Database, its_topic: int, target: Database, topic: int, rows: Mapping[int, int]
) -> int:
    """A newsletter's summaries, for the documents that have none yet; returns how many differ."""
    ours, differing = load_edits(target, topic), 0
    for row, edit in load_edits(source, its_topic).items():
        kept = ours.get(rows[row], Edit())
        joined = Edit(kept.theme or edit.theme, kept.summary or edit.summary)
        differing += any(given not in ("", now) for given, now in zip(edit, joined, strict=True))
        if joined != kept:
            save_edit(target, topic, rows[row], joined)
    return differing


def copy_clusters(source: Database, target: Database, rows: Mapping[int, int]) -> list[str]:
    """For each basis that has none yet; returns those whose clusters are named differently."""
    differing = []
    for (basis,) in source.read("SELECT basis FROM clusterings"):
        theirs, ours = load_clusters(source, basis), load_clusters(target, basis)
        if not ours:
            moved = [{**c, "rows": sorted(rows[row] for row in c["rows"])} for c in theirs]
            save_clusters(target, basis, moved)
        elif [c["name"] for c in theirs] != [c["name"] for c in ours]:
            differing.append(basis)
    return differing


def copy_sightings(source: Database, target: Database, rows: Mapping[int, int]) -> int:
    """The feeds' items, so that none is fetched twice; returns how many feeds only `source` has.

    Those are not copied: a fetch must reach only the addresses that this project's user gave.
    """
    ours = {feed.url: feed.id for feed in load_feeds(target)}
    numbers = {feed.id: ours.get(feed.url, 0) for feed in load_feeds(source)}
    items = source.read("SELECT key, feed, document FROM feed_items")
    with target.writing() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO feed_items VALUES (?, ?, ?)",
            ((key, numbers.get(feed, 0), rows.get(row)) for key, feed, row in items),
        )
    return list(numbers.values()).count(0)
