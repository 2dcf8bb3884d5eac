"""Joining and splitting groups of duplicates without losing a label or a user's choice."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import product

from tartui.documents import Decision, Origin
from tartui.errors import TartuiError
from tartui.store import duplicates
from tartui.store.duplicates import Link, Verdict
from tartui.store.ledger import read_entries, standing
from tartui.store.project import Project

_EVERYONE = ""  # in place of a reviewer, for a label that all of them see
_MEMBER = "WITH member AS (SELECT value FROM json_each(?))"
_LINKS_AMONG = "FROM duplicate_links WHERE one IN member AND +other IN member"
# By topic and whether they are a validation sample's, which stand apart; then by reviewer.
_Labels = dict[tuple[int, bool], dict[str, Decision]]


class NotMergedError(TartuiError):
    """Joining the two would hide a page or a label."""


class Grouping:
    """The project's groups, changed in memory until `save`; or only those of `rows`."""

    def __init__(self, project: Project, rows: Iterable[int] | None = None) -> None:
        self._database = database = project.database
        self._version = database.value("PRAGMA data_version")
        if rows is None:
            groups = [[head, *rest] for head, rest in duplicates.groups(database).items()]
        else:
            groups = [duplicates.members(database, row) for row in rows]
        self._members = {group[0]: group for group in groups}
        self._first = {row: head for head, rows in self._members.items() for row in rows}
        self._changed: set[int] = set()
        self._apart: dict[int, set[int]] = {}
        for link in duplicates.links(database, Verdict.APART):
            self._apart.setdefault(self.first(link.one), set()).add(link.other)
            self._apart.setdefault(self.first(link.other), set()).add(link.one)
        self._topics = dict(database.read("SELECT id, name FROM topics"))
        self._labelled: set[int] = set()
        self._labels: dict[int, _Labels] = {}
        for topic in self._topics:
            self._read_labels(topic)

    def _read_labels(self, topic: int) -> None:
        settled = set()  # a settlement would wipe out the labels of whatever joins its group
        for entry in standing(read_entries(self._database, topic)):
            if not entry.decision or entry.origin is Origin.MACHINE:
                continue
            self._labelled.add(entry.row)
            place = topic, entry.origin is Origin.VALIDATION
            given = self._labels.setdefault(self.first(entry.row), {}).setdefault(place, {})
            if entry.settles:
                given.clear()
                settled.add(self.first(entry.row))
            if not entry.shared:
                given.pop(_EVERYONE, None)
                given[entry.reviewer] = entry.decision
            elif given.keys() <= {_EVERYONE}:
                given[_EVERYONE] = entry.decision
            if self.first(entry.row) in settled and entry.origin is not Origin.IMPORTED:
                given[_EVERYONE] = entry.decision

    @property
    def stale(self) -> bool:
        """Whether another connection has written to the project since this was read."""
        return bool(self._version != self._database.value("PRAGMA data_version"))

    def first(self, row: int) -> int:
        """A row that stands for the group. The head is chosen on saving."""
        return self._first.get(row, row)

    def members(self, row: int) -> list[int]:
        return self._members.get(self.first(row)) or [row]

    def together(self, one: int, other: int) -> bool:
        return self._first.get(one, one) == self._first.get(other, other)

    def kept_apart(self, one: int, other: int) -> bool:
        return any(self.together(row, other) for row in self._apart.get(self.first(one), ()))

    def labels_differ(self, one: int, other: int) -> str:
        """A topic in which one group's label would hide the other's, else "".

        Two reviewers who disagree lose nothing: that becomes a conflict for the team to settle.
        """
        ours, theirs = (self._labels.get(self.first(row), {}) for row in (one, other))
        for topic in ours.keys() & theirs.keys():
            for (name, a), (other_name, b) in product(ours[topic].items(), theirs[topic].items()):
                if a != b and (name == other_name or _EVERYONE in (name, other_name)):
                    return str(self._topics[topic[0]])
        return ""

    def join(self, one: int, other: int) -> None:
        smaller, larger = sorted((self.members(other), self.members(one)), key=len)
        kept, gone = larger[0], smaller[0]
        self._members.pop(gone, None)
        self._members[kept] = larger
        larger += smaller
        self._first.update(dict.fromkeys([kept, *smaller], kept))
        if gone in self._apart:
            self._apart.setdefault(kept, set()).update(self._apart.pop(gone))
        for topic, given in self._labels.pop(gone, {}).items():
            self._labels.setdefault(kept, {}).setdefault(topic, {}).update(given)
        self._changed.add(kept)

    def save(self) -> None:
        self.write(self.members(row) for row in set(map(self.first, self._changed)))
        self._changed.clear()

    def write(self, groups: Iterable[list[int]]) -> None:
        """The head is a labelled member if there is one, and then the first with the full text."""
        groups = list(groups)
        sql = """SELECT row, length(text), duplicate_of FROM documents
                 WHERE row IN (SELECT value FROM json_each(?))"""
        found = self._database.read(sql, (json.dumps([row for rows in groups for row in rows]),))
        lengths, stored = ({row[0]: row[column] for row in found} for column in (1, 2))
        changes = []
        for rows in groups:
            full = 0.7 * max(lengths[row] for row in rows)
            head = max(rows, key=lambda r: (r in self._labelled, lengths[r] >= full, -r))
            wanted = ((None if row == head else head, row) for row in rows)
            changes += [(value, row) for value, row in wanted if stored[row] != value]
        with self._database.writing() as connection:
            connection.executemany("UPDATE documents SET duplicate_of = ? WHERE row = ?", changes)


