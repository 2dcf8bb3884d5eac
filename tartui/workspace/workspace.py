"""An open project: its review, its background work, and the event that tells of changes."""

from collections.abc import Callable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from weakref import WeakSet

from tartui.ingest.scratch import remove_leftovers
from tartui.model.errors import TartuiError
from tartui.model.plan import votes_named
from tartui.model.stage import Stage, stage_named
from tartui.model.watching import OnStep, unwatched
from tartui.news.inbox import Inbox, InboxColumns
from tartui.rankers.registry import with_parameters
from tartui.review.labelling import require_documents
from tartui.review.live import Review
from tartui.review.protocols.registry import revised
from tartui.review.strategy import Strategy
from tartui.review.systematic.full_text import REVIEWS
from tartui.store.feeds import has_feeds
from tartui.store.project import Project
from tartui.store.project_path import project_path
from tartui.store.searches.rounds import ALL_ROUNDS, PRESENT_ROUND
from tartui.store.topics import DEFAULT, everyone, load_topic, spelled
from tartui.suggest.options import AskOptions
from tartui.workspace.change import Change
from tartui.workspace.comparing import Comparer
from tartui.workspace.investigation.relatives import Relatives
from tartui.workspace.jobs import Callback, Jobs
from tartui.workspace.systematic.second_opinion import SecondOpinion
from tartui.workspace.trainer import Trainer

if TYPE_CHECKING:
    from tartui.suggest.asking import Asking

T = TypeVar("T")


def check_strategy(parameters: Sequence[str], **strategy: Any) -> None:
    """Refuse what `open_review` would, before a long import."""
    if ranker := strategy.pop("ranker", None):
        with_parameters([ranker], parameters)
    revised(Strategy(), **strategy)


def named_round(number: int | None) -> int:
    """For a review or its verdict: unless the user names a round, the present one."""
    return PRESENT_ROUND if number is None else number


