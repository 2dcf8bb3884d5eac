"""Which documents of another collection are which of ours. An id alone proves nothing."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from tartui.model.document import Document
from tartui.model.source import Source
from tartui.store.project import Project
from tartui.store.versions import earlier_versions, revision_times

_CANDIDATES = 20  # of those with one key, how many are looked at for one that fits
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_NAME = re.compile(r"[^\W\d_]{2,}")
_NO_NAMES = {"and", "et", "al", "com", "org", "net"}


class Fingerprint(NamedTuple):
    content: bytes
    title: bytes
    id: str
    file: str
    page: int | None
    page_content: bytes  # empty unless it is a page; the same whatever the file is called
    byline: tuple[str, str, str]  # authors, date, and DOI or message id
    file_digest: str
    source: int = 0
    place: Hashable = None  # in a file that has never changed
    withdrawn: bool = False

    @property
    def within(self) -> str:
        return self.file_digest if self.withdrawn else ""


Key = Callable[[Fingerprint], Hashable]

# Identical documents are told apart by id or place where that is possible, else by their order.
SAME_CONTENT: list[Key] = [
    lambda f: (f.content, f.byline, f.id, f.file),
    lambda f: (f.content, f.byline, f.file, f.page),
    lambda f: f.page_content,
    lambda f: (f.content, f.byline, f.id),
    lambda f: (f.content, f.byline),
    lambda f: (f.content, f.id),
    lambda f: f.content,
]
# Another tool's export may have cut or rewritten the text.
SAME_TITLE: list[Key] = [
    lambda f: f.title and (f.title, f.id),
    lambda f: f.title and (f.title, f.byline),
    lambda f: f.title,
]
_SAME_SOURCE: list[Key] = [
    lambda f: (f.file_digest, f.content, f.byline, f.id),
    lambda f: (f.file_digest, f.content, f.byline, f.page),
]


def _digest(*parts: str) -> bytes:
    words = "\x00".join(" ".join(part.split()) for part in parts).casefold()
    return hashlib.sha256(words.encode()).digest()[:16]


def fingerprint(document: Document, file_digest: str) -> Fingerprint:
    """Without text, a title such as "Editorial" needs its authors, and a scan its very file."""
    d = document
    if d.unreadable:
        content = _digest(file_digest, d.title, d.text, str(d.page))
    else:
        content = _digest(d.title, d.text) if d.text else _digest(d.title, d.authors, d.date)
    title = _digest(d.title) if d.title else b""
    page_content = _digest(file_digest, d.text, str(d.page)) if d.page else b""
    identifier = d.details.get("doi") or d.details.get("message_id", "")
    byline = d.authors[:200], d.date, identifier.casefold()
    return Fingerprint(content, title, d.id, d.file, d.page, page_content, byline, file_digest)


def fingerprints(project: Project, digests: Mapping[int, str] | None = None) -> list[Fingerprint]:
    """One for each row. `digests` gives some sources another digest to be known by."""
    by_row = {}
    for number, source in project.sources.all().items():
        digest = (digests or {}).get(number, _first_digest(source))
        size = len(project.rows_from(number))
        unchanged = source.path and source.digest == source.first_digest
        for position, (row, document) in enumerate(project.documents_from(number)):
            place = (source.digest, size, position) if unchanged else None
            by_row[row] = fingerprint(document, digest)._replace(
                source=number, place=place, withdrawn=source.withdrawn
            )
    return [by_row[row] for row in range(len(by_row))]


def _first_digest(source: Source) -> str:
    return source.first_digest or source.digest


def _as_first_read(project: Project, prints: Sequence[Fingerprint]) -> list[Fingerprint]:
    firsts = list(prints)
    for row in revision_times(project.database):
        first, now = earlier_versions(project.database, row)[0].document, prints[row]
        firsts[row] = fingerprint(first, now.file_digest)._replace(withdrawn=now.withdrawn)
    return firsts


def _contradict(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether two documents of the same wording have other authors, years or identifiers."""
    if one.byline == other.byline or (one.place and one.place == other.place):
        return False
    (authors, date, identifier), (its_authors, its_date, its_identifier) = one.byline, other.byline
    if identifier and its_identifier:
        return identifier != its_identifier
    years = _YEAR.findall(date)[:1], _YEAR.findall(its_date)[:1]
    names, its_names = (
        set(_NAME.findall(a.casefold())) - _NO_NAMES for a in (authors, its_authors)
    )
    strangers = bool(names and its_names) and names.isdisjoint(its_names)
    return strangers or (all(years) and years[0] != years[1])


