"""Continuous active learning."""

from tartui.model.batch import ChosenBatch
from tartui.review.protocols.base import ReviewProtocol, ReviewState


class Ranked(ReviewProtocol):
    summary = "The most promising documents first, to the end."

    def choose(self, review: ReviewState) -> ChosenBatch:
        return review.usual()
