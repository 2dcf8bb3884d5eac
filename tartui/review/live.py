"""A review of one topic in a project: the loop, tied to the labels."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Ints, Mask
from tartui.model.batch import Batch
from tartui.model.document import Kind
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.watching import OnStep, unwatched
from tartui.rankers.base import Evidence
from tartui.rankers.outside import Influence
from tartui.rankers.registry import make_ranker, with_parameters
from tartui.review.batch_index import BatchIndex
from tartui.review.blind_spots.survey import Lookout
from tartui.review.loop import Loop
from tartui.review.progress import Progress, Snapshot, measure_progress
from tartui.review.project_features import project_features
from tartui.review.protocols.base import ReviewState
from tartui.review.protocols.registry import revised, verdict_rule
from tartui.review.ranking import Ranking
from tartui.review.selection import shortlists_for
from tartui.review.steering.sources import SteeredBatches, TopicScores, choose_column
from tartui.review.strategy import RANKED, Strategy
from tartui.review.systematic.earlier_round import EarlierLookout, present_rows
from tartui.review.systematic.sharing import SharedLabelling
from tartui.review.systematic.team_progress import measure_team_progress
from tartui.review.tally import IRRELEVANT, RELEVANT, Tally
from tartui.review.topic_changes import change_topic
from tartui.stopping.forecast import forecast_is_due
from tartui.store.feeds import has_feeds
from tartui.store.project import Project, Revision
from tartui.store.scores import scores_revision
from tartui.store.searches.rounds import PRESENT_ROUND
from tartui.store.topics import DEFAULT


class Review(SharedLabelling):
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

    def _load(self, same_labels: bool = False) -> None:
        """New documents and new texts need new features, and a changed source a new ranking."""
        super()._load(same_labels)
        vars(self).pop("_rows_of_then", None)
        size, revision = self._loaded or (self.size, self.revision)
        self._loaded = self.size, self.revision
        if (size, revision) != self._loaded:
            self.newest_ranking = None
        if (size, revision.texts) != (self.size, self.revision.texts):
            self._drop_features()
        self._unreadable = np.array(self.project.unreadable(self.size), int)
        self._scores = TopicScores(self.project, self.size)
        if not same_labels:
            self._steered = SteeredBatches(self.project.database)
        self._scores_seen = self._scores_state()
        self._enough: tuple[int, bool] | None = None  # at that count of `changes`
        self._drop_look_ahead()

    def take_in_texts(self, revision: Revision) -> None:
        """After an edit of texts alone. Unlike `reload`, it keeps its ranking until the next."""
        self.revision, self._loaded = revision, (self.size, revision)
        self._unreadable = np.array(self.project.unreadable(self.size), int)
        self._drop_features()
        self._changed()

    def _drop_features(self) -> None:
        for built in ("features", "_loop"):
            vars(self).pop(built, None)

    def _drop_look_ahead(self) -> None:
        """What came with the ranking, or is on its way, is for another scope or strategy."""
        if ranking := self.newest_ranking:
            self.newest_ranking = replace(ranking, shortlists=None, forecast=None, probes=())
        self._oldest_usable = self.changes + 1

    @cached_property
    def features(self) -> Features:
        return project_features(self.project, self.size, self._on_step)

    @property
    def has_stages(self) -> bool:
        """Whether it holds references, as against only mail, pages or news."""
        ends = map(self.document, {0, self.size - 1}) if self.size else ()
        return any(d.kind is Kind.RECORD for d in ends) and not has_feeds(self.project.database)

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
            _check_sharing(self.topic.plan.votes, strategy)
            loop = self.loop_for(strategy)
            change_topic(
                self.project.database, self.topic, self.reviewer, settings=asdict(strategy)
            )
            self._loop = loop
            self._batch_index = BatchIndex(self._batch_index.batches, self.round_rows, strategy)
            self._note_sizes_met()
            self._drop_look_ahead()
            self._changed()

    def sync(self) -> None:
        """New answers of a language model, or another score column, call for a new ranking."""
        super().sync()
        if (state := self._scores_state()) != self._scores_seen:
            self._scores_seen = state
            self._changed()

    def _scores_state(self) -> tuple[str, int]:
        return self.topic.plan.score_column, scores_revision(self.project.database)

    def steer_by(self, column: str | None) -> None:
        """Name the topic's score column, or drop it with "off". None changes nothing."""
        if column is not None:
            choose_column(self.project, self.topic, column, self.reviewer)
            self.sync()

    @property
    def scores_unused(self) -> bool:
        """Whether a score column is named that the chosen ranker does not take."""
        named = bool(self.topic.plan.score_column)
        return named and not make_ranker(self.strategy.ranker).takes_scores

    def influences(self) -> Sequence[Influence]:
        """How well each kind of outside score agrees with the labels, and its weight now."""
        if self.stage is not Stage.SCREENING or not any(self._scores_state()):
            return ()
        return self.ranking().influences

    def require_votes(self, votes: int | None) -> None:
        if self.stage is Stage.SCREENING:
            _check_sharing(votes, self.strategy)
        super().require_votes(votes)

    @property
    def preparing(self) -> Callable[[], None]:
        return self._loop.prepare

    def _lookout(self, strategy: Strategy) -> Lookout | None:
        if self.stage is not Stage.SCREENING or not strategy.checks_blind_spots:
            return None
        kinds, earlier = partial(self.project.kinds, self.size), self._batch_index.earlier_sizes
        if self.round in (None, self.rounds[-1]) or (end := self.round_rows.end) == self.size:
            return Lookout(self.features, kinds, strategy.recall, self.query, earlier)
        build = partial(project_features, self.project, end, shelf=f"round-{self.round}")
        features = self.features.derived(f"first {end}", build, on_disk=False)
        kinds, rows = partial(self.project.kinds, end), self._rows_of_then
        return EarlierLookout(features, kinds, strategy.recall, self.query, earlier, rows=rows)

    @cached_property
    def _rows_of_then(self) -> Ints:
        return present_rows(self.round_rows.end, self.project.heads(self.size))

    def _fitting(self, loop: Loop, tally: Tally) -> Callable[[], tuple[Evidence, Ranking]]:
        criteria, keywords = self.topic.criteria, self.topic.keywords
        hidden, hurried = self._batch_index.history.hidden.copy(), self.hurried
        scores = partial(self._scores.current, replace(self.topic), hurried)

        def fit() -> tuple[Evidence, Ranking]:
            evidence = replace(tally.evidence(criteria, keywords, hidden), hurried=hurried)
            with self._training_lock:  # a ranker keeps what it learnt from one fit to the next
                return evidence, loop.rank(evidence, scores())

        return fit

    def bare_ranking(self) -> Ranking:
        """The scores of `ranking`, perhaps without what only the next batch and the stop need."""
        if self.newest_ranking:
            return self.ranking()
        return self._fitting(self.loop_for(self.strategy), self.lessons())()[1]

    def training(self) -> Callable[[], Ranking]:
        loop, tally, index = self._loop, self.lessons(), self._batch_index
        judged = self.team.evidence(self.tally) if self.votes_needed else tally
        last_forecast = index.forecasts[-1] if index.forecasts else None
        lookout, steered = self._lookout(loop.strategy), self._steered.numbers(self.topic)
        fit = self._fitting(loop, tally)

        def train() -> Ranking:
            evidence, ranking = fit()
            unread, forecast = evidence.unlabelled, None
            curve, rows = tally.curve()
            if loop.strategy.best_first and forecast_is_due(curve.hits, last_forecast):
                forecast = loop.forecast(ranking, curve, rows, index.scores[rows], unread)
            shortlists = shortlists_for(loop.strategy.selection, ranking.scores, unread)
            ranking = replace(ranking, shortlists=shortlists, forecast=forecast)
            if lookout and verdict_rule(loop.strategy).met(judged.curve()[0]):
                probes = lookout.probes(judged.read_so_far(steered), ranking.own_scores)
                ranking = replace(ranking, probes=probes)
            loop.protocol.prepare(loop.features, evidence, ranking)
            return ranking

        return train

    def measuring(self, **aim: Any) -> Callable[[], Progress]:
        """Against another `recall` or `recall_of` than the saved one, if that is given."""
        if not self.votes_needed:
            snapshot, passed = self._snapshot(self.tally.copy(), **aim), self.agreed_maybes()
            return lambda: replace(measure_progress(snapshot), passed_maybes=passed)
        team, own = self.team, self.tally
        return partial(
            measure_team_progress,
            self._snapshot(team.evidence(own), **aim),
            team.visible(own, self.pilot_left()) if self.blind else None,
            own.copy() if self.blind else team.labels(own),
            self.team_work(),
            self.stage is Stage.SCREENING,
        )

    def _snapshot(self, tally: Tally, **aim: Any) -> Snapshot:
        index, strategy = self._batch_index, self.strategy
        if given := {name: value for name, value in aim.items() if value is not None}:
            strategy = revised(strategy, **given)
        return Snapshot(
            tally,
            strategy,
            self._lookout(strategy),
            index.rounds_read(tally.unread),
            index.forecasts,
            index.last_before_additions,
            self._unreadable,
            self.project.sources.unfinished(),
            self.arrived,
            self.outdated,
            index.history.rounds[-1].phase if index.history.rounds else "",
            self.scope,
            self.stage is Stage.SCREENING and self.has_stages,
            self._steered.numbers(self.topic),
        )

    def heed(self, progress: Progress) -> None:
        """While it is hurried, it goes by the last verdict that was measured for it."""
        if progress.team:
            self._enough = -1, progress.team.enough_read

    def _team_has_read_enough(self) -> bool:
        if self.stage is not Stage.SCREENING:
            return False
        if not self._enough or not (self.hurried or self._enough[0] == self.changes):
            progress = measure_progress(self._snapshot(self.team.evidence(self.tally)))
            self._enough = self.changes, progress.enough_read
        return self._enough[1]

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

    def progress(self, recall: float | str | None = None, recall_of: str | None = None) -> Progress:
        self.sync()
        return self.measuring(recall=recall, recall_of=recall_of)()

    def _draw(self, offerable: Mask) -> Batch:
        ranking, loop, index = self.ranking(), self._loop, self._batch_index
        features, tally = loop.features, self.lessons()
        with self.project.database.writing():
            free = self._unclaimed(offerable)
            state = ReviewState(
                ranking, features, loop.strategy, free, tally.having(RELEVANT),
                tally.having(IRRELEVANT), index.history, len(index.batches),
                self.topic.criteria, self.topic.keywords,
            )  # fmt: skip
            later_votes = self.votes_needed and self.team.awaiting[free.argmax()]
            choice = state.usual() if later_votes else loop.protocol.choose(state)
            protocol = "" if later_votes else loop.strategy.protocol
            batch = Batch(**vars(choice), ranker=ranking.ranker, protocol=protocol)
            batch.steering = state.steering(choice)
            if ranking.trained and loop.strategy.best_first:
                batch.scores = ranking.own_scores[list(batch.members)].tolist()
            if ranking.forecast and ranking.forecast not in index.forecasts:
                batch.forecast = vars(ranking.forecast)
            return self._store(batch)


def _check_sharing(votes: int | None, strategy: Strategy) -> None:
    if votes and strategy.protocol != RANKED:
        raise TartuiError(
            f"the {strategy.protocol} protocol is one person's series of batches, so it cannot be "
            f"shared by votes. Use `--protocol {RANKED}`, `--votes off` or another topic"
        )
