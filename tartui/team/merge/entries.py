"""The union of two ledgers. An entry is known by its key, and says in every copy the same."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.team.merge.people import People, is_anonymous

Filed = tuple[int, Entry]  # an entry with the id of our topic
_ON_A_LABEL = (Origin.RECHECKED, Origin.NOTED)


@dataclass
class Union:
    """`twins` has our entry for each of their ids, and `new` pairs theirs with those we lacked.

    `amended` are entries that we held, and that turn out to replace more than we knew.
    """

    twins: dict[int, Entry] = field(default_factory=dict)
    new: list[tuple[Entry, Filed]] = field(default_factory=list)
    amended: list[Entry] = field(default_factory=list)


def unite(ours: Sequence[Filed], theirs: Iterable[Filed], people: People, first_id: int) -> Union:
    """Theirs come in the order of their ids, and are already in our rows."""
    union, held = Union(), {(topic, entry.key): entry for topic, entry in ours}
    twins, replacing = union.twins, []
    for topic, entry in theirs:
        twin = held.get((topic, entry.key))
        if twin is None:
            number = first_id + len(union.new)
            twin = entry.copy()
            twin.id, twin.reviewer = number, people.file(entry, number, twins)
            union.new.append((entry, (topic, twin)))
        twins[entry.id] = twin
        people.meet(entry, twin)
        if entry.replaces or entry.rewrites:
            replacing.append(entry)
    for entry, (_, twin) in union.new:
        twin.undoes = twins[entry.undoes].id if entry.undoes else None
        twin.action = twins[entry.action].id if entry.action else None
    for entry in replacing:
        twin = twins[entry.id]
        replaces = tuple(twins[number].id for number in entry.replaces)
        rewrites = tuple(twins[number].id for number in entry.rewrites)
        if twin.id >= first_id:
            twin.replaces, twin.rewrites = replaces, rewrites
        elif set(replaces) - set(twin.replaces) or set(rewrites) - set(twin.rewrites):
            union.amended.append(replace(twin, replaces=replaces, rewrites=rewrites))
    if union.new:
        _extend_to_repeats(union, [*ours, *(filed for _, filed in union.new)], first_id)
    return union


def _extend_to_repeats(union: Union, entries: Sequence[Filed], first_id: int) -> None:
    """A first label that was given alike in two copies is one: its correction ends both."""
    correcting = [entry for _, entry in entries if entry.replaces or entry.rewrites]
    corrected = {number for e in correcting for number in (*e.replaces, *e.rewrites)}
    rows = {entry.row for _, entry in entries if entry.id in corrected}
    alike = defaultdict(list)
    for topic, e in entries:
        if e.row in rows and _is_first_label(e):
            who = None if e.origin is Origin.IMPORTED else e.reviewer.casefold()
            alike[topic, e.stage, e.row, who, e.decision, e.reason, e.note, e.tags].append(e.id)
    repeats = {number: ids for ids in alike.values() if len(ids) > 1 for number in ids}
    undone = {entry.undoes for _, entry in entries if entry.undoes}

    def extended(ids: tuple[int, ...]) -> tuple[int, ...]:
        others = {each for number in ids for each in repeats.get(number, ())} - undone
        return tuple({*ids, *others})

    for entry in correcting:
        if any(number in repeats for number in (*entry.replaces, *entry.rewrites)):
            wider = replace(
                entry, replaces=extended(entry.replaces), rewrites=extended(entry.rewrites)
            )
            if entry.id >= first_id:
                entry.replaces, entry.rewrites = wider.replaces, wider.rewrites
            elif len(wider.replacements()) > len(entry.replacements()):
                union.amended.append(wider)


def _is_first_label(entry: Entry) -> bool:
    if entry.decision is None or entry.replaces or entry.rewrites:
        return False
    if entry.origin is Origin.IMPORTED:
        return True
    return entry.is_vote and entry.origin not in _ON_A_LABEL and not is_anonymous(entry.reviewer)
