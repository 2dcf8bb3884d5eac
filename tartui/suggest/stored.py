"""The suggestions that a project holds, and the rejections that they doubt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tartui.store.documents.rows import groups_with
from tartui.store.project import Project
from tartui.store.scores import Freshness, Score, load_scores, scores_on
from tartui.store.topics import Topic

LIKELY = 50  # from this score on, the model takes a record for relevant
SURE = 70  # and from this one on, it strongly doubts a rejection


@dataclass(frozen=True)
class Suggestion:
    """`stale` if the criteria or the text have changed since. `shortened` if it read a part."""

    score: float
    reason: str
    quote: str
    model: str
    time: str
    stale: bool = False
    shortened: bool = False

    @property
    def headline(self) -> str:
        notes = [f"{self.model}: {self.score:.0f} of 100"]
        notes += ["stale, as the criteria or the text have changed"] if self.stale else []
        notes += ["from the start of the text only"] if self.shortened else []
        return ", ".join(notes)


def all_suggestions(project: Project, topic: Topic, size: int) -> dict[int, Suggestion]:
    """By the head of each group of duplicates."""
    scores = [s for s in load_scores(project.database, topic.id) if s.basis and s.row < size]
    if not scores:
        return {}
    return _standing(scores, project.heads(size), Freshness(project, topic.criteria))


def suggestion_on(project: Project, topic: Topic, row: int) -> Suggestion | None:
    rows = next(iter(groups_with(project.database, [int(row)])), [int(row)])
    if not (scores := [s for s in scores_on(project.database, topic.id, rows) if s.basis]):
        return None
    fresh = Freshness(project, topic.criteria, rows)
    return _standing(scores, dict.fromkeys(rows, rows[0]), fresh).get(rows[0])


def _standing(
    scores: Iterable[Score], heads: Mapping[int, int], fresh: Freshness
) -> dict[int, Suggestion]:
    """The newest of a group's answers stands, and a stale one only if all are."""
    standing: dict[int, Suggestion] = {}
    for score in sorted(scores, key=lambda score: (score.time, score.scorer)):
        head, details = heads.get(score.row, score.row), score.details
        stale = not fresh.holds(score.basis, score.row, head)
        if score.value is not None and (not stale or head not in standing or standing[head].stale):
            words = details.get("reason", ""), details.get("quote", "")
            standing[head] = Suggestion(
                score.value, *words, score.scorer, score.time, stale, "shortened" in details
            )
    return standing


def doubted_rejections(suggestions: Mapping[int, Suggestion], rejected: Iterable[int]) -> list[int]:
    """The most doubted first."""
    doubts = {row: s.score for row in rejected if (s := suggestions.get(row)) and not s.stale}
    return sorted((row for row in doubts if doubts[row] >= SURE), key=lambda row: -doubts[row])
