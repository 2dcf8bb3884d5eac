"""The counts of screening alone, in which whatever has a label is screened."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tartui.model.document import Decision
from tartui.model.source import ListedSource
from tartui.report.prisma.census import Census, Fate
from tartui.report.prisma.counts import DUPLICATES, NEVER_READ, BoxCounts
from tartui.report.screening import Screening, by_count
from tartui.review.live import Review


class Flow:
    """Of the whole collection, whatever limit the review is under.

    identified = duplicates + unread + both machine counts + screened, and
    screened = excluded + maybe + conflicts + awaiting + included. The other counts are parts of
    those, but for `withdrawn`, whose records are in none of them.
    """

    def __init__(
        self, review: Review, census: Census, screening: Screening, sources: Sequence[ListedSource]
    ) -> None:
        project, ledger, size, counts = (
            review.project,
            review.ledger,
            review.size,
            BoxCounts(census),
        )
        decisions = {row: census.screening.of(row).decision for row in census.read}
        decided = Counter(decisions.values())
        unreadable = [row for row in project.unreadable(size) if ledger.head(row) == row]
        excluded = filter(None, map(ledger.latest, census.rows_with(Fate.EXCLUDED)))
        present, withdrawn = Counter[str](), Counter[str]()
        for source in sources:
            if source.records:
                records = withdrawn if source.withdrawn else present
                records[source.label] += source.records

        # These attributes are the fields of `flow` in `tartui report --json`.
        self.identified = counts.of(*Fate)
        self.by_file = by_count(present)
        self.withdrawn = by_count(withdrawn)
        self.pages = int(np.count_nonzero(np.delete(project.pages(size), project.withdrawn(size))))
        self.duplicates = counts.of(*DUPLICATES)
        self.unread = counts.of(*NEVER_READ)
        self.outside_limit = counts.of(Fate.OUTSIDE_LIMIT)
        self.machine_excluded = counts.of(Fate.MACHINE_EXCLUDED)
        self.machine_included = counts.of(Fate.MACHINE_INCLUDED)
        self.unreadable_unseen = sum(row not in decisions for row in unreadable)
        self.screened = len(decisions)
        self.imported = len(screening.imported)
        self.imported_included = sum(
            decisions.get(row) is Decision.RELEVANT for row in screening.imported
        )
        self.unreadable_screened = len(unreadable) - self.unreadable_unseen
        self.excluded = counts.of(Fate.EXCLUDED)
        self.reasons = by_count(Counter(tag for entry in excluded for tag in entry.tags))
        self.maybe = decided[Decision.MAYBE]
        self.conflicts = counts.of(Fate.CONFLICT)
        self.awaiting = counts.of(Fate.AWAITING)
        self.included = decided[Decision.RELEVANT]

    @property
    def distinct(self) -> int:
        return self.identified - self.duplicates
