"""Reading a document's text again without making it another document."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

from tartui.model.clock import time_after
from tartui.model.document import Document, Kind, TextState
from tartui.store.database import Database
from tartui.store.groups.regrouping import dissolve_found_groups, examine_again
from tartui.store.project import Project


class EarlierVersion(NamedTuple):
    replaced: str  # the time
    document: Document


def revise(
    project: Project, documents: Mapping[int, Document], times: Mapping[int, str] | None = None
) -> list[int]:
    """Put these documents in place of those at their rows; returns the rows that changed.

    A changed id must be free. Run `find_duplicates` afterwards. `times` are for changes made in
    another copy, which are recorded even if they leave a document as it is.
    """
    database, changed, reworded = project.database, [], []
    with database.writing() as connection:
        when = time_after(database.value("SELECT max(replaced) FROM earlier_versions"))
        stored = {row: project.document(row) for row in documents}
        renamed = [(row,) for row in documents if stored[row].id != documents[row].id]
        # Two documents may swap their ids.
        connection.executemany("UPDATE documents SET id = char(10) || row WHERE row = ?", renamed)
        for row, document in documents.items():
            present = stored[row]
            if present != document or times:
                keep_version(database, row, EarlierVersion(times[row] if times else when, present))
            if present != document:
                project.overwrite(row, document)
                changed.append(row)
            if (present.title, present.text_in_file) != (document.title, document.text_in_file):
                reworded.append(row)
        # A pasted abstract says nothing on which records are the same.
        if reread := [r for r in changed if stored[r].as_in_file() != documents[r].as_in_file()]:
            dissolve_found_groups(project, reworded)
            examine_again(database, min(reread))
    return changed


def keep_version(database: Database, row: int, version: EarlierVersion) -> None:
    stored = {name: value for name, value in asdict(version.document).items() if name != "native"}
    content = json.dumps(stored, ensure_ascii=False)
    sql = "INSERT INTO earlier_versions VALUES (NULL, ?, ?, ?)"
    database.write(sql, (row, version.replaced, content))


def earlier_versions(database: Database, row: int) -> list[EarlierVersion]:
    """Oldest first."""
    sql = "SELECT replaced, content FROM earlier_versions WHERE document = ? ORDER BY id"
    versions = []
    for replaced, content in database.read(sql, (row,)):
        document = Document(**json.loads(content))
        document.kind, document.text_state = Kind(document.kind), TextState(document.text_state)
        versions.append(EarlierVersion(replaced, document))
    return versions


def revision_times(database: Database) -> dict[int, str]:
    """For each document that was read again, when that last happened."""
    return dict(database.read("SELECT document, max(replaced) FROM earlier_versions GROUP BY 1"))
