"""The columns that say what a document belongs to: its family, thread and near-duplicates."""

from typing import Any

import numpy as np

from tartui.review.investigation.ties import NONE, ties_of
from tartui.store.documents.families import attachment_pairs, family_tops
from tartui.store.project import Project


class TieColumns:
    """A project of references has none of them. A group is named by the id of its first."""

    def __init__(self, project: Project, size: int) -> None:
        self._ties = ties = ties_of(project, size)
        self._parents = dict(attachment_pairs(project.database, size))
        self._applies = bool(self._parents) or max(ties.thread.max(), ties.near.max()) > NONE
        if self._applies:
            self._ids, self._tops = project.ids(), family_tops(project.database, size)
            self._family_sizes = np.bincount(self._tops)

    def _id(self, row: Any) -> str | None:
        return None if row == NONE else self._ids[int(row)]

    def cells(self, row: int) -> dict[str, Any]:
        if not self._applies:
            return {}
        ties, top = self._ties, self._tops[row]
        return {
            "parent": self._id(self._parents.get(row, NONE)),
            "family": self._id(top) if self._family_sizes[top] > 1 else None,
            "thread": self._id(ties.thread[row]),
            "reply_to": self._id(ties.answers[row]),
            "inclusive": None if ties.thread[row] == NONE else ties.is_inclusive(row),
            "covered_by": self._id(ties.covered_by[row]),
            "near_duplicates": self._id(ties.near[row]),
        }
