"""An article boiled down to a few of its sentences."""

import re
from collections import Counter
from math import log, sqrt
from textwrap import shorten

from tartui.features.words import terms_in

_SENTENCES, _LENGTH = 2, 420
_READ = 6_000  # characters: news puts what matters first
_SHORT_FORMS = (
    "Mr Mrs Ms Dr Prof St No Inc Corp Co Ltd Gov Sen Rep Gen Jan Feb Aug Sept Oct Nov Dec"
)
_NOT_SHORT = "".join(rf"(?<!\b{word}\.)" for word in [*_SHORT_FORMS.split(), r"\w"])
_BETWEEN = re.compile(
    rf"(?:(?<=[.!?]){_NOT_SHORT}|(?<=[.!?][\"”’]))\s+(?![a-z\s])|(?<=[。！？।])\s*|\n(?![a-z])"
)


def summary_of(title: str, text: str) -> str:
    """The sentences that best cover the title and the article's main words, in their order."""
    sentences = [" ".join(part.split()) for part in _BETWEEN.split(text[:_READ])]
    sentences = [s for s in dict.fromkeys(sentences) if s and s.casefold() != title.casefold()]
    terms = [set(terms_in(sentence)) for sentence in sentences]
    weights = {t: log(n) for t, n in Counter(t for own in terms for t in own).items()}
    weights |= {term: weights.get(term, 0) + 1.5 for term in terms_in(title)}

    def merit(place: int) -> float:
        whole = len(terms[place]) > 4 and not sentences[place][-1].isalnum()  # no caption or byline
        covered = 1 + sum(weights[term] for term in terms[place])
        return covered / sqrt(len(terms[place]) + 4) * (1 + 2 / (place + 1)) * (1 if whole else 0.2)

    chosen, left, room = list[int](), list(range(len(sentences))), _LENGTH
    while left and len(chosen) < _SENTENCES:
        chosen.append(best := max(left, key=merit))
        room -= len(sentences[best]) + 1
        left = [place for place in left if place != best and len(sentences[place]) <= room]
        weights |= {term: weights[term] / 2 for term in terms[best]}  # say something new next
    summary = " ".join(sentences[place] for place in sorted(chosen))
    if len(summary) <= _LENGTH:
        return summary
    return shorten(summary, _LENGTH, placeholder="…").lstrip("…") or f"{summary[: _LENGTH - 1]}…"
