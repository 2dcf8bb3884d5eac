"""What a reader's process sends back."""

from enum import Enum, auto
from typing import Any, NamedTuple


class Says(Enum):
    ALIVE = auto()
    ITEM = auto()  # one of many
    DONE = auto()
    REFUSED = auto()
    ENDED = auto()  # the pipe has closed


class Reply(NamedTuple):
    says: Says
    value: Any = None
