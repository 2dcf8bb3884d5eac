"""Whether two references are one publication.

A conference abstract, a preprint and a reprint are publications of their own.
"""

import re

from rapidfuzz.distance import Indel

from tartui.duplicates.citations import (
    SUPPLEMENTS,
    group_and_member,
    other_coauthors,
    same_abstract,
    same_authors,
    same_identifier,
    same_issue,
    same_journal,
    same_pages,
    same_span,
    same_volume,
    shared_words,
    years_apart,
)
from tartui.duplicates.profile import Match, Profile, Strength
from tartui.duplicates.titles import TitleLikeness, is_distinctive, likeness

_MEETINGS = {"conference", "symposium", "workshop", "congress"}
_TELLING = re.compile(r"part|ii|iii|2|3|no|not|non\w*|without|\w*[+#]+")  # a sequel, an opposite
_FRONT_PAGES = 20


def compare_references(one: Profile, other: Profile) -> Match | None:
    title = likeness(one, other)
    identifier = same_identifier(one, other)
    if identifier:
        return _with_one_identifier(one, other, title)
    if title is TitleLikeness.UNLIKE and not same_span(one, other):
        return None
    if (one.names and other.names) or (one.year and other.year and one.volume and other.volume):
        match = _by_citation(one, other, title)
    else:
        match = _by_content(one, other, title)
    if identifier is False:
        sure = match and match.strength > Strength.DOUBTFUL and is_distinctive(one)
        offer = sure or _another_version(one, other, title)
        return _doubt("alike, but the DOIs or PubMed ids differ") if offer else None
    if not match and _another_version(one, other, title):
        return _doubt("same title and authors, but published elsewhere")
    return match


def _another_version(one: Profile, other: Profile, title: TitleLikeness) -> bool:
    """Such as a preprint or a conference abstract, and its paper."""
    if title < TitleLikeness.CLOSE or not same_authors(one, other):
        return False
    same_title = title is TitleLikeness.SAME and is_distinctive(one)
    return bool(same_abstract(one, other)) or (same_title and bool(one.doi or other.doi))


def contradict(one: Profile, other: Profile) -> bool:
    """Whether they cannot be one publication, however well a third record matches both."""
    identifier, pages = same_identifier(one, other), same_pages(one, other)
    # A title that is cut short, or none, fits both of two that go on differently.
    if one.title and other.title and not pages and likeness(one, other) < TitleLikeness.EXTENDED:
        match = compare_references(one, other)
        return not match or match.strength is Strength.DOUBTFUL
    if identifier is not None:
        return not identifier
    if pages:
        return not _one_place(one, other)
    if not (one.names or other.names) and _listed_apart(one, other):
        return True
    volumes = same_volume(one, other)
    journals = (volumes and same_issue(one, other)) or same_journal(one, other)
    differences = (volumes, same_authors(one, other), journals, pages)
    return years_apart(one, other) > 1 or False in differences


def _doubt(reason: str) -> Match:
    return Match(Strength.DOUBTFUL, reason)


def _with_one_identifier(one: Profile, other: Profile, title: TitleLikeness) -> Match | None:
    """All the abstracts of a conference, or the chapters of a book, may share a DOI."""
    name = "DOI" if one.doi and one.doi == other.doi else "PubMed id"
    authors = same_authors(one, other)
    if authors is None and _share_a_coauthor(one, other) and name == "DOI":
        authors = False  # letters on one article share its title, and often their DOI
    if title >= TitleLikeness.EXTENDED:
        sure = authors is not False or _credited_otherwise(one, other, title)
    else:
        # A translated title, if the rest leaves no room for a second paper.
        unique = name == "PubMed id" or same_span(one, other) or not (one.title and other.title)
        sure = authors is not False and (unique or bool(same_abstract(one, other)))
        sure = sure or (title is TitleLikeness.CLOSE and _few_words_added(one, other))
    if sure:
        return Match(Strength.CERTAIN, f"same {name}")
    if authors is False and title < TitleLikeness.SAME:
        return None
    return _doubt(f"same {name}, but the {'authors' if authors is False else 'titles'} differ")


def _credited_otherwise(one: Profile, other: Profile, title: TitleLikeness) -> bool:
    one_title = title is TitleLikeness.SAME and is_distinctive(one)
    return one_title and same_pages(one, other) is not False and group_and_member(one, other)


def _share_a_coauthor(one: Profile, other: Profile) -> bool:
    return bool(one.names & other.names and one.first_author and other.first_author)


