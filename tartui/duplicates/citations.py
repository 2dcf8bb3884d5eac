"""Two references compared field by field.

A comparison gives True (they agree), False (they differ) or None (cannot tell).
"""

from rapidfuzz.distance import Indel

from tartui.duplicates.folding import words
from tartui.duplicates.profile import Profile
from tartui.model.names import is_organisation, names_in_cell

SUPPLEMENTS = {"s", "p", "abstract"}
_SHORTEST_ABSTRACT = 100  # characters; below that it may be a placeholder


def _equal(one: object, other: object) -> bool | None:
    return None if one is None or other is None else one == other


def same_identifier(one: Profile, other: Profile) -> bool | None:
    dois, pmids = _equal(one.doi or None, other.doi or None), _equal(one.pmid, other.pmid)
    return pmids if dois is None else dois and pmids is not False


def years_apart(one: Profile, other: Profile) -> int:
    return abs(one.year - other.year) if one.year and other.year else 0


def same_issue(one: Profile, other: Profile) -> bool | None:
    return bool(one.issues & other.issues) if one.issues and other.issues else None


def same_volume(one: Profile, other: Profile) -> bool | None:
    same = _equal(one.volume, other.volume)
    # Some databases put the year, or the issue, in the volume's place.
    misplaced = any(
        a.volume == a.year or (a.volume in b.issues and (not a.issues or b.volume in a.issues))
        for a, b in ((one, other), (other, one))
    )
    return None if same is False and misplaced else same


def same_pages(one: Profile, other: Profile) -> bool | None:
    first, second = one.pages, other.pages
    if not (first and second):
        return None
    if first.first == second.first:
        return True if first.series == second.series or first.last == second.last else None
    if first.series != second.series and SUPPLEMENTS & {first.series, second.series}:
        return False
    # Online papers are paged from 1 or numbered; MEDLINE once lost the start of some ranges.
    online = 1 in (first.first, second.first) or bool(first.series) != bool(second.series)
    early, late = sorted((first, second), key=lambda pages: pages.first)
    garbled = early.first < early.last < 100 and str(late.last).endswith(str(early.last))
    return None if online or garbled or early.last >= late.first else False


def same_span(one: Profile, other: Profile) -> bool:
    first, second = one.pages, other.pages
    return bool(first and second and first[1:] == second[1:] and first.last - first.first > 1)


def same_authors(one: Profile, other: Profile) -> bool | None:
    if not (one.names and other.names):
        return None
    if _namesakes(one, other):
        return False
    if one.first_author & other.names and other.first_author & one.names:
        return True
    shared = len(one.names & other.names)
    if shared >= 2 and 2 * shared >= min(len(one.names), len(other.names)):
        return True
    leaders = ((a, b) for a in one.first_author for b in other.first_author)
    if any(min(len(a), len(b)) > 3 and Indel.normalized_similarity(a, b) > 0.8 for a, b in leaders):
        return True
    return None if shared or max(one.names).isascii() != max(other.names).isascii() else False


def group_and_member(one: Profile, other: Profile) -> bool:
    """One database credits a trial's study group, and another the person who wrote for it."""
    ours, theirs = (names_in_cell(profile.document.authors[:2000]) for profile in (one, other))
    return all(map(is_organisation, ours)) != all(map(is_organisation, theirs))


def other_coauthors(one: Profile, other: Profile) -> bool:
    """Whether each names a person whom the other does not."""

    def has_own(profile: Profile, beside: Profile) -> bool:
        return any(names.isdisjoint(beside.names) for names in profile.each_author)

    return has_own(one, other) and has_own(other, one)


def _namesakes(one: Profile, other: Profile) -> bool:
    """Wang J and Wang Y, or John Lee and John Roe, if no co-author suggests a slip."""
    shared = one.names & other.names
    if len(shared) != 1 or not shared <= one.first_author & other.first_author:
        return False
    ours, theirs = (profile.first_author_parts - shared for profile in (one, other))
    return bool(ours and theirs) and not any(_one_name(a, b) for a in ours for b in theirs)


def _one_name(one: str, other: str) -> bool:
    shortened = one.startswith(other) or other.startswith(one)
    return shortened or Indel.normalized_similarity(one, other) > 0.7


def same_journal(one: Profile, other: Profile) -> bool | None:
    """A name agrees with its abbreviation, its initials, and itself with a subtitle."""
    if not (one.journal and other.journal):
        return None
    short, long = sorted((one.journal, other.journal), key=lambda name: len("".join(name)))
    joined = "".join(short)
    if Indel.normalized_similarity(joined, "".join(long)) > 0.92:
        return True
    for name, others in ((short, long), (long, short)):
        initials = "".join(word[0] for word in name)
        if [initials] == others or (len(initials) > 2 and initials in others):
            return True
    if all(_abbreviates(a, b) or _abbreviates(b, a) for a, b in zip(short, long, strict=False)):
        return True if len(short) == len(long) or len(short) > 1 else None
    return (len(short) > 3 or None) if set(short) <= set(long) else False


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def shared_words(one: Profile, other: Profile) -> float | None:
    """The share of the shorter abstract's words that the longer has."""
    if min(len(one.document.text), len(other.document.text)) < _SHORTEST_ABSTRACT:
        return None
    if one.document.text == other.document.text:
        return 1.0 if words(one.document.text[:_SHORTEST_ABSTRACT]) or one.vocabulary else None
    smaller = min(len(one.vocabulary), len(other.vocabulary))
    return len(one.vocabulary & other.vocabulary) / smaller if smaller else None


def same_abstract(one: Profile, other: Profile) -> bool | None:
    """Headings and a copyright line may be added, but no figure may change."""
    if (overlap := shared_words(one, other)) is None:
        return None
    short, long = sorted((one.vocabulary, other.vocabulary), key=len)
    if overlap >= 0.95 and len(short) >= 0.7 * len(long) and not one.changes_figures_of(other):
        return True
    return None if overlap > 0.7 else False
