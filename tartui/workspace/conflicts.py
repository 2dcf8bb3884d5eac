"""The documents on which reviewers differ, and settling them for all."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.policy import joined
from tartui.model.stage import Stage
from tartui.review.systematic.team_votes import TeamVotes
from tartui.store.ledger import next_entry_id
from tartui.team.agreement import Agreement, agreements, is_settled
from tartui.workspace.jobs import ENTRIES_AT_ONCE
from tartui.workspace.workspace import Workspace


class Conflicts:
    """At the open review's stage. It sees everybody's labels, which that review does not."""

    def __init__(self, workspace: Workspace) -> None:
        self._review = workspace.review
        self.sync()

    def sync(self) -> None:
        review = self._review
        review.sync()
        self.ledger = review.team.outcomes.ledger
        self._listed = np.ones(review.size, bool)
        if review.stage is Stage.FULL_TEXT:
            self._listed &= review.tally.in_scope
        if (left := review.pilot_left()) and review.team.has_votes_of(review.reviewer):
            self._listed[left] = False  # one who only settles may see them, but no screener
        self.open = set(np.flatnonzero(review.team.disputed & self._listed).tolist())

    @property
    def agreements(self) -> list[Agreement]:
        return agreements(self.ledger)

    def settled(self) -> list[int]:
        rows = self.ledger.rows_with(Origin.RESOLVED)
        listed = (row for row in rows if row < len(self._listed) and self._listed[row])
        return [row for row in listed if is_settled(self.ledger, row)]

    def describe(self) -> list[dict[str, Any]]:
        documents = {row: self._review.document(row) for row in sorted(self.open)}
        return [
            {"id": each.id, "title": each.title, "labels": list(map(_told, self.opinions(row)))}
            for row, each in documents.items()
        ]

    def opinions(self, row: int) -> list[Entry]:
        """Each reviewer's last votes with their own notes, and the settlements that stand."""
        ledger, opinions = self.ledger, {}
        notes = [note for note in ledger.notes(row) if note.origin is not Origin.IMPORTED]
        for entry in chain(*ledger.votes(row).values(), ledger.labels(row)):
            own = [note for note in notes if note.reviewer == entry.reviewer]
            note, tags = joined(own) if entry.is_vote else (entry.note, entry.tags)
            opinions[entry.id] = replace(entry, note=note, tags=tags)
        return sorted(opinions.values(), key=lambda entry: entry.id)

    def settle(self, row: int, decision: Decision, reason: str = "") -> None:
        self.sync()
        if self.ledger.head(row) not in self.open and not is_settled(self.ledger, row):
            raise TartuiError(f"record {self._review.document(row).id} has no conflict to settle")
        self._review.decide_many({row: decision}, Origin.RESOLVED, reason)
        self.sync()


def load_team(workspace: Workspace, on_loaded: Callable[[list[Agreement]], object]) -> None:
    """Hands over the reviewers' agreement, once `Conflicts` has no long ledger left to read."""
    review = workspace.review
    review.sync()
    if next_entry_id(review.project.database) <= ENTRIES_AT_ONCE:
        on_loaded(Conflicts(workspace).agreements)
        return
    load, changes = review.loading_team(), review.changes

    def work() -> tuple[TeamVotes, list[Agreement]]:
        team = load()  # one of its own, as the review's changes with each label
        return team, agreements(team.outcomes.ledger)

    def adopt(loaded: tuple[TeamVotes, list[Agreement]]) -> None:
        review.adopt_team(loaded[0], changes)
        if review is workspace.review:
            on_loaded(loaded[1])

    workspace.jobs.submit("Reading the team's labels", work, adopt)


def _told(label: Entry) -> dict[str, Any]:
    return {
        "reviewer": label.reviewer,
        "decision": str(label.decision),
        "reason": label.reason,
        "note": label.note,
        "tags": list(label.tags),
        "origin": str(label.origin),
    }
