"""Keys that copies are likely to share, so that few of all pairs need comparing."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from zlib import crc32

import numpy as np

from tartui.duplicates.envelope import instant
from tartui.duplicates.folding import words
from tartui.duplicates.record import Kind, Record, kind_of
from tartui.model.arrays import Ints
from tartui.model.document import Document

VERSION = 3  # raise it when the keys would come out differently, or old groups should be examined
_TITLE_END = 36
_SKETCH = 6


def _keys(record: Record) -> Iterator[str]:
    document, title = record.document, record.title
    if document.details.get("format") == "mail":
        yield instant(document.date) + "".join((document.text or document.title).split())
    elif record.kind is Kind.ARTICLE:
        yield from _sketch(words(document.text[:2000])) or [document.title]
    elif record.kind is Kind.MESSAGE or not title:
        blank = f"{document.title} {document.authors} {document.date}"
        yield "".join(document.text.split()) or document.details.get("content_digest") or blank
    if record.kind is not Kind.REFERENCE:
        return
    yield from map("".join, record.registration)
    if record.doi:
        yield record.doi
    if record.pmid:
        yield f"pmid {record.pmid}"
    if title:
        yield title
    if len(title) >= _TITLE_END:
        # Many titles end alike, as in "a randomised controlled trial": the year thins them out.
        yield f"{record.year} {title[:_TITLE_END]}"
        yield f"{record.year} {title[-_TITLE_END:]}"
    if record.pages and record.year:
        yield f"{record.year} {record.volume} {record.pages.first}"
    if record.year and len(record.title_words) > 2 and (author := record.document.authors):
        # For titles that differ at both ends, or by a subtitle.
        yield f"{record.year} {words(author[:30])[:1]} {title[:12]}"


def _sketch(found: list[str]) -> list[str]:
    """The phrases with the lowest hashes: texts that share most phrases share some of these."""
    phrases = {" ".join(found[start : start + 6]) for start in range(max(len(found) - 5, 1))}
    return nsmallest(_SKETCH, filter(None, phrases), key=_hash)


def _hash(key: str) -> int:
    return crc32(key.encode())


def keys_of(documents: Iterable[tuple[int, Document]]) -> Ints:
    """Each key's hash in the upper half of an integer, and its row in the lower."""
    packed = (
        _hash(key) << 32 | row
        for row, document in documents
        if kind_of(document) is not Kind.PAGE
        for key in _keys(Record(document))
    )
    return np.fromiter(packed, "<u8")


def candidates(old: Ints, new: Ints) -> list[list[int]]:
    """The distinct sets of rows that share a key with a new row; overlapping ones come together."""
    shift = np.uint64(32)
    keys = np.sort(np.concatenate([old[np.isin(old >> shift, new >> shift)], new]))
    if not len(keys):
        return []
    keys = keys[np.r_[True, keys[1:] != keys[:-1]]]
    hashes, rows = keys >> shift, keys.astype(np.uint32)
    edges = np.flatnonzero(np.r_[True, hashes[1:] != hashes[:-1], True])
    shared = np.flatnonzero(np.diff(edges) > 1)
    spans = zip(edges[shared].tolist(), edges[shared + 1].tolist(), strict=True)
    distinct = {rows[start:end].tobytes() for start, end in spans}
    return sorted(np.frombuffer(packed, np.uint32).tolist() for packed in distinct)
