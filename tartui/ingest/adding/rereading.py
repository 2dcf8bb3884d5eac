"""What becomes of a stored document when its file is read again."""

from collections.abc import Mapping
from dataclasses import replace

from tartui.ingest.adding.options import SavedOptions
from tartui.ingest.adding.pairing import gains_text, same_columns, same_encoding
from tartui.ingest.adding.planning import FilePlan
from tartui.ingest.ids import Ids
from tartui.model.document import PASTED_BY, Document, TextState
from tartui.store.project import Project


class Rereading:
    """New options are obeyed. Without any, a text changes only if that mends it.

    Older releases kept no options, so what the user chose then is told from the documents.
    """

    def __init__(self, saved: SavedOptions, plan: FilePlan) -> None:
        self.renames = plan.chosen.text.get("id_column") != (saved.text or {}).get("id_column")
        self._obeys = saved.changes_text(plan.chosen)
        self._is_old = plan.pairs is None and saved.text is None
        self._given = plan.chosen.text

    def revised(
        self, project: Project, documents: Mapping[int, Document], renamed: dict[str, str]
    ) -> dict[int, Document]:
        """The new state of those that change, by row. `renamed` gathers the stored ids."""
        changes, old_ids = {}, {}
        for row, new in documents.items():
            old = project.document(row)
            renamed[new.id] = old_ids[row] = old.id
            if self._replaces(old, new):
                changes[row] = _in_place_of(old, new)
        if self.renames and (own := [row for row in changes if documents[row].id]):
            for row in own:
                changes[row].id = documents[row].id
            freed = {old_ids[row] for row in own}
            Ids(set(project.ids()) - freed).assign([changes[row] for row in own], {})
        return changes

    def _replaces(self, old: Document, new: Document) -> bool:
        if new.text_is_missing and old.is_from_ocr:
            return False
        if new.text_is_missing and not old.unreadable:  # as for want of the password
            # Older releases overlooked some scanned pages.
            return new.text_state is TextState.SCAN and self._is_old
        if gains_text(old, new):
            return True
        if not self._is_old or self._given.keys() - {"encoding"}:
            return self._obeys
        return same_columns(old, new) and ("encoding" in self._given or same_encoding(old, new))


def rescored(
    project: Project, documents: Mapping[int, Document], column: str
) -> dict[int, Document]:
    """The stored documents for which the file has another score, with that one cell changed."""
    changes, wanted = {}, column.casefold()
    for row, new in documents.items():
        old = project.document(row)
        if old.value(column) != new.value(column):
            kept = {name: cell for name, cell in old.fields.items() if name.casefold() != wanted}
            fresh = {name: cell for name, cell in new.fields.items() if name.casefold() == wanted}
            changes[row] = replace(old, fields=kept | fresh)
    return changes


def _in_place_of(old: Document, new: Document) -> Document:
    """It keeps its id and its mail, and the name that its file had."""
    if PASTED_BY in old.details and not new.text:
        new = replace(new, text=old.text, details=new.details | {PASTED_BY: old.details[PASTED_BY]})
    source = old.file if new.source == new.file else new.source
    return replace(new, id=old.id, file=old.file, source=source, parent=old.parent)
