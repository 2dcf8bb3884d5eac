"""Keys that copies are likely to share, so that few of all pairs need comparing."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from zlib import crc32

import numpy as np

from tartui.duplicates.envelope import instant
from tartui.duplicates.folding import words
from tartui.duplicates.glances import Glances
from tartui.duplicates.profile import Genre, Profile, genre_of
from tartui.model.arrays import Ints
from tartui.model.document import Document, Kind

VERSION = 4  # raise it when the keys would come out differently, or old groups should be examined
_TITLE_END = 36
_SKETCH = 6


def _keys(profile: Profile) -> Iterator[str]:
    document, title = profile.document, profile.title
    if document.kind is Kind.MAIL:
        yield instant(document.date) + "".join((document.text or document.title).split())
        if message_id := document.details.get("message_id"):
            yield instant(document.date) + message_id
    elif profile.genre is Genre.ARTICLE:
        yield from _sketch(words(document.text[:2000])) or [document.title]
    elif profile.genre is Genre.MESSAGE or not title:
        blank = f"{document.title} {document.authors} {document.date}"
        yield "".join(document.text.split()) or document.details.get("content_digest") or blank
    if profile.genre is not Genre.REFERENCE:
        return
    yield from map("".join, profile.registration)
    if profile.doi:
        yield profile.doi
    if profile.pmid:
        yield f"pmid {profile.pmid}"
    if title:
        yield title
    if len(title) >= _TITLE_END:
        # Many titles end alike, as in "a randomised controlled trial": the year thins them out.
        yield f"{profile.year} {title[:_TITLE_END]}"
        yield f"{profile.year} {title[-_TITLE_END:]}"
    if profile.pages and profile.year:
        yield f"{profile.year} {profile.volume} {profile.pages.first}"
    if profile.year and len(profile.title_words) > 2 and (author := profile.document.authors):
        # For titles that differ at both ends, or by a subtitle.
        yield f"{profile.year} {words(author[:30])[:1]} {title[:12]}"


def _sketch(found: list[str]) -> list[str]:
    """The phrases with the lowest hashes: texts that share most phrases share some of these."""
    phrases = {" ".join(found[start : start + 6]) for start in range(max(len(found) - 5, 1))}
    return nsmallest(_SKETCH, filter(None, phrases), key=_hash)


def _hash(key: str) -> int:
    return crc32(key.encode())


def keys_of(documents: Iterable[tuple[int, Document]], glances: Glances | None = None) -> Ints:
    """Each key's hash in the upper half of an integer, and its row in the lower."""
    packed = []
    for row, document in documents:
        if genre_of(document) is not Genre.PAGE:
            profile = Profile(document.as_in_file())
            for key in _keys(profile):
                packed.append(_hash(key) << 32 | row)
            if glances:
                glances.keep(row, profile)
    return np.array(packed, "<u8")


def candidates(old: Ints, new: Ints) -> list[list[int]]:
    """The distinct sets of rows that share a key with a new row; overlapping ones come together."""
    shift = np.uint64(32)
    if not len(new):
        return []
    wanted, held = np.sort(new >> shift), old >> shift
    is_shared = wanted.take(wanted.searchsorted(held), mode="clip") == held
    keys = np.sort(np.concatenate([old[is_shared], new]))
    keys = keys[np.r_[True, keys[1:] != keys[:-1]]]
    hashes, rows = keys >> shift, keys.astype(np.uint32)
    edges = np.flatnonzero(np.r_[True, hashes[1:] != hashes[:-1], True])
    shared = np.flatnonzero(np.diff(edges) > 1)
    spans = zip(edges[shared].tolist(), edges[shared + 1].tolist(), strict=True)
    distinct = {rows[start:end].tobytes() for start, end in spans}
    return sorted(np.frombuffer(packed, np.uint32).tolist() for packed in distinct)
