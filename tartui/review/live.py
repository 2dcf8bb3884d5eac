"""A review of one topic in a project: the loop, tied to the labels."""

import threading
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tartui.features.collection import Features
from tartui.model.batch import Batch
from tartui.model.stage import Stage
from tartui.model.watching import OnStep, unwatched
from tartui.rankers.registry import with_parameters
from tartui.review.batch_index import BatchIndex
from tartui.review.blind_spots.survey import Lookout
from tartui.review.labelling import Labelling
from tartui.review.loop import Loop
from tartui.review.progress import Progress, Snapshot, measure_progress
from tartui.review.project_features import project_features
from tartui.review.protocols.base import ReviewState
from tartui.review.protocols.registry import revised, verdict_rule
from tartui.review.ranking import Ranking
from tartui.review.selection import shortlists_for
from tartui.review.strategy import Strategy
from tartui.review.tally import IRRELEVANT, RELEVANT
from tartui.review.topic_changes import change_topic
from tartui.stopping.forecast import forecast_is_due
from tartui.store.batches import load_batches
from tartui.store.project import Project, Revision
from tartui.store.searches.rounds import PRESENT_ROUND
from tartui.store.topics import DEFAULT


class Review(Labelling):
    """Use it from one thread. `training` and `measuring` hand out work that any thread can do."""

    def __init__(
        self,
        project: Project,
        topic: str = DEFAULT,
        reviewer: str | None = DEFAULT,
        create_topic: bool = False,
        on_step: OnStep = unwatched,
        round: int | None = PRESENT_ROUND,
    ) -> None:
        self.hurried = False  # whether a reader is waiting, for whom a trainer does the training
        self.newest_ranking: Ranking | None = None
        self.last_adopted: Ranking | None = None  # outlasts a reload, so may lack the newest rows
        self._ranked_changes = self._oldest_usable = 0  # counts of `changes`
        self._loaded: tuple[int, Revision] | None = None
        self._on_step, self._training_lock = on_step, threading.Lock()
        super().__init__(project, topic, reviewer, create_topic, round)

    def share_features_of(self, other: "Review") -> None:
        if (self.size, self.revision.texts) == (other.size, other.revision.texts):
            self.features = other.features

    def afresh(self) -> "Review":
        """For the calling thread, with a ranking that owes nothing to earlier ones."""
        if not (self.hurried or self.newest_ranking):
            return self
        return self.of_round(self.asked_round)

    def of_round(self, round: int | None) -> "Review":
        """The same view of another round, or of all."""
        reviewer = self.reviewer if self.blind else None
        twin = type(self)(self.project, self.topic.name, reviewer, round=round)
        twin.share_features_of(self)
        return twin

    def _load(self) -> None:
        """New documents and new texts need new features, and a changed source a new ranking."""
        super()._load()
        size, revision = self._loaded or (self.size, self.revision)
        self._loaded = self.size, self.revision
        if (size, revision) != self._loaded:
            self.newest_ranking = None
        if (size, revision.texts) != (self.size, self.revision.texts):
            for built in ("features", "_loop"):
                vars(self).pop(built, None)
        self._unreadable = np.array(self.project.unreadable(self.size), int)
        self._drop_look_ahead()

    def _drop_look_ahead(self) -> None:
        """What came with the ranking, or is on its way, is for another scope or strategy."""
        if ranking := self.newest_ranking:
            self.newest_ranking = Ranking(ranking.fit, ranking.ranker)
        self._oldest_usable = self.changes + 1

    @cached_property
    def features(self) -> Features:
        return project_features(self.project, self.size, self._on_step)

    @cached_property
    def _loop(self) -> Loop:
        return self.loop_for(self.strategy)

    def loop_for(self, strategy: Strategy) -> Loop:
        """A new one, which can rank while the review's own is training."""
        return Loop(self.features, strategy, partial(self.project.column, size=self.size))

    def configure(self, **changes: Any) -> None:
        """Change fields of the strategy, for this and later visits."""
        strategy = revised(self.strategy, **changes)
        strategy = replace(strategy, ranker=with_parameters([strategy.ranker])[0])
        if strategy != self.strategy:
            loop = self.loop_for(strategy)
            change_topic(
                self.project.database, self.topic, self.reviewer, settings=asdict(strategy)
            )
            self._loop = loop
            self._batch_index = BatchIndex(self._batch_index.batches, self.in_round, strategy)
            self._drop_look_ahead()
            self._changed()

    @property
    def preparing(self) -> Callable[[], None]:
        return self._loop.prepare

    def _lookout(self, strategy: Strategy) -> Lookout | None:
        if self.stage is not Stage.SCREENING or not strategy.checks_blind_spots:
            return None
        query = f"{self.topic.criteria}\n{self.topic.keywords}".strip()
        kinds, earlier = partial(self.project.kinds, self.size), self._batch_index.earlier_sizes
        return Lookout(self.features, kinds, strategy.recall, query, earlier)

    def training(self) -> Callable[[], Ranking]:
        loop, tally, index = self._loop, self.tally.copy(), self._batch_index
        criteria, keywords = self.topic.criteria, self.topic.keywords
        hidden, hurried = index.history.hidden.copy(), self.hurried
        last_forecast = index.forecasts[-1] if index.forecasts else None
        lookout = self._lookout(loop.strategy)

        def train() -> Ranking:
            evidence = replace(tally.evidence(criteria, keywords, hidden), hurried=hurried)
            with self._training_lock:  # a ranker keeps what it learnt from one fit to the next
                ranking = loop.rank(evidence)
            unread, forecast = evidence.unlabelled, None
            curve, rows = tally.curve()
            if loop.strategy.best_first and forecast_is_due(curve.hits, last_forecast):
                forecast = loop.forecast(ranking, curve, rows, index.scores[rows], unread)
            shortlists = shortlists_for(loop.strategy.selection, ranking.scores, unread)
            ranking = replace(ranking, shortlists=shortlists, forecast=forecast)
            if lookout and verdict_rule(loop.strategy).met(curve):
                probes = lookout.probes(tally.read_so_far(), ranking.scores)
                ranking = replace(ranking, probes=probes)
            loop.protocol.prepare(loop.features, evidence, ranking)
            return ranking

        return train

    def measuring(self, recall: float | str | None = None) -> Callable[[], Progress]:
        """Against another `recall` target than the saved one, if that is given."""
        index, strategy = self._batch_index, self.strategy
        if recall is not None:
            strategy = revised(strategy, recall=recall)
        snapshot = Snapshot(
            self.tally.copy(),
            strategy,
            self._lookout(strategy),
            index.rounds_read(self.tally.unread),
            index.forecasts,
            index.last_before_additions,
            self._unreadable,
            self.project.sources.unfinished(),
            self.arrived,
            self.outdated,
            index.history.rounds[-1].phase if index.history.rounds else "",
            self.scope,
        )
        return partial(measure_progress, snapshot)

    def ranking(self) -> Ranking:
        """One that has learnt from every label; but if hurried, the newest that is ready."""
        if self.newest_ranking and (self.hurried or self._ranked_changes == self.changes):
            return self.newest_ranking
        self.sync()
        ranking = self.training()()
        self.adopt(ranking, self.changes)
        return ranking

    def adopt(self, ranking: Ranking, changes: int) -> bool:
        """It was trained when the review had seen so many `changes`. False if that is too old."""
        if changes < self._oldest_usable:
            return False
        if changes >= self._ranked_changes:
            self.newest_ranking = self.last_adopted = ranking
            self._ranked_changes = changes
        return True

    def progress(self, recall: float | str | None = None) -> Progress:
        self.sync()
        return self.measuring(recall)()

    def open_batch(self) -> Batch | None:
        """The oldest batch with an unread member, else a new one from the newest ranking."""
        tally, index, unread = self.tally, self._batch_index, self.tally.unread
        if (batch := index.oldest_open(unread)) or not unread.any():
            return batch
        # The same reviewer may have drawn one in another window: a round must not count twice.
        last = index.batches[-1].number if index.batches else 0
        for batch in load_batches(
            self.project.database, self.topic, self.reviewer, last, self.stage
        ):
            index.add(batch)
        if batch := index.oldest_open(unread):
            return batch
        ranking, loop = self.ranking(), self._loop
        state = ReviewState(
            ranking, loop.features, loop.strategy, unread, tally.having(RELEVANT),
            tally.having(IRRELEVANT), index.history, len(index.batches),
            self.topic.criteria, self.topic.keywords,
        )  # fmt: skip
        choice = loop.protocol.choose(state)
        batch = Batch(**vars(choice), ranker=ranking.ranker, protocol=loop.strategy.protocol)
        if ranking.trained and loop.strategy.best_first:
            batch.scores = ranking.scores[list(batch.members)].tolist()
        if ranking.forecast and ranking.forecast not in index.forecasts:
            batch.forecast = vars(ranking.forecast)
        return self._store(batch)
