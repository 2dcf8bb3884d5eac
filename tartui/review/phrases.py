"""Search phrases that the relevant documents suggest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tartui.features.collection import Features
from tartui.features.query import phrase_counts
from tartui.features.words import phrases_in, term_of, word_spans
from tartui.model.arrays import Ints, Mask, best_first
from tartui.model.document import Document
from tartui.review.live import Review
from tartui.review.tally import RELEVANT

_MOST_EXAMPLES = 200
_LIKELY_EXAMPLES = 10  # unread ones: other wordings are in what has not been found yet
_LONGEST_EXAMPLE = 20_000  # characters
_CANDIDATES = 400
_IN_TITLE = 3  # mentions

_Pair = tuple[str, str]


@dataclass(frozen=True)
class Phrase:
    """In how many of the relevant and of the unread documents it occurs."""

    text: str
    relevant: int
    unread: int


def suggesting(review: Review, most: int = 15) -> Callable[[], list[Phrase]]:
    """Work for any thread. The phrases come best first, without those of the keywords."""
    tally, topic = review.tally, review.topic
    found = tally.in_reading_order(tally.codes == RELEVANT)
    rows = found[:: len(found) // _MOST_EXAMPLES + 1]
    if len(found) or topic.criteria or topic.keywords:
        ranking, left = review.ranking(), np.flatnonzero(tally.unread)
        likely = left[best_first(ranking.scores[left], _LIKELY_EXAMPLES)]
        rows = np.append(rows, likely if ranking.trained else likely[ranking.scores[likely] > 0])
    examples = list(map(review.document, rows))
    features, unread = review.features, tally.unread
    return lambda: suggest(features, examples, topic.keywords, found, unread)[:most]


def suggest(
    features: Features, examples: Sequence[Document], keywords: str, found: Ints, unread: Mask
) -> list[Phrase]:
    """Pairs of words that the examples stress and the collection as a whole does not."""
    mentions: defaultdict[str, Counter[_Pair]] = defaultdict(Counter)
    holders: Counter[_Pair] = Counter()
    spellings: defaultdict[_Pair, Counter[str]] = defaultdict(Counter)
    for example in examples:
        own: Counter[_Pair] = Counter()
        for text, weight in ((example.title, _IN_TITLE), (example.text[:_LONGEST_EXAMPLE], 1)):
            for pair, spelling in _pairs(text):
                own[pair] += weight
                spellings[pair][spelling] += 1
        holders.update(own.keys())
        mentions[example.file if example.page else example.id].update(own)
    stress: defaultdict[_Pair, float] = defaultdict(float)
    for in_file in mentions.values():  # many pages of one file are one author's wording
        for pair, count in in_file.items():
            stress[pair] += count**0.5

    known = {pair for phrase in phrases_in(keywords) for pair in pairwise(phrase)}
    terms, fewest = features.stems.term_ids, 2 if len(examples) > 3 else 1
    candidates = [
        pair
        for pair in sorted(stress, key=lambda pair: -stress[pair])
        if pair not in known and holders[pair] >= fewest and pair[0] in terms and pair[1] in terms
    ][:_CANDIDATES]
    scored = []
    for pair, counts in zip(candidates, phrase_counts(features.stems, candidates), strict=True):
        has = counts > 0
        lift = holders[pair] / len(examples) * len(has) / (has.sum() + 2)
        text = spellings[pair].most_common(1)[0][0]
        phrase = Phrase(text, int(has[found].sum()), int((has & unread).sum()))
        if phrase.unread:
            scored.append((stress[pair] * np.log(lift), phrase))
    return [phrase for score, phrase in sorted(scored, key=lambda x: -x[0]) if score > 0]


def _pairs(text: str) -> Iterator[tuple[_Pair, str]]:
    """Neighbouring words with no more than a space or a hyphen between them."""
    for (start, middle), (second, end) in pairwise(word_spans(text)):
        if text[middle:second] in ("", " ", "-") and start < second and middle < end:
            pair = term_of(text[start:middle]), term_of(text[second:end])
            if all(len(term) > 1 and not term[0].isdigit() for term in pair):
                yield pair, text[start:end].lower()
