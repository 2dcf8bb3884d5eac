"""Bates numbers, which go on from one volume to the next. The audit log remembers them."""

import re
from dataclasses import dataclass

from tartui.model.errors import TartuiError
from tartui.store.database import Database
from tartui.store.events import Action, Event, load_events

DEFAULT_PREFIX = "PROD"
_DIGITS = 7
_PREFIX = re.compile(r"[^\W_][\w .-]{0,39}")  # it names files too


def earlier_volumes(database: Database) -> list[Event]:
    events = (event for event in load_events(database) if event.action is Action.PRODUCED)
    return sorted(events, key=lambda event: event.time)


@dataclass(frozen=True)
class Bates:
    prefix: str
    first: int

    @classmethod
    def after(cls, volumes: list[Event], prefix: str | None, start: int | None) -> "Bates":
        """What is not given goes on from the earlier volumes."""
        if not (prefix or "").strip():
            prefix = volumes[-1].details["prefix"] if volumes else DEFAULT_PREFIX
        if not _PREFIX.fullmatch(prefix := str(prefix).lstrip()) or "þ" in prefix:
            raise TartuiError(
                f"'{prefix}' cannot be a prefix. Use up to 40 letters, digits, - and _"
            )
        if start is not None and start < 1:
            raise TartuiError("Bates numbers start at 1 or higher")
        used = [volume.details["last"] for volume in _with_prefix(volumes, prefix)]
        return cls(prefix, start or max(used, default=0) + 1)

    def number(self, position: int) -> str:
        return f"{self.prefix}{self.first + position:0{_DIGITS}}"

    def require_free(self, volumes: list[Event], count: int) -> None:
        for used in (volume.details for volume in _with_prefix(volumes, self.prefix)):
            if self.first <= used["last"] and used["first"] < self.first + count:
                raise TartuiError(
                    f"{used['volume']} has the numbers {used['first']} to {used['last']} of "
                    f"{self.prefix}. Leave out the start to go on, or redo it with --reuse-numbers"
                )


def _with_prefix(volumes: list[Event], prefix: str) -> list[Event]:
    return [each for each in volumes if each.details["prefix"].casefold() == prefix.casefold()]
