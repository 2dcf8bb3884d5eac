"""A project's threads and near-duplicates, worked out once and kept in its cache."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import astuple, dataclass

import numpy as np

from tartui.features.cache import Cache, Stored
from tartui.model.arrays import Ints
from tartui.model.document import Kind
from tartui.model.watching import OnStep, unwatched
from tartui.review.investigation.mails import mail_heads
from tartui.store.custody.places import FILE_KINDS, holds_files
from tartui.store.documents.families import attachment_pairs
from tartui.store.documents.rows import cells_at, rows_of_kinds
from tartui.store.project import Project

NONE = -1
_VERSION = 2  # raise it when threads or groups would come out differently


@dataclass(frozen=True)
class Ties:
    """Each array has a value for every row, or NONE. A duplicate has those of its group's head."""

    head: Ints
    thread: Ints  # its first mail
    place: Ints  # in the order of the conversation
    answers: Ints
    covered_by: Ints
    near: Ints  # the first of its near-duplicates
    shared: Ints  # with that one, in percent

    def thread_of(self, row: int) -> list[int]:
        rows = self._group(self.thread, row)
        ordered: list[int] = rows[np.argsort(self.place[rows])].tolist()
        return ordered

    def near_duplicates_of(self, row: int) -> list[int]:
        """The whole group, with its first in front."""
        rows: list[int] = self._group(self.near, row).tolist()
        return rows

    def is_inclusive(self, row: int) -> bool:
        return bool(self.covered_by[row] == NONE)

    def _group(self, firsts: Ints, row: int) -> Ints:
        if row >= len(firsts) or firsts[row] == NONE:
            return np.empty(0, int)
        rows = np.flatnonzero(firsts == firsts[row])
        heads: Ints = rows[self.head[rows] == rows]
        return heads


def ties_of(project: Project, size: int, on_step: OnStep = unwatched) -> Ties:
    """Any thread can do this."""
    heads, withdrawn = project.heads(size), project.withdrawn(size)
    key = repr((_VERSION, project.identity(size), sorted(heads.items()), withdrawn))
    cache = Cache(project.cache_folder, lambda _: hashlib.sha256(key.encode()).hexdigest())
    if stored := cache.load("ties", lambda stored_size, _: stored_size == size):
        return Ties(*stored.value)
    scanned = size if holds_files(project.database) else 0  # references have no ties
    kinds = rows_of_kinds(project.database, scanned, (*FILE_KINDS, Kind.PAGE))
    if not (kinds[Kind.MAIL] or kinds[Kind.FILE]):  # pages alone are a catalog
        kinds[Kind.PAGE] = []
    left_out = {*heads, *withdrawn}
    mails = [row for row in kinds[Kind.MAIL] if row not in left_out]
    rows = sorted(row for rows in kinds.values() for row in rows if row not in left_out)
    head = np.arange(size, dtype=np.int32)
    head[list(heads)] = list(heads.values())
    found = Ties(head, *np.full((6, size), NONE, np.int32))
    if rows:
        _enter_threads(found, project, mails, _attached(project, size, heads), on_step)
        _enter_near_duplicates(found, project, rows, mails, on_step)
        found = Ties(*(values[head] for values in astuple(found)))
        cache.save("ties", Stored(astuple(found), size, size))
    return found


def _subject_and_text(project: Project, row: int) -> tuple[str, str]:
    [(subject, text)] = project.database.read(
        "SELECT title, text FROM documents WHERE row = ?", (row,)
    )
    return subject, text


def _attached(
    project: Project, size: int, heads: Mapping[int, int]
) -> dict[int, frozenset[Hashable]]:
    """What each mail carries, by content."""
    pairs = attachment_pairs(project.database, size)
    cells = cells_at(project.database, "row, details", sorted({r for pair in pairs for r in pair}))
    digests = {row: json.loads(details).get("content_digest") for row, details in cells}
    carried: defaultdict[int, set[Hashable]] = defaultdict(set)
    for child, parent in pairs:
        carried[parent].add(digests[child] or heads.get(child, child))
    return {row: frozenset(each) for row, each in carried.items()}


def _enter_threads(
    ties: Ties,
    project: Project,
    rows: list[int],
    attached: dict[int, frozenset[Hashable]],
    on_step: OnStep,
) -> None:
    from tartui.review.investigation.threads import Threading

    on_step("Finding threads", 0, 0)
    mails = list(mail_heads(project.database, rows))
    for mail in mails:
        if mail.attachments and mail.row not in attached:  # they are no documents of the project
            attached[mail.row] = frozenset([mail.attachments])
    for thread in Threading(mails, lambda r: _subject_and_text(project, r)[1], attached).threads():
        for place, (row, answers, covered_by) in enumerate(thread):
            ties.thread[row], ties.place[row] = thread[0].row, place
            ties.answers[row] = NONE if answers is None else answers
            ties.covered_by[row] = NONE if covered_by is None else covered_by


def _enter_near_duplicates(
    ties: Ties, project: Project, rows: list[int], mails: list[int], on_step: OnStep
) -> None:
    from tartui.review.investigation.near_duplicates import MailBodies, near_copies

    on_step("Finding near-duplicates", 0, 0)
    bodies, is_mail = MailBodies(cells_at(project.database, "title, text", mails)), set(mails)

    def text_of(row: int) -> str:
        subject, text = _subject_and_text(project, row)
        return bodies.of(subject, text) if row in is_mail else text

    for row, first, shared in near_copies(rows, text_of):
        ties.near[[row, first]], ties.shared[row] = first, int(100 * shared)
