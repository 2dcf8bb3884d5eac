"""A paragraph for a paper or an affidavit, with its references."""

from typing import NamedTuple

from tartui.report.facts import Facts
from tartui.report.methods.full_text import full_text_sentences
from tartui.report.methods.references import PRISMA, cited_in
from tartui.report.methods.screening import screening_sentences
from tartui.report.methods.searches import search_sentences
from tartui.report.methods.steering import steering_sentences
from tartui.report.methods.stopping import stopping_sentences
from tartui.report.methods.suggestions import suggestion_sentences
from tartui.report.methods.team import kappa_sentences
from tartui.report.methods.validation import validation_sentences


class Methods(NamedTuple):
    text: str
    references: list[str]


def methods_paragraph(facts: Facts, version: str) -> Methods:
    guideline = (
        f", and the flow diagram follows PRISMA 2020 ({PRISMA.mark})" if facts.systematic else ""
    )
    sentences = [
        *search_sentences(facts),
        *screening_sentences(facts),
        *suggestion_sentences(facts),
        *steering_sentences(facts),
        *stopping_sentences(facts),
        *validation_sentences(facts.validations, facts.unit),
        *full_text_sentences(facts),
        *kappa_sentences(facts.at_screening, facts.at_full_text),
        f"These figures were compiled with tartui {version}{guideline}.",
    ]
    text = " ".join(sentences)
    return Methods(text, cited_in(text))
