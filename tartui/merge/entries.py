"""The union of two ledgers. An entry is known by its key, and says in every copy the same."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tartui.merge.people import People
from tartui.model.entry import Entry

Filed = tuple[int, Entry]  # an entry with the id of our topic


@dataclass
class Union:
    """`twins` has our entry for each of their ids, and `new` pairs theirs with those we lacked.

    `amended` are entries that both held, with what only theirs replaces. Copies that were upgraded
    apart can differ in that.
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
            twin = replace(entry, id=number)
            twin.reviewer = people.file(entry, number, twins)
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
    return union
