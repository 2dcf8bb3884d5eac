"""S-CAL: take ever larger strata off the top of the ranking, and read a sample of each."""

from dataclasses import replace

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.batch import ChosenBatch
from tartui.model.document import Origin
from tartui.review.protocols.base import History, ReviewProtocol, ReviewState
from tartui.review.strategy import grown
from tartui.stopping.scal import Strata, cutoff_round, running_estimates

_SAMPLE = 30


class ScalProtocol(ReviewProtocol):
    uses_levels = True

    def choose(self, review: ReviewState) -> ChosenBatch:
        rounds = _sampling_rounds(review.history)
        covered = _covered(rounds, len(review.available))
        remaining = review.available & ~covered
        if remaining.any():
            size = grown(len(rounds[-1].state["stratum"]) if rounds else 0)
            order = review.ranking.order
            stratum = order[remaining[order]][:size].astype(np.int32)
            places = review.rng().choice(len(stratum), min(len(stratum), _SAMPLE), replace=False)
            members = dict.fromkeys(stratum[np.sort(places)].tolist(), Origin.SAMPLED)
            state = {"stratum": stratum, "levels": review.ranking.levels}
            return ChosenBatch(members, f"Sample of stratum {len(rounds) + 1:,}", state)
        _, produced = _produce(rounds, covered, review.relevant, review.strategy.recall)
        if rows := review.best(review.size, among=produced):
            return ChosenBatch(dict.fromkeys(rows, Origin.RANKED), "Reading to the cutoff")
        return replace(review.usual(), phase="Past the cutoff")

    def sample(self, history: History, relevant: Mask, available: Mask, recall: float) -> Strata:
        rounds = _sampling_rounds(history)
        covered = _covered(rounds, len(relevant))
        estimate, produced = _produce(rounds, covered, relevant, recall)
        done, to_do, above, waiting = (
            int(np.count_nonzero(rows))
            for rows in (covered, available & ~covered, produced, available & produced)
        )
        return Strata(done, to_do, estimate, above, waiting)


def _sampling_rounds(history: History) -> list[ChosenBatch]:
    return [choice for choice in history.rounds if choice.state]


def _covered(rounds: list[ChosenBatch], size: int) -> Mask:
    covered = np.zeros(size, bool)
    for choice in rounds:
        covered[choice.state["stratum"]] = True
    return covered


def _produce(
    rounds: list[ChosenBatch], covered: Mask, relevant: Mask, recall: float
) -> tuple[float, Mask]:
    """The estimated number of relevant documents, and the documents above the cutoff."""
    known, produced = int(np.count_nonzero(relevant & ~covered)), np.zeros(len(relevant), bool)
    if not rounds:
        return known, produced
    samples = [np.array(list(choice.members)) for choice in rounds]
    finds = [rows[relevant[rows]] for rows in samples]
    counts = [
        (len(choice.state["stratum"]), len(rows), len(hits))
        for choice, rows, hits in zip(rounds, samples, finds, strict=True)
    ]
    estimates = running_estimates(counts, known)
    chosen = cutoff_round(estimates, recall)
    levels, found = rounds[chosen].state["levels"], np.concatenate(finds[: chosen + 1])
    if len(found):
        produced[: len(levels)] = levels >= levels[found].min()
    return estimates[-1], produced & covered
