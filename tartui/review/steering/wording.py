"""What outside scores are doing to the order, in words. No single record's score is told."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tartui.model.batch import Steering
from tartui.model.text import counted

if TYPE_CHECKING:  # adding files names a score column, and needs no ranker
    from tartui.rankers.outside import Influence

UNUSED = "The score column has no say: scores join the default ranker only."


def column_name(column: str) -> str:
    """What a column's scores are called among others, in the batches and wherever they show."""
    return f"column {column}"


def influence_line(influence: "Influence") -> str:
    scored = counted(influence.scored, "record")
    return f"Scores of {influence.name} ({scored}): {_agreement(influence)}. {_weight(influence)}."


def _agreement(influence: "Influence") -> str:
    if influence.agreement is None:
        return "too few labels yet to tell how well they agree with you"
    return (
        f"they put a find above a rejected record {round(100 * influence.agreement)} times in 100"
    )


def _weight(influence: "Influence") -> str:
    if influence.weight is None:
        return "They set the order until the ranker has a find to learn from"
    if not influence.weight:
        return "They do not affect the order now"
    return f"They count {influence.weight:.2f} times as much as the ranker"


def steering_of(influences: Iterable["Influence"]) -> Steering:
    """What a batch keeps: the weights of those that had a say."""
    return {each.name: each.weight for each in influences if each.weight != 0}


def steering_note(steering: Steering) -> str:
    weights = {n: "first order" if w is None else f"weight {w:.2f}" for n, w in steering.items()}
    return "; ".join(f"{name} ({weight})" for name, weight in weights.items())
