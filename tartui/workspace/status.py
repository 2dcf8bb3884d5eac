"""Where a review stands, as data and in sentences."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from tartui.model.stage import Stage
from tartui.model.text import counted, one_line
from tartui.report.screening import by_count, measure_screening
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.steering.wording import UNUSED, influence_line
from tartui.review.tally import UNAVAILABLE
from tartui.stopping.record import record_for
from tartui.store.custody.places import holds_files
from tartui.store.custody.reckoning import reckon
from tartui.store.ledger import load_ledger
from tartui.store.topics import DEFAULT, topic_names
from tartui.team.agreement import Agreement, agreements, conflicts
from tartui.team.pilot_results import PilotResults
from tartui.workspace.investigation.custody import status_lines
from tartui.workspace.systematic.rounds import round_line, round_verdicts

_COUNTS = ("documents", "read", "unread", "relevant", "irrelevant", "maybe", "unreadable")
_RULE_FIELDS = ("met", "value", "threshold", "meaning", "missing", "more")


def _agreements_at(review: Review, stage: Stage) -> list[Agreement]:
    if review.blind or stage is review.stage:
        return agreements(review.ledger) if stage is review.stage else []
    return agreements(load_ledger(review.project, review.topic.id, stage=stage))


def _verdict(progress: Progress) -> dict[str, Any]:
    record = record_for(progress.recall_of, progress.recall) if progress.rule == "default" else None
    return {
        "can_stop": progress.can_stop,
        "verdict": progress.verdict,
        "reading_needed": progress.needed,
        "record": record and record._asdict(),
    }


class Status:
    def __init__(
        self, review: Review, recall: str | None = None, recall_of: str | None = None
    ) -> None:
        rows = review.tally.in_scope.nonzero()[0].tolist()
        self.progress = review.progress(recall, recall_of)
        self._review = review
        self._topics = topic_names(review.project.database)
        self._screening = measure_screening(review.ledger, rows)
        self._agreements = {stage: _agreements_at(review, stage) for stage in Stage}
        self._conflicts = len(set(conflicts(review.ledger)).intersection(rows))
        if team := self.progress.team:
            self._conflicts = team.conflicts
        labels = review.team.labels(review.tally) if team and not review.blind else review.tally
        self._unavailable = labels.count(UNAVAILABLE)
        self._pilot = PilotResults(review) if review.pilot else None
        self._has_stages = review.has_stages
        self._rounds = round_verdicts(review, self.progress)
        self._influences = review.influences()
        self._withdrawn = len(review.project.withdrawn(review.size))
        self._files = reckon(review.project.database)
        self._is_collection = holds_files(review.project.database)

    def describe(self) -> dict[str, Any]:
        """In one person's view, the others' votes are known only in part, and so left out."""
        review, progress, screening = self._review, self.progress, self._screening
        return {
            "project": str(review.project.path),
            "topic": review.topic.name,
            "topics": self._topics,
            "stage": review.stage,
            "ranker": review.strategy.ranker,
            "score_column": review.topic.plan.score_column or None,
            "scores": [asdict(influence) for influence in self._influences],
            "criteria": review.topic.criteria,
            "keywords": review.topic.keywords,
            "recall_concerns_only": progress.scope or None,
            **{name: getattr(progress, name) for name in _COUNTS},
            "unavailable": self._unavailable,
            "machine_relevant": progress.machine_relevant,
            "machine_irrelevant": progress.machine_irrelevant,
            "unfinished_imports": list(progress.unfinished),
            "round": review.round or review.rounds[-1],
            "rounds": self._rounds,
            "withdrawn": self._withdrawn,
            **self._files.describe(),
            "imported": len(screening.imported),
            "screened_by": None if review.blind else by_count(screening.by_reviewer),
            "screened_twice": None if review.blind else screening.several_votes,
            "conflicts": self._conflicts,
            "agreement": [asdict(pair) for pair in self._agreements[review.stage]],
            "agreement_by_stage": {
                str(stage): list(map(asdict, pairs)) for stage, pairs in self._agreements.items()
            },
            "votes": progress.team and progress.team.describe(),
            "pilot": self._pilot and self._pilot.describe(),
            "can_stop": progress.can_stop,
            "verdict": progress.verdict,
            "advice": progress.advice,
            "recall_target": progress.recall,
            "recall_of": progress.recall_of,
            "verdicts": {
                str(each.recall_of): _verdict(each) for each in (progress, progress.other) if each
            },
            "rule": progress.rule,
            "protocol": review.strategy.protocol,
            "phase": progress.phase or None,
            "unfound": progress.unfound and asdict(progress.unfound),
            "reading_needed": progress.needed,
            "blind_spots": [asdict(spot) for spot in progress.blind_spots],
            "knee": progress.knee or None,
            "stopping": {
                rule: {name: getattr(indicator, name) for name in _RULE_FIELDS}
                for rule, indicator in progress.indicators.items()
            },
            "found_at": progress.hits.tolist(),
            "batches": [{"found": found, "read": read} for found, read in progress.batches],
        }

    def lines(self) -> Iterator[str]:
        """The counts, without the verdict."""
        review, progress = self._review, self.progress
        others = f" (of {', '.join(self._topics)})" if len(self._topics) > 1 else ""
        name = one_line(review.project.path.name)
        own_votes = progress.team and review.blind  # which hold none of the team's conflicts
        disputed = 0 if own_votes else self._conflicts
        topic, ranker = review.topic.name, review.strategy.ranker
        about = f"topic: {topic}{others}" if others or topic != DEFAULT else ""
        how = f"ranker: {ranker}" if ranker != "default" else ""
        rest = f"{progress.maybe - disputed:,} maybe"
        if review.stage is Stage.FULL_TEXT:
            how, rest = f"stage: {review.stage}", f"{self._unavailable:,} unavailable"
        rest += f", {disputed:,} in conflict" if disputed else ""
        if progress.team and progress.team.awaiting and not review.blind:
            rest += f", {progress.team.awaiting:,} awaiting a vote"
        yield "   ".join(filter(None, [name, about, how]))
        within = " within the limit" if progress.scope else ""
        within += f" in round {review.round}" if review.round else ""
        yield (
            f"Read {progress.read:,} of {progress.documents:,}{within}: {progress.relevant:,} "
            f"relevant, {progress.irrelevant:,} not relevant, {rest}"
        )
        yield from self._whose_labels()
        yield from [UNUSED] if review.scores_unused else map(influence_line, self._influences)
        if review.round:
            for each in (other for other in self._rounds if other["round"] != review.round):
                way = "" if each["can_stop"] else f" (--round {each['round']})"
                yield f"{round_line(each)}. {each['verdict']}{way}"
        if self._withdrawn:
            yield f"Left out: {counted(self._withdrawn, 'document')} of withdrawn sources"
        if self._is_collection:
            yield from status_lines(self._files)
        if progress.team and not self._has_stages:  # else the overview has it
            yield progress.team.counts_line()
        if self._pilot:
            yield from self._pilot.lines()
        yield from (pair.describe() for pair in self._agreements[Stage.SCREENING])
        yield from (f"At full text, {p.describe()}" for p in self._agreements[Stage.FULL_TEXT])
        if disputed and not self._has_stages:
            yield f"{counted(disputed, 'conflict')} to settle: press C in the review"
        if progress.machine_relevant or progress.machine_irrelevant:
            yield (
                f"Unread, classified by the model: {progress.machine_relevant:,} relevant, "
                f"{progress.machine_irrelevant:,} not relevant"
            )

    def _whose_labels(self) -> Iterator[str]:
        screening, blind = self._screening, self._review.blind
        if imported := len(screening.imported):
            yield f"Of these, {counted(imported, 'has', 'have')} only an imported label"
        if blind and screening.settled:
            yield f"These counts follow the team's {counted(screening.settled, 'settlement')}"
        if not blind and len(people := by_count(screening.by_reviewer)) > 1:
            shares = ", ".join(f"{name} {count:,}" for name, count in people.items())
            yield f"Screened by {shares}; {screening.several_votes:,} by more than one"
