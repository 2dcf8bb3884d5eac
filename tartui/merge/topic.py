"""Carrying one topic over: its wording, limits, batches, samples and ledger."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache

from tartui.documents import Origin
from tartui.merge.entries import Comparison, Filing, People
from tartui.review.strategy import RANKED
from tartui.store import topics
from tartui.store.batches import Batch, save_batch
from tartui.store.database import Database
from tartui.store.ledger import Entry, append_entries, next_entry_id, read_entries
from tartui.store.samples import load_samples, save_sample
from tartui.store.transfer import OwnedBatch, all_batches, copy_summaries
from tartui.text import counted


class TopicMerge:
    """`rows` gives our row for each of theirs. Use it inside one transaction."""

    def __init__(
        self, ours: Database, theirs: Database, name: str, rows: Mapping[int, int]
    ) -> None:
        self._ours, self._theirs, self._rows = ours, theirs, rows
        known = topics.topic_names(ours)
        self._its_topic = topics.load_topic(theirs, name)
        self.topic = topics.load_topic(ours, name, create=True)
        self.is_new = self.topic.name not in known
        self.broken_protocols: set[str] = set()
        self._scope = cache(self._our_scope)
        entries = read_entries(theirs, self._its_topic.id)
        for entry in entries:
            entry.row = rows[entry.row]
        self.comparison = Comparison(read_entries(ours, self.topic.id), entries)

    def _our_scope(self, number: int | None) -> int | None:
        if number is None:
            return None
        scope = topics.load_scope(self._theirs, number)
        rows = [self._rows[row] for row in scope.rows]
        return topics.save_scope(self._ours, scope.description, rows)

    def copy_wording(self) -> list[str]:
        """Fill in what our topic lacks; returns the names of what both have but differently."""
        ours, theirs = self.topic, self._its_topic
        names = ("criteria", "keywords", "settings")
        given = {name: getattr(theirs, name) for name in names if getattr(theirs, name)}
        lacking = {name: value for name, value in given.items() if not getattr(ours, name)}
        if self.is_new:
            lacking["scope"] = self._scope(theirs.scope)
        elif self.comparison.ours:
            lacking.pop("settings", None)  # a review under way keeps its ranker
        topics.update_topic(self._ours, ours, **lacking)
        differ = [name for name in names[:2] if given.get(name) not in (None, getattr(ours, name))]
        if count := copy_summaries(self._theirs, theirs.id, self._ours, ours.id, self._rows):
            differ.append(f"newsletter texts of {counted(count, 'document')}")
        return differ

    def copy_entries(self, people: People, heads: Mapping[int, int]) -> list[Entry]:
        """Append the entries that we lack, in their order and with their times."""
        batches, samples = self._copy_batches(people), self._copy_samples()
        filing, first = Filing(self.comparison, people, heads), next_entry_id(self._ours)
        twins = {theirs.id: ours for theirs, ours in self.comparison.shared}
        copied: list[Entry] = []
        for entry in self.comparison.new:
            if entry.undoes is None:
                filed = filing.file(entry)
            else:
                undone = twins[entry.undoes]
                filed = replace(entry, reviewer=undone.reviewer, undoes=undone.id)
            numbers = samples if entry.origin is Origin.VALIDATION else batches
            twins[entry.id] = filed = replace(
                filed,
                id=first + len(copied),
                batch=numbers.get(entry.batch or 0),
                scope=self._scope(entry.scope),
            )
            filed.action = filed.action and twins[filed.action].id
            copied.append(filed)
        append_entries(self._ours, self.topic.id, copied)
        return copied

    def _copy_batches(self, people: People) -> dict[int, int]:
        """Our number for each of their batches. Stopping counts only what a batch offered."""
        numbers = {
            theirs.batch: ours.batch
            for theirs, ours in self.comparison.shared
            if theirs.batch and ours.batch and theirs.origin is not Origin.VALIDATION
        }
        ours, used = all_batches(self._ours, self.topic), set(numbers.values())
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number in sorted(ours.keys() - used):
            free[_identity(ours[number])].append(number)
        labelled = {entry.reviewer for entry in self.comparison.theirs if entry.batch}
        fresh: dict[int, OwnedBatch] = {}
        for number, (reviewer, scope, batch) in all_batches(self._theirs, self._its_topic).items():
            if number not in numbers and reviewer in labelled:
                members = {self._rows[row]: origin for row, origin in batch.members.items()}
                batch = replace(batch, members=members)
                owned = OwnedBatch(people.name(reviewer), self._scope(scope), batch)
                if same := free.get(_identity(owned)):
                    numbers[number] = same.pop(0)
                else:
                    fresh[number] = owned
        # A sampling protocol's state is in rows, and is one unbroken series of one person's.
        same_rows = all(theirs == row for theirs, row in self._rows.items()) if fresh else True
        diverged = {
            ours[number].reviewer.casefold()
            for number in ours.keys() - numbers.values()
            if _is_sampling(ours[number].batch)
        }
        for number, (name, scope, batch) in fresh.items():
            if _is_sampling(batch) and (not same_rows or name.casefold() in diverged):
                self.broken_protocols.add(batch.protocol)
                batch = Batch(batch.members, ranker=batch.ranker, documents=batch.documents)
            topic = replace(self.topic, scope=scope)
            numbers[number] = save_batch(self._ours, topic, name, batch).number
        return numbers

    def _copy_samples(self) -> dict[int, int]:
        ours = {(s.time, s.design["seed"]): s for s in load_samples(self._ours, self.topic.id)}
        numbers = {}
        for sample in load_samples(self._theirs, self._its_topic.id):
            members = [(self._rows[row], stratum) for row, stratum in sample.members]
            twin = ours.get((sample.time, sample.design["seed"])) or save_sample(
                self._ours, self.topic.id, sample.design, members, sample.time
            )
            numbers[sample.id] = twin.id
        return numbers


def _identity(owned: OwnedBatch) -> Hashable:
    return owned.reviewer.casefold(), owned.scope, owned.batch.ranker, *owned.batch.members.items()


def _is_sampling(batch: Batch) -> bool:
    return batch.protocol not in ("", RANKED)
