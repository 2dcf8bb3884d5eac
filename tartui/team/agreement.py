"""Where reviewers differ, and Cohen's kappa."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import floor, sqrt

from tartui.model.document import Decision, Origin
from tartui.model.ledger.policy import outcome
from tartui.store.ledger import Ledger

Table = Mapping[tuple[Decision, Decision], int]


@dataclass(frozen=True)
class Agreement:
    """Two reviewers on the documents that both labelled. Kappa is None if neither ever varied."""

    reviewers: tuple[str, str]
    documents: int
    agreed: int
    kappa: float | None
    interval: tuple[float, float] | None

    @property
    def percent(self) -> float:
        return 100 * self.agreed / self.documents

    def describe(self, with_percent: bool = False) -> str:
        kappa = "undefined" if self.kappa is None else f"{self.kappa:.2f}"
        first, second = self.reviewers
        share = f"{self.agreed:,} of {self.documents:,}"
        share += f" ({floor(self.percent)}%)" if with_percent else ""
        return f"{first} and {second} agreed on {share}, kappa {kappa}"


def cohens_kappa(table: Table) -> tuple[float, float] | None:
    """Kappa and its large-sample standard error (Fleiss, Cohen and Everitt 1969)."""
    total = sum(table.values())
    first = {d: sum(n for (a, _), n in table.items() if a == d) / total for d in Decision}
    second = {d: sum(n for (_, b), n in table.items() if b == d) / total for d in Decision}
    chance = sum(first[d] * second[d] for d in Decision)
    if chance == 1:
        return None
    kappa = (sum(table.get((d, d), 0) for d in Decision) / total - chance) / (1 - chance)
    spread = sum(
        n / total * ((1 if a == b else 0) - (second[a] + first[b]) * (1 - kappa)) ** 2
        for (a, b), n in table.items()
    )
    variance = (spread - (kappa - chance * (1 - kappa)) ** 2) / total
    return kappa, sqrt(max(variance, 0)) / (1 - chance)


def own_decisions(ledger: Ledger, row: int) -> dict[str, Decision | None]:
    """Each reviewer's last vote, settled or not, from the one who read the document first."""
    began = {entry.reviewer: entry.id for entry in reversed(ledger.history(row))}
    votes = ledger.votes(row)
    names = sorted(votes.keys() & began.keys(), key=began.__getitem__)
    return {name: outcome(votes[name]) for name in names}


def _independent_votes(ledger: Ledger, row: int) -> Iterator[tuple[str, str, Decision, Decision]]:
    """A person whose own votes are in conflict has none yet, and a shared past is one vote."""
    for (a, ours), (b, theirs) in combinations(sorted(ledger.votes(row).items()), 2):
        one, other = outcome(ours), outcome(theirs)
        clear = all(e.decision is one for e in ours) and all(e.decision is other for e in theirs)
        if one and other and clear and not any(vote in theirs for vote in ours):
            yield a, b, one, other


def agreements(ledger: Ledger, rows: Iterable[int] | None = None) -> list[Agreement]:
    """Of each pair with documents in common, in the team's ledger; the largest overlap first."""
    tables: defaultdict[tuple[str, str], Counter[tuple[Decision, Decision]]] = defaultdict(Counter)
    for row in ledger.relabelled() if rows is None else rows:
        for a, b, one, other in _independent_votes(ledger, row):
            tables[a, b][one, other] += 1
    found = []
    for pair, table in tables.items():
        agreed = sum(table[decision, decision] for decision in Decision)
        kappa = interval = None
        if measured := cohens_kappa(table):
            kappa, error = measured
            if error > 1e-6:  # it collapses when the two always agree, or one never varies
                interval = max(kappa - 1.96 * error, -1.0), min(kappa + 1.96 * error, 1.0)
        found.append(Agreement(pair, table.total(), agreed, kappa, interval))
    return sorted(found, key=lambda agreement: (-agreement.documents, agreement.reviewers))


def in_conflict(ledger: Ledger, row: int) -> bool:
    return bool(ledger.conflict(row))


def conflicts(ledger: Ledger) -> list[int]:
    """The rows on which the team's ledger holds different decisions that nobody has settled."""
    return [row for row in ledger.rows() if in_conflict(ledger, row)]


def is_settled(ledger: Ledger, row: int) -> bool:
    settlements = (entry for entry in ledger.history(row) if entry.origin is Origin.RESOLVED)
    return any(settlements) and not in_conflict(ledger, row)


def settled(ledger: Ledger) -> list[int]:
    return [row for row in ledger.rows() if is_settled(ledger, row)]
