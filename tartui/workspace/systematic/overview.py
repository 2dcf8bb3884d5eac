"""A systematic review at a glance: its stages, what waits for whom, and the next step."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tartui.model.document import Decision
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.review.live import Review
from tartui.review.systematic.full_text import REVIEWS
from tartui.review.systematic.outcomes import TeamOutcomes
from tartui.review.systematic.studies import studies_of
from tartui.store.full_texts import rows_with_full_text


class Way(NamedTuple):
    """To a job: the stage at which it is done, the key there, and the command for it."""

    stage: Stage | None
    key: str
    command: str
    round: int | None = None  # if it is not the present one


_SOURCES, _REPORT = Way(None, "I", "sources"), Way(None, "P", "report -o report.docx")
_ATTACH = Way(Stage.FULL_TEXT, "a", "attach FOLDER")


def _way_to(stage: Stage, key: str = "") -> Way:
    return Way(stage, key, "review" if stage is Stage.SCREENING else f"review --stage {stage}")


class NextStep(NamedTuple):
    words: str
    way: Way


@dataclass(frozen=True)
class StageSummary:
    name: str
    summary: str
    counts: dict[str, int]
    waiting: list[str]
    done: bool
    way: Way


class _StageState:
    """The team's counts, and what the viewer can do. It tells nobody's decision on a record."""

    def __init__(self, given: Review, stage: Stage, reuse: bool, **options: Any) -> None:
        kind, topic = REVIEWS[stage], given.topic.name
        view = partial(kind, given.project, topic, round=given.asked_round, **options)
        reuse = reuse and given.stage is stage and not given.blind
        self.team = team = given if reuse else view(reviewer=None)
        self.stage, self.progress = stage, team.progress()
        self.votes = team.topic.plan.votes_at(stage)
        shares_work = given.blind and self.votes
        self.work = (view(reviewer=given.reviewer) if shares_work else team).team_work()
        outcomes, held = TeamOutcomes(team.ledger, team.topic.plan), team.tally.in_scope
        rows = (row for row in team.ledger.rows() if row < team.size and held[row])
        self.outcomes = {row: outcomes.of(row) for row in rows}
        self.decided = Counter(outcome.decision for outcome in self.outcomes.values())
        self.done = self.progress.enough_read and not self.work.pending

    def counts(self) -> dict[str, int]:
        pending = {"awaiting": self.work.awaiting, "conflicts": self.work.conflicts}
        return {"records": self.progress.documents, "unread": self.progress.unread, **pending}

    def waiting(self) -> list[str]:
        votes = [self.work.counts_line()] if (self.votes or 1) > 1 and self.outcomes else []
        return votes + [words.replace(": press C", "") for words in self.work.waiting()]

    def own_steps(self) -> Iterator[NextStep]:
        where = "at screening" if self.stage is Stage.SCREENING else "at full text"
        if yours := self.work.yours:
            words = f"Give your vote on {counted(yours, 'record')} {where}"
            yield NextStep(words, _way_to(self.stage))
        if self.progress.unread and not self.progress.enough_read:
            words = f"Read {counted(self.progress.unread, 'full text')}"
            if self.stage is Stage.SCREENING:
                words = "Screen titles and abstracts until you can stop"
            yield NextStep(words, _way_to(self.stage))
        if conflicts := self.work.conflicts:
            words = f"Settle {counted(conflicts, 'conflict')} {where}"
            yield NextStep(words, _way_to(self.stage, "C"))

    def others_steps(self) -> Iterator[NextStep]:
        if awaiting := self.work.awaiting:
            who = " or ".join(self.work.waits_for) or "another reviewer"
            words = f"Let {who} vote on {counted(awaiting, 'record')}, or merge their copy"
            yield NextStep(words, _way_to(self.stage, "T"))


def _unfinished_rounds(review: Review) -> Iterator[NextStep]:
    """An update does not end what another round has left to do."""
    for number in (each for each in review.rounds if review.round not in (None, each)):
        for stage, kind in REVIEWS.items():
            team = kind(review.project, review.topic.name, None, round=number)
            team.share_features_of(review)
            progress = team.progress()
            if (progress.unread and not progress.enough_read) or team.team_work().pending:
                way = Way(stage, "", f"{_way_to(stage).command} --round {number}", number)
                yield NextStep(f"Finish the {stage} stage of round {number}", way)
                break


class Overview:
    """It reads the project anew, so any thread may make one. `reuse` is for the review's own."""

    def __init__(self, review: Review, reuse: bool = False) -> None:
        self._project, self._blind = review.project, review.blind
        self._screening = _StageState(review, Stage.SCREENING, reuse)
        screened = self._screening.team.ledger
        self._full_text = _StageState(review, Stage.FULL_TEXT, reuse, screened=screened)
        held = np.flatnonzero(self._full_text.team.tally.in_scope).tolist()
        self._with_pdf = len(rows_with_full_text(self._project.database).keys() & held)
        self._other_rounds = list(_unfinished_rounds(review))
        self.stages = [self._searches(), self._screened(), self._full_texts(), self._included()]
        self.next_step = next(self._steps())

    def _searches(self) -> StageSummary:
        project, size = self._project, self._screening.team.size
        withdrawn = set(project.withdrawn(size))
        records, duplicates = size - len(withdrawn), len(project.heads(size).keys() - withdrawn)
        sources = sum(not each.withdrawn for each in project.sources.all().values())
        summary = (
            f"{counted(records, 'record')} in {counted(sources, 'file')}, "
            f"{counted(duplicates, 'duplicate')} removed"
        )
        waiting = [f"The import of {name} is unfinished." for name in project.sources.unfinished()]
        counts = {"records": records, "files": sources, "duplicates": duplicates}
        done, team = not waiting, self._screening.team
        if team.round:
            waiting.append(f"The stages below concern round {team.round} of {team.rounds[-1]}.")
        waiting += [f"Round {step.way.round} is not finished." for step in self._other_rounds]
        return StageSummary("Searches", summary, counts, waiting, done, _SOURCES)

    def _screened(self) -> StageSummary:
        state, progress = self._screening, self._screening.progress
        passed = state.decided[Decision.RELEVANT] + state.decided[Decision.MAYBE]
        excluded, waiting = state.decided[Decision.IRRELEVANT], state.waiting()
        summary = (
            f"{progress.read:,} of {progress.documents:,} read: "
            f"{passed:,} passed, {excluded:,} excluded"
        )
        if progress.unread:
            stop = "the stopping rule is met" if progress.enough_read else "it is too early to stop"
            waiting.append(f"{counted(progress.unread, 'record')} unread: {stop}.")
        if progress.scope:
            waiting.append(f"These counts concern only what is within the limit: {progress.scope}")
        counts = state.counts() | {"passed": passed, "excluded": excluded}
        return StageSummary("Screening", summary, counts, waiting, state.done, _way_to(state.stage))

    def _full_texts(self) -> StageSummary:
        state, progress = self._full_text, self._full_text.progress
        decided = {
            "included": state.decided[Decision.RELEVANT],
            "excluded": state.decided[Decision.IRRELEVANT],
            "unavailable": state.decided[Decision.UNAVAILABLE],
        }
        told = ", ".join(f"{count:,} {word}" for word, count in decided.items())
        summary, waiting = f"{progress.read:,} of {progress.documents:,} read: {told}", []
        if not progress.documents:
            summary = "Nothing has passed screening yet"
        elif not state.done:
            waiting = [*state.waiting(), f"PDFs: {self._with_pdf:,} of {progress.documents:,}"]
        counts = state.counts() | decided | {"with_pdf": self._with_pdf}
        done = state.done and self._screening.done
        return StageSummary("Full text", summary, counts, waiting, done, _way_to(state.stage))

    def _included(self) -> StageSummary:
        outcomes = self._full_text.outcomes
        reports = [row for row in outcomes if outcomes[row].decision is Decision.RELEVANT]
        studies = len(studies_of(self._project, reports))
        done = self._full_text.done and self._screening.done
        summary = f"{counted(studies, 'study', 'studies')} in {counted(len(reports), 'report')}"
        counts = {"studies": studies, "reports": len(reports)}
        if number := self._screening.team.round:
            summary += f" in round {number}"
        summary += "" if done else " so far"
        return StageSummary("Included", summary, counts, [], done, _REPORT)

    def _steps(self) -> Iterator[NextStep]:
        """What the viewer can do comes before what they must wait for."""
        if not self.stages[0].done:
            yield NextStep("Finish the import: add its file again", _SOURCES)
        yield from self._screening.own_steps()
        if not self._blind:
            yield from self._screening.others_steps()
        full_text = self._full_text.progress
        if full_text.documents and not (self._with_pdf or full_text.read):
            words = f"Attach the PDFs of the {counted(full_text.documents, 'record')} that passed"
            yield NextStep(words, _ATTACH)
        yield from self._full_text.own_steps()
        yield from self._screening.others_steps()
        yield from self._full_text.others_steps()
        yield from self._other_rounds
        yield NextStep("Write the report with its PRISMA diagram", _REPORT)

    def describe(self) -> dict[str, Any]:
        stages = [asdict(stage) for stage in self.stages]
        for stage in stages:
            del stage["way"]
        return {"stages": stages, "next_step": self.next_step.words}

    def lines(self, project: Path) -> Iterator[str]:
        for stage in self.stages:
            yield f"{'✓' if stage.done else ' '} {stage.name:<10} {stage.summary}"
            yield from (f"{'':13}{words}" for words in stage.waiting)
        words, way = self.next_step
        name, _, rest = way.command.partition(" ")
        typed = str(project) if re.fullmatch(r"[\w./\\:-]+", str(project)) else f'"{project}"'
        command = f"tartui {name} {typed} {rest}".strip()
        then = f", then press {way.key}" if name == "review" and way.key else ""
        yield f"Next: {words} (`{command}`{then})"
