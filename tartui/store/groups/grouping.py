"""Joining and splitting groups of duplicates without losing a label or a user's choice."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.groups import Link, LinkState, Partition, amendments, groups_from
from tartui.model.ledger.entry import standing
from tartui.model.ledger.view import LedgerView
from tartui.model.stage import Stage
from tartui.store.documents.rows import ids_and_titles
from tartui.store.events import Action, record
from tartui.store.groups import links as duplicates
from tartui.store.ledger import entries_on, ledgers_held, read_entries, read_forks
from tartui.store.project import Project, withdrawn_rows
from tartui.store.topics import DEFAULT

_EVERYONE = ""  # in place of a reviewer, for a label that all of them see
# Who said what, by topic, stage and whether it answers a validation sample.
_Said = dict[tuple[int, str, bool], set[tuple[str, Decision | None]]]


class NotMergedError(TartuiError):
    """Joining the two would hide a page or a label."""


class Grouping(Partition):
    """The project's groups, changed in memory until `save`; or only those of `rows`."""

    def __init__(self, project: Project, rows: Sequence[int] | None = None) -> None:
        self._database = database = project.database
        self._version = database.value("PRAGMA data_version")
        if rows is None:
            stored = duplicates.groups(database, with_withdrawn=True)
            groups = [[head, *rest] for head, rest in stored.items()]
        else:
            groups = [duplicates.all_members(database, row) for row in rows]
        super().__init__(groups, duplicates.links(database, LinkState.APART))
        self._changed: set[int] = set()
        self._views: dict[tuple[int, Stage], LedgerView] = {}
        self._answers: defaultdict[int, _Said] = defaultdict(dict)
        self._said: dict[int, _Said] = {}
        heads = {row: group[0] for group in groups for row in group}
        for topic, stage in ledgers_held(database, None if rows is None else list(heads)):
            if rows is None:
                entries = read_entries(database, topic, stage=stage)
            else:
                entries = entries_on(database, topic, stage, list(heads))
            view = self._views[topic, stage] = LedgerView(None, heads, read_forks(database))
            view.take(entries)
            for entry in standing(entries):
                if entry.origin is Origin.VALIDATION:
                    answers = self._answers[self.first(entry.row)]
                    given = answers.setdefault((topic, stage, True), set())
                    given.add((entry.reviewer, entry.decision))

    @property
    def stale(self) -> bool:
        """Whether another connection has written to the project since this was read."""
        return bool(self._version != self._database.value("PRAGMA data_version"))

    def _said_on(self, row: int) -> _Said:
        first = self.first(row)
        if first not in self._said:
            said = self._said[first] = self._answers.pop(first, {})
            for (topic, stage), view in self._views.items():
                if labels := view.labels(first):
                    said[topic, stage, False] = {
                        (_EVERYONE, view.decision(first)) if e.shared else (e.reviewer, e.decision)
                        for e in labels
                    }
        return self._said[first]

    def labels_differ(self, one: int, other: int) -> str:
        """A topic in which somebody sees different labels on the two groups, else "".

        Two reviewers who disagree lose nothing: that becomes a conflict for the team to settle.
        """
        ours, theirs = self._said_on(one), self._said_on(other)
        for place in ours.keys() & theirs.keys():
            for (name, a), (other_name, b) in product(ours[place], theirs[place]):
                if a != b and (name == other_name or _EVERYONE in (name, other_name)):
                    sql = "SELECT name FROM topics WHERE id = ?"
                    return str(self._database.value(sql, place[:1]))
        return ""

    def join(self, one: int, other: int) -> None:
        said = self._said_on(one)
        for place, given in self._said_on(other).items():
            said.setdefault(place, set()).update(given)
        del self._said[self.first(one)], self._said[self.first(other)]
        super().join(one, other)
        self._said[self.first(one)] = said
        self._changed.add(one)

    def save(self) -> None:
        self.write(self.members(row) for row in set(map(self.first, self._changed)))
        self._changed.clear()

    def write(self, groups: Iterable[list[int]]) -> None:
        """As far as possible, the head is not withdrawn, is labelled, and has the full text."""
        groups = list(groups)
        sql = """SELECT row, length(text), duplicate_of FROM documents
                 WHERE row IN (SELECT value FROM json_each(?))"""
        found = self._database.read(sql, (json.dumps([row for rows in groups for row in rows]),))
        lengths, stored = ({row[0]: row[column] for row in found} for column in (1, 2))
        changes, withdrawn = [], set(withdrawn_rows(self._database))
        labelled = self._labelled_among(list(lengths))
        for rows in groups:
            full = 0.7 * max(lengths[row] for row in rows)
            head = max(
                rows,
                key=lambda r: (r not in withdrawn, r in labelled, lengths[r] >= full, -r),
            )
            wanted = ((None if row == head else head, row) for row in rows)
            changes += [(value, row) for value, row in wanted if stored[row] != value]
        self._database.write_many("UPDATE documents SET duplicate_of = ? WHERE row = ?", changes)

    def _labelled_among(self, rows: list[int]) -> set[int]:
        return {
            entry.row
            for topic, stage in ledgers_held(self._database, rows)
            for entry in standing(entries_on(self._database, topic, stage, rows))
            if entry.decision and entry.origin is not Origin.MACHINE
        }


