"""Every figure of a simulated review, from where in the reading order the relevant stood.

`hits` are those 1-based places, for all relevant documents, priors included.
"""

from collections.abc import Sequence

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.errors import TartuiError

TITLES = {
    "wss95": "WSS@95",
    "wss100": "WSS@100",
    "recall_at_10": "Recall@10%",
    "time_to_discovery": "Discovery",
    "loss": "Loss",
    "average_precision": "AP",
    "precision": "Precision",
    "read_at_stop": "Stop: read",
    "recall_at_stop": "Stop: recall",
    "loss_er": "loss_er",
    "cost": "Cost",
    "reviewer_recall": "Kept",
}
_USUAL = ["wss95", "wss100", "recall_at_10", "loss", "read_at_stop", "recall_at_stop"]


def metrics_named(names: Sequence[str], with_mistakes: bool) -> list[str]:
    """Without names, the usual ones."""
    if not names:
        return [*_USUAL, "reviewer_recall"] if with_mistakes else _USUAL
    names = [name.lower() for name in names]
    if "all" in names:
        return list(TITLES)
    if unknown := set(names) - set(TITLES):
        raise TartuiError(f"no metric '{unknown.pop()}'. Choose from: {', '.join(TITLES)}")
    return names


def needed(relevant: int, percent: float) -> int:
    """The count that reaches a recall, rounded up in whole numbers."""
    return -(-relevant * round(percent * 10**4) // 10**6)


def wss(hits: Ints, size: int, percent: int) -> float:
    return float((size - hits[needed(len(hits), percent) - 1]) / size - (100 - percent) / 100)


def recall_after(hits: Ints, read: int, total: int = 0) -> float:
    """Give the `total` if the order ended before the last relevant document."""
    return float(np.count_nonzero(hits <= read) / (total or len(hits)))


def asreview_loss(hits: Ints, size: int) -> float:
    """The area between the gain curve and the best one, over that between best and worst."""
    total = len(hits)
    return float((hits.sum() - total * (total + 1) / 2) / (total * (size - total)))


def average_precision(hits: Ints) -> float:
    return float(np.mean(np.arange(1, len(hits) + 1) / hits))


def loss_er(hits: Ints, size: int, read: int) -> float:
    effort = (100 / size) ** 2 * (read / (len(hits) + 100)) ** 2
    return (1 - recall_after(hits, read)) ** 2 + effort


def two_phase_cost(
    found: int, read: int, remainder: Mask, wanted: int, prices: Sequence[float]
) -> float:
    """What was read, plus following the frozen ranking `remainder` until `wanted` are found.

    `prices`: relevant and irrelevant in phase one, then in phase two.
    """
    missing = max(0, wanted - found)
    extra = int(np.flatnonzero(remainder)[missing - 1]) + 1 if missing else 0
    return float(np.dot([found, read - found, missing, extra - missing], prices))


def order_metrics(hits: Ints, size: int, stop: int) -> dict[str, float]:
    read_to_95 = int(hits[needed(len(hits), 95) - 1])
    return {
        "wss95": wss(hits, size, 95),
        "wss100": wss(hits, size, 100),
        "read_to_95": read_to_95,
        "read_to_100": int(hits[-1]),
        "recall_at_10": recall_after(hits, size // 10),
        "time_to_discovery": float(hits.mean()),
        "loss": asreview_loss(hits, size),
        "average_precision": average_precision(hits),
        "precision": needed(len(hits), 95) / read_to_95,
        "read_at_stop": stop / size,
        "recall_at_stop": recall_after(hits, stop),
        "loss_er": loss_er(hits, size, stop),
    }
