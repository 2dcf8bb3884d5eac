"""The numbers in the boxes of PRISMA 2020, for a whole project or for a part of it."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from tartui.model.search import SearchKind
from tartui.model.source import ListedSource
from tartui.report.prisma.census import Arm, Census, Fate, arm_of
from tartui.report.screening import by_count

NO_REASON = "No reason given"
DUPLICATES = (Fate.DUPLICATE, Fate.KNOWN)
NEVER_READ = (Fate.LEFT_BY_STOP, Fate.OUTSIDE_LIMIT, Fate.NO_TEXT, Fate.UNREAD)
NOT_SCREENED = (
    *NEVER_READ, Fate.MACHINE_EXCLUDED, Fate.MACHINE_INCLUDED, Fate.AWAITING, Fate.CONFLICT,
)  # fmt: skip
PENDING_RECORDS = (Fate.UNREAD, Fate.MACHINE_INCLUDED, Fate.AWAITING, Fate.CONFLICT)
PENDING_REPORTS = (Fate.REPORT_UNREAD, Fate.REPORT_AWAITING, Fate.REPORT_CONFLICT)
ASSESSED = (Fate.REPORT_EXCLUDED, Fate.INCLUDED)
SOUGHT = (*PENDING_REPORTS, Fate.NOT_RETRIEVED, *ASSESSED)
SCREENED = (Fate.EXCLUDED, *SOUGHT)


class BoxCounts:
    """Of the sources in these `rounds` and this `arm`; without them, of all."""

    def __init__(
        self, census: Census, rounds: Collection[int] | None = None, arm: Arm | None = None
    ) -> None:
        self._census = census
        self._sources = {
            number: source
            for number, source in census.sources.items()
            if (rounds is None or source.round in rounds) and arm in (None, arm_of(source))
        }
        self._lots = {lot: n for lot, n in census.lots.items() if lot.source in self._sources}

    @property
    def sources(self) -> list[ListedSource]:
        """Those that brought records, and the searches that are known to have found none."""
        return [source for source in self._sources.values() if source.records or source.database]

    def of(self, *fates: Fate) -> int:
        return sum(count for lot, count in self._lots.items() if lot.fate in fates)

    def identified(self, kind: SearchKind | None = None) -> dict[str, int]:
        """By database."""
        counts = Counter[str]()
        for source in self.sources:
            if kind in (None, source.kind):
                counts[source.searched] += source.records
        return by_count(counts)

    def reasons(self, fate: Fate) -> dict[str, int]:
        """In the order of the topic's list, and then by count."""
        counts = Counter[str]()
        for lot, count in self._lots.items():
            if lot.fate is fate:
                counts[lot.reason or NO_REASON] += count
        listed = [reason for reason in self._census.plan.reasons if reason in counts]
        return dict.fromkeys(listed, 0) | by_count(counts)

    @property
    def studies(self) -> list[list[int]]:
        """Those with an included report here, each with its included reports from anywhere."""
        read, studies = self._census.read, self._census.studies
        return [study for study in studies if any(read[row] in self._lots for row in study)]

    def data(self) -> dict[str, Any]:
        return {
            "identified": self.identified(),
            "duplicates": self.of(*DUPLICATES),
            "screened": self.of(*SCREENED),
            "not_screened": self.of(*NOT_SCREENED),
            "excluded": self.of(Fate.EXCLUDED),
            "sought": self.of(*SOUGHT),
            "not_retrieved": self.of(Fate.NOT_RETRIEVED),
            "assessed": self.of(*ASSESSED),
            "reports_excluded": self.reasons(Fate.REPORT_EXCLUDED),
            "reports_included": self.of(Fate.INCLUDED),
            "studies_included": len(self.studies),
            "not_screened_because": {fate.value: self.of(fate) for fate in NOT_SCREENED},
            "records_excluded": self.reasons(Fate.EXCLUDED),
            "reports_pending": self.of(*PENDING_REPORTS),
        }


def prisma_data(census: Census) -> dict[str, Any]:
    """The `prisma` of `tartui report --json`."""

    def by_arm(rounds: list[int] | None) -> dict[str, Any]:
        arms = {arm.value: BoxCounts(census, rounds, arm).data() for arm in Arm}
        return BoxCounts(census, rounds).data() | {"arms": arms}

    return by_arm(None) | {
        "rounds": [{"round": number} | by_arm([number]) for number in census.rounds],
        "finished": not BoxCounts(census).of(*PENDING_RECORDS, *PENDING_REPORTS),
    }
