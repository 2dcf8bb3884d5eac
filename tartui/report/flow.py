"""The counts of a PRISMA-style flow diagram."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tartui.model.source import ListedSource
from tartui.report.screening import Screening, by_count
from tartui.review.live import Review
from tartui.team.agreement import in_conflict
from tartui.validate.codings import codes_in, distinct_rows
from tartui.validate.strata import Code


class Flow:
    """Of the whole collection, whatever limit the review is under.

    identified = duplicates + unread + both machine counts + screened, and
    screened = excluded + maybe + conflicts + included. The other counts are parts of those,
    but for `withdrawn`, whose records are in none of them.
    """

    def __init__(self, review: Review, screening: Screening, sources: Sequence[ListedSource]):
        project, ledger, size = review.project, review.ledger, review.size
        codes, distinct, kept = codes_in(ledger, size), np.zeros(size, bool), np.ones(size, bool)
        distinct[distinct_rows(project, size)] = True
        kept[project.withdrawn(size)] = False
        rows = {code: np.flatnonzero(distinct & (codes == code)).tolist() for code in Code}
        screened = distinct & np.isin(codes, [Code.RELEVANT, Code.IRRELEVANT, Code.UNSETTLED])
        unreadable = project.unreadable(size)
        excluded = filter(None, map(ledger.latest, rows[Code.IRRELEVANT]))
        conflicts = sum(in_conflict(ledger, row) for row in rows[Code.UNSETTLED])
        present, withdrawn = Counter[str](), Counter[str]()
        for source in sources:
            if source.records:
                records = withdrawn if source.withdrawn else present
                records[source.label] += source.records

        # These attributes are the fields of `flow` in `tartui report --json`.
        self.identified = int(kept.sum())
        self.by_file = by_count(present)
        self.withdrawn = by_count(withdrawn)
        self.pages = int(np.count_nonzero(np.array(project.pages(size))[kept]))
        self.duplicates = int((kept & ~distinct).sum())
        self.unread = len(rows[Code.UNREAD])
        self.outside_limit = int((~review.tally.in_scope[rows[Code.UNREAD]]).sum())
        self.machine_excluded = len(rows[Code.MACHINE_IRRELEVANT])
        self.machine_included = len(rows[Code.MACHINE_RELEVANT])
        self.unreadable_unseen = int((distinct & ~screened)[unreadable].sum())
        self.screened = int(screened.sum())
        self.imported = len(screening.imported)
        self.imported_included = int((codes[screening.imported] == Code.RELEVANT).sum())
        self.unreadable_screened = int(screened[unreadable].sum())
        self.excluded = len(rows[Code.IRRELEVANT])
        self.reasons = by_count(Counter(tag for entry in excluded for tag in entry.tags))
        self.maybe = len(rows[Code.UNSETTLED]) - conflicts
        self.conflicts = conflicts
        self.included = len(rows[Code.RELEVANT])

    @property
    def distinct(self) -> int:
        return self.identified - self.duplicates
