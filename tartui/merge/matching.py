"""Which documents of another collection are which of ours. An id alone proves nothing."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from tartui.documents import Document
from tartui.store.project import Project


class Fingerprint(NamedTuple):
    content: bytes
    title: bytes
    id: str
    file: str
    page: int | None
    page_content: bytes  # empty unless it is a page; the same whatever the file is called


Key = Callable[[Fingerprint], Hashable]

# Identical documents are told apart by id or place where that is possible, else by their order.
SAME_CONTENT: list[Key] = [
    lambda f: (f.content, f.id, f.file),
    lambda f: (f.content, f.file, f.page),
    lambda f: f.page_content,
    lambda f: (f.content, f.id),
    lambda f: f.content,
]
# Another tool's export may have cut or rewritten the text.
SAME_TITLE: list[Key] = [lambda f: f.title and (f.title, f.id), lambda f: f.title]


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
    return Fingerprint(content, title, d.id, d.file, d.page, page_content)


def fingerprints(project: Project) -> list[Fingerprint]:
    """One for each row."""
    by_row = {
        row: fingerprint(document, origin.digest)
        for number, origin in project.inputs().items()
        for row, document in project.documents_from(number)
    }
    return [by_row[row] for row in range(len(by_row))]


def match(
    theirs: Sequence[Fingerprint], ours: Sequence[Fingerprint], keys: Sequence[Key] = SAME_CONTENT
) -> dict[int, int]:
    """Our position for each of their positions that has one. None of ours is used twice."""
    matched: dict[int, int] = {}
    for key in keys:
        if len(matched) in (len(theirs), len(ours)):
            break
        taken = set(matched.values())
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position in reversed(range(len(ours))):
            if position not in taken and (value := key(ours[position])):
                free[value].append(position)
        for position, theirs_one in enumerate(theirs):
            if position not in matched and (candidates := free.get(key(theirs_one))):
                matched[position] = candidates.pop()
    return matched


def match_projects(theirs: Project, ours: Project) -> dict[int, int]:
    """Our row for each of theirs that has one."""
    shared = min(theirs.count(), ours.count())
    if theirs.identity(shared) == ours.identity(shared):  # copies of one file
        return {row: row for row in range(shared)}
    return match(fingerprints(theirs), fingerprints(ours))
