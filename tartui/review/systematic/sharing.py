"""Which records a reviewer is offered: the pilot first, then their share of the team's work."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.batch import Batch
from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.review.labelling import Labelling
from tartui.review.strategy import DEFAULT_BATCH
from tartui.review.systematic.outcomes import TeamOutcomes
from tartui.review.systematic.pilot import PILOT, draw_pilot, pilot_rows
from tartui.review.systematic.team_votes import TeamVotes
from tartui.review.systematic.team_work import TeamWork
from tartui.review.tally import MAYBE, UNREAD, Tally
from tartui.store import batches, topics
from tartui.store.ledger import Ledger

_CLAIM_LASTS = 3  # batches of one's own, after which another's open batch counts as abandoned


class SharedLabelling(Labelling, ABC):
    """Without `votes_needed`, every reviewer is offered every record."""

    reads_on = False  # whether first votes are offered although the team has read enough
    _team: TeamVotes | None

    @abstractmethod
    def _draw(self, offerable: Mask) -> Batch:
        """Store a new batch of these records."""

    @abstractmethod
    def _team_has_read_enough(self) -> bool: ...

    def _load(self, same_labels: bool = False) -> None:
        team = self._team if same_labels else None
        super()._load(same_labels)
        self._in_view: int | None = None
        self._asked_for = self._batch_index.asked_for()  # they are offered even after the stop
        if not same_labels:
            database = self.project.database
            self._full_text_begun = topics.has_begun(database, self.topic, Stage.FULL_TEXT)
        self._take_terms()
        if team and team.regroup(self.project.heads(self.size), self.tally.in_scope):
            self._team = team

    def _take_terms(self) -> None:
        plan = self.topic.plan
        self.votes_needed, pilot = plan.votes_at(self.stage), plan.pilot_at(self.stage)
        self._terms = self.votes_needed, pilot
        self.pilot = pilot_rows(self.project, pilot, self.size)
        self._team = None
        self._note_sizes_met()

    def _note_sizes_met(self) -> None:
        """The team's stop allows for additions, whoever was reading before them."""
        if self.votes_needed:
            for met in batches.sizes_met(self.project.database, self.topic, self.stage):
                if met.size < self.round_rows.end and self.in_round[met.member]:
                    self._batch_index.note_size(met.number, met.size)

    def _follow_plan(self) -> None:
        plan = self.topic.plan
        if (plan.votes_at(self.stage), plan.pilot_at(self.stage)) != self._terms:
            self._take_terms()
            self._changed()

    @property
    def team(self) -> TeamVotes:
        """Everybody's votes. It is loaded when first asked for, and kept up by `sync`."""
        if self._team is None:
            self._team = self.loading_team(None if self.blind else self.ledger.copy())()
        return self._team

    @property
    def has_team_loaded(self) -> bool:
        return self._team is not None

    def loading_team(self, known: Ledger | None = None) -> Callable[[], TeamVotes]:
        """Work that any thread can do. `known` is the team's view, for it to keep."""
        project, topic, size = self.project, replace(self.topic), self.size
        in_scope = self.tally.in_scope

        def load() -> TeamVotes:
            database = project.database
            ledger = known or Ledger(database, topic.id, None, project.heads(size), self.stage)
            return TeamVotes(
                TeamOutcomes(ledger, topic.plan),
                Tally(in_scope, topic.scope),
                topics.reviewer_names(database, topic.id),
            )

        return load

    def adopt_team(self, team: TeamVotes, changes: int) -> None:
        """It was loaded when the review had seen so many `changes`, and is of no use after more."""
        if self._team is None and changes == self.changes:
            self._team = team

    def sync(self) -> None:
        self.topic.plan = topics.load_topic(self.project.database, self.topic.name).plan
        self._follow_plan()
        team_changed, changes = self._team and self._team.sync(), self.changes
        super().sync()
        if team_changed and self.votes_needed and self.changes == changes:
            self._changed()

    def agree(self, **parts: Any) -> None:
        super().agree(**parts)
        self._follow_plan()

    def require_votes(self, votes: int | None) -> None:
        """How many people must judge each record at this stage. None takes that choice back."""
        self.agree(**{"votes" if self.stage is Stage.SCREENING else "full_text_votes": votes})

    def set_pilot(self, size: int) -> None:
        """The same size again changes nothing, a larger one adds records, and 0 ends the pilot."""
        self.sync()
        eligible, rows = self.tally.in_scope.copy(), self.ledger.rows()
        labelled = (r for r in rows if r < self.size and self.ledger.history(r))
        eligible[[r for r in labelled if any(e.shared for e in self.ledger.history(r))]] = False
        pilot = draw_pilot(self.project, eligible, size, self.topic.plan.pilot_at(self.stage))
        self.agree(**{"pilot" if self.stage is Stage.SCREENING else "full_text_pilot": pilot})

    def pilot_left(self) -> list[int]:
        """The records of the pilot that this reviewer has still to judge."""
        codes, in_scope = self.tally.codes, self.tally.in_scope
        return [row for row in self.pilot if self.blind and codes[row] == UNREAD and in_scope[row]]

    def awaiting_mine(self) -> Mask:
        """What others have voted on and this reviewer should too, with the rest of the pilot."""
        due = self._mask(self.pilot_left())
        if self.votes_needed and self.blind:
            due |= self.team.lacking(self.reviewer) & self.tally.in_scope
        return due

    def team_work(self) -> TeamWork:
        viewer, yours = self.reviewer if self.blind else None, self.awaiting_mine()
        return self.team.work(self.tally.in_scope, viewer, int(np.count_nonzero(yours)))

    def lessons(self) -> Tally:
        """A copy of what the ranker may learn from. Another person's lone vote is no part of it,
        unless it is of an earlier round: whoever takes up an update starts from all that is known.
        """
        if self.votes_needed and self.blind:
            tally = self.team.lessons(self.tally, self.pilot_left())
        else:
            tally = self.tally.copy()
        if self.blind and self.round and self.round > self.rounds[0]:
            self.team.fill_in(tally, self.round_rows.earlier)
        return tally

    def agreed_maybes(self) -> int:
        """Once there is a full-text stage they go on to it, and so need no settling."""
        if not self._full_text_begun:
            return 0
        maybes = np.flatnonzero(self.tally.having(MAYBE)).tolist()
        return sum(not self.ledger.conflict(row) for row in maybes)

    def offerable(self) -> Mask:
        """What this reviewer may be offered now."""
        unread = self.tally.unread
        if not self.votes_needed:
            return unread
        offerable, is_open = self.awaiting_mine(), unread & ~self.team.closed
        if self.reads_on or not self._team_has_read_enough():
            offerable |= is_open
        offerable[self._asked_for] |= is_open[self._asked_for]
        if self._in_view is not None:
            offerable[self._in_view] |= unread[self._in_view]
        return offerable

    def offer(self, members: dict[int, Origin], ranker: str, phase: str = "") -> Batch:
        self._asked_for += members
        return super().offer(members, ranker, phase)

    def take_back(self, entries: Sequence[Entry]) -> None:
        self._asked_for += [self.ledger.head(e.row) for e in entries if e.batch and e.decision]
        super().take_back(entries)

    def unread_in(self, batch: Batch) -> list[int]:
        offerable = self.offerable()
        return [row for row in batch.members if offerable[row]]

    def open_batch(self, in_view: int | None = None) -> Batch | None:
        """The oldest batch with a member to read, else a new one.

        The record `in_view` stays on offer, whatever the others have done meanwhile.
        """
        self._in_view = in_view
        if self.votes_needed:
            self.sync()
        index, offerable = self._batch_index, self.offerable()
        if left := self.pilot_left():
            batch = index.of(left[0])
            if batch and batch.phase == PILOT:
                return batch
            return self._store(Batch(dict.fromkeys(left, Origin.RANDOM), PILOT, ranker="random"))
        stays = self.votes_needed and in_view is not None and offerable[in_view]
        if stays and (batch := index.of(in_view or 0)):
            return batch
        self._in_view, offerable = None, self.offerable() if stays else offerable
        if (batch := index.oldest_open(offerable)) or not offerable.any():
            return batch
        # The same reviewer may have drawn one in another window: a round must not count twice.
        last = index.batches[-1].number if index.batches else 0
        database = self.project.database
        for batch in batches.load_batches(database, self.topic, self.reviewer, last, self.stage):
            index.add(batch)
        batch = index.oldest_open(offerable) or self._draw(offerable)
        overtaken = self.votes_needed and not self.unread_in(batch)  # while it was being drawn
        return self.open_batch() if overtaken else batch

    def _unclaimed(self, offerable: Mask) -> Mask:
        """Ask in the transaction that stores the batch, or two people may take the same."""
        if not self.votes_needed:
            return offerable
        self.sync()
        if (still := self.offerable()).any():
            offerable = still
        lasts = _CLAIM_LASTS * max(self.strategy.batch or 0, DEFAULT_BATCH)
        since = self._batch_index.number_before(lasts)
        newest = batches.newest_batches(self.project.database, self.topic, self.stage, since)
        newest.pop(self.reviewer, None)
        return self.team.free(offerable, newest.items())
