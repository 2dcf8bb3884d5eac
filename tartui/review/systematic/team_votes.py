"""Everybody's votes at one stage as arrays, which follow the ledger entry by entry."""

from collections.abc import Iterable, Mapping

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.document import Decision
from tartui.review.systematic.outcomes import Standing, TeamOutcomes
from tartui.review.systematic.team_work import TeamWork
from tartui.review.tally import MAYBE, RELEVANT, UNDECIDED, UNREAD, Tally


class TeamVotes:
    """A record is closed once it has its votes, whether or not they agree.

    Each tally that it gives is a copy, and covers the documents of the viewer's tally, `own`.
    """

    def __init__(self, outcomes: TeamOutcomes, blank: Tally, members: Iterable[str]) -> None:
        self.outcomes, self.needed = outcomes, outcomes.votes_needed
        self._tally = blank
        self._members = {name.casefold(): name for name in members}
        size = len(blank.codes)
        self.votes = np.zeros(size, np.int8)
        self.awaiting, self.closed = np.zeros(size, bool), np.zeros(size, bool)
        self.disputed = np.zeros(size, bool)
        self._voted = dict[str, Mask]()
        outcomes.ledger.sync()
        self._update(set(outcomes.ledger.rows() + outcomes.ledger.machine_rows()))

    def sync(self) -> bool:
        """Whether there was anything new."""
        touched = self.outcomes.ledger.sync()
        self._update(touched)
        return bool(touched)

    def regroup(self, heads: Mapping[int, int], in_scope: Mask) -> bool:
        """Follow other groups of duplicates. False if the votes must be loaded anew for that."""
        if regrouped := self.outcomes.ledger.regrouped(heads):
            ledger, moved = regrouped
            self.outcomes.ledger = ledger
            self._tally = self._tally.regrouped(in_scope, ledger, moved)
            for state in (self.votes, self.awaiting, self.closed, self.disputed):
                state[list(moved)] = 0
            for voted in self._voted.values():
                voted[list(moved)] = False
            self._update(set(map(ledger.head, moved)))
        return bool(regrouped)

    def _update(self, touched: set[int]) -> None:
        ledger = self.outcomes.ledger
        rows = [row for row in touched if row < len(self.votes)]
        self._tally.update(ledger, touched)
        for voted in self._voted.values():
            voted[rows] = False
        for row in rows:
            standing, self.votes[row], *_ = self.outcomes.of(row)
            self.awaiting[row] = standing is Standing.AWAITING
            self.disputed[row] = standing is Standing.CONFLICT
            self.closed[row] = standing in (Standing.CONFLICT, Standing.DECIDED)
            if self.votes[row]:
                for name in ledger.votes(row):
                    self._members.setdefault(name.casefold(), name)
                    self._votes_of(name)[row] = True
            if self._tally.codes[row] == MAYBE and any(
                label.decision is Decision.RELEVANT for label in ledger.conflict(row)
            ):
                self._tally.codes[row] = RELEVANT

    def _votes_of(self, name: str) -> Mask:
        if (key := name.casefold()) not in self._voted:
            self._voted[key] = np.zeros(len(self.votes), bool)
        return self._voted[key]

    def has_votes_of(self, name: str) -> bool:
        return bool(self._votes_of(name).any())

    def lacking(self, name: str) -> Mask:
        """The records that await a vote and do not have that person's."""
        return np.asarray(self.awaiting & ~self._votes_of(name))

    def evidence(self, own: Tally) -> Tally:
        """What the stop rests on: all reading so far. A disputed find counts until it is settled.

        Thus a run without a find is one in which nobody saw any.
        """
        tally = self._tally.copy()
        tally.in_scope = own.in_scope
        return tally

    def visible(self, own: Tally, secret: list[int]) -> Tally:
        """The evidence that one person may know: their own votes, and the closed records."""
        tally = self.evidence(own)
        np.copyto(tally.codes, own.codes, where=~self.closed)
        tally.codes[secret] = UNREAD
        return tally

    def lessons(self, own: Tally, secret: list[int]) -> Tally:
        """What one person's ranker learns from: their own labels, then the team's decisions."""
        tally = self.visible(own, secret)
        tally.codes[self.disputed] = UNDECIDED
        tally.codes[secret] = UNREAD
        np.copyto(tally.codes, own.codes, where=own.codes != UNREAD)
        return tally

    def fill_in(self, tally: Tally, among: Mask) -> None:
        """Give those that are unread there the labels which nobody disputes."""
        np.copyto(
            tally.codes, self._tally.codes, where=among & ~self.disputed & (tally.codes == UNREAD)
        )

    def labels(self, own: Tally) -> Tally:
        """The team's labels, in which a record that awaits a vote is read but has none."""
        tally = own.copy()
        tally.codes[self.awaiting] = UNDECIDED
        return tally

    def work(self, in_scope: Mask, viewer: str | None = None, yours: int = 0) -> TeamWork:
        def count(chosen: Mask) -> int:
            return int(np.count_nonzero(chosen & in_scope))

        is_open = ~self.closed
        short = [count(is_open & (self.votes == votes)) for votes in range(self.needed)]
        complete = count(self.votes >= self.needed)
        others = (name for key, name in self._members.items() if key != (viewer or "").casefold())
        lacking = {name: count(self.lacking(name)) for name in sorted(others)}
        return TeamWork(
            votes_needed=self.needed,
            by_votes=[*short, complete],
            awaiting=count(self.awaiting),
            conflicts=count(self.disputed),
            without_votes=count(self.closed) - complete,
            yours=yours,
            waits_for={name: number for name, number in lacking.items() if number},
        )

    def free(self, offerable: Mask, claims: Iterable[tuple[str, Iterable[int]]]) -> Mask:
        """What to draw the next batch from. `claims` are the others' open batches.

        Records that have a vote come first. Claimed ones come last, so nobody runs out of work.
        """
        promised = self.votes.copy()
        for name, rows in claims:
            voted = self._votes_of(name)
            held = [row for row in rows if row < len(promised) and not voted[row]]
            promised[held] += 1
        unclaimed = offerable & (promised < self.needed)
        choices = (unclaimed & self.awaiting, unclaimed, offerable & self.awaiting)
        return next((choice for choice in choices if choice.any()), offerable)
