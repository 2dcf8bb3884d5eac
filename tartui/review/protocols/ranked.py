"""Continuous active learning."""

from tartui.model.batch import Choice
from tartui.review.protocols.base import ReviewProtocol, Situation


class Ranked(ReviewProtocol):
    summary = "The most promising documents first, to the end."

    def choose(self, situation: Situation) -> Choice:
        return situation.usual()
