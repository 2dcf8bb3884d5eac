"""The one event by which a workspace tells its interfaces to look again."""

from enum import Enum, auto


class Change(Enum):
    REVIEW = auto()  # its labels, criteria, settings, scope or documents
    RANKING = auto()
    PROGRESS = auto()
    RELATIVES = auto()  # threads and near-duplicates have been worked out
