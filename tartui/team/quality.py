"""Quality control: a second person labels a tenth of each reviewer's documents, blind."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from math import ceil

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.text import counted
from tartui.review.live import Review
from tartui.store.ledger import Ledger, append_entries, load_ledger
from tartui.team.agreement import agreements, in_conflict, own_decisions

ONE_IN = 10


def quality_checks(ledger: Ledger) -> dict[int, Entry]:
    """The first check of each document that has had one."""
    return {
        row: entry
        for row in ledger.rows()
        for entry in reversed(ledger.history(row))
        if entry.origin is Origin.QUALITY
    }


def overturned(ledger: Ledger, checks: Mapping[int, Entry]) -> int:
    """How many of the checks differed from another reviewer's decision."""
    return sum(
        any(decision is not check.decision for decision in own_decisions(ledger, row).values())
        for row, check in checks.items()
    )


class QualityControl:
    """The sample grows with the review. Each check is the checker's label like any other."""

    heading = "Quality control"

    def __init__(self, review: Review, checker: str) -> None:
        self._review, self._checker = review, checker
        self._ledger = load_ledger(review.project, review.topic.id)
        checked, name = quality_checks(self._ledger), checker.casefold()
        labelled_by: defaultdict[str, list[int]] = defaultdict(list)
        for row in self._ledger.rows():
            if names := list(own_decisions(self._ledger, row)):
                labelled_by[names[0].casefold()].append(row)
        labelled_by.pop(name, None)
        self._rows: list[int] = []
        for rows in labelled_by.values():
            done = [row for row in rows if row in checked]
            unseen = sorted((row for row in rows if self._is_new(row)), key=self._lot)
            due = max(0, ceil(len(rows) / ONE_IN) - len(done))
            self._rows += done + [row for row in unseen if row not in checked][:due]
        self._rows.sort(key=self._lot)
        self._checked = set(checked)

    def _is_new(self, row: int) -> bool:
        """Whether the checker has neither labelled the document nor been shown a settlement."""
        name = self._checker.casefold()
        return not any(
            entry.origin is Origin.RESOLVED
            or (entry.reviewer.casefold() == name and entry.origin is not Origin.IMPORTED)
            for entry in self._ledger.history(row)
        )

    def _lot(self, row: int) -> bytes:
        """A random order that stays the same from one visit to the next."""
        return hashlib.sha256(f"{self._review.topic.name} {row}".encode()).digest()

    @property
    def waiting(self) -> list[int]:
        return [row for row in self._rows if row not in self._checked]

    @property
    def total(self) -> int:
        return len(self._rows)

    def answer(self, decisions: Mapping[int, Decision], reason: str = "") -> None:
        check = partial(Entry, origin=Origin.QUALITY, reason=reason and self._review.listed(reason))
        self._append([check(row, self._checker, decision) for row, decision in decisions.items()])
        self._checked |= decisions.keys()

    def undo(self) -> int | None:
        """Take back the checker's last action if it was a check, and return its row."""
        last = self._ledger.last_action(self._checker)
        if not last or last[0].origin is not Origin.QUALITY:
            return None
        row = self._ledger.head(last[0].row)
        self._append([Entry(last[0].row, self._checker, None, Origin.QUALITY, undoes=last[0].id)])
        self._checked.discard(row)
        return row

    def _append(self, entries: list[Entry]) -> None:
        append_entries(self._review.project.database, self._review.topic.id, entries)
        self._ledger.sync()
        self._review.sync()  # the checker may be its reviewer

    def closing_words(self) -> list[str]:
        name, ledger = self._checker.casefold(), self._ledger
        pairs = [a for a in agreements(ledger) if name in map(str.casefold, a.reviewers)]
        words = [f"{agreement.describe()}." for agreement in pairs]
        if open_conflicts := sum(in_conflict(ledger, row) for row in self._rows):
            to_settle = counted(open_conflicts, "conflict")
            return [*words, f"Press esc, then C to settle {to_settle}."]
        return [*words, "Press esc to go back. The sample grows as the review does."]
