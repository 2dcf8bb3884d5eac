"""Finding a project's duplicates, and merging or parting them by hand."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from tartui.duplicates import keys
from tartui.duplicates.detect import find_duplicates
from tartui.duplicates.listing import list_duplicates
from tartui.duplicates.parting import parted_notice
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.groups import Link, LinkState
from tartui.model.watching import OnProgress
from tartui.store.groups import grouping, links
from tartui.workspace.workspace import Workspace


class Duplicates:
    """If the workspace has a review open, changes bear its reviewer's name, and it follows them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._project = workspace, workspace.project
        self._database = workspace.project.database
        self._review = getattr(workspace, "review", None)
        self._reviewer = self._review.reviewer if self._review else ""
        self._undos: list[Callable[[], object]] = []

    @property
    def examined(self) -> bool:
        return links.examined(self._database, keys.VERSION) >= self._workspace.review.size

    def examine(self, on_progress: OnProgress | None = None) -> list[str]:
        """Group the documents that are new, on any thread. Returns what the user must be told."""
        parted = find_duplicates(self._project, on_progress).parted
        return [parted_notice(parted)] if parted else []

    def examine_in_background(
        self, on_progress: OnProgress, on_done: Callable[[list[str]], None]
    ) -> None:
        def finish(notices: list[str]) -> None:
            self._workspace.review.reload()
            on_done(notices)

        work = partial(self.examine, on_progress)
        self._workspace.jobs.submit("Finding duplicates", work, finish)

    def listing(self) -> dict[str, Any]:
        return list_duplicates(self._project)

    def heads(self) -> list[int]:
        size = self._workspace.review.size
        return [row for row in links.groups(self._database) if row < size]

    def pairs(self, state: LinkState) -> list[Link]:
        size = self._workspace.review.size
        return [pair for pair in links.pairs(self._database, state) if pair.other < size]

    def members(self, row: int) -> list[int]:
        """The document's group, head first."""
        return links.members(self._database, row)

    def reasons(self, members: Sequence[int]) -> list[str]:
        return links.reasons(self._database, members)

    def merge(self, one: int, other: int) -> None:
        with self._undoable([one, other]):
            grouping.merge(self._project, one, other, self._reviewer)

    def keep_apart(self, one: int, other: int) -> None:
        with self._undoable([one, other]):
            grouping.keep_apart(self._project, one, other, self._reviewer)

    def split(self, row: int) -> int:
        """Take the document out of its group. Returns one that stays."""
        rest = [member for member in self.members(row) if member != row]
        if not rest:
            name = self._project.document(row).id
            raise TartuiError(f"{self._project.path}: '{name}' is in no group")
        with self._undoable([row, rest[0]]):
            grouping.split(self._project, row, self._reviewer)
        return rest[0]

    def change_by_id(
        self, split: str | None, apart: tuple[str, str] | None, merge: tuple[str, str] | None
    ) -> None:
        """All of them, in this order, or none."""
        row_of = self._project.require_row
        with self._database.writing():
            if split is not None:
                self.split(row_of(split))
            if apart:
                self.keep_apart(*map(row_of, apart))
            if merge:
                self.merge(*map(row_of, merge))

    def decide(self, rows: Sequence[int], decision: Decision, reason: str = "") -> None:
        """Copies that are labelled differently must get one label before they can be merged."""
        review = self._workspace.review
        review.decide_many(dict.fromkeys(rows, decision), reason=reason)
        self._undos.append(review.undo)

    def undo(self) -> None:
        """Take back the last change or label that was made here."""
        self._undos.pop()()
        self._reload()

    @contextmanager
    def _undoable(self, rows: list[int]) -> Iterator[None]:
        restore = grouping.restorer(self._project, rows, self._reviewer)
        yield
        self._undos.append(restore)
        self._reload()

    def _reload(self) -> None:
        if self._review:
            self._review.regroup()
