"""Whether two references are one publication.

Each comparison of a field gives True (they agree), False (they differ) or None (cannot tell).
A conference abstract, a preprint and a reprint are publications of their own.
"""

import re

from rapidfuzz.distance import Indel

from tartui.ingest.duplicates.record import Match, Record, Strength
from tartui.ingest.duplicates.titles import Likeness, is_distinctive, likeness

_MEETINGS = {"conference", "symposium", "workshop", "congress"}
_TELLING = re.compile(r"part|ii|iii|2|3|no|not|non\w*|without|\w*[+#]+")  # a sequel, an opposite
_FRONT_PAGES = 20
_SUPPLEMENTS = {"s", "p", "abstract"}
_SHORTEST_ABSTRACT = 100  # characters; below that it may be a placeholder


def compare_references(one: Record, other: Record) -> Match | None:
    title = likeness(one, other)
    identifier = _identifiers(one, other)
    if identifier:
        return _with_one_identifier(one, other, title)
    if title is Likeness.UNLIKE and not _same_span(one, other):
        return None
    if (one.names and other.names) or (one.year and other.year and one.volume and other.volume):
        match = _by_citation(one, other, title)
    else:
        match = _by_content(one, other, title)
    if match and identifier is False:
        sure = match.strength > Strength.DOUBTFUL and is_distinctive(one)
        return _doubt("alike, but the DOIs or PubMed ids differ") if sure else None
    return match


def contradict(one: Record, other: Record) -> bool:
    """Whether they cannot be one publication, however well a third record matches both."""
    if (identifier := _identifiers(one, other)) is not None:
        return not identifier
    pages = _pages(one, other)
    if pages:
        return not _one_place(one, other)
    if not (one.names or other.names) and _listed_apart(one, other):
        return True
    volumes = _volumes(one, other)
    sources = (volumes and _issues(one, other)) or _sources(one, other)
    differences = (volumes, _authors(one, other), sources, pages)
    return _years_apart(one, other) > 1 or False in differences


def _doubt(reason: str) -> Match:
    return Match(Strength.DOUBTFUL, reason)


def _with_one_identifier(one: Record, other: Record, title: Likeness) -> Match | None:
    """All the abstracts of a conference, or the chapters of a book, may share a DOI."""
    name = "DOI" if one.doi and one.doi == other.doi else "PubMed id"
    authors, pages = _authors(one, other), _pages(one, other)
    if title is Likeness.SAME:
        sure = authors is not False or (is_distinctive(one) and pages is not False)
    elif title is Likeness.EXTENDED:
        sure = authors is not False and pages is not False
    else:
        # A translated title, if the rest leaves no room for a second paper.
        unique = name == "PubMed id" or _same_span(one, other) or not (one.title and other.title)
        sure = authors is not False and (unique or bool(_same_abstract(one, other)))
        sure = sure or (title is Likeness.CLOSE and _few_words_added(one, other))
    if sure:
        return Match(Strength.CERTAIN, f"same {name}")
    if authors is False and title < Likeness.SAME:
        return None
    return _doubt(f"same {name}, but the {'authors' if authors is False else 'titles'} differ")


def _by_citation(one: Record, other: Record, title: Likeness) -> Match | None:
    authors, pages, volumes = _authors(one, other), _pages(one, other), _volumes(one, other)
    apart = _years_apart(one, other)
    if _one_place(one, other):
        long = one.pages and one.pages.last > one.pages.first > 1
        if volumes or long or _sources(one, other) is not False:
            return _in_one_place(one, other, title, authors)
    if title < Likeness.CLOSE or authors is False or apart > 1:
        return None
    sources = _sources(one, other)
    issues = _issues(one, other) if volumes or not apart else None
    if issues and one.pages and other.pages and one.pages.series == other.pages.series != "":
        pages = None  # a book of abstracts may print one under two sessions
    if issues and volumes and not apart:
        sources = sources or None  # a journal's name may be translated
    fields = {"volumes": volumes, "pages": pages, "sources": sources, "issues": issues}
    differing = [name for name, agree in fields.items() if agree is False]
    # What is not in a volume yet, or in proceedings, is often dated a year apart.
    unbound = [not (record.volume or record.issues) for record in (one, other)]
    proceedings = not _MEETINGS.isdisjoint(one.source + other.source)
    supplement = any(r.pages and r.pages.series in _SUPPLEMENTS for r in (one, other))
    early = sources and not supplement and (any(unbound) if proceedings else sum(unbound) == 1)
    differing += ["years"] * (apart > 0 and not (volumes or early))
    if differing:
        worth_a_look = title is Likeness.SAME and is_distinctive(one) and len(differing) < 3
        reason = f"same title, but the {' and '.join(differing)} differ"
        return _doubt(reason) if worth_a_look else None
    abstract = _same_abstract(one, other)
    if title is not Likeness.SAME:
        sure = bool(authors and abstract and (volumes or sources))
        sure = sure or bool(authors and volumes and sources and _few_words_added(one, other))
    elif not is_distinctive(one):
        sure = bool(authors and (abstract or (issues and sources)))
    elif volumes and (sources or issues):
        sure = bool(authors or abstract or (issues and sources))
    else:
        # A thesis or a conference abstract may share title, authors and year with an article.
        alike = sources or volumes or _indistinguishable(one, other)
        dated = one.year and other.year
        sure = bool(authors and (abstract or (abstract is None and alike and dated)))
    if sure:
        return Match(Strength.LIKELY, "same title and authors" if authors else "same citation")
    return _doubt("similar title, and too little else to tell")


