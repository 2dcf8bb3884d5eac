"""Which of a topic's entries two copies share, and under whose name the others are filed."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from tartui.documents import Origin
from tartui.store.ledger import Entry, standing
from tartui.store.topics import DEFAULT

_NO_ONES_LABEL = (Origin.VALIDATION, Origin.MACHINE)


def _identity(entry: Entry) -> Hashable:
    """Without the reviewer and origin, which a merge may change. Imports happen at any time."""
    time = "" if entry.origin is Origin.IMPORTED else entry.time
    return entry.row, time, entry.decision, entry.note, entry.tags, entry.undoes is None


class Comparison:
    """Our entries on a topic and theirs, which must already be in our rows."""

    def __init__(self, ours: Sequence[Entry], theirs: Sequence[Entry]) -> None:
        self.ours, self.theirs = ours, theirs
        free: defaultdict[Hashable, list[Entry]] = defaultdict(list)
        for entry in reversed(ours):
            free[_identity(entry)].append(entry)
        self.shared: list[tuple[Entry, Entry]] = []  # theirs, then ours
        self.new: list[Entry] = []
        for entry in theirs:
            if twins := free.get(_identity(entry)):
                namesakes = [twin for twin in twins if twin.reviewer == entry.reviewer]
                twins.remove(twin := (namesakes or twins)[-1])
                self.shared.append((entry, twin))
            else:
                self.new.append(entry)
        self.their_name = {twin.id: entry.reviewer.casefold() for entry, twin in self.shared}
        self.their_id = {twin.id: entry.id for entry, twin in self.shared}


def _is_anonymous(name: str) -> bool:
    return name.casefold() == DEFAULT or name.casefold().startswith(f"{DEFAULT} (")


def _is_own_work(entry: Entry) -> bool:
    return entry.origin not in (Origin.IMPORTED, Origin.VALIDATION)


class People:
    """Our name for each of their reviewers.

    The same name is the same person, except for "default": once two copies have each gone on
    under that name, it stands for two people. Shared entries show what earlier merges chose.
    """

    def __init__(self, topics: Sequence[Comparison], copy: str, default_as: str = "") -> None:
        self._copy = copy
        self._chosen = {DEFAULT: default_as} if default_as else {}
        self._filed_as: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._known_as: defaultdict[str, set[str | None]] = defaultdict(set)
        for topic in topics:
            for theirs, ours in topic.shared:
                if _is_own_work(ours):
                    self._filed_as[theirs.reviewer.casefold()][ours.reviewer] = None
            for entry in filter(_is_own_work, topic.ours):
                self._known_as[entry.reviewer.casefold()].add(topic.their_name.get(entry.id))

    def name(self, reviewer: str) -> str:
        key = reviewer.casefold()
        if key not in self._chosen:
            self._chosen[key] = self._choose(reviewer) if _is_anonymous(reviewer) else reviewer
        return self._chosen[key]

    def _choose(self, reviewer: str) -> str:
        key, taken = reviewer.casefold(), {name.casefold() for name in self._chosen.values()}
        for name in (*reversed(self._filed_as[key]), reviewer):
            only_theirs = self._known_as[name.casefold()] <= {key}
            if not _is_anonymous(name) or (only_theirs and name.casefold() not in taken):
                return name
        return next(
            name
            for name in self.aliases(DEFAULT)
            if not self._known_as[name.casefold()] and name.casefold() not in taken
        )

    def aliases(self, name: str) -> Iterator[str]:
        yield f"{name} ({self._copy})"
        yield from (f"{name} ({self._copy} {number})" for number in count(2))


class Filing:
    """Gives each new entry of a topic a reviewer and origin under which it overwrites nothing.

    An entry may replace a label only if their copy held that label when it was made.
    """

    def __init__(self, topic: Comparison, people: People, heads: Mapping[int, int]) -> None:
        self._topic, self._people, self._heads = topic, people, heads
        rows = set(map(self._head, topic.new))
        self._ours: defaultdict[int, list[Entry]] = defaultdict(list)
        for entry in standing(topic.ours):
            if self._head(entry) in rows and entry.origin not in _NO_ONES_LABEL:
                self._ours[self._head(entry)].append(entry)
        self._earlier = {self._voice(theirs): ours.reviewer for theirs, ours in topic.shared}
        self._last = {self._voice(entry): entry for entry in standing(topic.theirs)}
        self._last_words: defaultdict[int, list[Entry]] = defaultdict(list)
        for entry in self._last.values():
            if entry.decision and entry.origin not in (Origin.IMPORTED, *_NO_ONES_LABEL):
                self._last_words[self._head(entry)].append(entry)

    def file(self, entry: Entry) -> Entry:
        if entry.origin is Origin.VALIDATION:
            return entry
        if entry.origin is Origin.MACHINE:
            return replace(entry, reviewer=self._people.name(entry.reviewer))
        origin = entry.origin
        if origin is Origin.RESOLVED and self._is_contested(entry):
            origin = Origin.RECHECKED  # one more opinion, so the conflict opens again
        name = next(name for name in self._names(entry) if not self._overwrites(entry, name))
        filed = replace(entry, reviewer=name, origin=origin)
        if entry.made_in_the_open and (not entry.settles or self._is_contested(entry)):
            filed.action = None  # our reviewers did not see it, nor its maker their labels
        return filed

    def _names(self, entry: Entry) -> Iterator[str]:
        if earlier := self._earlier.get(self._voice(entry)):
            yield earlier
        imported = entry.origin is Origin.IMPORTED
        name = entry.reviewer if imported else self._people.name(entry.reviewer)
        yield name
        yield from self._people.aliases(name)

    def _overwrites(self, entry: Entry, name: str) -> bool:
        row, reviewer, kind = self._voice(entry)
        voice = row, name.casefold(), kind
        ours = [e for e in self._ours.get(row, ()) if self._voice(e) == voice]
        if not ours or self._topic.their_name.get(ours[-1].id) == reviewer:
            return False
        last, kept = self._last.get(self._voice(entry)), ours[-1]
        if last is None:
            return False  # all of it was undone
        same = (last.decision, last.note, last.tags) == (kept.decision, kept.note, kept.tags)
        return not same or (_is_anonymous(name) and kind != Origin.IMPORTED)

    def _is_contested(self, settlement: Entry) -> bool:
        """Whether we hold another decision that whoever settled the conflict did not see."""
        latest = {self._voice(entry): entry for entry in self._ours.get(self._head(settlement), ())}
        since = (e for e in self._last_words[self._head(settlement)] if e.id > settlement.id)
        outcomes = {settlement.decision, *(entry.decision for entry in since)}
        return any(
            entry.decision is not None
            and outcomes != {entry.decision}
            and self._topic.their_id.get(entry.id, settlement.id) >= settlement.id
            for entry in latest.values()
            if _is_own_work(entry)
        )

    def _head(self, entry: Entry) -> int:
        return self._heads.get(entry.row, entry.row)

    def _voice(self, entry: Entry) -> tuple[int, str, str]:
        """Entries of one voice replace each other, also on two duplicates of one document."""
        apart = entry.origin in (Origin.IMPORTED, *_NO_ONES_LABEL)
        return self._head(entry), entry.reviewer.casefold(), entry.origin if apart else ""
