"""The documents that a reviewer is offered together."""

from dataclasses import dataclass, field
from typing import Any

from tartui.model.document import Origin
from tartui.model.stage import Stage

Steering = dict[str, float | None]  # the weights of outside scores; None in the first order


@dataclass
class ChosenBatch:
    """A batch as a protocol chooses it: rows in reading order, each with how it came up."""

    members: dict[int, Origin]
    phase: str = ""  # shown on the screen
    state: dict[str, Any] = field(default_factory=dict, compare=False)  # JSON values or arrays
    finished: bool = False  # whether the protocol had come to its end before this batch
    hide: list[int] = field(default_factory=list)  # rows whose labels the learner must not see
    reveal: list[int] = field(default_factory=list)


@dataclass
class Batch(ChosenBatch):
    number: int = 0
    ranker: str = ""
    protocol: str = ""
    documents: int = 0  # in the project at the time; 0 if unknown
    scores: list[float] = field(default_factory=list)  # of the members, by a trained ranker
    steering: Steering = field(default_factory=dict)
    forecast: dict[str, Any] = field(default_factory=dict)
    stage: Stage = Stage.SCREENING