def _indistinguishable(one: Record, other: Record) -> bool:
    """Whether merging two bare citations hides nothing that a reviewer could have read."""
    short, long = sorted((one.vocabulary, other.vocabulary), key=len)
    return not (one.source or other.source) and one.names == other.names and short <= long


def _one_place(one: Record, other: Record) -> bool:
    """Whether they start on one page. Some journals page each issue anew, with regular columns."""
    volumes, issues = _volumes(one, other), _issues(one, other)
    if not (one.pages and other.pages and _pages(one, other)) or volumes is False:
        return False
    if _years_apart(one, other) > (1 if volumes else 0):
        return False
    same_end, front = one.pages.last == other.pages.last, one.pages.first <= _FRONT_PAGES
    if is_distinctive(one) or is_distinctive(other):
        return issues is not False or (same_end and (not front or _same_span(one, other)))
    return bool(issues) or (issues is None and same_end and not front)


def _in_one_place(
    one: Record, other: Record, title: Likeness, authors: bool | None
) -> Match | None:
    """One page may hold several abstracts or letters; a run of pages holds one paper."""
    span = _same_span(one, other)
    if authors is False:
        sure = title is Likeness.SAME and span and is_distinctive(one)
    elif title is Likeness.SAME:
        sure = bool(authors or is_distinctive(one) or _sources(one, other))
    elif title <= Likeness.LOOSE:  # translated, perhaps
        issues = _issues(one, other)
        journal = _volumes(one, other) and _sources(one, other) is not False and issues is not False
        own_pages = title is Likeness.LOOSE or (one.pages and one.pages.first > 1)
        sure = bool(authors and span and journal and own_pages)
    elif authors:
        sure = bool(span or _few_words_added(one, other, 3) or _same_abstract(one, other))
    else:
        sure = span and not (one.names and other.names)
    if sure:
        return Match(Strength.CERTAIN, f"same {'authors' if authors else 'title'} and pages")
    if title is Likeness.UNLIKE or (authors is False and title is not Likeness.SAME):
        return None
    return _doubt(f"same pages, but the {'authors' if authors is False else 'titles'} differ")


def _by_content(one: Record, other: Record, title: Likeness) -> Match | None:
    """For records without a citation, which need not be publications at all."""
    if title is not Likeness.SAME or _years_apart(one, other) > 1:
        return None
    first, second = one.document, other.document
    if _listed_apart(one, other):
        return None
    distinctive = is_distinctive(one)
    if _one_place(one, other) and _sources(one, other) and one.year == other.year:
        return _in_one_place(one, other, title, None)
    if (overlap := _overlap(one, other)) is None:
        offer = distinctive and not contradict(one, other)
        return _doubt("same title, and too little else to tell") if offer else None
    if overlap < 0.85:
        return None
    dates = len(first.date) == len(second.date) and first.date != second.date
    if not dates and not contradict(one, other):
        if one.title == other.title and one.text_words == other.text_words:
            return Match(Strength.CERTAIN, "same title and text")
        if distinctive and _same_abstract(one, other):
            return Match(Strength.LIKELY, "same title, nearly the same text")
    return _doubt("same title, similar text") if distinctive else None


def _listed_apart(one: Record, other: Record) -> bool:
    """Entries of a catalogue, such as two courses, may share their title and description."""
    first, second = one.document, other.document
    filed = bool(first.section and second.section)
    return filed and (first.section != second.section or first.file == second.file)


