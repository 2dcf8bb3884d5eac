"""How alike two titles are."""

import re
from collections import Counter
from enum import IntEnum
from itertools import pairwise

from rapidfuzz.distance import OSA, Indel, Levenshtein

from tartui.duplicates.profile import Profile

_CLOSE_RATIO = 0.85
_SMALL_WORDS = {"the", "a", "an", "of", "and", "or", "s", "in", "for", "on"}
_FRONT_MATTER = {"editor", "editors", "editorial", "preface", "foreword", "issue", "president"}
# A notice about a paper repeats its title.
_NOTICE_WORDS = (
    "erratum errata corrigendum corrigenda correction retraction retracted withdrawn addendum "
    "reply replies response respond responds rejoinder comment comments commentary re letter "
    "discussion editorial supplementary supplemental"
)
_NOTICES = frozenset(_NOTICE_WORDS.split())
_ANYWHERE = "erratum errata corrigendum corrigenda addendum reply replies rejoinder berichtigung"
_PLAIN_NOTICES = frozenset(_ANYWHERE.split())
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_SPELLED = "one two three four five six seven eight nine ten"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMERALS = {
    word: str(number)
    for series in (_ROMAN, _SPELLED, _ORDINALS, "一 二 三 四 五 六 七 八 九 十", "上 下")
    for number, word in enumerate(series.split(), 1)
}
_OPPOSING = ("wo", "fe", "a", "ab", "un", "in", "im", "ir", "non", "dis", "anti", "pre", "post")
_PART_WORDS = {"part", "pt", "teil", "partie", "parte", "deel", "часть", "chapter", "kapitel"}
_PART = re.compile(r"\d+|\b(?:[ivx]{1,4}|one|two|three|four|first|second|third)\b|[一二三四上中下]")


class TitleLikeness(IntEnum):
    UNLIKE = 0
    LOOSE = 1  # much in common
    CLOSE = 2  # a word or two differ
    EXTENDED = 3  # one adds a subtitle, or is cut short
    SAME = 4  # but for spelling


def likeness(one: Profile, other: Profile) -> TitleLikeness:
    if one.title == other.title:
        return TitleLikeness.SAME if one.title else TitleLikeness.UNLIKE
    short, long = sorted((one.title, other.title), key=len)
    ratio = Indel.normalized_similarity(short, long, score_cutoff=0.7)
    contained = len(short.encode()) >= 12 and short in long
    if not (ratio > _CLOSE_RATIO or contained):
        return TitleLikeness.LOOSE if ratio else TitleLikeness.UNLIKE
    if ratio > _CLOSE_RATIO and _only_spelling_differs(one.title_words, other.title_words):
        return TitleLikeness.SAME
    if notice_in_one(one, other) or _opposes(one, other) or _opposes(other, one):
        return TitleLikeness.LOOSE
    if contained:
        return TitleLikeness.EXTENDED
    close = ratio >= 0.9 and _parts(one) == _parts(other)
    return TitleLikeness.CLOSE if close else TitleLikeness.LOOSE


def may_be_close(one: str, other: str) -> bool:
    """Whether the `likeness` of two profiles with these titles can be more than loose."""
    return Indel.normalized_similarity(one, other) > _CLOSE_RATIO or one in other or other in one


def _opposes(profile: Profile, other: Profile) -> bool:
    """Whether it has "women" for the other's "men", or "unstable" for its "stable"."""
    ours, theirs = set(profile.title_words), set(other.title_words)
    opposites = (prefix + word for word in theirs - ours for prefix in _OPPOSING)
    return any(word in ours and word not in other.title for word in opposites)


def notice_in_one(one: Profile, other: Profile) -> bool:
    """Whether only one of the titles says that it is about a paper."""
    notices = _notice_words(one) | _notice_words(other)
    return not all(word in one.title_words and word in other.title_words for word in notices)


def _notice_words(profile: Profile) -> frozenset[str]:
    words = profile.title_words
    return _NOTICES.intersection(words[:4] + words[-3:]) | _PLAIN_NOTICES.intersection(words)


def part_of(profile: Profile) -> str:
    """The 2 of "Part II", the b of "Part B"; "" if the title names no part."""
    for word, following in pairwise(profile.title_words):
        part = _NUMERALS.get(following, following)
        if word in _PART_WORDS and (part.isdigit() or len(part) == 1):
            return part
    return ""


def numbered_differently(one: Profile, other: Profile) -> bool:
    """Whether each title has a number that the other lacks, as "Study I" and "Study II"."""
    ours, theirs = (
        list(filter(str.isdigit, (_NUMERALS.get(word, word) for word in profile.title_words)))
        for profile in (one, other)
    )
    if "".join(ours) == "".join(theirs):  # 1,000 and 1000
        return False
    return bool(Counter(ours) - Counter(theirs) and Counter(theirs) - Counter(ours))


def _parts(profile: Profile) -> list[str]:
    return _PART.findall(" ".join(profile.title_words))


def is_distinctive(profile: Profile, shortest: int = 32) -> bool:
    """Unlike "Editorial" or "Introduction to the special issue"."""
    words = profile.title_words
    recurring = len(words) <= 12 and not _FRONT_MATTER.isdisjoint(words)
    return len(words) >= 5 and len(profile.title.encode()) >= shortest and not recurring


def _only_spelling_differs(one: list[str], other: list[str]) -> bool:
    """Hypertension is not hypotension, nor type 1 type 2, nor symptomatic asymptomatic."""
    changes: list[list[str]] = [["", ""]]
    for edit in Levenshtein.opcodes(one, other):
        if edit.tag == "equal":
            changes.append(["", ""])
        else:
            changes[-1][0] += "".join(one[edit.src_start : edit.src_end])
            changes[-1][1] += "".join(other[edit.dest_start : edit.dest_end])
    return all(_is_slip(*change) for change in changes)


def _is_slip(one: str, other: str) -> bool:
    if one == other or not (one and other):
        return one == other or one + other in _SMALL_WORDS
    return (
        min(len(one), len(other)) >= 5
        and one[0] == other[0] < "\u0900"
        and (one + other).isalpha()
        and OSA.distance(one, other, score_cutoff=1) <= 1
    )
