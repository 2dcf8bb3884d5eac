"""Where reviewers differ, and Cohen's kappa."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from math import sqrt

from tartui.documents import Decision, Origin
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

    def describe(self) -> str:
        kappa = "undefined" if self.kappa is None else f"{self.kappa:.2f}"
        first, second = self.reviewers
        return (
            f"{first} and {second} agreed on {self.agreed:,} of {self.documents:,}, kappa {kappa}"
        )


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
        n / total * ((a == b) - (second[a] + first[b]) * (1 - kappa)) ** 2
        for (a, b), n in table.items()
    )
    variance = (spread - (kappa - chance * (1 - kappa)) ** 2) / total
    return kappa, sqrt(max(variance, 0)) / (1 - chance)


def own_decisions(ledger: Ledger, row: int) -> dict[str, Decision]:
    """What each reviewer decided before any settlement showed them the others' labels."""
    decisions: dict[str, Decision] = {}
    for entry in ledger.history(row):
        if entry.origin is Origin.RESOLVED:
            break
        if entry.decision and entry.origin is not Origin.IMPORTED:
            if entry.settles:
                decisions.clear()  # not made blind, so it says nothing about agreement
            decisions[entry.reviewer] = entry.decision
    return decisions


def agreements(ledger: Ledger) -> list[Agreement]:
    """Of each pair with documents in common, in the team's ledger; the largest overlap first."""
    tables: defaultdict[tuple[str, str], Counter[tuple[Decision, Decision]]] = defaultdict(Counter)
    for row in ledger.rows():
        if len(ledger.history(row)) > 1:
            for (a, one), (b, other) in combinations(sorted(own_decisions(ledger, row).items()), 2):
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
    return len(ledger.history(row)) > 1 and len(set(ledger.opinions(row).values())) > 1


def conflicts(ledger: Ledger) -> list[int]:
    """The rows on which the team's ledger holds different decisions that nobody has settled."""
    return [row for row in ledger.rows() if in_conflict(ledger, row)]


def settled(ledger: Ledger) -> list[int]:
    return [
        row
        for row in ledger.rows()
        if any(entry.origin is Origin.RESOLVED for entry in ledger.history(row))
        and not in_conflict(ledger, row)
    ]
