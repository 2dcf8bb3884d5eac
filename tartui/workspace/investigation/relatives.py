"""A document's family, thread and near-duplicates, as the screens ask for them."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from tartui.model.document import Kind
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.review.investigation.ties import NONE, Ties, ties_of
from tartui.review.live import Review
from tartui.store.custody.places import FILE_KINDS
from tartui.store.documents.families import attachments_of, holds_mail, parents_of
from tartui.store.documents.rows import cells_at, copies_with, kind_at
from tartui.workspace.jobs import Jobs

_PURPOSE = "Finding threads"
_MOST_COPIES = 200  # whose families are listed: a logo may be attached to every mail


class Kin(StrEnum):
    PARENT = "parent"
    ATTACHMENTS = "attachments"
    THREAD = "thread"
    NEAR = "near-duplicates"


class Outline(NamedTuple):
    kin: Kin
    depths: dict[int, int]  # by row, in the order to list them
    start: int  # the row to show first
    inclusive: frozenset[int] = frozenset()


class Relatives:
    """Families are read from the project. The rest is worked out in the background, once needed."""

    def __init__(self, jobs: Jobs, on_ready: Callable[[], object]) -> None:
        self._jobs, self._on_ready = jobs, on_ready
        self.ties: Ties | None = None  # None while it is being worked out
        self._basis: object = None
        self._has_mail: bool | None = None
        self._kind = NONE, Kind.RECORD

    def has_mail(self, review: Review) -> bool:
        if self._has_mail is None:
            self._has_mail = holds_mail(review.project.database)
        return self._has_mail

    def concern(self, review: Review, row: int) -> bool:
        """Whether it can have any. If so, the work starts unless it is up to date."""
        if self._kind[0] != row:  # every key of a screen asks
            self._kind = row, kind_at(review.project.database, row)
        if (kind := self._kind[1]) is Kind.MAIL:
            self._has_mail = True
        if kind is Kind.PAGE:  # a PDF may have embedded files
            if not (self.has_mail(review) or attachments_of(review.project.database, row)):
                return False
        elif kind not in FILE_KINDS:
            return False
        # The review gets a new ledger whenever its documents or their groups have changed.
        if (basis := review.ledger) is not self._basis:
            self._basis, self.ties = basis, None
            work = partial(ties_of, review.project, review.size, self._jobs.report)
            self._jobs.submit(_PURPOSE, work, partial(self._take, basis))
        return True

    def _take(self, basis: object, ties: Ties) -> None:
        if basis is self._basis:
            self.ties = ties
            self._on_ready()

    def hints(self, review: Review, row: int) -> dict[Kin, str]:
        """A few words on each kind of relative that it has."""
        if not self.concern(review, row):
            return {}
        hints = {}
        if parents := parents_at(review, row):
            hints[Kin.PARENT] = "parent" if len(parents) == 1 else "parents"
        if attached := attachments_of(review.project.database, row):
            hints[Kin.ATTACHMENTS] = counted(len(attached), "attachment")
        if ties := self.ties:
            mail = self._in_thread(review, row)
            if thread := ties.thread_of(mail):
                state = "inclusive" if ties.is_inclusive(mail) else "all quoted later"
                hints[Kin.THREAD] = f"thread of {len(thread):,}" + f" ({state})" * (mail == row)
            if near := ties.near_duplicates_of(row):
                hints[Kin.NEAR] = counted(len(near) - 1, "near-duplicate")
        return hints

    def outline(self, review: Review, row: int, kin: Kin) -> Outline:
        """Raises TartuiError if it has no such relatives."""
        self.concern(review, row)
        if kin in (Kin.PARENT, Kin.ATTACHMENTS):
            database = review.project.database
            nearest = (
                parents_at(review, row) if kin is Kin.PARENT else attachments_of(database, row)
            )
            family = families_at(review, row)
            if start := [each for each in nearest if each in family]:
                return Outline(kin, family, start[0])
        elif (ties := self.ties) is None:
            raise TartuiError("Threads and near-duplicates are still being worked out")
        elif kin is Kin.THREAD:
            if rows := ties.thread_of(mail := self._in_thread(review, row)):
                inclusive = frozenset(filter(ties.is_inclusive, rows))
                return Outline(kin, dict.fromkeys(rows, 0), int(ties.head[mail]), inclusive)
        elif rows := ties.near_duplicates_of(row):
            other = next(each for each in rows if each != ties.head[row])
            return Outline(kin, dict.fromkeys(rows, 0), other)
        raise TartuiError(f"This document has no {kin}")

    @staticmethod
    def sender_and_date(review: Review, row: int) -> tuple[str, str]:
        [(sender, date)] = cells_at(review.project.database, "authors, date", [row])
        return sender.partition("<")[0].strip(' "') or sender, date

    def _in_thread(self, review: Review, row: int) -> int:
        """An attachment's thread is that of its mail."""
        while self.ties and self.ties.thread[row] == NONE:
            if not (parents := parents_of(review.project.database, [row])):
                break
            row = parents[0]
        return row


def parents_at(review: Review, row: int) -> list[int]:
    """Its own first, and then those of its duplicates."""
    database = review.project.database
    own = parents_of(database, [row])
    others = parents_of(database, copies_with(database, review.ledger.head(row), _MOST_COPIES))
    by_head = {review.ledger.head(parent): parent for parent in [*others[::-1], *own]}
    parents = dict.fromkeys([*own, *sorted(by_head.values())])
    return [parent for parent in parents if parent < review.size]


def families_at(review: Review, row: int) -> dict[int, int]:
    """The members of each family that it or a duplicate is in, with their depths, as an outline."""
    database, members = review.project.database, dict[int, int]()
    for top in parents_at(review, row) or [row]:
        while above := parents_of(database, [top]):
            top = above[0]
        waiting = [(top, 0)]
        while waiting:
            member, depth = waiting.pop()
            if member < review.size and member not in members:
                members[member] = depth
                waiting += [(child, depth + 1) for child in attachments_of(database, member)[::-1]]
    return members
