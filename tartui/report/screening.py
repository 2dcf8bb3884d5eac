"""Who screened which documents, and how those came up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.review.systematic.outcomes import Standing, TeamOutcomes
from tartui.store.ledger import Ledger
from tartui.team.agreement import agreements, settled


@dataclass
class Screening:
    """Each decided document has a vote, or only an imported label, or only a settlement."""

    first_votes: list[Entry] = field(default_factory=list)
    imported: list[int] = field(default_factory=list)
    settled: int = 0
    settled_only: int = 0
    by_reviewer: Counter[str] = field(default_factory=Counter)
    by_settler: Counter[str] = field(default_factory=Counter)
    several_votes: int = 0  # documents on which two or more people voted
    not_blind: int = 0  # those of them on which no two voted blind
    found: int = 0  # relevant documents that no import had brought as such


def measure_screening(ledger: Ledger, rows: Iterable[int]) -> Screening:
    """Of these heads. A note is no vote, and neither is a label that was undone."""
    screening = Screening()
    for row in rows:
        decided = sorted(ledger.history(row), key=lambda entry: entry.time)
        if not decided:
            continue
        imports = [entry for entry in decided if entry.origin is Origin.IMPORTED]
        settlers = {entry.reviewer for entry in decided if entry.origin is Origin.RESOLVED}
        votes = [e for e in decided if e.origin not in (Origin.IMPORTED, Origin.RESOLVED)]
        voters = {entry.reviewer for entry in votes}
        screening.by_reviewer.update(voters)
        screening.by_settler.update(settlers)
        if settlers:
            screening.settled += 1
        if votes:
            screening.first_votes.append(votes[0])
        elif settlers:
            screening.settled_only += 1
        else:
            screening.imported.append(row)
        if len(voters) > 1:
            screening.several_votes += 1
            if len(_blind_voters(decided)) < 2:
                screening.not_blind += 1
        known = any(entry.decision is Decision.RELEVANT for entry in imports)
        if ledger.decision(row) is Decision.RELEVANT and not known:
            screening.found += 1
    return screening


class StageWork:
    """The team's work on these heads at one stage."""

    def __init__(self, outcomes: TeamOutcomes, rows: Sequence[int], pilot: Sequence[int]) -> None:
        ledger = outcomes.ledger
        standings = Counter(outcomes.of(row).standing for row in rows)
        self.screening = measure_screening(ledger, rows)
        self.votes_needed = outcomes.votes_needed
        self.awaiting, self.conflicts = standings[Standing.AWAITING], standings[Standing.CONFLICT]
        self.settled = len(set(rows).intersection(settled(ledger)))
        self.agreements = agreements(ledger, rows)
        self.piloted, self.pilot_agreements = len(pilot), agreements(ledger, pilot)


def _blind_voters(labels: list[Entry]) -> set[str]:
    """Those who voted before a settlement or another person's vote could be shown to them."""
    voters: set[str] = set()
    earlier: set[int] = set()
    for entry in labels:
        if entry.origin is Origin.RESOLVED:
            break
        if entry.origin is Origin.IMPORTED:
            continue
        if earlier.isdisjoint(entry.replaces):
            voters.add(entry.reviewer)
        if entry.public:
            break
        earlier.add(entry.id)
    return voters


def by_count(counts: Counter[str]) -> dict[str, int]:
    """The largest first, and in the same order in every copy of a project."""
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
