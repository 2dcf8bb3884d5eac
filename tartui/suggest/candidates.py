"""Which records a model is asked about, and in what order."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask
from tartui.review.live import Review
from tartui.review.tally import IRRELEVANT, RELEVANT, UNREAD
from tartui.store.documents.rows import cells_at
from tartui.store.scores import Scorer, digest, load_scores, present_scores
from tartui.suggest.trial import ENOUGH

_TRIAL = {RELEVANT: ENOUGH, IRRELEVANT: 30}
_FEWEST_TRIED = 5  # records, from which to reckon the tokens
_REORDER_SECONDS = 20


class Candidates:
    """Make it on the review's thread. After that, any one thread may use it.

    `wanted` are the review's distinct records that have any text.
    """

    def __init__(self, review: Review, model: str) -> None:
        self._review, self._project, self._model = review, review.project, model
        self.topic, self._size = replace(review.topic), review.size
        self._ranking, self._codes = review.ranking(), review.tally.codes.copy()
        texts = cells_at(self._project.database, "row, title || text = ''", self._unreadable())
        sendable = np.ones(self._size, bool)
        sendable[[row for row, blank in texts if blank]] = False
        self.blank = int((review.tally.in_scope & ~sendable).sum())
        self.wanted: Mask = review.tally.in_scope & sendable
        sendable[[*self._project.withdrawn(self._size), *self._project.heads(self._size)]] = False
        # A trial may draw on an earlier round.
        self._testable = sendable if review.round and not review.scope else self.wanted
        self.look_again()

    def _unreadable(self) -> list[int]:
        sql = "SELECT row FROM documents WHERE unreadable"
        return [row for (row,) in self._project.database.read(sql) if row < self._size]

    def look_again(self) -> None:
        """Take in the answers that are stored by now."""
        present = present_scores(self._project, self.topic, self._size)
        self.scores: Floats = present.get(Scorer(self._model, True), np.full(self._size, np.nan))
        self.failed, answered = np.zeros((2, self._size), bool)
        asked, heads = digest(self.topic.criteria), self._project.heads(self._size)
        self.paid = np.zeros(4)  # answers, their characters, and tokens in and out
        for score in load_scores(self._project.database, self.topic.id):
            if score.basis and score.scorer == self._model and score.row < self._size:
                row = heads.get(score.row, score.row)
                if score.value is None:
                    self.failed[row] |= score.basis.startswith(asked)
                    continue
                answered[row] = True
                paid = (score.details.get(n, 0) for n in ("characters", "tokens_in", "tokens_out"))
                self.paid += (1, *paid)
        self.stale = int((answered & self.open).sum())

    @property
    def open(self) -> Mask:
        """The wanted records that lack a present answer."""
        return np.asarray(self.wanted & np.isnan(self.scores))

    def labelled(self, code: int) -> Ints:
        return np.flatnonzero(self._testable & (self._labels() == code))

    def _labels(self) -> Ints:
        """The reader's newest, while the review still has the same documents."""
        codes = self._review.tally.codes
        self._codes = codes.copy() if len(codes) == self._size else self._codes
        return self._codes

    def for_trial(self) -> list[int]:
        """A random sample of either label, towards which earlier answers count."""
        chosen: list[int] = []
        for code, most in _TRIAL.items():
            rows = np.random.default_rng(0).permutation(self.labelled(code))
            untried = rows[np.isnan(self.scores[rows]) & ~self.failed[rows]]
            chosen += untried[: max(most - (len(rows) - len(untried)), 0)].tolist()
        lacking = _FEWEST_TRIED - len(chosen) - int((~np.isnan(self.scores)).sum())
        others = [row for row in self._in_order(self.open)[:_FEWEST_TRIED] if row not in chosen]
        return chosen + others[: max(lacking, 0)]

    def in_useful_order(self, waiting: Mask) -> Iterator[int]:
        """It follows the ranking as the reader's labels change it."""
        waiting = waiting.copy()
        while waiting.any():
            until = time.monotonic() + _REORDER_SECONDS
            for row in self._in_order(waiting):
                waiting[row] = False
                yield row
                if time.monotonic() > until:
                    break

    def _in_order(self, chosen: Mask) -> list[int]:
        """The unread, as they would come up; then rejections, other labels and earlier failures."""
        if (newest := self._review.last_adopted) and len(newest.scores) == self._size:
            self._ranking = newest
        rows, codes = self._ranking.order[chosen[self._ranking.order]], self._labels()
        turn = np.select([self.failed, codes == UNREAD, codes == IRRELEVANT], [3, 0, 1], 2)
        ordered: list[int] = rows[np.argsort(turn[rows], kind="stable")].tolist()
        return ordered
