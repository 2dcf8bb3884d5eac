"""The default rule's record, as tests/benchmarks/stopping.py prints it. It guarantees nothing."""

from typing import NamedTuple

from tartui.model.stage import RecallOf

_USUAL_TARGET = 0.95


class Record(NamedTuple):
    """Of so many reviews that the rule was not fitted on, so many fell short of the target."""

    target: float
    missed: int
    reviews: int


RECORDS = {
    RecallOf.SCREENED: [
        Record(0.8, 0, 25),
        Record(0.9, 1, 25),
        Record(0.95, 1, 25),
        Record(0.99, 1, 25),
    ],
    RecallOf.INCLUDED: [Record(0.95, 0, 5)],
}


def record_for(recall_of: RecallOf, target: float) -> Record:
    """That of the usual target, if this one is unmeasured."""
    by_target = {record.target: record for record in RECORDS[recall_of]}
    return by_target.get(target, by_target[_USUAL_TARGET])
