"""Carrying one topic over: its wording, limits, batches and samples."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from tartui.model.batch import Batch
from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.model.text import counted
from tartui.review.strategy import RANKED
from tartui.review.topic_changes import PLANNED, WORDING, last_edits
from tartui.store import topics
from tartui.store.batches import OwnedBatch, all_batches, save_batch
from tartui.store.database import Database
from tartui.store.documents.summaries import copy_summaries
from tartui.store.samples import load_samples, save_sample
from tartui.store.scores import copy_scores
from tartui.team.merge.people import People

Twins = Sequence[tuple[Entry, Entry]]  # theirs, then ours


class TopicMerge:
    """`rows` gives our row for each of theirs. Use it inside one transaction."""

    def __init__(
        self, ours: Database, theirs: Database, name: str, rows: Mapping[int, int]
    ) -> None:
        self._ours, self._theirs, self._rows = ours, theirs, rows
        known = topics.topic_names(ours)
        self.its_topic = topics.load_topic(theirs, name)
        self.topic = topics.load_topic(ours, name, create=True)
        self.is_new = self.topic.name not in known
        self.broken_protocols: set[str] = set()
        self._scope = cache(self._our_scope)

    def _our_scope(self, number: int | None) -> int | None:
        if number is None:
            return None
        scope = topics.load_scope(self._theirs, number)
        rows = [self._rows[row] for row in scope.rows]
        return topics.save_scope(self._ours, scope.description, rows)

    def copy_wording(self, under_way: bool) -> list[str]:
        """Follow the edits that the log now holds; returns notes. Call it after copying events."""
        ours, theirs, notes = self.topic, self.its_topic, []
        for what in WORDING:
            texts = {edit.details["new"] for edit in last_edits(self._ours, ours, what)}
            before = getattr(ours, what)
            kept = max(
                texts, key=lambda text: (len(text), text), default=before or getattr(theirs, what)
            )
            topics.update_topic(self._ours, ours, **{what: kept})
            if len(texts) > 1 and before != getattr(theirs, what):
                whose = "this project's" if kept == before else "the other copy's"
                notes.append(f"the {what} differ; {whose} are kept. The audit log has both")
            elif before and kept != before:
                notes.append(f"the {what} were edited in the other copy, and are taken over")
        notes += self._follow_plan()
        if self.is_new:
            topics.update_topic(self._ours, ours, scope=self._scope(theirs.scope))
        if not ours.settings and not under_way:  # a review under way keeps its ranker
            topics.update_topic(self._ours, ours, settings=theirs.settings)
        if count := copy_summaries(self._theirs, theirs.id, self._ours, ours.id, self._rows):
            texts_of = f"newsletter texts of {counted(count, 'document')}"
            notes.append(f"the {texts_of} differ; this project's are kept")
        if count := copy_scores(self._theirs, theirs.id, self._ours, ours.id, self._rows):
            notes.append(f"{counted(count, 'outside score')} came along")
        return notes

    def _follow_plan(self) -> list[str]:
        parts, before = {}, self.topic.plan
        for what in PLANNED:
            if edits := last_edits(self._ours, self.topic, what):
                parts[what] = _reconciled([edit.details["new"] for edit in edits])
        topics.update_topic(self._ours, self.topic, plan=replace(before, **parts))
        return [
            f"the other copy's choice of {what.replace('_', ' ')} is taken in"
            for what in parts
            if getattr(self.topic.plan, what) != getattr(before, what)
        ]

    def renumber(self, shared: Twins, new: Twins, people: People) -> None:
        """Copy batches, samples and limits, and give our new entries our numbers for them."""
        batches, samples = self._copy_batches(shared, new, people), self._copy_samples()
        for theirs, ours in new:
            numbers = samples if theirs.origin is Origin.VALIDATION else batches
            ours.batch, ours.scope = numbers.get(theirs.batch or 0), self._scope(theirs.scope)

    def _copy_batches(self, shared: Twins, new: Twins, people: People) -> dict[int, int]:
        """Our number for each of their batches. Stopping counts only what a batch offered."""
        numbers = {
            theirs.batch: ours.batch
            for theirs, ours in shared
            if theirs.batch and ours.batch and theirs.origin is not Origin.VALIDATION
        }
        ours, used = all_batches(self._ours, self.topic), set(numbers.values())
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number in sorted(ours.keys() - used):
            free[_identity(ours[number])].append(number)
        labelled = {entry.reviewer for entry, _ in (*shared, *new) if entry.batch}
        fresh: dict[int, OwnedBatch] = {}
        for number, (reviewer, scope, batch) in all_batches(self._theirs, self.its_topic).items():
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
                kept = {name: getattr(batch, name) for name in ("ranker", "documents", "steering")}
                batch = Batch(batch.members, **kept)
            topic = replace(self.topic, scope=scope)
            numbers[number] = save_batch(self._ours, topic, name, batch).number
        return numbers

    def _copy_samples(self) -> dict[int, int]:
        ours = {(s.time, s.design["seed"]): s for s in load_samples(self._ours, self.topic.id)}
        numbers = {}
        for sample in load_samples(self._theirs, self.its_topic.id):
            members = [(self._rows[row], stratum) for row, stratum in sample.members]
            twin = ours.get((sample.time, sample.design["seed"])) or save_sample(
                self._ours, self.topic.id, sample.design, members, sample.time
            )
            numbers[sample.id] = twin.id
        return numbers


def _reconciled(rivals: list[Any]) -> Any:
    """The same in whatever order they come: every list's items, or else the largest value."""
    if isinstance(rivals[0], list):
        longest_first = sorted(rivals, key=lambda items: (-len(items), items))
        items: dict[str, str] = {}
        for item in chain(*longest_first):
            items.setdefault(item.casefold(), item)
        return list(items.values())
    return max((value for value in rivals if value is not None), default=None)


def _identity(owned: OwnedBatch) -> Hashable:
    return owned.reviewer.casefold(), owned.scope, owned.batch.ranker, *owned.batch.members.items()


def _is_sampling(batch: Batch) -> bool:
    return batch.protocol not in ("", RANKED)
