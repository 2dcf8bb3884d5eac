"""Who has judged the pilot, how well they agree, and where they differ."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from tartui.model.ledger.policy import differ
from tartui.model.text import counted
from tartui.review.live import Review
from tartui.team.agreement import agreements


class PilotResults:
    """A reviewer who has some of the pilot left is shown neither agreement nor disagreements."""

    def __init__(self, review: Review) -> None:
        self._review, ledger = review, review.team.outcomes.ledger
        rows = review.pilot
        votes = {row: ledger.votes(row) for row in rows}
        self.size, self.left = len(rows), len(review.pilot_left())
        self.judged = dict(sorted(Counter(name for row in rows for name in votes[row]).items()))
        shown = [] if self.left else rows
        self.agreements = agreements(ledger, shown)
        self.disagreements = [
            row for row in shown if differ([vote for own in votes[row].values() for vote in own])
        ]

    def describe(self) -> dict[str, Any]:
        return {
            "size": self.size,
            "left": self.left,
            "judged": self.judged,
            "agreement": [asdict(pair) | {"percent": pair.percent} for pair in self.agreements],
            "disagreements": [self._review.document(row).id for row in self.disagreements],
        }

    def lines(self) -> list[str]:
        people = ", ".join(f"{name} {count:,}" for name, count in self.judged.items())
        lines = [f"Pilot of {counted(self.size, 'record')}, judged by {people or 'nobody yet'}"]
        if self.left:
            return [*lines, f"The agreement shows when you have judged the other {self.left:,}"]
        if not self.agreements:
            return [*lines, "The agreement shows when two people have judged it"]
        return [*lines, *(f"In the pilot, {pair.describe(True)}" for pair in self.agreements)]
