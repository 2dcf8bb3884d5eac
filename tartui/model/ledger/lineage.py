"""Which entries replace which, and whose they are."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tartui.model.ledger.entry import Entry

Step = Callable[[Entry], tuple[int, ...]]  # from an entry to those that it replaces directly


class Fork(NamedTuple):
    """Two copies went on without a name, so that `heir` and `reviewer` are now two people.

    The entries of `reviewer` up to the one with the id `last` are the past of both.
    """

    heir: str
    reviewer: str
    last: int


class Lineage:
    def __init__(self, forks: Iterable[Fork] = ()) -> None:
        self._replacing: dict[int, Entry] = {}
        self._forks: defaultdict[str, list[Fork]] = defaultdict(list)
        for fork in forks:
            self._forks[fork.reviewer].append(fork)

    def copy(self) -> "Lineage":
        twin = Lineage()
        twin._replacing, twin._forks = self._replacing.copy(), self._forks
        return twin

    def add(self, entry: Entry) -> None:
        """An entry stays here when it is undone: whoever replaced it also replaced its past."""
        self._replacing[entry.id] = entry

    def replaced_by(self, entries: Iterable[Entry], step: Step) -> set[int]:
        """The ids that they replace, also by way of other entries."""
        found: set[int] = set()
        waiting = [number for entry in entries for number in step(entry)]
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                if earlier := self._replacing.get(number):
                    waiting += step(earlier)
        return found

    def current(self, entries: list[Entry], step: Step) -> list[Entry]:
        """Those that none of the others replaces."""
        if len(entries) < 2 or not any(map(step, entries)):
            return entries
        replaced = self.replaced_by(entries, step)
        # Copies that were upgraded apart can disagree on which of two came first. Both then stand.
        replaced = self.replaced_by([e for e in entries if e.id not in replaced], step)
        return [entry for entry in entries if entry.id not in replaced]

    def owners(self, entry: Entry) -> list[str]:
        """Its reviewer, and anybody who parted from that reviewer later on."""
        names = [entry.reviewer]
        for fork in self._forks.get(entry.reviewer, ()):
            if entry.id <= fork.last:
                names += self._with_heirs(fork.heir)
        return names

    def _with_heirs(self, name: str) -> list[str]:
        forks = self._forks.get(name, ())
        return [name, *(heir for fork in forks for heir in self._with_heirs(fork.heir))]

    def owns(self, person: str, entry: Entry) -> bool:
        """`person` is in folded case."""
        if entry.reviewer.casefold() == person:
            return True
        return bool(self._forks) and person in map(str.casefold, self.owners(entry))
