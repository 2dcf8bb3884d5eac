"""What a team has agreed on for a topic. Unlike its strategy, this is the same in every copy."""

from dataclasses import dataclass, field

from tartui.model.errors import TartuiError
from tartui.model.stage import Stage

MOST_VOTES = 9


@dataclass(frozen=True)
class Plan:
    """Every field holds a JSON value. Without `votes`, each reviewer is offered every document."""

    votes: int | None = None
    full_text_votes: int | None = None  # if it differs from `votes`
    reasons: list[str] = field(default_factory=list)  # for excluding, the weightiest first

    def __post_init__(self) -> None:
        for votes in (self.votes, self.full_text_votes):
            if votes not in (None, *range(1, MOST_VOTES + 1)):
                raise TartuiError(f"a record needs from 1 to {MOST_VOTES} votes, not {votes!r}")

    def votes_at(self, stage: Stage) -> int | None:
        return (self.full_text_votes if stage is Stage.FULL_TEXT else None) or self.votes

    def place_of(self, reason: str) -> int | None:
        """Where a reason stands in the list, whatever its letter case."""
        folded = [listed.casefold() for listed in self.reasons]
        return folded.index(reason.casefold()) if reason.casefold() in folded else None
