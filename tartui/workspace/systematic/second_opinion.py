"""A language model beside a review: asking it in the background, and when its words are seen."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.store.events import Action, record
from tartui.store.topics import DEFAULT
from tartui.suggest.options import AskOptions
from tartui.suggest.stored import Suggestion, suggestion_on
from tartui.suggest.usage import ModelUse, logged, models_used
from tartui.workspace.jobs import Jobs

if TYPE_CHECKING:
    from tartui.suggest.asking import Asking, AskProgress

_JOB = "Asking the model"
_CLOSING_SECONDS = 3.0  # for answers that are paid for and on their way


class SecondOpinion:
    """`problem` is why the last run ended early."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self.asking: Asking | None = None
        self.progress: AskProgress | None = None
        self.problem = ""
        self._at_work = threading.Lock()
        self._seen_early: set[tuple[int, str]] = set()

    def suggestion(self, review: Review, row: int) -> Suggestion | None:
        """None until the reader has decided, unless they have chosen otherwise."""
        may_see = review.ledger.decision(row) or self.shows_early(review)
        if not may_see or review.stage is not Stage.SCREENING:
            return None
        return suggestion_on(review.project, review.topic, row)

    def shows_early(self, review: Review) -> bool:
        return (review.topic.id, review.reviewer) in self._seen_early

    def show_early(self, review: Review, wanted: bool) -> None:
        """For this reader and this visit. It is logged, as the report must say so."""
        if not wanted:
            self._seen_early.discard((review.topic.id, review.reviewer))
        elif not self.shows_early(review):
            name = "" if review.reviewer == DEFAULT else review.reviewer
            summary = "Chose to see a language model's suggestions before deciding"
            record(
                review.project.database, Action.SUGGESTIONS_SHOWN, summary, review.topic.name, name
            )
            self._seen_early.add((review.topic.id, review.reviewer))

    def last_used(self, review: Review) -> tuple[str, str]:
        """An address and a model to fill a form with. They carry no consent."""
        runs = logged(review.project.database, None, Action.MODEL_ASKED)
        return (runs[-1].details["url"], runs[-1].details["model"]) if runs else ("", "")

    def counting(self, review: Review) -> Callable[[], list[ModelUse]]:
        """Work for any thread."""
        return lambda: models_used(review.project, review.topic, review.size)

    def prepare(self, review: Review, url: str, model: str, options: AskOptions) -> "Asking":
        """It sends nothing yet."""
        from tartui.suggest.asking import Asking  # the HTTP client is slow to load

        if self.running:
            raise TartuiError("a model is being asked already. Stop that first")
        review.sync()
        return Asking(review, url, model, options)

    @property
    def running(self) -> bool:
        return self._jobs.busy(_JOB)

    def start(self, asking: "Asking", trial: bool, on_end: Callable[[], object]) -> None:
        """In the background."""

        def follow(progress: "AskProgress") -> None:
            self.progress = progress
            self._jobs.report(progress.briefly(), 0, 0)

        def work() -> None:
            with self._at_work:
                try:
                    (asking.try_out if trial else asking.run)(follow)
                except TartuiError as error:
                    self.problem = str(error)

        self.asking, self.progress, self.problem = asking, None, ""
        asking.stopped.clear()
        self._jobs.submit(_JOB, work, lambda _: on_end())

    def stop(self) -> None:
        if self.asking:
            self.asking.stopped.set()

    def close(self) -> None:
        self.stop()
        if self._at_work.acquire(timeout=_CLOSING_SECONDS):
            self._at_work.release()
