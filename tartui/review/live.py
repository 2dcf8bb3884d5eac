"""A review of one topic in a project: the loop, tied to the ledger."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tartui.documents import Decision, Origin
from tartui.errors import TartuiError
from tartui.features.collection import Features
from tartui.rankers.registry import with_parameters
from tartui.review.loop import Loop, Ranking
from tartui.review.materials import project_features
from tartui.review.offers import Offers
from tartui.review.progress import Progress, Snapshot, measure_progress
from tartui.review.protocols.base import Situation
from tartui.review.protocols.registry import revised
from tartui.review.selection import shortlists_for
from tartui.review.strategy import Strategy
from tartui.review.tally import IRRELEVANT, RELEVANT, UNREAD, Tally
from tartui.stopping.forecast import forecast_is_due
from tartui.store import topics
from tartui.store.batches import Batch, busiest_reviewer, load_batches, save_batch
from tartui.store.ledger import Entry, Ledger, append_entries
from tartui.store.project import Project
from tartui.store.unreadable import unreadable_rows
from tartui.text import clean, one_line


class Review:
    """Use it from one thread. `training` and `measuring` hand out work that any thread can do.

    A reviewer is blind to the others' labels; `reviewer=None` gives the team's view.
    """

    def __init__(
        self,
        project: Project,
        topic: str = topics.DEFAULT,
        reviewer: str | None = topics.DEFAULT,
        create_topic: bool = False,
    ) -> None:
        self.project = project
        self.reviewer = one_line(reviewer or "") or topics.DEFAULT
        self.blind = reviewer is not None
        self.topic = topics.load_topic(project.database, topic, create_topic)
        self.size, self._documents_key = project.snapshot()
        if not self.size:
            raise TartuiError(
                f"{project.path}: holds no documents yet. Use `tartui add`, or "
                "`tartui feed fetch` if it has feeds"
            )
        self.ranking: Ranking | None = None
        self._enter_scope()

    def reload(self) -> None:
        """Take in changed groups of duplicates, and new documents, which need a new ranking."""
        if (snapshot := self.project.snapshot()) != (self.size, self._documents_key):
            self.size, self._documents_key = snapshot
            self.ranking = None
            for built in ("features", "_loop"):
                vars(self).pop(built, None)
        self._enter_scope()

    def _enter_scope(self) -> None:
        database, number = self.project.database, self.topic.scope
        in_scope, self.scope = np.full(self.size, number is None), ""
        heads = self.project.heads(self.size)
        if number is not None:
            scope = topics.load_scope(database, number)
            in_scope[[heads.get(row, row) for row in scope.rows]] = True
            self.scope = scope.description
        in_scope[list(heads)] = False  # a group is read once, as its head
        self.ledger = Ledger(database, self.topic.id, self.reviewer if self.blind else None, heads)
        self.tally = Tally(in_scope, number)
        self._unreadable = np.array(unreadable_rows(database, self.size), int)
        # The team's view takes its protocol's sample from whoever has led the reading.
        reader = self.reviewer if self.blind else busiest_reviewer(database, self.topic)
        batches = load_batches(database, self.topic, reader or self.reviewer)
        self._offers = Offers(batches, self.size, self.strategy)
        self._drop_look_ahead()
        self.sync()

    def _drop_look_ahead(self) -> None:
        """What came with the ranking was worked out for another scope or strategy."""
        self.ranking = self.ranking and Ranking(self.ranking.fit, self.ranking.ranker)

    @cached_property
    def features(self) -> Features:
        return project_features(self.project, self.size)

    @property
    def strategy(self) -> Strategy:
        return Strategy(**self.topic.settings)

    @cached_property
    def _loop(self) -> Loop:
        return self._loop_for(self.strategy)

    def _loop_for(self, strategy: Strategy) -> Loop:
        return Loop(self.features, strategy, partial(self.project.column, size=self.size))

    def configure(self, **changes: Any) -> None:
        """Change fields of the strategy, for this and later visits."""
        strategy = revised(self.strategy, **changes)
        strategy = replace(strategy, ranker=with_parameters([strategy.ranker])[0])
        if strategy != self.strategy:
            loop = self._loop_for(strategy)
            topics.update_topic(self.project.database, self.topic, settings=asdict(strategy))
            self._loop = loop
            self._offers = Offers(self._offers.batches, self.size, strategy)
            self._drop_look_ahead()

    def describe(self, criteria: str | None = None, keywords: str | None = None) -> None:
        """Set the criteria text, the keywords or both."""
        given = {"criteria": criteria, "keywords": keywords}
        changes = {name: clean(text).strip() for name, text in given.items() if text is not None}
        topics.update_topic(self.project.database, self.topic, **changes)

    def limit(self, rows: Sequence[int] | None, description: str = "") -> None:
        """Limit the review to these documents, or lift the limit. Labels are kept either way."""
        database = self.project.database
        with database.writing():
            number = None if rows is None else topics.save_scope(database, description, rows)
            topics.update_topic(database, self.topic, scope=number)
        self._enter_scope()

    def sync(self) -> None:
        """Take in new ledger entries, other processes' too."""
        self.tally.update(self.ledger, self.ledger.sync())

    def training(self) -> Callable[[], Ranking]:
        loop, tally, offers = self._loop, self.tally.copy(), self._offers
        criteria, keywords = self.topic.criteria, self.topic.keywords
        hidden = offers.history.hidden.copy()
        last_forecast = offers.forecasts[-1] if offers.forecasts else None

        def train() -> Ranking:
            evidence = tally.evidence(criteria, keywords, hidden)
            ranking, unread, forecast = loop.rank(evidence), evidence.unlabelled, None
            trail, rows = tally.trail()
            if loop.strategy.best_first and forecast_is_due(trail.hits, last_forecast):
                forecast = loop.forecast(ranking, trail, rows, offers.scores[rows], unread)
            shortlists = shortlists_for(loop.strategy.selection, ranking.scores, unread)
            ranking = replace(ranking, shortlists=shortlists, forecast=forecast)
            loop.protocol.prepare(loop.features, evidence, ranking)
            return ranking

        return train

    def measuring(self, recall: float | str | None = None) -> Callable[[], Progress]:
        """Against another `recall` target than the saved one, if that is given."""
        offers, strategy = self._offers, self.strategy
        snapshot = Snapshot(
            self.tally.copy(),
            strategy if recall is None else revised(strategy, recall=recall),
            offers.rounds_read(self.tally.unread),
            offers.forecasts,
            offers.last_before_additions,
            self._unreadable,
            offers.history.rounds[-1].phase if offers.history.rounds else "",
            self.scope,
        )
        return partial(measure_progress, snapshot)

    def retrain(self) -> Ranking:
        self.sync()
        self.ranking = self.training()()
        return self.ranking

    def progress(self, recall: float | str | None = None) -> Progress:
        self.sync()
        return self.measuring(recall)()

    def open_batch(self) -> Batch | None:
        """The oldest batch with an unread member, else a new one from the newest ranking."""
        tally, offers, unread = self.tally, self._offers, self.tally.unread
        if (batch := offers.oldest_open(unread)) or not unread.any():
            return batch
        # The same reviewer may have drawn one in another window: a round must not count twice.
        last = offers.batches[-1].number if offers.batches else 0
        for batch in load_batches(self.project.database, self.topic, self.reviewer, last):
            offers.add(batch)
        if batch := offers.oldest_open(unread):
            return batch
        ranking, loop = self.ranking or self.retrain(), self._loop
        situation = Situation(
            ranking, loop.features, loop.strategy, unread, tally.having(RELEVANT),
            tally.having(IRRELEVANT), offers.history, len(offers.batches),
            self.topic.criteria, self.topic.keywords,
        )  # fmt: skip
        choice = loop.protocol.choose(situation)
        batch = Batch(**vars(choice), ranker=ranking.ranker, protocol=loop.strategy.protocol)
        if ranking.trained and loop.strategy.best_first:
            batch.scores = ranking.scores[list(batch.members)].tolist()
        if ranking.forecast and ranking.forecast not in offers.forecasts:
            batch.forecast = vars(ranking.forecast)
        return self._store(batch)

    def offer(self, members: dict[int, Origin], ranker: str) -> Batch:
        """Store these documents as the newest batch, outside any protocol."""
        return self._store(Batch(members, ranker=ranker))

    def _store(self, batch: Batch) -> Batch:
        batch.documents = self.size
        batch = save_batch(self.project.database, self.topic, self.reviewer, batch)
        self._offers.add(batch)
        return batch

    def unread_in(self, batch: Batch) -> list[int]:
        codes, in_scope = self.tally.codes, self.tally.in_scope
        return [row for row in batch.members if codes[row] == UNREAD and in_scope[row]]

    def decide(self, row: int, decision: Decision) -> None:
        self.decide_many({row: decision})

    def decide_many(self, decisions: Mapping[int, Decision], origin: Origin | None = None) -> None:
        """Commit decisions as one action.

        Without an `origin`, a document that no batch has offered counts as searched for.
        """
        self.sync()
        self._append(*(self._deciding(row, word, origin) for row, word in decisions.items()))

    def _deciding(self, row: int, decision: Decision, origin: Origin | None) -> Entry:
        entry = replace(self._entry(row, Origin.SEARCHED), decision=decision)
        if origin:
            return replace(entry, origin=origin)
        if self.ledger.decision(row) is not None or not (batch := self._offers.of(row)):
            return entry
        return replace(entry, origin=batch.members[row], batch=batch.number, ranker=batch.ranker)

    def annotate(self, row: int, note: str, tags: Iterable[str]) -> None:
        self.sync()
        distinct = tuple(dict.fromkeys(filter(None, map(one_line, tags))))
        entry = self._entry(row, Origin.RANKED if self._offers.of(row) else Origin.SEARCHED)
        if (entry.note, entry.tags) != (clean(note).strip(), distinct):
            self._append(replace(entry, note=clean(note).strip(), tags=distinct))

    def undo(self) -> list[Entry]:
        """Take back this reviewer's last action that still stands, and return its entries."""
        self.sync()
        last = self.ledger.last_action(self.reviewer)
        if last:
            self._append(*(Entry(e.row, self.reviewer, None, e.origin, undoes=e.id) for e in last))
        return last

    def _entry(self, row: int, origin: Origin) -> Entry:
        """A new entry that would leave the document as it is."""
        last = self.ledger.latest(row) or Entry(row, self.reviewer, None, origin)
        origin = Origin.RECHECKED if last.decision else origin
        return Entry(
            row, self.reviewer, last.decision, origin, last.note, last.tags, scope=self.topic.scope
        )

    def _append(self, *entries: Entry) -> None:
        append_entries(self.project.database, self.topic.id, entries, one_action=True)
        self.sync()