def _by_citation(one: Profile, other: Profile, title: TitleLikeness) -> Match | None:
    authors, pages = same_authors(one, other), same_pages(one, other)
    volumes, apart = same_volume(one, other), years_apart(one, other)
    if _one_place(one, other):
        long = one.pages and one.pages.last > one.pages.first > 1
        if volumes or long or same_journal(one, other) is not False:
            return _in_one_place(one, other, title, authors)
    if title < TitleLikeness.CLOSE or authors is False or apart > 1:
        return None
    journals = same_journal(one, other)
    issues = same_issue(one, other) if volumes or not apart else None
    if issues and one.pages and other.pages and one.pages.series == other.pages.series != "":
        pages = None  # a book of abstracts may print one under two sessions
    if issues and volumes and not apart:
        journals = journals or None  # a journal's name may be translated
    fields = {"volumes": volumes, "pages": pages, "sources": journals, "issues": issues}
    differing = [name for name, agree in fields.items() if agree is False]
    # What is not in a volume yet, or in proceedings, is often dated a year apart.
    unbound = [not (profile.volume or profile.issues) for profile in (one, other)]
    proceedings = not _MEETINGS.isdisjoint(one.journal + other.journal)
    supplement = any(r.pages and r.pages.series in SUPPLEMENTS for r in (one, other))
    early = (
        journals and not supplement and (any(unbound) if proceedings else unbound[0] != unbound[1])
    )
    if apart and not (volumes or early):
        differing.append("years")
    if differing:
        worth_a_look = title is TitleLikeness.SAME and is_distinctive(one) and len(differing) < 3
        reason = f"same title, but the {' and '.join(differing)} differ"
        return _doubt(reason) if worth_a_look else None
    abstract = same_abstract(one, other)
    if title is not TitleLikeness.SAME:
        sure = bool(authors and abstract and (volumes or journals))
        sure = sure or bool(authors and volumes and journals and _few_words_added(one, other))
    elif not is_distinctive(one):
        url = one.document.details.get("url")
        one_address = url and url == other.document.details.get("url") and abstract is None
        sure = bool(authors and (abstract or (issues and journals) or one_address))
    elif volumes and (journals or issues):
        sure = bool(authors or abstract or (issues and journals))
    else:
        # A thesis or a conference abstract may share title, authors and year with an article.
        alike = journals or volumes or _indistinguishable(one, other)
        cited_alike = alike and one.year and other.year and not other_coauthors(one, other)
        sure = bool(authors and (abstract or (abstract is None and cited_alike)))
    if sure:
        return Match(Strength.LIKELY, "same title and authors" if authors else "same citation")
    return _doubt("similar title, and too little else to tell")


def _indistinguishable(one: Profile, other: Profile) -> bool:
    """Whether merging two bare citations hides nothing that a reviewer could have read."""
    short, long = sorted((one.vocabulary, other.vocabulary), key=len)
    if one.journal or other.journal or one.names != other.names or not short <= long:
        return False
    # One group may present its work twice, with the authors in another order.
    return all(a & b for a, b in zip(one.each_author, other.each_author, strict=False))


def _one_place(one: Profile, other: Profile) -> bool:
    """Whether they start on one page. Some journals page each issue anew, with regular columns."""
    volumes, issues = same_volume(one, other), same_issue(one, other)
    if not (one.pages and other.pages and same_pages(one, other)) or volumes is False:
        return False
    if years_apart(one, other) > (1 if volumes else 0):
        return False
    same_end, front = one.pages.last == other.pages.last, one.pages.first <= _FRONT_PAGES
    if is_distinctive(one) or is_distinctive(other):
        return issues is not False or (same_end and (not front or same_span(one, other)))
    return bool(issues) or (issues is None and same_end and not front)


def _in_one_place(
    one: Profile, other: Profile, title: TitleLikeness, authors: bool | None
) -> Match | None:
    """One page may hold several abstracts or letters; a run of pages holds one paper."""
    span = same_span(one, other)
    if authors is False:
        sure = span and _credited_otherwise(one, other, title)
    elif title is TitleLikeness.SAME:
        sure = bool(authors or is_distinctive(one) or same_journal(one, other))
    elif title <= TitleLikeness.LOOSE:  # translated, perhaps
        issues = same_issue(one, other)
        journal = (
            same_volume(one, other)
            and same_journal(one, other) is not False
            and issues is not False
        )
        own_pages = title is TitleLikeness.LOOSE or (one.pages and one.pages.first > 1)
        sure = bool(authors and span and journal and own_pages)
    elif authors:
        sure = bool(span or _few_words_added(one, other, 3) or same_abstract(one, other))
    else:
        sure = span and not (one.names and other.names)
    if sure:
        return Match(Strength.CERTAIN, f"same {'authors' if authors else 'title'} and pages")
    if title is TitleLikeness.UNLIKE or (authors is False and title is not TitleLikeness.SAME):
        return None
    return _doubt(f"same pages, but the {'authors' if authors is False else 'titles'} differ")


def _by_content(one: Profile, other: Profile, title: TitleLikeness) -> Match | None:
    """For records without a citation, which need not be publications at all."""
    if title is not TitleLikeness.SAME or years_apart(one, other) > 1:
        return None
    first, second = one.document, other.document
    if _listed_apart(one, other):
        return None
    distinctive = is_distinctive(one)
    if _one_place(one, other) and same_journal(one, other) and one.year == other.year:
        return _in_one_place(one, other, title, None)
    if (overlap := shared_words(one, other)) is None:
        offer = distinctive and not contradict(one, other)
        return _doubt("same title, and too little else to tell") if offer else None
    if overlap < 0.85:
        return None
    dates = len(first.date) == len(second.date) and first.date != second.date
    if not dates and not contradict(one, other):
        if one.title == other.title and one.has_the_words_of(other):
            return Match(Strength.CERTAIN, "same title and text")
        if distinctive and same_abstract(one, other):
            return Match(Strength.LIKELY, "same title, nearly the same text")
    return _doubt("same title, similar text") if distinctive else None


def _listed_apart(one: Profile, other: Profile) -> bool:
    """Entries of a catalogue, such as two courses, may share their title and description."""
    first, second = one.document, other.document
    filed = bool(first.section and second.section)
    one_list = (one.source_number, first.file) == (other.source_number, second.file)
    return filed and (first.section != second.section or one_list)


def _few_words_added(one: Profile, other: Profile, shortest: int = 5) -> bool:
    """Whether one title only adds to the other: a subtitle, or a symbol that the other lost."""
    short, long = sorted((one, other), key=lambda profile: len(profile.title))
    added = Indel.distance(short.title, long.title) == len(long.title) - len(short.title)
    telling = map(_TELLING.fullmatch, set(long.title_words) - set(short.title_words))
    return added and len(short.title_words) >= shortest and not any(telling)
