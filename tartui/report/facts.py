"""Everything that the report says about a topic, as the team sees it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from tartui.model.groups import LinkState
from tartui.report.audit import events_of
from tartui.report.effort import Effort, efforts
from tartui.report.flow import Flow
from tartui.report.prisma.census import Census
from tartui.report.prisma.counts import prisma_data
from tartui.report.screening import Screening, by_count, measure_screening
from tartui.review.live import Review
from tartui.store.batches import all_batches
from tartui.store.events import Action, Event
from tartui.store.groups.links import links
from tartui.store.ledger import read_entries
from tartui.store.sources import list_sources
from tartui.store.topics import load_topic, topic_names
from tartui.team.agreement import agreements, settled
from tartui.team.quality import overturned, quality_checks
from tartui.validate.codings import distinct_rows
from tartui.validate.results import describe
from tartui.validate.validation import validations


class Facts:
    def __init__(self, review: Review, rates: Mapping[str, float]) -> None:
        project, ledger, topic = review.project, review.ledger, review.topic
        database = project.database
        self.progress, self.strategy = review.progress(), review.strategy
        self.entries, self.events = read_entries(database, topic.id), events_of(project, topic)
        self.screening = measure_screening(ledger, distinct_rows(project, review.size).tolist())

        sources = list_sources(project, review.size)
        self.census = Census(review, self.progress, sources)
        self.flow = Flow(review, self.census, self.screening, sources)
        self.only_files = all(s.path and "://" not in s.path for s in sources if not s.withdrawn)
        self.merged_by_hand = _merged_by_hand(review)

        # A document counts for the protocol of the batch in which it first came up.
        batches = all_batches(database, topic)
        offered = (batches.get(vote.batch or 0) for vote in self.screening.first_votes)
        self.protocols = Counter(owned.batch.protocol for owned in offered if owned)
        self.changed = _changed_midway(self.events, self.screening)

        self.validations = [describe(validation) for validation in validations(project, topic)]
        self.agreements, self.settled = agreements(ledger), len(settled(ledger))
        checks = quality_checks(ledger)
        self.checked, self.overturned = len(checks), overturned(ledger, checks)

        others = (load_topic(database, n) for n in topic_names(database) if n != topic.name)
        elsewhere = [entry for other in others for entry in read_entries(database, other.id)]
        self.efforts = efforts(self.entries, elsewhere, self.screening, rates)

    @property
    def unit(self) -> str:
        return "page" if self.flow.pages and self.flow.pages == self.flow.identified else "record"

    @property
    def log_complete_since(self) -> str | None:
        """None if the log is as old as the project."""
        return max((e.time for e in self.events if e.action is Action.LOG_BEGAN), default=None)

    @property
    def reviewers(self) -> list[Effort]:
        return [effort for effort in self.efforts if not effort.validating]

    @property
    def seconds(self) -> float:
        return sum(effort.seconds for effort in self.reviewers)

    @property
    def cost(self) -> float | None:
        """None unless every reviewer has a rate."""
        costs = [effort.cost for effort in self.reviewers if effort.cost is not None]
        return sum(costs) if costs and len(costs) == len(self.reviewers) else None

    def per_relevant(self, amount: float | None) -> float | None:
        found = self.screening.found
        return amount / found if amount is not None and found else None

    def summary(self) -> dict[str, Any]:
        """The data of `tartui report --json`."""
        return {
            "flow": vars(self.flow),
            "prisma": prisma_data(self.census),
            "unit": self.unit,
            "screened_by": by_count(self.screening.by_reviewer),
            "screened_twice": self.screening.several_votes,
            "recall_concerns_only": self.progress.scope or None,
            "unfinished_imports": list(self.progress.unfinished),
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
            "events": len(self.events),
            "log_complete_since": self.log_complete_since,
        }


def _merged_by_hand(review: Review) -> int:
    """The pairs that are still together, and still in the review."""
    head, withdrawn = review.ledger.head, set(review.project.withdrawn(review.size))
    return sum(
        head(link.one) == head(link.other) and withdrawn.isdisjoint((link.one, link.other))
        for link in links(review.project.database, LinkState.MERGED)
    )


def _changed_midway(events: Sequence[Event], screening: Screening) -> set[str]:
    """The names of the topic's parts and settings that were changed after the first vote."""
    began = min((vote.time for vote in screening.first_votes), default=None)
    return {
        name
        for event in events
        if began and event.action is Action.TOPIC_CHANGED and event.time > began
        for name in event.details["changed"]
    }
