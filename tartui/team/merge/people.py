"""Under whose name the other copy's entries are filed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.lineage import Fork
from tartui.store.topics import DEFAULT


def is_anonymous(name: str) -> bool:
    return name.casefold() == DEFAULT or name.casefold().startswith(f"{DEFAULT} (")


def _is_nameless_work(entry: Entry) -> bool:
    is_work = entry.origin not in (Origin.IMPORTED, Origin.VALIDATION)
    return is_work and is_anonymous(entry.reviewer)


class People:
    """The same name is the same person, except for "default".

    Work without a name is one person's for as long as it is one line of entries. Where two copies
    have each gone on from the same entry, the line forks, and the branch that arrives gets a name
    of its own. `forks` has the id of the last common entry for each such name.
    """

    def __init__(
        self, ours: Sequence[Entry], their_forks: Iterable[Fork], copy: str, default_as: str = ""
    ) -> None:
        self._copy, self._default_as = copy, default_as
        self._our_last = {e.reviewer.casefold(): e.id for e in ours if _is_nameless_work(e)}
        self._their_last = {fork.heir: fork.last for fork in their_forks}
        self._names: dict[str, str] = {}
        self.forks: dict[str, int] = {}

    def name(self, reviewer: str) -> str:
        """Our name for one of theirs, as of the last entry that was met."""
        return self._names.get(reviewer, reviewer)

    def meet(self, theirs: Entry, ours: Entry) -> None:
        """Call it with each of their entries in order, and its twin here."""
        if _is_nameless_work(theirs):
            self._their_last[theirs.reviewer] = theirs.id
            self._names[theirs.reviewer] = ours.reviewer

    def file(self, entry: Entry, number: int, twins: Mapping[int, Entry]) -> str:
        """The name for an entry that we lack, and that gets the id `number`."""
        if not _is_nameless_work(entry):
            return entry.reviewer
        before = twins.get(self._their_last.get(entry.reviewer, 0))
        name = before.reviewer if before else entry.reviewer
        if self._default_as and entry.reviewer.casefold() == DEFAULT:
            name = self._default_as
        if not is_anonymous(name):
            return name
        if self._our_last.get(name.casefold()) != (before.id if before else None):
            name = next(n for n in self._aliases(entry) if n.casefold() not in self._our_last)
            if before:
                self.forks[name] = before.id
        self._our_last[name.casefold()] = number
        return name

    def _aliases(self, entry: Entry) -> Iterator[str]:
        if entry.reviewer.casefold() != DEFAULT:
            yield entry.reviewer
        yield f"{DEFAULT} ({self._copy})"
        yield from (f"{DEFAULT} ({self._copy} {number})" for number in count(2))