class Workspace:
    """It belongs to the thread that opened it. Each job gets a connection of its own."""

    review: Review

    def __init__(self, project: Project) -> None:
        remove_leftovers()  # such as an attachment that was open when a review was killed
        self.project, self.path = project, project.path
        self.on_step: OnStep = unwatched  # hears how far features have been built
        self.jobs = Jobs(project.database.disconnect)
        self.trainer = Trainer(self.jobs, self._announce)
        self.second_opinion = SecondOpinion(self.jobs)
        self.relatives = Relatives(self.jobs, lambda: self._announce(Change.RELATIVES))
        self._listeners: list[Callable[[Change], object]] = []
        self._followers = WeakSet[Comparer | Inbox]()

    @classmethod
    def open(cls, name: str | PathLike[str]) -> Self:
        """The name may lack its suffix."""
        return cls(Project(project_path(Path(name))))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.jobs.stop()
        try:
            self.second_opinion.close()
            self.trainer.stop()
        finally:
            self.project.close()

    @property
    def has_feeds(self) -> bool:
        return has_feeds(self.project.database)

    @cached_property
    def comparer(self) -> Comparer:
        comparer = Comparer(self.review)
        self._followers.add(comparer)
        return comparer

    def open_inbox(self, columns: InboxColumns | None = None) -> Inbox:
        inbox = Inbox(self.review, columns=columns)
        self._followers.add(inbox)
        return inbox

    def subscribe(self, listener: Callable[[Change], object]) -> None:
        self._listeners.append(listener)

    def _announce(self, change: Change) -> None:
        if change is Change.REVIEW:
            self.trainer.review_changed()
            for follower in self._followers:
                follower.review_changed()
        for listener in self._listeners:
            listener(change)

    def open_review(
        self,
        topic: str = DEFAULT,
        reviewer: str = DEFAULT,
        criteria: str | None = None,
        keywords: str | None = None,
        parameters: Sequence[str] = (),
        stage: str = Stage.SCREENING,
        votes: int | str | None = None,
        pilot: int | None = None,
        round: int | None = None,
        score_column: str | None = None,
        for_inbox: bool = False,
        **strategy: Any,
    ) -> Review:
        """For somebody to label. The topic is created if it is new, and keeps what is given."""
        if not for_inbox or stage_named(stage) is Stage.FULL_TEXT:
            require_documents(self.project)
        review = self._review_by(topic, reviewer, stage_named(stage), named_round(round))
        review.steer_by(score_column)
        review.describe(criteria, keywords)
        if parameters:
            ranker = strategy.get("ranker") or review.strategy.ranker
            (strategy["ranker"],) = with_parameters([ranker], parameters)
        review.configure(**strategy)
        if votes is not None:
            review.require_votes(votes_named(votes))
        if pilot is not None:
            review.set_pilot(pilot)
        return self.enter(review)

    def open_labels(
        self,
        topic: str = DEFAULT,
        reviewer: str | None = None,
        stage: str = Stage.SCREENING,
        round: int | None = ALL_ROUNDS,
    ) -> Review:
        """To look at the team's labels, or at those of a reviewer who has given some."""
        names = everyone(self.project.database)
        if reviewer is not None and spelled(reviewer, names) is None:
            known = f"Its reviewers: {', '.join(names)}" if names else "Nobody has labelled yet"
            raise TartuiError(f"{self.path}: no reviewer '{reviewer}'. {known}")
        kind = REVIEWS[stage_named(stage)]
        return self.enter(kind(self.project, topic, reviewer, on_step=self._report, round=round))

    def prepare_asking(
        self,
        url: str,
        model: str,
        options: AskOptions,
        topic: str = DEFAULT,
        reviewer: str | None = None,
        criteria: str | None = None,
    ) -> "Asking":
        """About the present round, with the team's labels or one reviewer's."""
        review = self.open_labels(topic, reviewer, round=PRESENT_ROUND)
        review.describe(criteria)
        return self.second_opinion.prepare(review, url, model, options)

    def enter(self, review: Review) -> Review:
        """Make it the review that everything here concerns."""
        if review is not vars(self).get("review"):
            vars(self).pop("comparer", None)
        self.review = review
        review.on_change = lambda: self._announce(Change.REVIEW)
        return review

    def take_in_changes(self) -> None:
        """Another program may have added documents, read them again or withdrawn them."""
        if self.review.arrived or self.review.outdated:
            self.review.reload()

    def work_in_background(self, deliver: Callable[[Callback], object]) -> None:
        """For an interface with an event loop, into which `deliver` puts a callback."""
        self.on_step = self.jobs.report
        self.jobs.start(deliver)

    def lend_review(
        self, purpose: str, work: Callable[[], T], on_done: Callable[[T], object], on_end: Callback
    ) -> None:
        """To a job that changes it. Nothing else may touch it before `on_end` is called."""
        review = self.review

        def take_back() -> None:
            self.enter(review)
            on_end()
            self._announce(Change.REVIEW)

        review.on_change = lambda: None
        self.jobs.submit_alone(purpose, work, on_done, take_back)

    def switch(
        self,
        on_ready: Callback,
        on_failure: Callback = lambda: None,
        topic: str | None = None,
        reviewer: str | None = None,
        stage: Stage | None = None,
        round: int | None = None,
    ) -> None:
        """Load and rank in the background, and then go on: as now, or with what is given."""
        left = self.review

        def load() -> Review:
            review = self._review_by(
                topic or left.topic.name,
                left.reviewer if reviewer is None else reviewer or DEFAULT,
                stage or left.stage,
                round or left.round or PRESENT_ROUND,
            )
            review.share_features_of(left)
            review.lessons()  # for which it may have to read the team's labels too
            return review

        def enter(review: Review) -> object:
            self.enter(review)
            return on_ready()

        if topic:  # a bad name is refused now
            load_topic(self.project.database, topic, create=True)
        stays = (topic, reviewer, stage, round) == (None, None, None, None)
        self.trainer.switch_to(left if stays else load, enter, on_failure)

    def _review_by(self, topic: str, reviewer: str, stage: Stage, round: int) -> Review:
        return REVIEWS[stage](
            self.project, topic, reviewer, create_topic=True, on_step=self._report, round=round
        )

    def _report(self, step: str, done: int, total: int) -> None:
        self.on_step(step, done, total)
