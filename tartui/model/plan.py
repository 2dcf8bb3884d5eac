"""What a team has agreed on for a topic. Unlike its strategy, this is the same in every copy."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.text import one_line

MOST_VOTES = 9
_BECAME = "\u00a0→\u00a0"  # no reason holds a no-break space


def distinct(typed: Iterable[str]) -> list[str]:
    """Each on one line and once, whatever its letter case."""
    items: dict[str, str] = {}
    for item in filter(None, map(one_line, typed)):
        items.setdefault(item.casefold(), item)
    return list(items.values())


def word_list(typed: str | Iterable[str]) -> list[str]:
    """Words and phrases, which commas, semicolons or lines may part."""
    text = typed if isinstance(typed, str) else "\n".join(typed)
    return distinct(item.strip().strip('"“”') for item in re.split(r"[,;\n，、；]", text))


def votes_named(given: object) -> int | None:
    """None stands for "off"."""
    if (word := str(given).strip().casefold()) == "off":
        return None
    if word not in map(str, range(1, MOST_VOTES + 1)):
        raise TartuiError(f"a record needs from 1 to {MOST_VOTES} votes, or 'off', not {given!r}")
    return int(word)


@dataclass(frozen=True)
class Plan:
    """Every field holds a JSON value. Without `votes`, each reviewer is offered every document."""

    votes: int | None = None
    full_text_votes: int | None = None  # if it differs from `votes`
    pilot: list[str] = field(default_factory=list)  # the records that everybody judges first
    full_text_pilot: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # for excluding, the weightiest first
    corrections: list[str] = field(default_factory=list)  # of reasons, each "old → new"
    words_for: list[str] = field(default_factory=list)  # highlighted, and no concern of the ranker
    words_against: list[str] = field(default_factory=list)
    known_papers: list[str] = field(default_factory=list)  # which the searches should find
    tags: list[str] = field(default_factory=list)  # that have a key each
    score_column: str = ""  # numbers from outside that steer the order

    def __post_init__(self) -> None:
        if self.corrections:  # a merged copy may still list the old wording
            object.__setattr__(self, "reasons", distinct(map(self.wording, self.reasons)))
        for votes in (self.votes, self.full_text_votes):
            if votes not in (None, *range(1, MOST_VOTES + 1)):
                raise TartuiError(f"a record needs from 1 to {MOST_VOTES} votes, not {votes!r}")

    def votes_at(self, stage: Stage) -> int | None:
        return (self.full_text_votes if stage is Stage.FULL_TEXT else None) or self.votes

    def pilot_at(self, stage: Stage) -> list[str]:
        return self.full_text_pilot if stage is Stage.FULL_TEXT else self.pilot

    def place_of(self, reason: str) -> int | None:
        """Where a reason stands in the list, whatever its letter case."""
        wording = self.wording(reason)
        return self.reasons.index(wording) if wording in self.reasons else None

    def wording(self, reason: str) -> str:
        """How a reason reads today: after its corrections, and in the list's letter case."""
        pairs = (correction.partition(_BECAME) for correction in reversed(self.corrections))
        became, passed = {old.casefold(): new for old, _, new in pairs}, list[str]()
        while reason.casefold() in became and reason not in passed:
            passed.append(reason)
            reason = became[reason.casefold()]
        if reason in passed:  # two copies corrected it in opposite ways
            reason = min(passed[passed.index(reason) :])
        return next((r for r in self.reasons if r.casefold() == reason.casefold()), reason)

    def correcting(self, old: str, new: str) -> "Plan":
        """The plan in which what was labelled `old` reads `new`."""
        undone = (f"{new}{_BECAME}".casefold(), f"{old}{_BECAME}".casefold())
        kept = [each for each in self.corrections if not each.casefold().startswith(undone)]
        return replace(self, corrections=[*kept, f"{old}{_BECAME}{new}"])
