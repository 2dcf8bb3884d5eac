"""How long work says how far it has come."""

from collections.abc import Callable

OnProgress = Callable[[int, int], None]  # how much is done, and of how much
OnStep = Callable[[str, int, int], None]  # the same, after what is going on


def unwatched(step: str, done: int, total: int) -> None:
    pass
