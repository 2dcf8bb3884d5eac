"""Documents that came again unchanged in another source, such as a file that has grown."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import groupby

from tartui.duplicates.distinctions import distinction
from tartui.duplicates.profile import Genre, Match, Profile, Strength
from tartui.duplicates.titles import is_distinctive
from tartui.model.document import TextState

REPEATED = Match(Strength.CERTAIN, "the same record again")
_DETAILS = ("doi", "pmid", "registry", "year", "volume", "issue", "pages", "url")
_DIGESTS = ("content_digest", "attachments_digest")


def repeats(profiles: Mapping[int, Profile]) -> Iterator[tuple[int, int]]:
    """Each repeat after the row that it repeats.

    They pair off one to one: two rows "Editorial" of a file stay two when it is added again.
    """
    if len({profile.source_number for profile in profiles.values()}) < 2:
        return
    alike: defaultdict[Hashable, list[int]] = defaultdict(list)
    for row, profile in sorted(profiles.items(), key=lambda item: (item[1].source_number, item[0])):
        if profile.document.text_state not in (TextState.SCAN, TextState.POOR_OCR):
            alike[_content(profile)].append(row)
    for rows in alike.values():
        if len(rows) > 1:
            for original, row in _paired_off(rows, profiles):
                one, other = profiles[original], profiles[row]
                if one.document.fields == other.document.fields or not distinction(one, other):
                    yield original, row


def _content(profile: Profile) -> Hashable:
    d = profile.document
    details = (d.details.get(name) for name in (*_DETAILS, *_DIGESTS))
    return profile.genre, d.title, d.text, d.authors, d.date, d.source, d.section, *details


def _paired_off(rows: list[int], profiles: Mapping[int, Profile]) -> Iterator[tuple[int, int]]:
    originals: defaultdict[Hashable, list[int]] = defaultdict(list)
    for _, of_one_source in groupby(rows, key=lambda row: profiles[row].source_number):
        left, taken = list(of_one_source), set[int]()
        for mark in (_fields, _file):
            waiting: dict[Hashable, Iterator[int]] = {}
            unpaired = []
            for row in left:
                key = mark(profiles[row])
                earlier = waiting.setdefault(key, iter(originals.get(key, ()) if key else ()))
                original = next((each for each in earlier if each not in taken), None)
                if original is None:
                    unpaired.append(row)
                else:
                    taken.add(original)
                    yield original, row
            left = unpaired
        for row in left:
            for mark in (_fields, _file):
                originals[mark(profiles[row])].append(row)


def _fields(profile: Profile) -> Hashable:
    return "fields", *sorted(profile.document.fields.items())


def _file(profile: Profile) -> Hashable:
    """A later version of a file may number or label its rows anew."""
    telling = profile.genre is Genre.REFERENCE and (
        profile.document.text or is_distinctive(profile)
    )
    return ("file", profile.document.file) if telling else None
