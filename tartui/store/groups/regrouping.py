"""Keeping the groups of duplicates true when documents are read again, withdrawn or restored."""

import json
from collections.abc import Collection

from tartui.store.database import Database
from tartui.store.documents.rows import groups_with
from tartui.store.groups.grouping import regroup
from tartui.store.project import Project


def examine_again(database: Database, first_row: int) -> None:
    """Have the next search for duplicates take in the documents from that row on."""
    database.write("DELETE FROM duplicate_keys WHERE end_row > ?", (first_row,))


def dissolve_found_groups(project: Project, rows: Collection[int]) -> None:
    """Forget the likenesses that were found in these documents' old text. Users' choices stay."""
    database = project.database
    members = [row for group in groups_with(database, rows) for row in group]
    with database.writing() as connection:
        connection.execute(
            """WITH chosen AS (SELECT value FROM json_each(?)) DELETE FROM duplicate_links
               WHERE (one IN chosen OR other IN chosen) AND verdict IN ('same', 'doubtful')""",
            (json.dumps(list(rows)),),
        )
        if members:
            regroup(project)
            examine_again(database, min(members))
