"""The counts of a PRISMA-style flow diagram."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tartui.model.source import ListedSource
from tartui.report.screening import Screening, by_count
from tartui.review.live import Review
from tartui.team.agreement import in_conflict
from tartui.validate.codings import codes_in, distinct_rows
from tartui.validate.strata import Code


@dataclass(frozen=True)
class Flow:
    """identified = duplicates + unread + both machine counts + screened, and
    screened = excluded + maybe + conflicts + included. The other counts are parts of those,
    but for `withdrawn`, whose records are in none of them."""

    identified: int
    by_file: dict[str, int]
    withdrawn: dict[str, int]
    pages: int
    duplicates: int
    unread: int
    outside_limit: int
    machine_excluded: int
    machine_included: int
    unreadable_unseen: int
    screened: int
    imported: int
    imported_included: int
    unreadable_screened: int
    excluded: int
    reasons: dict[str, int]
    maybe: int
    conflicts: int
    included: int

    @property
    def distinct(self) -> int:
        return self.identified - self.duplicates


def measure_flow(review: Review, screening: Screening, sources: Sequence[ListedSource]) -> Flow:
    """Of the whole collection, whatever limit the review is under."""
    project, ledger, size = review.project, review.ledger, review.size
    codes, distinct, kept = codes_in(ledger, size), np.zeros(size, bool), np.ones(size, bool)
    distinct[distinct_rows(project, size)] = True
    kept[project.withdrawn(size)] = False
    counts = np.bincount(codes[distinct], minlength=len(Code)).tolist()
    screened = distinct & np.isin(codes, [Code.RELEVANT, Code.IRRELEVANT, Code.UNSETTLED])
    unreadable = project.unreadable(size)

    def having(code: Code) -> list[int]:
        return [int(row) for row in np.flatnonzero(distinct & (codes == code))]

    excluded = filter(None, map(ledger.latest, having(Code.IRRELEVANT)))
    conflicts = sum(in_conflict(ledger, row) for row in having(Code.UNSETTLED))
    present, withdrawn = Counter[str](), Counter[str]()
    for source in sources:
        if source.records:
            records = withdrawn if source.withdrawn else present
            records[source.label] += source.records
    return Flow(
        identified=int(kept.sum()),
        by_file=by_count(present),
        withdrawn=by_count(withdrawn),
        pages=int(np.count_nonzero(np.array(project.pages(size))[kept])),
        duplicates=int((kept & ~distinct).sum()),
        unread=counts[Code.UNREAD],
        outside_limit=int((distinct & (codes == Code.UNREAD) & ~review.tally.in_scope).sum()),
        machine_excluded=counts[Code.MACHINE_IRRELEVANT],
        machine_included=counts[Code.MACHINE_RELEVANT],
        unreadable_unseen=int((distinct & ~screened)[unreadable].sum()),
        screened=int(screened.sum()),
        imported=len(screening.imported),
        imported_included=int((codes[screening.imported] == Code.RELEVANT).sum()),
        unreadable_screened=int(screened[unreadable].sum()),
        excluded=counts[Code.IRRELEVANT],
        reasons=by_count(Counter(tag for entry in excluded for tag in entry.tags)),
        maybe=counts[Code.UNSETTLED] - conflicts,
        conflicts=conflicts,
        included=counts[Code.RELEVANT],
    )