def _equal(one: object, other: object) -> bool | None:
    return None if one is None or other is None else one == other


def _identifiers(one: Record, other: Record) -> bool | None:
    dois, pmids = _equal(one.doi or None, other.doi or None), _equal(one.pmid, other.pmid)
    return pmids if dois is None else dois and pmids is not False


def _years_apart(one: Record, other: Record) -> int:
    return abs(one.year - other.year) if one.year and other.year else 0


def _issues(one: Record, other: Record) -> bool | None:
    return bool(one.issues & other.issues) if one.issues and other.issues else None


def _volumes(one: Record, other: Record) -> bool | None:
    same = _equal(one.volume, other.volume)
    # Some databases put the year, or the issue, in the volume's place.
    misplaced = any(
        a.volume == a.year or (a.volume in b.issues and (not a.issues or b.volume in a.issues))
        for a, b in ((one, other), (other, one))
    )
    return None if same is False and misplaced else same


def _pages(one: Record, other: Record) -> bool | None:
    first, second = one.pages, other.pages
    if not (first and second):
        return None
    if first.first == second.first:
        return True if first.series == second.series or first.last == second.last else None
    if first.series != second.series and _SUPPLEMENTS & {first.series, second.series}:
        return False
    # Online papers are paged from 1 or numbered; MEDLINE once lost the start of some ranges.
    online = 1 in (first.first, second.first) or bool(first.series) != bool(second.series)
    early, late = sorted((first, second), key=lambda pages: pages.first)
    garbled = early.first < early.last < 100 and str(late.last).endswith(str(early.last))
    return None if online or garbled or early.last >= late.first else False


def _same_span(one: Record, other: Record) -> bool:
    first, second = one.pages, other.pages
    return bool(first and second and first[1:] == second[1:] and first.last - first.first > 1)


def _authors(one: Record, other: Record) -> bool | None:
    if not (one.names and other.names):
        return None
    if one.first_author & other.names and other.first_author & one.names:
        return True
    shared = len(one.names & other.names)
    if shared >= 2 and 2 * shared >= min(len(one.names), len(other.names)):
        return True
    leaders = ((a, b) for a in one.first_author for b in other.first_author)
    if any(min(len(a), len(b)) > 3 and Indel.normalized_similarity(a, b) > 0.8 for a, b in leaders):
        return True
    return None if shared or max(one.names).isascii() != max(other.names).isascii() else False


def _sources(one: Record, other: Record) -> bool | None:
    """A name agrees with its abbreviation, its initials, and itself with a subtitle."""
    if not (one.source and other.source):
        return None
    short, long = sorted((one.source, other.source), key=lambda name: len("".join(name)))
    joined = "".join(short)
    if Indel.normalized_similarity(joined, "".join(long)) > 0.92:
        return True
    for name, words in ((short, long), (long, short)):
        initials = "".join(word[0] for word in name)
        if [initials] == words or (len(initials) > 2 and initials in words):
            return True
    if all(_abbreviates(a, b) or _abbreviates(b, a) for a, b in zip(short, long, strict=False)):
        return True if len(short) == len(long) or len(short) > 1 else None
    return (len(short) > 3 or None) if set(short) <= set(long) else False


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _few_words_added(one: Record, other: Record, shortest: int = 5) -> bool:
    """Whether one title only adds to the other: a subtitle, or a symbol that the other lost."""
    short, long = sorted((one, other), key=lambda record: len(record.title))
    added = Indel.distance(short.title, long.title) == len(long.title) - len(short.title)
    telling = map(_TELLING.fullmatch, set(long.title_words) - set(short.title_words))
    return added and len(short.title_words) >= shortest and not any(telling)


def _overlap(one: Record, other: Record) -> float | None:
    """The share of the shorter abstract's words that the longer has."""
    if min(len(one.document.text), len(other.document.text)) < _SHORTEST_ABSTRACT:
        return None
    smaller = min(len(one.vocabulary), len(other.vocabulary))
    return len(one.vocabulary & other.vocabulary) / smaller if smaller else None


def _same_abstract(one: Record, other: Record) -> bool | None:
    """Headings and a copyright line may be added, but no figure may change."""
    if (overlap := _overlap(one, other)) is None:
        return None
    short, long = sorted((one.vocabulary, other.vocabulary), key=len)
    if overlap >= 0.95 and len(short) >= 0.7 * len(long) and not one.changes_figures_of(other):
        return True
    return None if overlap > 0.7 else False
