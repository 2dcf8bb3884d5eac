"""What a review says of each record, as the cells of an export."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tartui.model.arrays import Floats, Ints
from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.output.writers.blocks import Column
from tartui.rankers.registry import make_ranker
from tartui.review.live import Review
from tartui.review.steering.wording import steering_note, steering_of
from tartui.review.systematic.outcomes import Standing, TeamOutcomes
from tartui.review.systematic.studies import studies_of
from tartui.store.batches import all_batches
from tartui.store.documents.rows import ids_and_titles
from tartui.store.full_texts import load_pdfs, rows_with_full_text
from tartui.store.topics import DEFAULT
from tartui.suggest.stored import all_suggestions
from tartui.team.agreement import conflicts
from tartui.team.own_labels import Labels, OwnLabels

Cells = dict[str, Any]

_LABELS: dict[Decision | None, int] = {Decision.RELEVANT: 1, Decision.IRRELEVANT: 0}
_UNTOUCHED: Cells = {
    "label": None, "decision": None, "note": "", "tags": [], "time": None, "reviewer": None,
    "origin": None, "batch": None,
}  # fmt: skip
_SCORED_ANYWAY = 25_000  # labels; with more, training takes far longer than the writing
_SUGGESTED = ("score", "reason", "quote", "model", "time", "stale")


class ReviewColumns:
    """A duplicate shares all of it with its group's head.

    A column that only some reviews need is there only in those.
    """

    def __init__(self, review: Review, labels: Labels) -> None:
        self._review, self._ledger = review, review.ledger
        # Worked out once for a group, however many copies it has.
        self._states = {row: _state(labels, row) for row in labels.rows()}
        self._read = [r for r, s in self._states.items() if s["decision"] and r < review.size]
        heads = sorted(set(map(self._ledger.head, self._ledger.copies)))
        self._heads = ids_and_titles(review.project.database, heads)
        self._machine = {row: labels.machine_decision(row) for row in labels.machine_rows()}
        self._blank: Cells = {"label": None, "decision": None}
        self._reasons(labels)
        if isinstance(labels, OwnLabels):
            self._add("settled_as", {row: labels.settlement(row) for row in self._states})
        else:
            self._team()
        if review.stage is Stage.FULL_TEXT:
            self._reports()
        self._blank |= _UNTOUCHED

    @cached_property
    def _suggestions(self) -> Mapping[int, object]:
        review = self._review
        screening = review.stage is Stage.SCREENING
        return all_suggestions(review.project, review.topic, review.size) if screening else {}

    @cached_property
    def _ranks_and_scores(self) -> tuple[Ints, Floats | None]:
        """Rank is the reading order, then the unread: best first, or else as they were added."""
        review, tally = self._review, self._review.tally
        read = np.zeros(review.size, bool)
        read[self._read] = True
        queue, scores = np.flatnonzero(~read & tally.in_scope), None
        wanted = (len(queue) or len(self._read) <= _SCORED_ANYWAY) and _has_guidance(review)
        if wanted and (ranking := review.bare_ranking()).ranker != "diverse":
            queue = queue[np.argsort(-ranking.scores[queue], kind="stable")]
            scores = None if ranking.ranker == "scores" else ranking.scores
        order = np.concatenate([tally.in_reading_order(read), queue])
        ranks = np.zeros(review.size, np.int64)
        ranks[order] = np.arange(1, len(order) + 1)
        return ranks, scores

    @cached_property
    def _steering(self) -> dict[int | None, str]:
        """By batch, and under None for the order of the unread. Empty if scores never steered."""
        review = self._review
        if review.stage is not Stage.SCREENING:
            return {}
        batches = all_batches(review.project.database, review.topic)
        now = steering_of(review.influences())
        steering = {None: now} | {n: b.batch.steering for n, b in batches.items()}
        return {number: steering_note(each) for number, each in steering.items() if each}

    def _add(
        self, key: str, cells: dict[int, Any], blank: Any = None, always: bool = False
    ) -> None:
        if always or any(cells.values()):
            self._blank[key] = blank
            for row, cell in cells.items():
                self._states.setdefault(row, {})[key] = cell or blank

    def _reasons(self, labels: Labels) -> None:
        excluded = (r for r, s in self._states.items() if s["decision"] is Decision.IRRELEVANT)
        reasons = {row: entry.reason for row in excluded if (entry := labels.latest(row))}
        review = self._review
        in_use = review.stage is Stage.FULL_TEXT or bool(review.topic.plan.reasons)
        self._add("reason", reasons, always=in_use)

    def _team(self) -> None:
        ledger = self._ledger
        outcomes = TeamOutcomes(ledger, self._review.topic.plan)
        disputed = {row: sorted(map(_opinion, ledger.conflict(row))) for row in conflicts(ledger)}
        if outcomes.votes_needed > 1 or "reason" in self._blank or self._has_names():
            self._standings(outcomes)
            self._votes()
        self._add("conflict", disputed, [])

    def _has_names(self) -> bool:
        entries = (entry for row in self._states for entry in self._ledger.history(row))
        return any(entry.reviewer != DEFAULT and entry.is_vote for entry in entries)

    def _standings(self, outcomes: TeamOutcomes) -> None:
        """Only what the team has decided has a label and a reason."""
        self._blank["standing"] = Standing.UNREAD
        no_maybe = self._review.stage is Stage.FULL_TEXT
        for row, state in self._states.items():
            outcome = outcomes.of(row)
            state["standing"] = outcome.standing
            if "reason" in self._blank:
                state["reason"] = outcome.reason or None
            if outcome.standing is Standing.AWAITING or (no_maybe and not outcome.decision):
                state["label"] = state["decision"] = None

    def _votes(self) -> None:
        by_name: dict[str, dict[int, list[Entry]]] = {}
        spellings: dict[str, str] = {}
        for row in self._states:
            for name, votes in self._ledger.votes(row).items():
                by_name.setdefault(name.casefold(), {})[row] = votes
                spellings[votes[0].reviewer.casefold()] = votes[0].reviewer
        for person, given in sorted(by_name.items()):
            name = spellings.get(person, person)
            for column, part in (("vote", "decision"), ("reason", "reason")):
                if column == "vote" or "reason" in self._blank:
                    cells = {row: _joined(votes, part) for row, votes in given.items()}
                    self._add(f"{column}_{name}", cells, always=True)

    def _reports(self) -> None:
        project = self._review.project
        rows = np.flatnonzero(self._review.tally.in_scope).tolist()
        ids, pdfs = ids_and_titles(project.database, rows), load_pdfs(project.database)
        studies = {row: ids[study[0]][0] for study in studies_of(project, rows) for row in study}
        attached = rows_with_full_text(project.database)
        self._add("stage", {}, Stage.FULL_TEXT, always=True)
        self._add("study", studies, always=True)
        self._add("pdf", {row: pdfs[digest].name for row, digest in attached.items()}, always=True)

    def having(self, kinds: set[str], rows: Iterable[int]) -> Iterator[int]:
        """Those of the rows that are of one of these kinds. It needs no ranking."""

        def is_wanted(head: int) -> bool:
            said = {"machine_decision": self._machine.get(head)}
            return not kinds.isdisjoint(kinds_of(self._blank | self._states.get(head, {}) | said))

        wanted = {head: is_wanted(head) for head in {*self._states, *self._machine}}
        head_of, untouched = self._ledger.head, is_wanted(-1)
        return (row for row in rows if wanted.get(head_of(row), untouched))

    def of(self, rows: Sequence[int]) -> dict[str, Column]:
        """A cell of each column for each of these rows, of which there may be none."""
        heads = list(map(self._ledger.head, rows))
        cells = {key: [blank] * len(rows) for key, blank in self._blank.items()}
        for line, state in enumerate(map(self._states.get, heads)):
            if state:
                for key, cell in state.items():
                    cells[key][line] = cell
        ranks, scores = self._ranks_and_scores if rows else (np.zeros(0, int), None)
        cells["rank"] = [rank or None for rank in ranks[heads].tolist()]
        cells["score"] = [None] * len(rows)
        if scores is not None:
            exact = scores[heads].tolist()
            cells["score"] = [round(each, 6) if math.isfinite(each) else None for each in exact]
        pairs = zip(rows, heads, strict=True)
        cells["duplicate_of"] = [None if head == r else self._heads[head][0] for r, head in pairs]
        cells["machine_decision"] = list(map(self._machine.get, heads))
        if self._suggestions:
            suggestions = list(map(self._suggestions.get, heads))
            for part in _SUGGESTED:
                cells[f"suggestion_{part}"] = [getattr(each, part, None) for each in suggestions]
        if self._steering:
            met = zip(cells["batch"], cells["origin"], strict=True)
            batches = (batch or (0 if origin else None) for batch, origin in met)
            cells["steered_by"] = list(map(self._steering.get, batches))
        if scope := self._review.scope:
            cells["recall_concerns_only"] = [scope] * len(rows)
            cells["in_scope"] = self._review.tally.in_scope[heads].astype(int).tolist()
        return {**cells}


def _has_guidance(review: Review) -> bool:
    """Without any, a ranking would build all features only to shuffle the records."""
    if review.stage is not Stage.SCREENING:
        return False
    evidence = review.lessons().evidence(review.topic.criteria, review.topic.keywords)
    is_ready = make_ranker(review.strategy.ranker).ready(evidence)
    return bool(is_ready or evidence.query or review.influences())


def kinds_of(cells: Cells) -> tuple[str, ...]:
    """What `--only` knows a record as. What the model has decided is still unread."""
    decision, standing = cells["decision"], cells.get("standing")
    if standing is Standing.AWAITING:
        return (standing,)
    if standing is Standing.CONFLICT or cells.get("conflict"):
        return Standing.CONFLICT, decision
    return (decision,) if decision else ("unread", f"machine-{cells['machine_decision']}")


def _joined(votes: list[Entry], part: str) -> str:
    """Somebody who voted on separate copies may have several."""
    return "; ".join(dict.fromkeys(filter(None, (getattr(vote, part) for vote in votes))))


def _opinion(label: Entry) -> str:
    whose = {Origin.IMPORTED: "imported", Origin.RESOLVED: f"settled by {label.reviewer}"}
    why = f" ({label.reason})" if label.reason else ""
    return f"{whose.get(label.origin, label.reviewer)}: {label.decision}{why}"


def _state(labels: Labels, row: int) -> Cells:
    if not (entry := labels.latest(row)):
        return dict(_UNTOUCHED)
    first = labels.first_decision(row)
    return {
        "label": _LABELS.get(entry.decision),
        "decision": entry.decision,
        "note": entry.note,
        "tags": list(entry.tags),
        "time": entry.time,
        "reviewer": entry.reviewer,
        "origin": first and first.origin,
        "batch": first and first.batch,
    }
