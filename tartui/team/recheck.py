"""The labels that the model most disagrees with, as candidates for a second look."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import chain, takewhile, zip_longest

import numpy as np

from tartui.model.arrays import Floats
from tartui.model.document import Decision, Origin
from tartui.model.stage import Stage
from tartui.rankers.base import Evidence
from tartui.review.live import Review
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.review.tally import IRRELEVANT
from tartui.store.ledger import Ledger
from tartui.suggest.stored import Suggestion, all_suggestions, doubted_rejections

EACH_KIND = 10
FEWEST_OF_EACH = 3
_FOLDS = 5


def held_out_scores(loop: Loop, evidence: Evidence) -> Floats:
    """Each label's score from a model that did not learn it: one that did leans its way."""
    folds = np.empty(len(evidence.rows), int)
    folds[np.argsort(evidence.relevant, kind="stable")] = np.arange(len(folds)) % _FOLDS
    scores = np.zeros(len(folds))
    for fold in np.unique(folds):
        kept = folds != fold
        rest = replace(
            evidence,
            rows=evidence.rows[kept],
            relevant=evidence.relevant[kept],
            batches=evidence.batches[kept],
        )
        scores[~kept] = loop.rank(rest).scores[evidence.rows[~kept]]
    return scores


def most_doubted(evidence: Evidence, scores: Floats, confirmed: Collection[int]) -> list[int]:
    """The best-scored rejections and the worst-scored finds, alternately."""
    doubted = []
    for relevant, sign in ((False, -1), (True, 1)):
        chosen = evidence.relevant == relevant
        rows = evidence.rows[chosen][np.argsort(sign * scores[chosen], kind="stable")].tolist()
        doubted.append([row for row in rows if row not in confirmed][:EACH_KIND])
    return [row for row in chain(*zip_longest(*doubted)) if row is not None]


def is_confirmed(ledger: Ledger, row: int) -> bool:
    """Whether the present decision was given twice in a row, or settled. A note does not count."""
    decision = ledger.decision(row)
    run = list(takewhile(lambda entry: entry.decision is decision, reversed(ledger.history(row))))
    repeated = any(entry.origin is Origin.RECHECKED for entry in run[:-1])
    settled = any(entry.origin is Origin.RESOLVED for entry in run)
    return (repeated or settled) and decision is not Decision.MAYBE


def _confirmed(ledger: Ledger) -> set[int]:
    return {row for row in ledger.relabelled() if is_confirmed(ledger, row)}


def doubting_by_language_model(review: Review) -> Callable[[], dict[int, Suggestion]]:
    """Work for any thread that gives the unconfirmed rejections it doubts, the most first."""
    if review.stage is not Stage.SCREENING:  # it has read no full text
        return dict
    rejected = np.flatnonzero(review.tally.having(IRRELEVANT)).tolist()
    unconfirmed = sorted(set(rejected) - _confirmed(review.ledger))
    project, topic, size = review.project, review.topic, review.size

    def doubted() -> dict[int, Suggestion]:
        suggestions = all_suggestions(project, topic, size)
        return {row: suggestions[row] for row in doubted_rejections(suggestions, unconfirmed)}

    return doubted


def doubting(review: Review) -> Callable[[], list[int]] | None:
    """Work for any thread that gives the rows to recheck; None while labels are too few."""
    review.sync()
    evidence = review.tally.evidence(review.topic.criteria, review.topic.keywords)
    if min(evidence.relevant.sum(), (~evidence.relevant).sum()) < FEWEST_OF_EACH:
        return None
    confirmed = _confirmed(review.ledger)
    loop = review.loop_for(Strategy())  # a ranker that learns, whatever the review uses
    return lambda: most_doubted(evidence, held_out_scores(loop, evidence), confirmed)
