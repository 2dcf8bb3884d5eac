"""The counts of a PRISMA-style flow diagram."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from tartui.documents import Origin
from tartui.review.live import Review
from tartui.store.transfer import documents_by_input
from tartui.validate.agreement import conflicts
from tartui.validate.codings import codes_in
from tartui.validate.strata import Code


@dataclass(frozen=True)
class Flow:
    """identified = duplicates + unread + both machine counts + screened, and
    screened = excluded + maybe + conflicts + included. The other counts are parts of those."""

    identified: int
    by_file: dict[str, int]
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


def measure_flow(review: Review) -> Flow:
    """Of the whole collection, whatever limit the review is under."""
    project, ledger, size = review.project, review.ledger, review.size
    codes, distinct = codes_in(ledger, size), np.ones(size, bool)
    distinct[ledger.copies] = False
    counts = np.bincount(codes[distinct], minlength=len(Code)).tolist()
    screened = distinct & np.isin(codes, [Code.RELEVANT, Code.IRRELEVANT, Code.UNSETTLED])
    unreadable = project.unreadable(size)
    reasons: Counter[str] = Counter()
    imported = []
    for row in np.flatnonzero(screened).tolist():
        if all(entry.origin is Origin.IMPORTED for entry in ledger.history(row)):
            imported.append(row)
        if codes[row] == Code.IRRELEVANT and (entry := ledger.latest(row)):
            reasons.update(entry.tags)
    in_conflict = len(conflicts(ledger))
    return Flow(
        identified=size,
        by_file=documents_by_input(project.database, size),
        duplicates=size - sum(counts),
        unread=counts[Code.UNREAD],
        outside_limit=int((distinct & (codes == Code.UNREAD) & ~review.tally.in_scope).sum()),
        machine_excluded=counts[Code.MACHINE_IRRELEVANT],
        machine_included=counts[Code.MACHINE_RELEVANT],
        unreadable_unseen=int((distinct & ~screened)[unreadable].sum()),
        screened=int(screened.sum()),
        imported=len(imported),
        imported_included=int((codes[imported] == Code.RELEVANT).sum()),
        unreadable_screened=int(screened[unreadable].sum()),
        excluded=counts[Code.IRRELEVANT],
        reasons=dict(reasons.most_common()),
        maybe=counts[Code.UNSETTLED] - in_conflict,
        conflicts=in_conflict,
        included=counts[Code.RELEVANT],
    )
