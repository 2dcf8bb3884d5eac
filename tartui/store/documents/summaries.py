"""The summaries and themes that the user wrote for the newsletter."""

from collections.abc import Mapping
from typing import NamedTuple

from tartui.store.database import Database


class Edit(NamedTuple):
    """An empty one leaves it to the program."""

    theme: str = ""
    summary: str = ""


def load_edits(database: Database, topic: int) -> dict[int, Edit]:
    sql = "SELECT document, theme, summary FROM summaries WHERE topic = ?"
    return {row: Edit(theme, summary) for row, theme, summary in database.read(sql, (topic,))}


def save_edit(database: Database, topic: int, row: int, edit: Edit) -> None:
    sql = "INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)"
    database.write(sql, (topic, row, *edit))


def copy_summaries(
    other: Database, its_topic: int, database: Database, topic: int, rows: Mapping[int, int]
) -> int:
    """A newsletter's summaries, for the documents that have none yet; returns how many differ."""
    ours, differing = load_edits(database, topic), 0
    for row, edit in load_edits(other, its_topic).items():
        kept = ours.get(rows[row], Edit())
        joined = Edit(kept.theme or edit.theme, kept.summary or edit.summary)
        if any(given not in ("", now) for given, now in zip(edit, joined, strict=True)):
            differing += 1
        if joined != kept:
            save_edit(database, topic, rows[row], joined)
    return differing
