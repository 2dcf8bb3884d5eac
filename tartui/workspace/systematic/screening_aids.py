"""Reasons and highlighted words as a command or a call gives them."""

from collections.abc import Iterable

from tartui.model.plan import word_list
from tartui.review.labelling import Labelling
from tartui.review.systematic.reasons import set_reasons

Texts = str | Iterable[str] | None


def set_aids(
    review: Labelling, reasons: Texts = None, words_for: Texts = None, words_against: Texts = None
) -> None:
    """Each list that is given takes the place of the topic's."""
    if reasons is not None:
        set_reasons(review, reasons)
    given = {"words_for": words_for, "words_against": words_against}
    if lists := {name: word_list(typed) for name, typed in given.items() if typed is not None}:
        review.agree(**lists)
