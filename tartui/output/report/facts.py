"""Everything that the report says about a topic, as the team sees it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from tartui.documents import Origin
from tartui.output.report.effort import Effort, efforts
from tartui.output.report.flow import Flow, measure_flow
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.store.ledger import Entry, read_entries
from tartui.validate.agreement import Agreement, agreements, settled
from tartui.validate.quality import overturned, quality_checks
from tartui.validate.results import describe
from tartui.validate.validation import validations


@dataclass(frozen=True)
class Facts:
    """`origins` and `rankers` count screened documents by how they first came up."""

    flow: Flow
    progress: Progress
    protocol: str
    origins: Counter[Origin]
    rankers: Counter[str]
    validations: list[dict[str, Any]]
    agreements: list[Agreement]
    settled: int
    checked: int
    overturned: int
    efforts: list[Effort]
    entries: list[Entry]

    @property
    def reviewers(self) -> list[Effort]:
        return [effort for effort in self.efforts if not effort.validating]

    @property
    def found(self) -> int:
        """The relevant documents that this work found, and so not the imported ones."""
        return self.flow.included - self.flow.imported_included

    @property
    def seconds(self) -> float:
        return sum(effort.seconds for effort in self.reviewers)

    @property
    def cost(self) -> float | None:
        """None unless every reviewer has a rate."""
        costs = [effort.cost for effort in self.reviewers if effort.cost is not None]
        return sum(costs) if costs and len(costs) == len(self.reviewers) else None

    def per_relevant(self, amount: float | None) -> float | None:
        return amount / self.found if amount is not None and self.found else None

    def summary(self) -> dict[str, Any]:
        """The data of `tartui report --json`."""
        return {
            "flow": asdict(self.flow),
            "verdict": self.progress.verdict,
            "can_stop": self.progress.can_stop,
            "validations": self.validations,
            "agreement": [asdict(agreement) for agreement in self.agreements],
            "conflicts_settled": self.settled,
            "quality_control": {"checked": self.checked, "differed": self.overturned},
            "effort": [asdict(effort) for effort in self.efforts],
            "seconds": self.seconds,
            "cost": self.cost,
            "seconds_per_relevant": self.per_relevant(self.seconds),
            "cost_per_relevant": self.per_relevant(self.cost),
            "entries": len(self.entries),
        }


def gather(review: Review, rates: Mapping[str, float]) -> Facts:
    project, ledger = review.project, review.ledger
    entries = read_entries(project.database, review.topic.id)
    spent, progress = efforts(entries, rates), review.progress()
    firsts = list(filter(None, map(ledger.first_decision, ledger.rows())))
    checks = quality_checks(ledger)
    return Facts(
        flow=measure_flow(review),
        progress=progress,
        protocol=review.strategy.protocol,
        origins=Counter(entry.origin for entry in firsts),
        rankers=Counter(entry.ranker for entry in firsts if entry.origin is Origin.RANKED),
        validations=[describe(validation) for validation in validations(project, review.topic)],
        agreements=agreements(ledger),
        settled=len(settled(ledger)),
        checked=len(checks),
        overturned=overturned(ledger, checks),
        efforts=spent,
        entries=entries,
    )
