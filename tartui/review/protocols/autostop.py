"""AutoStop: each round draws from the whole ranking, the better ranks the more often."""

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.batch import ChosenBatch
from tartui.model.document import Origin
from tartui.review.protocols.base import History, ReviewProtocol, ReviewState
from tartui.review.strategy import grown
from tartui.stopping.autostop import Draws


class AutoStopProtocol(ReviewProtocol):
    uses_levels = True

    def choose(self, review: ReviewState) -> ChosenBatch:
        """Rounds that bring up nothing unread are stored with the first that does."""
        population, size = review.available.copy(), 1
        if review.rounds:
            last = review.rounds[-1].state
            population[: len(last["weights"])] |= last["weights"] > 0
            size = grown(last["sizes"][-1])
        weights = review.ranking.levels * population
        bounds, rng = np.cumsum(weights, dtype=np.int64), review.rng()
        sizes, draws = list[int](), list[Ints]()
        while not draws or not review.available[draws[-1]].any():
            sizes.append(min(size, len(weights)))
            draws.append(bounds.searchsorted(rng.integers(bounds[-1], size=sizes[-1]), "right"))
            size = grown(sizes[-1])
        drawn, times = np.unique(np.concatenate(draws), return_counts=True)
        unread = drawn[review.available[drawn]]
        members = unread[np.argsort(-review.ranking.scores[unread], kind="stable")].tolist()
        state = {
            "sizes": sizes,
            "weights": weights,
            "total": int(bounds[-1]),
            "drawn": drawn.astype(np.int32),
            "times": times.astype(np.int32),
        }
        phase = f"AutoStop round {len(review.rounds) + 1:,}"
        return ChosenBatch(dict.fromkeys(members, Origin.SAMPLED), phase, state)

    def sample(self, history: History, relevant: Mask, available: Mask, recall: float) -> object:
        states = [choice.state for choice in history.rounds]
        if not states or available[len(states[-1]["weights"]) :].any():
            return None  # no draw could have brought up the documents that were added since
        drawn = np.zeros(len(relevant), bool)
        for state in states:
            drawn[state["drawn"]] = True
        rows = np.flatnonzero(drawn & relevant)
        chances = np.zeros((len(states), len(rows)))
        times = np.zeros(chances.shape, int)
        for number, state in enumerate(states):
            present = rows[: rows.searchsorted(len(state["weights"]))]
            chances[number, : len(present)] = state["weights"][present] / state["total"]
            hit = relevant[state["drawn"]]
            times[number, rows.searchsorted(state["drawn"][hit])] = state["times"][hit]
        weights = states[-1]["weights"]
        known = np.count_nonzero(relevant[: len(weights)] & (weights == 0))
        sizes = np.array([sum(state["sizes"]) for state in states])
        return Draws(sizes, np.minimum(chances, 1 - 1e-12), times, int(known))
