"""Everything that the report says about a topic, as the team sees it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import chain
from typing import Any

from tartui.model.document import Document, Kind
from tartui.model.groups import LinkState
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.report.audit import audit_rows, events_of
from tartui.report.effort import Effort, efforts
from tartui.report.flow import Flow
from tartui.report.prisma.census import Census
from tartui.report.prisma.counts import SOUGHT, prisma_data
from tartui.report.prisma.diagram import FlowDiagram, plain_diagram, prisma_diagram
from tartui.report.prisma.tables import PaperTable, paper_tables
from tartui.report.screening import Screening, StageWork, by_count
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.systematic.pilot import pilot_rows
from tartui.store.batches import all_batches
from tartui.store.custody.places import holds_files
from tartui.store.custody.reckoning import reckon
from tartui.store.documents.rows import citations
from tartui.store.events import Action, Event
from tartui.store.feeds import has_feeds
from tartui.store.groups.links import links
from tartui.store.ledger import read_entries
from tartui.store.project import Project
from tartui.store.sources import list_sources
from tartui.store.topics import Topic, load_topic, topic_names
from tartui.suggest.usage import early_viewers, models_used
from tartui.team.quality import overturned, quality_checks
from tartui.validate.results import describe
from tartui.validate.validation import validations

_KINDS_SAMPLED = 200


class Facts:
    """`review` is the team's view of screening, in all rounds. `progress` is the last round's."""

    def __init__(self, review: Review, rates: Mapping[str, float]) -> None:
        project, ledger, topic = review.project, review.ledger, review.topic
        database = project.database
        self.project, self.topic, self.strategy = project, topic, review.strategy
        self.stops = _progress_by_round(review)
        self.progress = self.stops[max(self.stops)]
        self.entries, self.events = _entries_of(project, topic), events_of(project, topic)

        sources = list_sources(project, review.size)
        self.census = census = Census(review, self.stops, sources)
        sought = [row for row, lot in census.read.items() if lot.fate in SOUGHT]
        pilots = [
            pilot_rows(project, pilot, review.size)
            for pilot in (topic.plan.pilot, topic.plan.full_text_pilot)
        ]
        self.at_screening = StageWork(census.screening, list(census.read), pilots[0])
        self.at_full_text = StageWork(census.full_text, sought, pilots[1])
        self.screening = self.at_screening.screening
        self.flow = Flow(review, census, self.screening, sources)
        self.systematic = _is_systematic(review, census)
        self.only_files = all(s.path and "://" not in s.path for s in sources if not s.withdrawn)
        self.files, self.is_collection = reckon(database), holds_files(database)
        self.merged_by_hand = _merged_by_hand(review)

        # A document counts for the protocol of the batch in which it first came up.
        batches = all_batches(database, topic)
        offered = (batches.get(vote.batch or 0) for vote in self.screening.first_votes)
        self.protocols = Counter(owned.batch.protocol for owned in offered if owned)
        self._steering = {number: owned.batch.steering for number, owned in batches.items()}
        votes = self.screening.first_votes
        self.steered = Counter(n for vote in votes for n in self._steering.get(vote.batch or 0, ()))
        self.changed = _changed_midway(self.events, self.screening)

        self.models = models_used(project, topic, review.size)
        self.early_viewers = early_viewers(database, topic)

        self.validations = [describe(validation) for validation in validations(project, topic)]
        checks = quality_checks(ledger)
        self.checked, self.overturned = len(checks), overturned(ledger, checks)

        others = (load_topic(database, n) for n in topic_names(database) if n != topic.name)
        elsewhere = [entry for other in others for entry in _entries_of(project, other)]
        self.efforts = efforts(
            self.entries, elsewhere, [self.screening, self.at_full_text.screening], rates
        )

    @property
    def unit(self) -> str:
        return "page" if self.flow.pages and self.flow.pages == self.flow.identified else "record"

    @property
    def diagram(self) -> FlowDiagram:
        census = self.census
        return prisma_diagram(census) if self.systematic else plain_diagram(census, self.unit)

    @property
    def tables(self) -> list[PaperTable]:
        return paper_tables(self.project, self.census) if self.systematic else []

    @cached_property
    def log(self) -> list[dict[str, Any]]:
        return audit_rows(self.project, self.entries, self.events, self._steering)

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
            **self.files.describe(),
            "screened_by": by_count(self.screening.by_reviewer),
            "screened_twice": self.screening.several_votes,
            "recall_concerns_only": self.progress.scope or None,
            "unfinished_imports": list(self.progress.unfinished),
            "verdict": self.progress.verdict,
            "can_stop": self.progress.can_stop,
            "validations": self.validations,
            "agreement": [asdict(agreement) for agreement in self.at_screening.agreements],
            "conflicts_settled": self.at_screening.settled,
            "full_text": {
                "judged_by": by_count(self.at_full_text.screening.by_reviewer),
                "agreement": [asdict(agreement) for agreement in self.at_full_text.agreements],
                "conflicts_settled": self.at_full_text.settled,
            },
            "quality_control": {"checked": self.checked, "differed": self.overturned},
            "language_models": [asdict(model) for model in self.models],
            "steered_by": dict(self.steered),
            "saw_suggestions_early": self.early_viewers,
            "effort": [asdict(effort) for effort in self.efforts],
            "seconds": self.seconds,
            "cost": self.cost,
            "seconds_per_relevant": self.per_relevant(self.seconds),
            "cost_per_relevant": self.per_relevant(self.cost),
            "entries": len(self.entries),
            "events": len(self.events),
            "log_complete_since": self.log_complete_since,
        }


def _progress_by_round(review: Review) -> dict[int, Progress]:
    if len(review.rounds) == 1:
        return {review.rounds[0]: review.progress()}
    return {number: review.of_round(number).progress() for number in review.rounds}


def _entries_of(project: Project, topic: Topic) -> list[Entry]:
    staged = (read_entries(project.database, topic.id, stage=stage) for stage in Stage)
    return sorted(chain.from_iterable(staged), key=lambda entry: entry.id)


def _is_systematic(review: Review, census: Census) -> bool:
    """Whether it names its searches, has reached full texts, or is mostly of references."""
    if census.full_text.ledger.rows() or any(s.database for s in census.sources.values()):
        return True
    rows = range(0, review.size, max(1, review.size // _KINDS_SAMPLED))
    references = sum(_is_reference(each) for _, each in citations(review.project.database, rows))
    return 2 * references > len(rows) and not has_feeds(review.project.database)


def _is_reference(document: Document) -> bool:
    """A table's row that is dated to the day, without authors or a DOI, is rather news."""
    dated = len(document.date) >= len("YYYY-MM-DD")
    cited = bool(document.authors or document.details.get("doi"))
    return document.kind is Kind.RECORD and (cited or not dated)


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
