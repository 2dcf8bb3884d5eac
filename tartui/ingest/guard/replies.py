"""What a reader's process sends back."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any, NamedTuple

from tartui.model.errors import DAMAGED, TartuiError, cause_of


class Says(Enum):
    ALIVE = auto()
    ITEM = auto()  # one of many
    DONE = auto()
    REFUSED = auto()
    ENDED = auto()  # the pipe has closed


class Reply(NamedTuple):
    says: Says
    value: Any = None


@contextmanager
def as_refusal() -> Iterator[None]:
    """Whatever a reader raises becomes a `TartuiError`."""
    try:
        yield
    except TartuiError:
        raise
    except MemoryError:
        raise TartuiError("too large for the memory that a reader may take") from None
    except ImportError as error:
        raise TartuiError(f"its reader is not installed ({error})") from None
    except Exception as error:  # libraries meet damage with errors of every kind
        of_the_system = isinstance(error, FileNotFoundError) or getattr(error, "strerror", None)
        cause = cause_of(error) if isinstance(error, OSError) and of_the_system else DAMAGED
        raise TartuiError(cause) from None
