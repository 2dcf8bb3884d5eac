"""What proves two documents different things, however alike they are otherwise."""

import re

from tartui.duplicates.citations import (
    group_and_member,
    same_authors,
    same_identifier,
    same_pages,
    same_span,
)
from tartui.duplicates.profile import Genre, Profile
from tartui.duplicates.titles import (
    TitleLikeness,
    is_distinctive,
    likeness,
    notice_in_one,
    numbered_differently,
    part_of,
)
from tartui.duplicates.trials import name_different_trials

_ERRATUM = re.compile(r"errat|corrigend|correction|retraction", re.IGNORECASE)
_CHAPTER = re.compile(r"chap|in ?book|in ?collection|book ?section", re.IGNORECASE)
_ISBN = re.compile(r"97[89](-?\d){10}")


def distinction(one: Profile, other: Profile) -> str:
    """Why they cannot be merged without a person's word, or "". No third record overrules it."""
    if sent_differently(one, other):
        return "the senders, recipients, dates or attachments differ"
    if one.genre is not Genre.REFERENCE:
        return ""
    if _different_trials(one, other):
        return "they name different trials"
    if _different_numbers(one, other):
        return "their registry or publication numbers differ"
    if same_authors(one, other) is False and not group_and_member(one, other):
        return "the authors differ"
    if _different_parts(one, other):
        return "they are different parts or chapters"
    if _notice_and_article(one, other):
        return "one is an erratum, a reply or a comment"
    return ""


def sent_differently(one: Profile, other: Profile) -> bool:
    comparable = one.genre is Genre.MESSAGE or (one.envelope and other.envelope)
    if comparable and one.envelope != other.envelope:
        return True
    # Mails stored by an earlier release have only their attachments' names.
    digests = {profile.document.details.get("attachments_digest") for profile in (one, other)}
    return len(digests - {None}) > 1


def registered_separately(one: Profile, other: Profile) -> bool:
    """Two entries of one registry, such as a sponsor's twin trials."""
    ours, theirs = one.registration, other.registration
    return bool(ours and theirs and ours[0].registry == theirs[0].registry and ours[0] != theirs[0])


def _different_trials(one: Profile, other: Profile) -> bool:
    if one.registration and other.registration:
        return registered_separately(one, other) or {*one.registration}.isdisjoint(
            other.registration
        )
    if not one.trials:
        return False
    return name_different_trials(one.trials, other.trials) or name_different_trials(
        one.own_trials, other.own_trials
    )


def _different_numbers(one: Profile, other: Profile) -> bool:
    """Unless both name one trial, which may be in several registries."""
    theirs = other.own_numbers
    differ = any(theirs.get(name, number) != number for name, number in one.own_numbers.items())
    return differ and one.trials.isdisjoint(other.trials)


def _different_parts(one: Profile, other: Profile) -> bool:
    chapters = {profile.document.fields.get("chapter") for profile in (one, other)}
    if len(chapters - {None}) > 1:
        return True
    shared, pages = same_identifier(one, other), same_pages(one, other)
    if one.title == other.title:
        return bool(shared) and pages is False and not is_distinctive(one)
    if numbered_differently(one, other):
        return True
    parts = part_of(one), part_of(other)
    if parts[0] != parts[1] and (all(parts) or not (shared or pages)):
        return True
    if not (one.title and other.title) or likeness(one, other) is TitleLikeness.SAME:
        return False
    if shared and pages is False:
        return True
    return (_is_a_chapter(one) or _is_a_chapter(other)) and not same_span(one, other)


def _is_a_chapter(profile: Profile) -> bool:
    """The chapters of a book may share its DOI, its authors and its blurb."""
    return bool(
        _CHAPTER.search(profile.document.details.get("type", "")) or _ISBN.search(profile.doi)
    )


def _notice_and_article(one: Profile, other: Profile) -> bool:
    if one.title != other.title and one.title and other.title and notice_in_one(one, other):
        return not same_span(one, other)
    errata = {bool(_ERRATUM.search(r.document.details.get("type", ""))) for r in (one, other)}
    return len(errata) > 1 and not (same_identifier(one, other) or same_pages(one, other))
