"""The second stage: what screening has passed, of which everything is read."""

from tartui.model.arrays import Mask
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.review.systematic.outcomes import load_outcomes


class FullTextReview(Review):
    stage = Stage.FULL_TEXT

    def _eligible(self, heads: dict[int, int]) -> Mask:
        passed = load_outcomes(self.project, self.topic).passed()
        return self._mask(row for row in passed if row < self.size)


REVIEWS = {Stage.SCREENING: Review, Stage.FULL_TEXT: FullTextReview}
