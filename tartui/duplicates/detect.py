"""Grouping the documents that have been added since the last time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import filterfalse

import numpy as np

from tartui.duplicates import keys
from tartui.duplicates.loaded import Profiles
from tartui.duplicates.matching import compare
from tartui.duplicates.parting import part_different_things
from tartui.duplicates.profile import Match, Profile, Strength
from tartui.duplicates.ready_keys import ReadyKeys
from tartui.duplicates.repeats import REPEATED, repeats
from tartui.model.groups import Link, LinkState
from tartui.model.text import counted
from tartui.store import events
from tartui.store.groups import links as store
from tartui.store.groups.grouping import Grouping
from tartui.store.project import Project

_CHUNK = 10_000
_ALL_PAIRS_UP_TO = 8  # records under one key; past that, only neighbours in sorted order
_NEIGHBOURS = 3
_SETS_AT_ONCE = 200
_LINKS_AT_ONCE = 2_000  # in a transaction, for which a reviewer's label has to wait
_LABELLED_DIFFERENTLY = "copies, but labelled differently"


@dataclass
class Found:
    """The rows that have become surplus copies, and how many new pairs are doubtful."""

    copies: list[int] = field(default_factory=list)
    doubtful: int = 0
    parted: int = 0  # groups in which an earlier release had merged different things


def find_duplicates(
    project: Project,
    on_progress: Callable[[int, int], None] | None = None,
    ready: ReadyKeys | None = None,
) -> Found:
    """Compare the new documents with all. Groups grow, and part only under newer rules.

    It writes in short transactions, and the keys last, so that an interrupted run is repeated.
    """
    report = on_progress or (lambda done, total: None)
    database, size = project.database, project.count()
    start = store.examined(database, keys.VERSION)
    if start >= size:
        return Found()
    parted = 0 if start else part_different_things(project)
    old = np.frombuffer(store.load_keys(database, keys.VERSION), "<u8")
    new, total, ready = {}, size - start, ready or ReadyKeys()
    runs = [range(first, min(first + _CHUNK, size)) for first in range(start, size, _CHUNK)]
    for rows, packed in zip(runs, ready.by_run(project, runs), strict=True):
        new[rows.stop] = packed
        report((rows.stop - start) // 2, total)
    before, search = project.heads(size), _Search(project, start)
    offered = len(store.pairs(database))
    candidates = keys.candidates(old, np.concatenate(list(new.values())))
    for done in range(0, len(candidates), _SETS_AT_ONCE):
        report(total * (len(candidates) + done) // (2 * len(candidates)), total)
        coming = list(filterfalse(ready.glances.rule_out, candidates[done : done + _SETS_AT_ONCE]))
        search.look_ahead(coming)
        for sharing in coming:
            search.examine(sharing)
    search.save()
    copies = sorted(project.heads(size).keys() - before.keys())
    found = Found(copies, max(len(store.pairs(database)) - offered, 0), parted)
    with database.writing():
        if store.examined(database, keys.VERSION) == start:  # else another process was first
            for end, packed in new.items():
                store.save_keys(database, end, keys.VERSION, packed.tobytes())
        if found.copies or found.doubtful:
            summary = (
                f"{counted(len(copies), 'record')} merged with a duplicate, and "
                f"{counted(found.doubtful, 'doubtful pair')} found."
            )
            action = events.Action.DUPLICATES_FOUND
            events.record(database, action, summary, merged=len(copies), doubtful=found.doubtful)
    return found


class _Search:
    def __init__(self, project: Project, start: int) -> None:
        self._project, self._database, self._start = project, project.database, start
        self._groups = Grouping(project)
        self._withdrawn = set(project.withdrawn(project.count()))
        self._profiles = Profiles(project.database)
        self._links: dict[tuple[int, int], Link] = {}

    def _pairs(self, profiles: dict[int, Profile]) -> Iterator[tuple[int, int]]:
        rows, reach = list(profiles), _ALL_PAIRS_UP_TO
        if len(rows) > _ALL_PAIRS_UP_TO:
            rows, reach = sorted(rows, key=lambda row: profiles[row].order), _NEIGHBOURS
        for position, one in enumerate(rows, 1):
            for other in rows[position : position + reach]:
                if max(one, other) >= self._start and not self._groups.together(one, other):
                    yield min(one, other), max(one, other)

    def look_ahead(self, coming: list[list[int]]) -> None:
        """One query for many small sets is quicker than one for each."""
        small = (rows for rows in coming if len(rows) <= _ALL_PAIRS_UP_TO)
        self._profiles.load(sorted({row for rows in small for row in rows}))

    def examine(self, rows: list[int]) -> None:
        rows = [row for row in rows if row not in self._withdrawn]
        if all(self._groups.together(rows[0], row) for row in rows[1:]):
            return
        profiles = self._profiles.load(rows)
        for original, repeat in repeats(profiles):
            if max(original, repeat) >= self._start:
                self._link(min(original, repeat), max(original, repeat), REPEATED)
        matches = [
            (match, one, other)
            for one, other in self._pairs(profiles)
            if (match := compare(profiles[one], profiles[other]))
        ]
        for match, one, other in sorted(matches, key=lambda found: -found[0].strength):
            self._link(one, other, match)
        if len(self._links) >= _LINKS_AT_ONCE:
            self.save()

    def _link(self, one: int, other: int, match: Match) -> None:
        if not self._groups.together(one, other) and not self._groups.kept_apart(one, other):
            self._links[one, other] = self._settle(one, other, match)

    def _settle(self, one: int, other: int, match: Match) -> Link:
        doubt = match.reason if match.strength is Strength.DOUBTFUL else self._obstacle(one, other)
        if doubt:
            return Link(one, other, LinkState.DOUBTFUL, doubt)
        self._groups.join(one, other)
        return Link(one, other, LinkState.SAME, match.reason)

    def _obstacle(self, one: int, other: int) -> str:
        if self._groups.labels_differ(one, other):
            return _LABELLED_DIFFERENTLY
        if self._profiles.must_stay_apart(self._groups.members(one), self._groups.members(other)):
            return "alike, but unlike another copy"
        return ""

    def save(self) -> None:
        with self._database.writing():
            links = list(self._redone() if self._groups.stale else self._links.values())
            store.save_links(self._database, links)
            self._groups.save()
        self._links.clear()

    def _redone(self) -> Iterator[Link]:
        """The links that hold after what a reviewer has done meanwhile."""
        self._groups = groups = Grouping(self._project)
        for (one, other), link in self._links.items():
            if groups.together(one, other) or groups.kept_apart(one, other):
                continue
            if link.state is LinkState.SAME and groups.labels_differ(one, other):
                link = Link(one, other, LinkState.DOUBTFUL, _LABELLED_DIFFERENTLY)
            if link.state is LinkState.SAME:
                groups.join(one, other)
            yield link
