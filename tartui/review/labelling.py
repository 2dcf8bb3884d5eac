"""One reviewer's labels on one topic: what they have been offered, decided, noted and undone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.batch import Batch
from tartui.model.document import Decision, Document, Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry
from tartui.model.query.hits import Hits
from tartui.model.stage import Stage, check_decision
from tartui.model.text import clean, one_line
from tartui.review.batch_index import BatchIndex
from tartui.review.strategy import NEWS_RANKER, Strategy
from tartui.review.tally import Tally
from tartui.review.topic_changes import change_plan, change_topic
from tartui.store import topics
from tartui.store.batches import busiest_reviewer, load_batches, save_batch
from tartui.store.feeds import has_feeds
from tartui.store.ledger import Ledger, append_entries
from tartui.store.project import Project
from tartui.store.searches.rounds import PRESENT_ROUND, RoundRows, require_round, round_numbers


def require_documents(project: Project) -> None:
    if not project.count():
        raise TartuiError(
            f"{project.path}: holds no documents yet. Use `tartui add`, or "
            "`tartui feed fetch` if it has feeds"
        )


class Labelling:
    """A reviewer is blind to the others' labels; `reviewer=None` gives the team's view."""

    stage = Stage.SCREENING

    def __init__(
        self,
        project: Project,
        topic: str = topics.DEFAULT,
        reviewer: str | None = topics.DEFAULT,
        create_topic: bool = False,
        round: int | None = PRESENT_ROUND,
    ) -> None:
        """It is about the records that were new in `round`, or about all if that is None."""
        if round not in (None, PRESENT_ROUND):
            require_round(project.database, round)
        self.asked_round = round
        self.project = project
        self.ledger: Ledger
        self.tally: Tally
        self.changes = 0  # how often anything has changed that a ranking depends on
        self.on_change: Callable[[], None] = lambda: None
        name = one_line(reviewer or "") or topics.DEFAULT
        self.reviewer = topics.spelled(name, topics.everyone(project.database)) or name
        self.blind = reviewer is not None
        self.topic = topics.load_topic(project.database, topic, create_topic)
        self._usual_settings: dict[str, Any] = {}
        if is_desk := has_feeds(project.database):
            self._usual_settings["ranker"] = NEWS_RANKER
        if not (is_desk and create_topic):  # an inbox fetches its own
            require_documents(project)
        self.reload()

    @property
    def arrived(self) -> int:
        """How many documents have been added since the last `reload`."""
        return self.project.count() - self.size

    @property
    def outdated(self) -> bool:
        """Whether a text was read again, or a source withdrawn or restored, since `reload`."""
        return self.project.revision() != self.revision

    def reload(self) -> None:
        """Take in new and changed documents, and changed groups of duplicates."""
        self.revision = self.project.revision()
        self.size = self.project.count()
        self._load()
        self._changed()

    def regroup(self) -> None:
        """Like `reload`, when only the groups have changed: the labels need not be read again."""
        if self.arrived or self.outdated:
            return self.reload()
        self._load(same_labels=True)
        self._changed()

    def _load(self, same_labels: bool = False) -> None:
        database, heads = self.project.database, self.project.heads(self.size)
        self.scope = ""
        self._load_round()
        in_scope = self._eligible(heads) & self.in_round
        in_scope[list(heads)] = False  # a group is read once, as its head
        in_scope[self.project.withdrawn(self.size)] = False
        if same_labels and (regrouped := self.ledger.regrouped(heads)):
            self.ledger, self.tally = regrouped[0], self.tally.regrouped(in_scope, *regrouped)
        else:
            person = self.reviewer if self.blind else None
            self.ledger = Ledger(database, self.topic.id, person, heads, self.stage)
            self.tally = Tally(in_scope, self.topic.scope)
        self.tally.update(self.ledger, self.ledger.sync())
        if not same_labels or len(self.rounds) > 1:  # a group belongs to the round of its oldest
            self._load_batches()

    def _load_batches(self) -> None:
        """The team's view takes its protocol's sample from whoever has led the reading."""
        database = self.project.database
        reader = self.reviewer if self.blind else busiest_reviewer(database, self.topic)
        batches = load_batches(database, self.topic, reader or self.reviewer, stage=self.stage)
        self._batch_index = BatchIndex(batches, self.round_rows, self.strategy)

    def _load_round(self) -> None:
        """`round` is None unless the review is about one of several."""
        self.rounds, asked = round_numbers(self.project.database), self.asked_round
        self.round: int | None = None
        self.round_rows = RoundRows.whole(self.size)
        if asked is not None and len(self.rounds) > 1:
            self.round = asked if asked in self.rounds else self.rounds[-1]
            self.round_rows = RoundRows.of(self.project, self.size, self.round)
        self.in_round = self.round_rows.own

    def _eligible(self, heads: dict[int, int]) -> Mask:
        """The documents that this review is about."""
        if self.topic.scope is None:
            return np.ones(self.size, bool)
        scope = topics.load_scope(self.project.database, self.topic.scope)
        self.scope = scope.description
        return self._mask(heads.get(row, row) for row in scope.rows)

    def _mask(self, rows: Iterable[int]) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[list(rows)] = True
        return mask

    def _changed(self) -> None:
        self.changes += 1
        self.on_change()

    def document(self, row: int) -> Document:
        return self.project.document(row)

    def heading(self, row: int) -> str:
        return self.project.heading(row)

    def ids(self) -> list[str]:
        return self.project.ids()[: self.size]

    def row_of(self, document_id: str) -> int:
        """The error for an unknown id suggests likely ones."""
        return self.project.require_row(document_id)

    def tags_in_use(self) -> list[str]:
        """Each as often as it is used, from the document that changed last."""
        rows = self.tally.newest_first(self.tally.annotated).tolist()
        return [tag for entry in filter(None, map(self.ledger.latest, rows)) for tag in entry.tags]

    def search(self, typed: str) -> list[int]:
        """The rows that match, best first. Raises QueryError."""
        rows: list[int] = self.searching(typed)().all().tolist()
        return rows

    def prepare_search(self) -> None:
        """Open the index, or build it. Any thread can do that."""
        self.project.search_engine.index.current()

    def searching(self, typed: str) -> Callable[[], Hits]:
        """Work that any thread can do. It sees only the tags and labels that this reviewer sees."""
        return self.project.searching(typed, self.size, self.ledger)

    @property
    def strategy(self) -> Strategy:
        return Strategy(**self.topic.settings or self._usual_settings)

    @property
    def query(self) -> str:
        """The criteria and the keywords."""
        return f"{self.topic.criteria}\n{self.topic.keywords}".strip()

    def describe(self, criteria: str | None = None, keywords: str | None = None) -> None:
        """Set the criteria text, the keywords or both."""
        given = {"criteria": criteria, "keywords": keywords}
        changes = {name: clean(text).strip() for name, text in given.items() if text is not None}
        if changes:
            change_topic(self.project.database, self.topic, self.reviewer, **changes)
            self._changed()

    def agree(self, **parts: Any) -> None:
        """Change parts of the topic's plan."""
        change_plan(self.project.database, self.topic, self.reviewer, **parts)
        self._changed()

    def set_scope(self, rows: Sequence[int] | None, description: str = "") -> None:
        """Review only these documents, or all again. Labels are kept either way."""
        database = self.project.database
        with database.writing():
            number = None if rows is None else topics.save_scope(database, description, rows)
            change_topic(database, self.topic, self.reviewer, scope=number)
        self._load()
        self._changed()

    def sync(self) -> None:
        """Take in new ledger entries, other processes' too."""
        if touched := self.ledger.sync():
            self.tally.update(self.ledger, touched)
            self._changed()

    def offer(self, members: dict[int, Origin], ranker: str, phase: str = "") -> Batch:
        """Store these documents as the newest batch, outside any protocol."""
        return self._store(Batch(members, phase, ranker=ranker))

    def _store(self, batch: Batch) -> Batch:
        batch.documents, batch.stage = self.size, self.stage
        batch = save_batch(self.project.database, self.topic, self.reviewer, batch)
        self._batch_index.add(batch)
        return batch

    def decide(self, row: int, decision: Decision, reason: str = "") -> None:
        self.decide_many({row: decision}, reason=reason)

    def decide_many(
        self, decisions: Mapping[int, Decision], origin: Origin | None = None, reason: str = ""
    ) -> None:
        """Commit decisions as one action.

        Without an `origin`, a document that no batch has offered counts as searched for.
        """
        self.sync()
        reason = one_line(reason)
        for decision in set(decisions.values()):
            check_decision(self.stage, decision, reason)
        entries = [self._deciding(row, word, origin) for row, word in decisions.items()]
        if reason:
            reason = self.listed(reason)
            entries = [replace(entry, reason=reason) for entry in entries]
        self._append(*entries)

    def listed(self, reason: str) -> str:
        """As the topic's list spells it. A new reason joins the list."""
        plan = topics.load_topic(self.project.database, self.topic.name).plan
        if (place := plan.place_of(reason)) is not None:
            return plan.reasons[place]
        self.agree(reasons=[*plan.reasons, reason])
        return reason

    def _deciding(self, row: int, decision: Decision, origin: Origin | None) -> Entry:
        entry = Entry(row, self.reviewer, decision, Origin.SEARCHED, scope=self.topic.scope)
        if origin:
            entry.origin = origin
        elif self.ledger.decision(row):
            entry.origin = Origin.RECHECKED
        elif batch := self._batch_index.of(row):
            entry.origin, entry.batch, entry.ranker = batch.members[row], batch.number, batch.ranker
        return entry

    def annotate(
        self, row: int, note: str | None = None, tags: Iterable[str] | None = None
    ) -> None:
        """What is not given stays as it is, and so does the label."""
        self.sync()
        shown = self.ledger.latest(row)
        before = (shown.note, shown.tags) if shown else ("", ())
        note = before[0] if note is None else clean(note).strip()
        tags = (
            before[1] if tags is None else tuple(dict.fromkeys(filter(None, map(one_line, tags))))
        )
        if (note, tags) != before:
            scope = self.topic.scope
            self._append(Entry(row, self.reviewer, None, Origin.NOTED, note, tags, scope=scope))

    def tag_many(self, rows: Iterable[int], tag: str, remove: bool = False) -> int:
        """Give or take a tag as one action; returns how many documents that changed."""
        if not (tag := one_line(tag).lstrip("#")) or "," in tag:
            raise TartuiError("name one tag, without commas")
        self.sync()
        entries, scope = [], self.topic.scope
        for row in dict.fromkeys(map(self.ledger.head, rows)):
            shown = self.ledger.latest(row)
            note, before = (shown.note, shown.tags) if shown else ("", ())
            others = tuple(each for each in before if each.casefold() != tag.casefold())
            if remove == (others != before):
                tags = others if remove else (*before, tag)
                entries.append(
                    Entry(row, self.reviewer, None, Origin.NOTED, note, tags, scope=scope)
                )
        if entries:
            self._append(*entries)
        return len(entries)

    def undo(self) -> list[Entry]:
        """Take back this reviewer's last action that still stands, and return its entries."""
        self.sync()
        last = self.ledger.last_action(self.reviewer)
        if last:
            self.take_back(last)
        return last

    def take_back(self, entries: Sequence[Entry]) -> None:
        """Undo these entries, as one action."""
        self._append(*(Entry(e.row, self.reviewer, None, e.origin, undoes=e.id) for e in entries))

    def _append(self, *entries: Entry) -> None:
        for entry in entries:
            entry.stage = self.stage
        append_entries(self.project.database, self.topic.id, entries, one_action=True)
        self.sync()
