"""How far a team's votes have come at one stage, and what waits for whom."""

from dataclasses import asdict, dataclass
from typing import Any

from tartui.model.text import counted

_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True)
class TeamWork:
    """It tells nothing of what anybody decided, so a blind reviewer may see it."""

    votes_needed: int
    by_votes: list[int]  # records with no vote, with one, ..., and with all that they need or more
    awaiting: int  # records that have a vote and need another
    conflicts: int
    without_votes: int  # decided with too few, by an import or a settlement; not in `by_votes`
    yours: int  # what awaits the viewer's vote, the pilot included; 0 in the team's view
    waits_for: dict[str, int]  # for each other member, the awaiting records that lack their vote
    enough_read: bool = False  # whether no more records need a first vote

    @property
    def unread(self) -> int:
        return self.by_votes[0]

    @property
    def pending(self) -> bool:
        return bool(self.awaiting or self.conflicts or self.yours)

    @property
    def next_step(self) -> str:
        """In a few words; empty if nothing is pending."""
        if self.yours:
            return f"{counted(self.yours, 'record awaits', 'records await')} your vote"
        if self.conflicts:
            return f"Settle {counted(self.conflicts, 'conflict')}"
        if self.awaiting:
            return f"{self._awaiting} from {self._who}"
        return ""

    @property
    def _awaiting(self) -> str:
        vote = "a second vote" if self.votes_needed == 2 else "another vote"
        return f"{counted(self.awaiting, 'record awaits', 'records await')} {vote}"

    @property
    def _who(self) -> str:
        return " or ".join(self.waits_for) or "another reviewer"

    def shares(self) -> dict[str, int]:
        """The records by their number of votes, in words."""
        shares = dict(zip(_NUMBERS, self.by_votes, strict=False))
        return shares | ({"imported or settled": self.without_votes} if self.without_votes else {})

    def counts_line(self) -> str:
        return f"Votes: {', '.join(f'{name} {count:,}' for name, count in self.shares().items())}"

    def waiting(self) -> list[str]:
        """A sentence on each thing that is pending."""
        sentences = [f"{self.next_step}."] if self.yours else []
        if set(self.waits_for.values()) == {self.awaiting}:
            sentences.append(f"{self._awaiting} from {self._who}.")
        elif self.waits_for:
            shares = (f"{name} has yet to see {count:,}" for name, count in self.waits_for.items())
            sentences.append(f"{self._awaiting}. Of these, {', '.join(shares)}.")
        elif self.awaiting > self.yours:
            sentences.append(f"{self._awaiting}, so another reviewer must join.")
        if self.conflicts:
            sentences.append(f"{counted(self.conflicts, 'conflict')} to settle: press C.")
        return sentences

    def describe(self) -> dict[str, Any]:
        return asdict(self)
