"""Whether two documents are copies, by the rule for their kind."""

import re
from datetime import date

from rapidfuzz import fuzz

from tartui.duplicates.distinctions import distinction, registered_separately, sent_differently
from tartui.duplicates.folding import words
from tartui.duplicates.profile import Genre, Match, Profile, Strength
from tartui.duplicates.references import compare_references, contradict
from tartui.duplicates.titles import TitleLikeness, likeness
from tartui.model.document import Kind

_PREFIXES = {"re", "fw", "fwd", "aw", "wg", "tr", "sv"}
_LINK = re.compile(r"<(https?|mailto|tel):[^<>\s]*>|\[cid:[^]\s]*]")
_SENTENCE, _PARAGRAPH = 40, 200  # bytes of text
_SHORTEST_STORY = 40  # words
_DAYS_OF_NEWS = 7


def compare(one: Profile, other: Profile) -> Match | None:
    if one.genre is not other.genre:
        return None
    if one.genre is Genre.ARTICLE:
        return _articles(one, other)
    if one.genre is Genre.MESSAGE:
        return _mails(one, other) if one.envelope or other.envelope else _messages(one, other)
    if registered_separately(one, other):
        return None
    match = _registrations(one, other) or _references(one, other)
    if not match or sent_differently(one, other):
        return None
    if match.strength > Strength.DOUBTFUL and (why := distinction(one, other)):
        return Match(Strength.DOUBTFUL, f"alike, but {why}")
    return match


def _registrations(one: Profile, other: Profile) -> Match | None:
    """A trial has a public and a scientific title, and may be in several registries."""
    if {*one.registration}.isdisjoint(other.registration):
        return None
    if likeness(one, other) >= TitleLikeness.EXTENDED:
        return Match(Strength.CERTAIN, "same trial registration")
    return Match(Strength.DOUBTFUL, "same trial registration, but the titles differ")


def _references(one: Profile, other: Profile) -> Match | None:
    if match := compare_references(one, other):
        return match
    untitled = not (one.title or other.title)
    return _messages(one, other) if untitled and not contradict(one, other) else None


def incompatible(one: Profile, other: Profile) -> bool:
    """Whether two documents must stay apart although each matches a third."""
    if one.particulars == other.particulars and not one.document.section:
        return False
    if distinction(one, other):
        return True
    if one.genre is Genre.REFERENCE:
        return not _registrations(one, other) and contradict(one, other)
    return one.genre is Genre.ARTICLE and _articles(one, other) is None


def _subject(profile: Profile) -> list[str]:
    return [word for word in profile.title_words if word not in _PREFIXES]


def _wording(text: str) -> list[str]:
    """Outlook makes its own plain text of a mail's HTML, with links and bullets written out."""
    return words(_LINK.sub(" ", text))


def _mails(one: Profile, other: Profile) -> Match | None:
    """A weekly report, a forward and each mail of a mail merge are mails of their own."""
    first, second = one.document, other.document
    message_id = first.details.get("message_id")
    same_id = message_id and message_id == second.details.get("message_id")
    if first.text.split() != second.text.split():
        if not same_id or distinction(one, other):
            return None
        if _wording(first.text) != _wording(second.text):
            return Match(Strength.DOUBTFUL, "same Message-ID, but the texts differ")
    if why := distinction(one, other):
        return Match(Strength.DOUBTFUL, f"same Message-ID, but {why}") if same_id else None
    telling = _size(one) >= _SENTENCE
    if _subject(one) != _subject(other):
        return Match(Strength.DOUBTFUL, "same text under another title") if telling else None
    return Match(Strength.CERTAIN, "same mail") if telling or same_id or first.date else None


def _messages(one: Profile, other: Profile) -> Match | None:
    """The shorter the text, the more else must agree."""
    first, second = one.document, other.document
    digests = {document.details.get("content_digest") for document in (first, second)}
    same_content = (first.title, first.text) == (second.title, second.text)
    if len(digests) == 1 and None not in digests and same_content:  # a ZIP's files share its digest
        return Match(Strength.CERTAIN, "same file")
    if not first.text.strip() or first.text.split() != second.text.split():
        return None
    if first.unreadable or second.unreadable:
        return None
    if one.file_hash and one.file_hash == other.file_hash:
        return Match(Strength.CERTAIN, "same file")
    size, same_subject = _size(one), _subject(one) == _subject(other)
    same_sending = bool(first.date) and (first.date, first.authors) == (second.date, second.authors)
    if size >= _PARAGRAPH or (same_subject and (size >= _SENTENCE or same_sending)):
        return Match(Strength.CERTAIN, "same text")
    if size >= _SENTENCE:
        return Match(Strength.DOUBTFUL, "same text under another title")
    return None


def needs_file_hash(profile: Profile) -> bool:
    """A loose file takes its title from its text, and the same one attached from its name."""
    return profile.document.kind in (Kind.FILE, Kind.ATTACHMENT) and _size(profile) < _PARAGRAPH


def _size(profile: Profile) -> int:
    return len(" ".join(profile.document.text.split()).encode())


def _articles(one: Profile, other: Profile) -> Match | None:
    """Daily reports share their wording and differ in figures; paywalls share their whole text."""
    short, long = sorted((one, other), key=lambda profile: len(profile.phrases))
    if not short.phrases or _days_apart(one, other) > _DAYS_OF_NEWS:
        return None
    if len(short.text_words) < _SHORTEST_STORY:
        same = one.title == other.title and one.has_the_words_of(other)
        return Match(Strength.CERTAIN, "same title and text") if same else None
    shared = len(short.phrases & long.phrases)
    if shared < 0.8 * len(short.phrases) or shared < 0.4 * len(long.phrases):
        return None
    if one.changes_figures_of(other) or (_own_subject(one, other) and _own_subject(other, one)):
        close = shared >= 0.95 * len(short.phrases)
        reason = "nearly the same story, other names or figures"
        return Match(Strength.DOUBTFUL, reason) if close else None
    same_title = fuzz.ratio(one.title, other.title) >= 90
    if not (same_title or (_tells_its_title(one) and _tells_its_title(other))):
        return None
    # A short notice may be issued every day, with one word changed.
    routine = len(short.text_words) < 2 * _SHORTEST_STORY and _days_apart(one, other)
    if shared >= (1 if routine else 0.9) * len(short.phrases) and shared >= 0.7 * len(long.phrases):
        return Match(Strength.LIKELY, "same story")
    return Match(Strength.DOUBTFUL, "much of the story is the same")


def _own_subject(profile: Profile, other: Profile) -> set[str]:
    """The words of its title that its own story has and the other lacks."""
    return set(profile.title_words) & profile.vocabulary - other.vocabulary


def _tells_its_title(profile: Profile) -> bool:
    stems = {word[:4] for word in profile.vocabulary}
    wanted = [word[:4] for word in profile.title_words if len(word) > 3 or not word.isascii()]
    return 2 * len([stem for stem in wanted if stem in stems]) >= len(wanted)


def _days_apart(one: Profile, other: Profile) -> int:
    try:
        first, second = (date.fromisoformat(r.document.date[:10]) for r in (one, other))
    except ValueError:
        return 0
    return abs((first - second).days)