def match(
    theirs: Sequence[Fingerprint],
    ours: Sequence[Fingerprint],
    keys: Sequence[Key] = SAME_CONTENT,
    known: Mapping[int, int] | None = None,
) -> dict[int, int]:
    """Our position for each of their positions that has one. None of ours is used twice.

    A withdrawn document is matched only within its own source.
    """
    matched = dict(known or {})
    for key in keys:
        if len(matched) in (len(theirs), len(ours)):
            break
        taken = set(matched.values())
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for position, one in enumerate(ours):
            if position not in taken and (value := key(one)):
                free[one.within, value].append(position)
        for position, one in enumerate(theirs):
            if position in matched:
                continue
            candidates = free.get((one.within, key(one)), deque())
            fitting = (c for c in islice(candidates, _CANDIDATES) if not _contradict(one, ours[c]))
            if (found := next(fitting, None)) is not None:
                matched[position] = found
                candidates.remove(found)
    return matched


def counterparts(theirs: Mapping[int, Source], ours: Mapping[int, Source]) -> dict[int, int]:
    """Our source for each of theirs that is the same file, or an earlier or later state of it."""
    by_first = {source.first_digest: n for n, source in ours.items() if source.first_digest}
    by_last = {source.digest: n for n, source in ours.items() if source.digest}
    found = {}
    for number, source in theirs.items():
        first, last = source.first_digest, source.digest
        twin = by_last.get(last) or by_first.get(first) or by_first.get(last) or by_last.get(first)
        if twin:
            found[number] = twin
    return found


def match_projects(theirs: Project, ours: Project) -> dict[int, int]:
    """Our row for each of theirs that has one."""
    their_sources, our_sources = theirs.sources.all(), ours.sources.all()
    shared, twins = min(theirs.count(), ours.count()), counterparts(their_sources, our_sources)
    same_files = all(
        their_sources[number].digest == our_sources[number].digest
        for number in their_sources.keys() & our_sources.keys()
    )
    if same_files and theirs.identity(shared) == ours.identity(shared):  # copies of one file
        return {row: row for row in range(shared)}
    its = fingerprints(theirs, {n: _first_digest(our_sources[twin]) for n, twin in twins.items()})
    own = fingerprints(ours)
    gone = {f.file_digest for f in (*its, *own) if f.withdrawn}
    its, own = ([f._replace(withdrawn=f.file_digest in gone) for f in side] for side in (its, own))
    its_firsts, own_firsts = _as_first_read(theirs, its), _as_first_read(ours, own)
    rows = match(its_firsts, own_firsts, _SAME_SOURCE)
    rows = match(its, own, [*_SAME_SOURCE, lambda f: f.place, *SAME_CONTENT], rows)
    if its_firsts != its or own_firsts != own:
        rows = match(its_firsts, own_firsts, SAME_CONTENT, rows)
    files = {number for number, source in their_sources.items() if source.path}
    return _without_overlaps(rows, its, own, files) if twins else rows


def _without_overlaps(
    rows: dict[int, int], its: Sequence[Fingerprint], own: Sequence[Fingerprint], files: set[int]
) -> dict[int, int]:
    """Two searches that found some of the same records stay two sources, with duplicates."""
    taken = set(rows.values())
    its_left = Counter(f.source for row, f in enumerate(its) if row not in rows)
    own_left = Counter(f.source for row, f in enumerate(own) if row not in taken)
    return {
        theirs: ours
        for theirs, ours in rows.items()
        if its[theirs].file_digest == own[ours].file_digest
        or its[theirs].source not in files
        or not (its_left[its[theirs].source] and own_left[own[ours].source])
    }
