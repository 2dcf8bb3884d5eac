"""The summaries and themes that the user wrote for the newsletter."""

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
    with database.writing() as connection:
        sql = "INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)"
        connection.execute(sql, (topic, row, *edit))
