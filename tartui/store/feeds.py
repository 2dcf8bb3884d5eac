"""The feeds that a project follows, and which of their items it has seen."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from time import time
from typing import NamedTuple

from tartui.model.clock import now
from tartui.store.database import Database
from tartui.store.events import Action, Event


@dataclass
class Feed:
    """`name` is "" until the user or the feed itself gives one."""

    url: str
    name: str = ""
    source_type: str = ""
    section: str = ""
    universum: bool = False
    validators: dict[str, str] = field(default_factory=dict)
    fetched: str = ""
    problem: str = ""
    id: int = 0


class Version(NamedTuple):
    """An item as a feed gave it: digests of its title and summary, and its stamp of change."""

    title: str = ""
    summary: str = ""
    updated: str = ""


def has_feeds(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM feeds LIMIT 1"))


def load_feeds(database: Database) -> list[Feed]:
    rows = database.read(
        """SELECT url, name, source_type, section, universum, validators, fetched, problem, id
           FROM feeds ORDER BY id"""
    )
    return [
        Feed(url, name, kind, section, bool(universum), json.loads(validators), *rest)
        for url, name, kind, section, universum, validators, *rest in rows
    ]


def save_feed(database: Database, feed: Feed) -> None:
    """Add it, or change its description, and with that its articles'."""
    with database.writing() as connection:
        connection.execute(
            """INSERT INTO feeds (url, name, source_type, section, universum)
               VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (url)
               DO UPDATE SET name = ?2, source_type = ?3, section = ?4, universum = ?5""",
            (feed.url, feed.name, feed.source_type, feed.section, feed.universum),
        )
        feed.id = database.value("SELECT id FROM feeds WHERE url = ?", (feed.url,))
        connection.execute(
            """UPDATE documents SET section = ?, details = json_patch(details, ?)
               WHERE row IN (SELECT document FROM feed_items WHERE feed = ?)""",
            (feed.section, json.dumps(feed_details(feed)), feed.id),
        )


def feed_details(feed: Feed) -> dict[str, str | None]:
    return {"source_type": feed.source_type or None, "universum": "yes" if feed.universum else None}


def delete_feed(database: Database, feed: Feed) -> None:
    database.write("DELETE FROM feeds WHERE id = ?", (feed.id,))


def record_answer(database: Database, feed: Feed, problem: str) -> None:
    sql = "UPDATE feeds SET name = ?, fetched = ?, problem = ? WHERE id = ?"
    database.write(sql, (feed.name, now(), problem, feed.id))


def save_validators(database: Database, feed: Feed) -> None:
    sql = "UPDATE feeds SET validators = ? WHERE id = ?"
    database.write(sql, (json.dumps(feed.validators), feed.id))


def last_answer(database: Database, feed: Feed) -> tuple[str, str]:
    """Its time and its problem, which another process may have changed since `feed` was loaded."""
    rows = database.read("SELECT fetched, problem FROM feeds WHERE id = ?", (feed.id,))
    return rows[0] if rows else ("", "")


def events_of(database: Database, action: Action) -> list[Event]:
    """Oldest first, also in a merged project."""
    sql = (
        "SELECT details, topic, reviewer, time, key FROM events WHERE action = ? ORDER BY time, id"
    )
    return [Event(action, json.loads(text), *rest) for text, *rest in database.read(sql, (action,))]


def article_counts(database: Database) -> dict[int, int]:
    sql = "SELECT feed, count(DISTINCT document) FROM feed_items GROUP BY feed"
    return dict(database.read(sql))


def sighting(database: Database, key: str) -> tuple[int, int | None] | None:
    """The feed in which that key was first seen, and the row of its article."""
    rows = database.read("SELECT feed, document FROM feed_items WHERE key = ?", (key,))
    return rows[0] if rows else None


def remember(database: Database, feed: Feed, keys: Iterable[str], row: int | None) -> None:
    sql = "INSERT OR IGNORE INTO feed_items VALUES (?, ?, ?)"
    database.write_many(sql, [(key, feed.id, row) for key in keys])


def load_version(database: Database, feed: Feed, row: int) -> Version | None:
    sql = "SELECT title, summary, updated FROM feed_versions WHERE url = ? AND document = ?"
    rows = database.read(sql, (feed.url, row))
    return Version(*rows[0]) if rows else None


def save_version(database: Database, feed: Feed, row: int, version: Version) -> None:
    sql = "INSERT OR REPLACE INTO feed_versions VALUES (?, ?, ?, ?, ?)"
    database.write(sql, (feed.url, row, *version))


def leave_universum(database: Database, feed: Feed, row: int) -> None:
    """An article that an ordinary feed carries too must not stay hidden."""
    with database.writing() as connection:
        moved = connection.execute(
            """UPDATE documents SET section = ?, details = json_patch(details, ?)
               WHERE row = ? AND json_extract(details, '$.universum') NOT NULL""",
            (feed.section, json.dumps(feed_details(feed)), row),
        )
        if moved.rowcount:
            connection.execute("UPDATE feed_items SET feed = ? WHERE document = ?", (feed.id, row))


def load_pauses(database: Database) -> dict[str, float]:
    return dict(database.read("SELECT host, until FROM host_pauses WHERE until > ?", (time(),)))


def save_pauses(database: Database, pauses: Mapping[str, float]) -> None:
    with database.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO host_pauses VALUES (?, ?)", pauses.items())
        connection.execute("DELETE FROM host_pauses WHERE until < ?", (time(),))


def first_recent_row(database: Database, days: int) -> int:
    """Where the documents begin that came within so many days of the last addition."""
    row = database.value(
        """SELECT min(row) FROM documents WHERE input IN (SELECT id FROM inputs
           WHERE julianday(time) >= (SELECT julianday(max(time)) FROM inputs) - ?)""",
        (days,),
    )
    return int(row or 0)


def first_row_after(database: Database, moment: str) -> int | None:
    """Where the documents begin that were added later."""
    sql = """SELECT min(row) FROM documents
             WHERE input IN (SELECT id FROM inputs WHERE julianday(time) > julianday(?))"""
    row: int | None = database.value(sql, (moment,))
    return row


def day_added(database: Database, row: int) -> str:
    sql = (
        "SELECT date(time, 'localtime') FROM documents JOIN inputs i ON i.id = input WHERE row = ?"
    )
    return str(database.value(sql, (row,)))


def copy_sightings(other: Database, database: Database, rows: Mapping[int, int]) -> int:
    """The feeds' items, so that none is fetched twice; returns how many feeds only `other` has.

    Those are not copied: a fetch must reach only the addresses that this project's user gave.
    """
    ours = {feed.url: feed.id for feed in load_feeds(database)}
    numbers = {feed.id: ours.get(feed.url, 0) for feed in load_feeds(other)}
    items = other.read("SELECT key, feed, document FROM feed_items")
    database.write_many(
        "INSERT OR IGNORE INTO feed_items VALUES (?, ?, ?)",
        ((key, numbers.get(feed, 0), rows.get(row)) for key, feed, row in items),
    )
    return list(numbers.values()).count(0)
