"""What became of each record. Every count of the report is a sum over these fates."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from tartui.model.document import Decision
from tartui.model.search import SearchKind
from tartui.model.source import ListedSource
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.systematic.outcomes import Standing, TeamOutcomes, load_outcomes
from tartui.review.systematic.studies import studies_of
from tartui.store.searches.rounds import sources_by_row


class Fate(StrEnum):
    """A record has exactly one. The values are keys in `tartui report --json`."""

    DUPLICATE = "duplicate"
    KNOWN = "found_in_earlier_round"
    LEFT_BY_STOP = "left_by_stop"
    OUTSIDE_LIMIT = "outside_limit"
    NO_TEXT = "without_text"
    MACHINE_EXCLUDED = "machine_excluded"
    MACHINE_INCLUDED = "machine_included"
    UNREAD = "unread"
    AWAITING = "awaiting_vote"
    CONFLICT = "in_conflict"
    EXCLUDED = "excluded"
    REPORT_UNREAD = "report_unread"
    REPORT_AWAITING = "report_awaiting_vote"
    REPORT_CONFLICT = "report_in_conflict"
    NOT_RETRIEVED = "not_retrieved"
    REPORT_EXCLUDED = "report_excluded"
    INCLUDED = "included"


class Arm(StrEnum):
    """The diagram's two columns."""

    DATABASES = "databases"  # and registers
    OTHER = "other_methods"


class Lot(NamedTuple):
    """Records that are counted together."""

    source: int
    fate: Fate
    reason: str = ""


_UNDECIDED = {
    Standing.UNREAD: (Fate.UNREAD, Fate.REPORT_UNREAD),
    Standing.AWAITING: (Fate.AWAITING, Fate.REPORT_AWAITING),
    Standing.CONFLICT: (Fate.CONFLICT, Fate.REPORT_CONFLICT),
}
_AT_FULL_TEXT: dict[Decision | None, Fate] = {
    Decision.RELEVANT: Fate.INCLUDED,
    Decision.IRRELEVANT: Fate.REPORT_EXCLUDED,
    Decision.UNAVAILABLE: Fate.NOT_RETRIEVED,
}


def arm_of(source: ListedSource) -> Arm:
    return Arm.OTHER if source.kind is SearchKind.OTHER else Arm.DATABASES


class Census:
    """Of the team's `review`, whatever limit it is under, without the withdrawn sources.

    A group of duplicates counts in its earliest round, and there for a database before another
    method. Its other members are the duplicates of their own sources.
    """

    def __init__(
        self, review: Review, stops: Mapping[int, Progress], sources: Sequence[ListedSource]
    ) -> None:
        """`stops` has the progress of each round."""
        project, size = review.project, review.size
        self.sources = {s.number: s for s in sources if not s.withdrawn}
        self.rounds = sorted(stops)
        self.plan = review.topic.plan
        self.screening = TeamOutcomes(review.ledger, self.plan)
        self.full_text = load_outcomes(project, review.topic, Stage.FULL_TEXT)
        self.lots = Counter[Lot]()
        self.read: dict[int, Lot] = {}  # by head: those that have a label
        self._review = review
        self._stopped = {number for number, stop in stops.items() if stop.enough_read}
        self._unreadable = set(project.unreadable(size))

        numbers = _listed_numbers(review, sources)
        groups = defaultdict[int, list[int]](list)
        for row, head in project.heads(size).items():
            if numbers[row] in self.sources:
                groups[head].append(numbers[row])
        copies = set(review.ledger.copies)
        for row, number in enumerate(numbers):
            if row not in copies and number in self.sources:
                self._count(row, [number, *groups.get(row, ())])
        self.studies = studies_of(project, self.rows_with(Fate.INCLUDED))

    def rows_with(self, fate: Fate) -> list[int]:
        """The heads, for a fate that follows from a label."""
        return [row for row, lot in self.read.items() if lot.fate is fate]

    def _count(self, head: int, members: list[int]) -> None:
        """`members` has the source of each record in the group."""
        if len(members) > 1:
            members.sort(key=self._precedence)
        first, *others = members
        round_ = self.sources[first].round
        for number in others:
            later = self.sources[number].round > round_
            self.lots[Lot(number, Fate.KNOWN if later else Fate.DUPLICATE)] += 1
        fate, reason = self._fate(head)
        if fate is Fate.UNREAD:
            self.lots[Lot(first, self._why_unread(head, round_))] += 1
        else:
            self.read[head] = Lot(first, fate, reason)
            self.lots[self.read[head]] += 1

    def _precedence(self, number: int) -> tuple[int, bool, str]:
        source = self.sources[number]
        return source.round, arm_of(source) is Arm.OTHER, source.time

    def _fate(self, head: int) -> tuple[Fate, str]:
        """A decision on the full text counts only while screening passes the record."""
        screened = self.screening.of(head)
        if screened.standing in _UNDECIDED:
            return _UNDECIDED[screened.standing][0], ""
        if not screened.passed:
            return Fate.EXCLUDED, self.plan.wording(screened.reason)
        assessed = self.full_text.of(head)
        if assessed.standing in _UNDECIDED:
            return _UNDECIDED[assessed.standing][1], ""
        return _AT_FULL_TEXT[assessed.decision], self.plan.wording(assessed.reason)

    def _why_unread(self, head: int, round_: int) -> Fate:
        review = self._review
        if decision := review.ledger.machine_decision(head):
            relevant = decision is Decision.RELEVANT
            return Fate.MACHINE_INCLUDED if relevant else Fate.MACHINE_EXCLUDED
        if not review.tally.in_scope[head]:
            return Fate.OUTSIDE_LIMIT
        if round_ not in self._stopped:
            return Fate.UNREAD
        return Fate.NO_TEXT if head in self._unreadable else Fate.LEFT_BY_STOP


def _listed_numbers(review: Review, sources: Sequence[ListedSource]) -> list[int]:
    """Each row's source. All the fetches of feeds are listed under the first one's number."""
    feeds = {source.name: source.number for source in sources if not source.path}
    listed = {
        number: number if source.path else feeds[source.name]
        for number, source in review.project.sources.all().items()
    }
    numbers = sources_by_row(review.project, review.size).tolist()
    return [listed[number] for number in numbers]
