"""The model decides the documents that nobody has read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry
from tartui.rankers.base import Evidence
from tartui.rankers.pages import PagePositions, page_positions
from tartui.review.live import Review
from tartui.review.loop import Loop
from tartui.store.ledger import append_entries

_FOLDS = 5
_CUTS = 25
_LEEWAY = 0.8  # the cut may fall to this share of the weakest find, as a new file's may be weaker
_RECALL_WEIGHT = 2.0  # β of the F-measure: a miss is worse than a false alarm
_BESIDE = 0.7  # of the cut, for a page beside an accepted one
_LONGEST_RUN = 4
_TOWARDS_BEST = (0.5, 0.0)  # the cut may rise this far towards the best score in each file


@dataclass(frozen=True)
class Outcomes:
    hits: int
    misses: int
    false_alarms: int
    correct_rejections: int

    @classmethod
    def of(cls, accepted: Mask, truth: Mask) -> "Outcomes":
        cells = accepted & truth, ~accepted & truth, accepted & ~truth, ~accepted & ~truth
        return cls(*(int(np.count_nonzero(cell)) for cell in cells))

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)

    def f_measure(self, beta: float = 1.0) -> float:
        weighted = (1 + beta**2) * self.hits
        return weighted / max(weighted + beta**2 * self.misses + self.false_alarms, 1)


@dataclass(frozen=True)
class Classification:
    """`check` is how it did on the files with finds, each classified without its own labels."""

    relevant: Ints
    irrelevant: Ints
    unreadable: Ints
    check: Outcomes | None


def accepted_by(loop: Loop, evidence: Evidence) -> tuple[Mask, Outcomes | None]:
    """Which documents the model takes for relevant.

    The ranker's own boundary decides, unless pages have been found in two files or more. Then
    the cut is the one that would have done best on those files, had they been new.
    """
    ranking = loop.rank(evidence)
    if not (ranking.trained and evidence.relevant.any()):
        raise TartuiError("the model has nothing to go by yet. Label a relevant document first")
    accepted, pages = ranking.scores > 0, page_positions(loop.features)
    found = np.zeros(len(accepted), bool)
    found[evidence.rows[evidence.relevant]] = True
    if pages is None or len(files := np.unique(pages.files[found & pages.is_page])) < 2:
        return accepted, None

    held_out = np.zeros(len(found))
    for fold in range(min(_FOLDS, len(files))):
        inside = np.isin(pages.files, files[fold::_FOLDS])
        rest = _without(evidence, inside)
        held_out[inside] = _in_units_of_a_find(loop.rank(rest).scores, rest)[inside]
    tried, nothing = np.isin(pages.files, files), np.zeros(len(found), bool)
    of_finds = held_out[found & tried]
    lowest = min(of_finds.min(), _LEEWAY * of_finds.min())
    levels = np.linspace(lowest, of_finds.max(), _CUTS) - 1e-6
    checks = {
        cut: Outcomes.of(_pages_above(pages, held_out, cut, nothing)[tried], found[tried])
        for cut in product(levels.tolist(), _TOWARDS_BEST)
    }
    cut = max(checks, key=lambda cut: checks[cut].f_measure(_RECALL_WEIGHT))
    scores = _in_units_of_a_find(ranking.scores, evidence)
    scores[evidence.rows] = -np.inf
    return np.where(pages.is_page, _pages_above(pages, scores, cut, found), accepted), checks[cut]


def _without(evidence: Evidence, hidden: Mask) -> Evidence:
    kept = ~hidden[evidence.rows]
    return replace(
        evidence,
        rows=evidence.rows[kept],
        relevant=evidence.relevant[kept],
        batches=evidence.batches[kept],
        unlabelled=np.union1d(evidence.unlabelled, evidence.rows[~kept]),
    )


def _in_units_of_a_find(scores: Floats, evidence: Evidence) -> Floats:
    """0 for the median document and 1 for the mean find, so that several fits compare."""
    above = scores - np.median(scores)
    usual = np.maximum(above[evidence.rows[evidence.relevant]].mean(), 1e-9)
    return np.asarray(above / usual, np.float64)


def _pages_above(
    pages: PagePositions, scores: Floats, setting: tuple[float, float], found: Mask
) -> Mask:
    """Each file's best pages, and the runs that continue from them or from finds."""
    cut, rise = setting
    joined = pages.files[1:] == pages.files[:-1]
    best = np.maximum.reduceat(scores, np.flatnonzero(np.append(True, ~joined)))[pages.files]
    scores = scores - rise * np.maximum(best - cut, 0)
    accepted, nearly = found | (scores > cut), scores > _BESIDE * cut
    for _ in range(_LONGEST_RUN):
        beside = np.append(False, accepted[:-1] & joined) | np.append(accepted[1:] & joined, False)
        accepted |= beside & nearly
    return accepted


def classifying(review: Review) -> Callable[[], Classification]:
    """Work for any thread. Documents without text are left to a person's eye."""
    review.sync()
    evidence = review.lessons().evidence(review.topic.criteria, review.topic.keywords)
    if review.votes_needed:
        unread = evidence.unlabelled
        evidence = replace(evidence, unlabelled=unread[~review.team.awaiting[unread]])
    loop = review.loop_for(review.strategy)
    without_text = np.array(review.project.unreadable(review.size), int)

    def work() -> Classification:
        accepted, check = accepted_by(loop, evidence)
        left_out = np.isin(evidence.unlabelled, without_text)
        rows, unreadable = evidence.unlabelled[~left_out], evidence.unlabelled[left_out]
        yes = accepted[rows]
        return Classification(rows[yes], rows[~yes], unreadable.astype(np.intp), check)

    return work


def record(review: Review, classification: Classification) -> None:
    """Store it as one action, in place of the machine's earlier decisions."""
    decisions = dict.fromkeys(classification.irrelevant.tolist(), Decision.IRRELEVANT)
    decisions |= dict.fromkeys(classification.relevant.tolist(), Decision.RELEVANT)
    _store(review, decisions)


def withdraw(review: Review) -> int:
    """Take back every machine decision; returns how many there were."""
    review.sync()
    return _store(review, dict.fromkeys(review.ledger.machine_rows()))


def _store(review: Review, decisions: Mapping[int, Decision | None]) -> int:
    ledger, ranker = review.ledger, review.strategy.ranker
    entries = [
        Entry(row, review.reviewer, decision, Origin.MACHINE, ranker=ranker)
        for row, decision in decisions.items()
        if ledger.machine_decision(row) is not decision
    ]
    append_entries(review.project.database, review.topic.id, entries, one_action=True)
    review.sync()
    return len(entries)
