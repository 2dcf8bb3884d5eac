"""A heading for a group of articles: a phrase that they share, or else a typical headline."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from textwrap import shorten

from tartui.features.words import term_of, terms_in, words_in
from tartui.model.document import Document
from tartui.model.text import is_unspaced, one_line

_READ = 2_500  # characters: news puts what matters first
_MOST_WORDS, _LONGEST = 4, 90
_TOKEN = re.compile(r"(?:\w\.){2,}|\w+(?:[-'’]\w+)*|\S")
_OWNER = re.compile("['’][sS]$")
_MANY, _MOST = 0.35, 0.6  # shares of a group's articles
_SEVERAL, _A_CROWD = 4, 10  # articles, for which one headline speaks worse than a common word
_NO_THEME = frozenset(
    terms_in(
        """january february march april june july august september october november december
        monday tuesday wednesday thursday friday saturday sunday today yesterday day week month
        year said say told report according percent pct million mln billion dlr spokesman"""
    )
)
# Words after which a noun phrase begins, in the languages that have articles and many feeds.
_BEFORE_NOUNS = frozenset(
    words_in(
        """a an the of on in for from over about with by at its their after against
        le la les un une des du de sur el los las una del en o os as um uma do da dos das na em
        der die den dem ein eine einer von im il lo gli della het een van"""
    )
)

_Terms = tuple[str, ...]


@dataclass
class _Usage:
    holders: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)  # where it began a noun phrase
    uses: int = 0
    closed: int = 0  # times that no other telling word followed


@lru_cache(maxsize=16_384)
def _term(token: str) -> str:
    """One for a word that may be in a heading, else ""."""
    if not token[0].isalpha() or is_unspaced(token):
        return ""
    terms = terms_in(_OWNER.sub("", token)) if "." not in token else [token.lower()]
    return "" if _NO_THEME.intersection(terms) else " ".join(terms)


def _runs(text: str) -> Iterator[tuple[_Terms, str, bool, bool]]:
    """Each run of telling words: its terms, its spelling, and whether it opens and closes."""
    tokens = ["", *_TOKEN.findall(text), "."]
    terms = ["", *map(_term, tokens[1:])]
    for start in range(1, len(tokens)):
        opens = tokens[start - 1].lower() in _BEFORE_NOUNS
        for end in range(start + 1, start + _MOST_WORDS + 1):
            if not terms[end - 1]:
                break
            if not _OWNER.search(tokens[end - 1]):
                yield tuple(terms[start:end]), " ".join(tokens[start:end]), opens, not terms[end]


def _shared_phrases(articles: Sequence[Document], merits: Mapping[str, float]) -> list[str]:
    """Best first: noun phrases that many of the articles use, of the words of their headlines."""
    phrases: defaultdict[_Terms, _Usage] = defaultdict(_Usage)
    in_headlines = Counter[str]()
    for place, article in enumerate(articles):
        in_headlines.update({t for w in _TOKEN.findall(article.title) for t in _term(w).split()})
        for terms, *_ in _runs(article.title):
            phrases[terms].holders.add(place)
        for terms, spelling, opens, closes in _runs(article.text[:_READ]):
            phrase = phrases[terms]
            phrase.holders.add(place)
            phrase.uses += 1
            phrase.closed += closes
            if opens:  # and so it does not begin a sentence, with a capital
                phrase.spellings[spelling] += 1
    scores = {}
    for terms, phrase in phrases.items():
        share, words = len(phrase.holders) / len(articles), " ".join(terms).split()
        if len(phrase.holders) < 2 or not phrase.spellings or 3 * phrase.closed < phrase.uses:
            continue
        spelling = phrase.spellings.most_common(1)[0][0]
        named = [in_headlines[word] / len(articles) for word in words]
        is_name = all(word[0].isupper() for word in spelling.split())
        if len(words) == 1:  # "Taiwan" and "Recalls" will do, but not "Scheme"
            is_broad = len(articles) >= (_SEVERAL if named[0] == 1 else _A_CROWD)
            fits = named[0] >= _MOST and (is_name or is_broad or spelling.endswith("s"))
        elif is_name:
            fits = share >= _MOST and max(named) >= 0.5
        else:
            fits = (
                share >= _MANY
                and max(named) >= 0.5
                and min(map(in_headlines.__getitem__, words)) > 1
            )
        if fits:
            weight = sum(merits.get(w, 0) * (0.2 + n) for w, n in zip(words, named, strict=True))
            scores[spelling] = len(words) > 1, weight * share
    return sorted((s for s in scores if scores[s][1]), key=scores.__getitem__, reverse=True)


def _headline(article: Document, articles: Sequence[Document]) -> str:
    """One that is all in capitals is spelt as the articles spell its words within a sentence."""
    title = one_line(article.title)
    if title.isupper():
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in articles:
            for before, word in pairwise([".", *_TOKEN.findall(each.text[:_READ])]):
                # A word may owe its capital to a sentence's start, or to a name that it is in.
                weight = 1 if before in '.!?"“' else 30 if word.islower() else 10
                spellings[word.lower()][word] += weight

        def respelt(match: re.Match[str]) -> str:
            known = spellings[match[0].lower()] if term_of(match[0]) else None
            return known.most_common(1)[0][0] if known else match[0].lower()

        title = _TOKEN.sub(respelt, title)
    return shorten(title, _LONGEST, placeholder="…").lstrip("…") or title[:_LONGEST]


def _speaking_for_most(
    articles: Sequence[Document], merits: Mapping[str, float]
) -> Iterator[Document]:
    """Those whose headline has a word that marks the group and that most of its articles use."""
    texts = (f"{article.title} {article.text[:_READ]}" for article in articles)
    holders = Counter(term for text in texts for term in set(terms_in(text)) - _NO_THEME)
    common = {term for term in merits if 2 * holders[term] > len(articles)}
    return (article for article in articles if not common.isdisjoint(terms_in(article.title)))


def heading_of(
    articles: Sequence[Document], merits: Mapping[str, float], taken: Iterable[str] = ()
) -> str:
    """The most typical article comes first. `merits` are of the terms that mark the group.

    It is "" for articles that share too little to be a theme.
    """
    if len(articles) == 2:  # two articles often share a few words by chance
        one, other = (set(terms_in(article.title)) - _NO_THEME for article in articles)
        if not one & other & merits.keys():
            return ""
    used = {heading.casefold() for heading in taken}
    headlines = (_headline(article, articles) for article in _speaking_for_most(articles, merits))
    for candidates in (_shared_phrases(articles, merits), headlines):
        for heading in candidates:
            if heading and heading.casefold() not in used:
                return heading[0].upper() + heading[1:]
    return ""