def regroup(project: Project) -> None:
    """Make the groups those that follow from the links, after some came from another copy."""
    with project.database.writing():
        links, heads = duplicates.links(project.database), project.heads(project.count())
        groups = groups_from(links).groups()
        alone = {*heads, *heads.values()} - {row for group in groups for row in group}
        if groups or alone:
            Grouping(project, ()).write([*groups, *([row] for row in alone)])


def _chosen(one: int, other: int, state: LinkState) -> Link:
    reason = "merged by a reviewer" if state is LinkState.MERGED else "kept apart by a reviewer"
    return Link(min(one, other), max(one, other), state, reason)


def _arrange(
    project: Project, grouping: Grouping, groups: list[list[int]], chosen: Iterable[Link]
) -> None:
    """Store a user's choice, and the groups that are to follow from it in any copy."""
    database = project.database
    duplicates.change_links(database, chosen)
    links = duplicates.links_of(database, (row for group in groups for row in group))
    duplicates.change_links(database, list(amendments(groups, links)))
    grouping.write(groups)


def _log(project: Project, action: Action, words: str, rows: Sequence[int], reviewer: str) -> None:
    """`words` has a {} for the documents."""
    named = ids_and_titles(project.database, list(rows))
    ids = [named[row][0] for row in rows]
    reviewer = "" if reviewer == DEFAULT else reviewer
    record(project.database, action, words.format(" and ".join(ids)), reviewer=reviewer, ids=ids)


def merge(project: Project, one: int, other: int, reviewer: str = "") -> None:
    """Join the two documents' groups, for good unless the user splits them."""
    with project.database.writing():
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
        joined = groups.members(one) + groups.members(other)
        _arrange(project, groups, [joined], [_chosen(one, other, LinkState.MERGED)])
        _log(project, Action.DUPLICATES_MERGED, "Merged {} as duplicates", (one, other), reviewer)


def split(project: Project, row: int, reviewer: str = "") -> None:
    """Take the document out of its group, for good. Each label stays on the record it was given."""
    with project.database.writing():
        groups = Grouping(project, [row])
        if rest := [member for member in groups.members(row) if member != row]:
            links = [_chosen(row, member, LinkState.APART) for member in rest]
            _arrange(project, groups, [[row], rest], links)
            words = "Took {} out of its group of duplicates"
            _log(project, Action.DUPLICATES_PARTED, words, [row], reviewer)


def keep_apart(project: Project, one: int, other: int, reviewer: str = "") -> None:
    """Record that two documents are different, splitting `other` off if they share a group."""
    if one == other:
        raise TartuiError("A document cannot be kept apart from itself.")
    database, link = project.database, _chosen(one, other, LinkState.APART)
    with database.writing():
        if other in duplicates.all_members(database, one):
            split(project, other, reviewer)
        elif all(link[:3] != known[:3] for known in duplicates.links_of(database, [one])):
            duplicates.change_links(database, [link])
            words = "Kept {} apart as different documents"
            _log(project, Action.DUPLICATES_PARTED, words, (one, other), reviewer)


def restorer(project: Project, rows: Sequence[int], reviewer: str = "") -> Callable[[], None]:
    """A function that puts these documents' groups and links back as they are now."""
    database = project.database
    by_head = {group[0]: group for group in (duplicates.all_members(database, r) for r in rows)}
    members = {row for group in by_head.values() for row in group}
    before = {link[:2]: link for link in duplicates.links_of(database, members)}

    def reverted() -> Iterator[Link]:
        for link in duplicates.links_of(database, members):
            if members.issuperset(link[:2]) and link != before.get(link[:2]):
                yield before.get(link[:2]) or link._replace(state=LinkState.LAPSED)

    def restore() -> None:
        with database.writing():
            if members != {row for one in rows for row in duplicates.all_members(database, one)}:
                raise TartuiError("The group has gained a copy since, so this cannot be undone.")
            if links := list(reverted()):
                _arrange(project, Grouping(project, rows), list(by_head.values()), links)
                _log(project, Action.DUPLICATES_UNDONE, "Undid the choice on {}", rows, reviewer)

    return restore