def _chosen(one: int, other: int, verdict: Verdict) -> Link:
    reason = "merged by a reviewer" if verdict is Verdict.MERGED else "kept apart by a reviewer"
    return Link(min(one, other), max(one, other), verdict, reason)


def merge(project: Project, one: int, other: int) -> None:
    """Join the two documents' groups, for good unless the user splits them."""
    with project.database.writing() as connection:
        groups = Grouping(project, (one, other))
        if groups.together(one, other):
            return
        if any(project.document(row).page is not None for row in (one, other)):
            raise NotMergedError("Pages are never merged: each has its own place in its file.")
        if topic := groups.labels_differ(one, other):
            raise NotMergedError(
                f"These are labelled differently in the topic '{topic}', and merging would hide "
                "one label. Give them the same label first."
            )
        groups.join(one, other)
        sql = f"{_MEMBER} DELETE {_LINKS_AMONG} AND verdict = 'apart'"
        connection.execute(sql, (json.dumps(groups.members(one)),))
        duplicates.save_links(project.database, [_chosen(one, other, Verdict.MERGED)])
        groups.save()


def split(project: Project, row: int) -> None:
    """Take the document out of its group, for good. Each label stays on the record it was given."""
    with project.database.writing():
        groups = Grouping(project, [row])
        if rest := [member for member in groups.members(row) if member != row]:
            links = (_chosen(row, member, Verdict.APART) for member in rest)
            duplicates.save_links(project.database, links)
            groups.write([[row], rest])


def keep_apart(project: Project, one: int, other: int) -> None:
    """Record that two documents are different, splitting `other` off if they share a group."""
    if one == other:
        raise TartuiError("A document cannot be kept apart from itself.")
    with project.database.writing():
        if other in duplicates.members(project.database, one):
            split(project, other)
        duplicates.save_links(project.database, [_chosen(one, other, Verdict.APART)])


def restorer(project: Project, rows: Sequence[int]) -> Callable[[], None]:
    """A function that puts these documents' groups and links back as they are now."""
    database = project.database
    groups = [duplicates.members(database, row) for row in rows]
    among = (json.dumps([row for group in groups for row in group]),)
    links = database.read(f"{_MEMBER} SELECT * {_LINKS_AMONG}", among)

    def restore() -> None:
        with database.writing() as connection:
            now = {row for one in rows for row in duplicates.members(database, one)}
            if now != {row for group in groups for row in group}:
                raise TartuiError("The group has gained a copy since, so this cannot be undone.")
            connection.execute(f"{_MEMBER} DELETE {_LINKS_AMONG}", among)
            duplicates.save_links(database, links)
            Grouping(project, ()).write(groups)

    return restore
