"""Asking about many records, several at a time, and storing each answer as it comes."""

import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue

from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.store.documents.rows import groups_with
from tartui.store.project import Project
from tartui.store.scores import Score, answer_on, basis_of, digest, save_scores
from tartui.store.topics import Topic, load_topic
from tartui.suggest.question import Questioned, Questioner
from tartui.web.chat.replies import AskingStoppedError

GRACE_SECONDS = 10.0  # after a stop, for the answers that are on their way
_TICK = 0.1  # seconds
_SAVES = 12  # tries, as a merge may hold the project for longer than one write waits
_SERVER_FAILURES = 5  # in a row, as are the next two
_FAILURES_AT_FIRST, _FAILURES = 10, 50


@dataclass
class Spending:
    """What the runs of one visit have asked, got and paid. `reused` answers cost nothing."""

    asked: int = 0
    answered: int = 0
    reused: int = 0
    shortened: int = 0
    quotes_dropped: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    tokens_estimated: bool = False
    seconds: float = 0.0
    problems: dict[str, int] = field(default_factory=dict)  # records without a score, by cause

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out

    @property
    def failed(self) -> int:
        return sum(self.problems.values())

    def add(self, outcome: Questioned) -> None:
        self.tokens_in += outcome.tokens_in
        self.tokens_out += outcome.tokens_out
        self.tokens_estimated |= outcome.tokens_estimated
        self.answered += outcome.score is not None
        self.shortened += outcome.shortened
        self.quotes_dropped += outcome.quote_dropped
        if outcome.problem:  # a new dictionary, as another thread may be reading the old
            self.problems = {
                **self.problems,
                outcome.problem: self.problems.get(outcome.problem, 0) + 1,
            }

    def lines(self) -> Iterator[str]:
        about = "about " if self.tokens_estimated else ""
        yield (
            f"{counted(self.answered, 'new answer')}, for {about}{self.tokens:,} tokens "
            f"({self.tokens_in:,} in, {self.tokens_out:,} out)."
        )
        if self.shortened:
            yield f"Of {counted(self.shortened, 'long record')}, only the start was sent."
        if self.quotes_dropped:
            yield f"Dropped {counted(self.quotes_dropped, 'quote')} not found in the record."
        causes = Counter(self.problems).most_common(3)
        if others := self.failed - sum(count for _, count in causes):
            causes.append(("other causes", others))
        for cause, count in causes:
            yield f"No score for {counted(count, 'record')}: {cause}."


class Dispatch:
    """One run. Only the questions leave its thread. Each answer is saved as it arrives."""

    def __init__(
        self,
        project: Project,
        topic: Topic,
        model: str,
        questioner: Questioner,
        spending: Spending,
        stopped: threading.Event,
    ) -> None:
        self._project, self._topic, self._model = project, topic, model
        self._questioner, self._spending, self._stopped = questioner, spending, stopped
        self._under_way: dict[str, list[int]] = {}  # by basis, the rows with that text
        self._arrivals = SimpleQueue[tuple[str, Questioned, Exception | None]]()
        self._unsaved: list[Score] = []
        self._failures: list[Questioned] = []  # since the last answer
        self._fault: Exception | None = None
        self.done = 0

    def run(
        self, rows: Iterator[int], parallel: int, before_sending: Callable[[], None],
        on_tick: Callable[[], None],
    ) -> None:  # fmt: skip
        """Until the rows run out or it is stopped. A fault is raised once all is saved."""
        try:
            while not self._stopped.is_set():
                # The first question goes alone: it finds out what the server accepts.
                width = parallel if self._spending.answered or self._spending.failed else 1
                if len(self._under_way) < width and (row := next(rows, None)) is not None:
                    self._begin(row, before_sending)
                    self._take_in(0)
                elif self._under_way:
                    self._take_in(_TICK)
                else:
                    break
                on_tick()
        finally:
            self._wind_down(on_tick)
        if self._fault:
            raise self._fault

    @property
    def winding_down(self) -> bool:
        return self._stopped.is_set() and bool(self._under_way)

    def _wind_down(self, on_tick: Callable[[], None]) -> None:
        if self._under_way:
            self._stopped.set()
        deadline = time.monotonic() + GRACE_SECONDS
        try:
            while self._under_way and time.monotonic() < deadline:
                on_tick()
                self._take_in(_TICK)
        finally:
            self._save()

    def _begin(self, row: int, before_sending: Callable[[], None]) -> None:
        database, criteria = self._project.database, self._topic.criteria
        if digest(load_topic(database, self._topic.name).criteria) != digest(criteria):
            return self._give_up(
                TartuiError("the criteria have changed, so the asking has stopped")
            )
        if not (record := self._fullest(row)):
            return
        row, title, text = record
        basis = basis_of(criteria, title, text)
        if basis in self._under_way:
            self._under_way[basis].append(row)
        elif known := answer_on(database, self._model, basis):
            self._unsaved.append(replace(known, row=row))
            self._spending.reused += 1
            self.done += 1
        else:
            before_sending()
            self._spending.asked += 1
            self._under_way[basis] = [row]
            threading.Thread(target=self._ask, args=(basis, title, text), daemon=True).start()

    def _fullest(self, head: int) -> tuple[int, str, str] | None:
        """A row, its title and its text; None if its source has been withdrawn meanwhile.

        Like the reader, the model gets a copy's abstract if the head has none.
        """
        database = self._project.database
        group = next(iter(groups_with(database, [head])), [head])
        sql = """SELECT row, title, text FROM documents JOIN inputs ON inputs.id = input
                 WHERE row IN (SELECT value FROM json_each(?1)) AND NOT withdrawn
                 ORDER BY text = '', row != ?2, row LIMIT 1"""
        return next(iter(database.read(sql, (json.dumps(group), head))), None)

    def _ask(self, basis: str, title: str, text: str) -> None:
        outcome, fault = Questioned(), None
        try:
            self._questioner.ask(title, text, outcome)
        except Exception as error:
            fault = error
        self._arrivals.put((basis, outcome, fault))

    def _take_in(self, seconds: float) -> None:
        with suppress(Empty):
            self._note(*self._arrivals.get(timeout=seconds))
            while True:
                self._note(*self._arrivals.get_nowait())
        self._save()

    def _note(self, basis: str, outcome: Questioned, fault: Exception | None) -> None:
        rows = self._under_way.pop(basis)
        self._spending.add(outcome)
        if fault:
            return None if isinstance(fault, AskingStoppedError) else self._give_up(fault)
        details = outcome.details()
        self._unsaved += [Score(row, self._model, outcome.score, basis, details) for row in rows]
        self.done += len(rows)
        if outcome.score is not None:
            self._spending.reused += len(rows) - 1
            return self._failures.clear()
        self._failures.append(outcome)
        most = _FAILURES if self._spending.answered else _FAILURES_AT_FIRST
        of_server = sum(failure.of_server for failure in self._failures)
        if len(self._failures) >= most or of_server >= _SERVER_FAILURES:
            count = len(self._failures)
            self._give_up(TartuiError(f"{count} records in a row got no score: {outcome.problem}"))

    def _give_up(self, fault: Exception) -> None:
        self._fault = self._fault or fault
        self._stopped.set()

    def _save(self) -> None:
        for tries_left in reversed(range(_SAVES if self._unsaved else 0)):
            try:
                save_scores(self._project.database, self._topic.id, self._unsaved)
                return self._unsaved.clear()
            except TartuiError:
                if not tries_left:
                    raise
