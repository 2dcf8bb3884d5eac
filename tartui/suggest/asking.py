"""One model's opinion on one topic: the consent, the trial and the whole run."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

import numpy as np

from tartui.model.errors import TartuiError
from tartui.model.text import counted, one_line
from tartui.review.live import Review
from tartui.review.tally import IRRELEVANT, RELEVANT
from tartui.store.documents.rows import cells_at
from tartui.store.events import Action, record
from tartui.store.lock import turn_at
from tartui.store.scores import digest
from tartui.store.topics import DEFAULT
from tartui.suggest.candidates import Candidates
from tartui.suggest.options import NO_CRITERIA, AskOptions
from tartui.suggest.prompt import instructions_for
from tartui.suggest.question import CHARACTERS_A_TOKEN, Questioner
from tartui.suggest.run import Dispatch, Spending
from tartui.suggest.trial import ModelTrial, RunCost, roughly
from tartui.web.chat.client import ChatClient
from tartui.web.chat.replies import AskingStoppedError
from tartui.web.chat.server import ChatServer

_CLOUD_MODEL = re.compile(r"[:-]cloud$", re.IGNORECASE)  # Ollama passes these to its own servers
_MEASURED = 500  # records, for the length of all
_USUAL_ANSWER = 70  # tokens


@dataclass(frozen=True)
class AskProgress:
    done: int
    total: int
    tokens: int
    waiting_for: str = ""

    def note(self) -> str:
        waiting = self.waiting_for and f" · waiting for {self.waiting_for}"
        return f"{counted(self.tokens, 'token')}{waiting}"

    def briefly(self) -> str:
        tokens = f"{self.tokens // 1000:,}k" if self.tokens >= 10_000 else f"{self.tokens:,}"
        doing = "Waiting" if self.waiting_for else "Asking"
        return f"{doing} {self.done:,}/{self.total:,}, {tokens} tokens"


OnAsking = Callable[[AskProgress], object]


class Asking:
    """Make it on the review's thread. `try_out` and `run` may go to another, one at a time.

    Consent lives in this object alone, for its address, criteria and records. It is never stored.
    """

    def __init__(self, review: Review, url: str, model: str, options: AskOptions) -> None:
        self.server, self.model = ChatServer(url, options.key_env), one_line(model)
        if not self.model:
            raise TartuiError("name the model, as its server lists it")
        if not review.topic.criteria:
            raise TartuiError(NO_CRITERIA)
        self._project, self._options = review.project, options
        self._reviewer = "" if review.reviewer == DEFAULT else review.reviewer
        self._candidates = Candidates(review, self.model)
        self.topic = self._candidates.topic
        self.leaves_machine = not self.server.local or bool(_CLOUD_MODEL.search(self.model))
        self.consented = False
        self.spending, self.stopped = Spending(), threading.Event()
        self.trial: ModelTrial | None = None
        self._tried = np.zeros(review.size, bool)

    @property
    def left(self) -> int:
        return int(self._candidates.open.sum())

    @property
    def needs_consent(self) -> bool:
        return (
            self.leaves_machine
            and not self.consented
            and bool(self.left or self._candidates.for_trial())
        )

    def disclosure(self, trial_only: bool = False) -> list[str]:
        """What would be sent where."""
        server, trial = self.server, self._candidates.for_trial()
        count = len(trial) if trial_only else len({*np.flatnonzero(self._candidates.open), *trial})
        count = min(count, self._options.limit or count)
        where = f"{server.host} is not this machine."
        if server.local:
            where = f"{self.model} is a cloud model: the server here passes each request on."
        cost = self._cost()
        tokens = (cost.tokens_in + cost.tokens_out) * count / max(cost.records, 1)
        lines = [
            where,
            f"Your criteria, and the title and text of up to {counted(count, 'record')}, will be "
            f"sent to {server.address}, for the model {self.model}. That is about "
            f"{roughly(tokens)} tokens. No labels, notes or file names are sent.",
        ]
        if server.sends_key:
            lines.append(f"The key in {server.key_variable} goes with them.")
        if server.proxy:
            lines.append(f"They go through the proxy {server.proxy.url.netloc.decode()}.")
        if not (server.encrypted or server.local):
            lines.append("The connection is not encrypted, so others on the way can read it all.")
        return lines

    def try_out(self, on_progress: OnAsking) -> None:
        """Ask about a sample of the labelled records; `trial` then has the result."""

        def chosen() -> tuple[Iterator[int], int]:
            rows = self._candidates.for_trial()
            return iter(rows), len(rows)

        self._ask(chosen, on_progress)

    def run(self, on_progress: OnAsking) -> None:
        """Ask about every record that lacks an answer, but for the trial's failures."""

        def chosen() -> tuple[Iterator[int], int]:
            waiting = self._candidates.open & ~(self._tried & self._candidates.failed)
            return self._candidates.in_useful_order(waiting), int(waiting.sum())

        try:
            self._ask(chosen, on_progress)
        finally:
            self._tried[:] = False  # a further run takes up whatever is left

    def _ask(self, choose: Callable[[], tuple[Iterator[int], int]], on_progress: OnAsking) -> None:
        def wait() -> None:
            if self.stopped.is_set():
                raise AskingStoppedError
            on_progress(AskProgress(0, 0, self.spending.tokens, "another run of this model"))

        turn = turn_at(self._project, f"asking-{digest(self.model)}", wait)
        with suppress(AskingStoppedError), turn:
            self._candidates.look_again()
            try:
                self._dispatch(*choose(), on_progress)
            finally:
                self._candidates.look_again()
        scores = (
            self._candidates.scores[self._candidates.labelled(c)] for c in (RELEVANT, IRRELEVANT)
        )
        self.trial = ModelTrial.of(next(scores), next(scores), self._cost())
        if self.spending.failed and np.isnan(self._candidates.scores).all():
            raise TartuiError(f"no record got a score: {next(iter(self.spending.problems))}")

    def _dispatch(self, rows: Iterator[int], total: int, on_progress: OnAsking) -> None:
        spending, options = self.spending, self._options
        before, began = Spending(**vars(spending)), time.monotonic()
        if options.limit is not None:
            total = min(total, options.limit - int(self._tried.sum()))
        if not total:
            return
        client = ChatClient(self.server, self.model, options.timeout, self.stopped)
        questioner = Questioner(self.server, client, self.topic.criteria, options.longest)
        run = Dispatch(self._project, self.topic, self.model, questioner, spending, self.stopped)

        def noted() -> Iterator[int]:
            for row in islice(rows, total):
                self._tried[row] = True
                yield row

        def before_sending() -> None:
            if self.leaves_machine and not self.consented:
                raise TartuiError(f"nothing was sent to {self.server.address}: nobody agreed to it")
            if spending.asked == before.asked:
                self._log_start()

        def tick() -> None:
            cause = "the server's rate limit" if client.paused_until > time.monotonic() else ""
            cause = "the last answers" if run.winding_down else cause
            on_progress(AskProgress(run.done, total, spending.tokens, cause))

        try:
            with closing(client):
                run.run(noted(), options.parallel, before_sending, tick)
        finally:
            spending.seconds += time.monotonic() - began
            if spending.asked > before.asked:
                self._log_end(before)

    def _log(self, action: Action, summary: str, **details: Any) -> None:
        whose = self.topic.name, self._reviewer
        record(self._project.database, action, summary, *whose, model=self.model, **details)

    def _log_start(self) -> None:
        """It comes before the first request, so a project that cannot be saved pays for nothing."""
        prompt, address = instructions_for(self.topic.criteria), self.server.address
        where = "beyond this machine, with consent" if self.leaves_machine else "on this machine"
        self._log(
            Action.MODEL_ASKED,
            f"Began asking {self.model} at {address} ({where}). The prompt: “{prompt}”",
            url=address,
            local=not self.leaves_machine,
            prompt=prompt,
        )

    def _log_end(self, before: Spending) -> None:
        now = self.spending
        self._log(
            Action.MODEL_ANSWERED,
            f"{self.model} scored {now.answered - before.answered:,} of "
            f"{counted(now.asked - before.asked, 'record')}, for "
            f"{counted(now.tokens - before.tokens, 'token')}",
        )

    def _cost(self) -> RunCost:
        """By this model's tokens so far, or else by a rule of thumb."""
        rows = np.flatnonzero(self._candidates.open)
        sample = rows[:: max(len(rows) // _MEASURED, 1)].tolist()
        lengths = cells_at(self._project.database, "length(title) + length(text)", sample)
        sent = [min(length, self._options.longest) for (length,) in lengths] or [0]
        each = sum(sent) / len(sent) + len(instructions_for(self.topic.criteria))
        answers, characters, tokens_in, tokens_out = self._candidates.paid
        each *= tokens_in / characters if characters else 1 / CHARACTERS_A_TOKEN
        written = tokens_out / answers if answers else _USUAL_ANSWER
        spending = self.spending
        seconds = len(rows) * spending.seconds / spending.asked if spending.answered else None
        return RunCost(len(rows), round(len(rows) * each), round(len(rows) * written), seconds)

    def lines(self) -> list[str]:
        """What has come of it, and where the records stand."""
        candidates = self._candidates
        records = int(candidates.wanted.sum())
        lines = list(self.spending.lines()) if self.spending.asked else []
        lines.append(
            f"{self.model} has scored {records - self.left:,} of {counted(records, 'record')}."
        )
        if self.spending.failed and self.left:
            lines.append("The next run asks again about those without a score.")
        if candidates.stale:
            lines.append(
                f"{counted(candidates.stale, 'earlier answer')} went stale when the criteria or "
                "the text changed."
            )
        if candidates.blank:
            lines.append(f"Passed over {counted(candidates.blank, 'record')} without any text.")
        return lines

    def describe(self) -> dict[str, Any]:
        """The data of `tartui ask --json`."""
        records = int(self._candidates.wanted.sum())
        return {
            "model": self.model,
            "url": self.server.address,
            "local": not self.leaves_machine,
            "records": records,
            "scored": records - self.left,
            "left": self.left,
            "stale": self._candidates.stale,
            "without_text": self._candidates.blank,
            **asdict(self.spending),
            "seconds": round(self.spending.seconds, 2),
            "failed": self.spending.failed,
            "tokens": self.spending.tokens,
            "trial": self.trial and self.trial.describe(),
        }
