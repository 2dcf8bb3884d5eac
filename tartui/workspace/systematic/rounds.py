"""The rounds of an updated review: their counts, and undoing one."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.review.labelling import Labelling
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.tally import RELEVANT, UNREAD
from tartui.store.project import Project
from tartui.store.searches.recording import record_search
from tartui.store.searches.rounds import record_rounds, round_numbers, sources_by_row
from tartui.store.sources import source_labels
from tartui.workspace.workspace import Workspace


@dataclass
class RoundSize:
    """Its `records` are `new`, or `found_earlier`, or duplicates among themselves."""

    round: int
    records: int
    found_earlier: int
    new: int

    @property
    def duplicates(self) -> int:
        return self.records - self.new

    def describe(self) -> str:
        return (
            f"Round {self.round}: {counted(self.new, 'new record')} to screen, of "
            f"{self.records:,} found; {self.found_earlier:,} were in an earlier round"
        )


def round_sizes(project: Project) -> list[RoundSize]:
    size, sources = project.count(), project.sources.all()
    first = record_rounds(project, size)
    of_source = np.zeros(max(sources, default=0) + 1, np.int64)
    of_source[list(sources)] = [0 if s.withdrawn else s.round for s in sources.values()]
    own, distinct = of_source[sources_by_row(project, size)], first.copy()
    distinct[list(project.heads(size))] = 0
    return [
        RoundSize(n, *(int(m.sum()) for m in (own == n, (own == n) & (first < n), distinct == n)))
        for n in round_numbers(project.database)
    ]


def round_counts(review: Labelling) -> list[dict[str, Any]]:
    """Each round's size, and how far this view of the review has come with it."""
    project, codes = review.project, review.tally.codes
    rounds, counts = record_rounds(project, review.size), []
    rounds[list(project.heads(review.size))] = 0
    for size in round_sizes(project):
        own = codes[rounds == size.round]
        unread, relevant = int((own == UNREAD).sum()), int((own == RELEVANT).sum())
        labels = {"read": len(own) - unread, "unread": unread, "relevant": relevant}
        counts.append(asdict(size) | {"duplicates": size.duplicates} | labels)
    return counts


def round_verdicts(review: Review, progress: Progress) -> list[dict[str, Any]]:
    """The counts with each round's verdict. `progress` is that of the review's own round."""
    counts = round_counts(review)
    aim = progress.recall, progress.recall_of
    for each in counts:
        is_own = review.round in (None, each["round"])
        measured = progress if is_own else review.of_round(each["round"]).progress(*aim)
        each |= {"can_stop": measured.can_stop, "verdict": measured.verdict}
    return counts


def round_line(counts: dict[str, Any]) -> str:
    return (
        f"Round {counts['round']}: read {counts['read']:,} of {counts['new']:,}, "
        f"{counts['relevant']:,} relevant, {counts['unread']:,} unread"
    )


def round_choices(workspace: Workspace) -> dict[str, int]:
    """The rounds that a source can go to, by name."""
    numbers = round_numbers(workspace.project.database)
    return {f"Round {number}": number for number in numbers} | {
        "A new round, for an update of the review": numbers[-1] + 1
    }


def undo_round(workspace: Workspace, reviewer: str = "") -> list[str]:
    """The latest round's sources join the round before it; returns a sentence on each."""
    project = workspace.project
    *earlier, latest = round_numbers(project.database)
    if not earlier:
        raise TartuiError("the review has only one round")
    sentences = []
    with project.database.writing():
        stored = project.sources.all()
        labels = source_labels(stored)
        for number in (n for n, source in stored.items() if source.round == latest):
            label = labels[number]
            words = record_search(project, number, label, {"round": earlier[-1]}, reviewer)
            sentences.append(f"{label}: {words}.")
    return list(dict.fromkeys(sentences))
