"""Which outside scores a topic has: its score column, and the answers of language models."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from tartui.model.arrays import Floats
from tartui.model.errors import TartuiError
from tartui.model.text import counted, one_line
from tartui.review.steering.cells import checked_scores, read_scores
from tartui.review.steering.wording import column_name
from tartui.review.topic_changes import change_plan
from tartui.store.batches import steered_batches
from tartui.store.database import Database
from tartui.store.project import Project, require_column
from tartui.store.scores import column_cells, present_scores, scores_revision, share_with_heads
from tartui.store.topics import Topic

DROPPING = ("", "off", "none")
_MOST_MODELS = 2  # the fullest: a model that was only tried adds noise
_LOOK_AGAIN = 20  # times as long as the last look took, while answers arrive and a reader waits


def choose_column(project: Project, topic: Topic, typed: str | None, reviewer: str = "") -> str:
    """Name the topic's score column, or drop it; returns a line on it.

    With None, it tells of the column that was named before, which new files may lack.
    """
    size, column = project.count(), topic.plan.score_column
    if typed is not None:
        names, typed = project.column_names(), one_line(typed)
        column = next((name for name in names if name.casefold() == typed.casefold()), "")
        if not column and typed.casefold() not in DROPPING:
            require_column(typed, names, str(project.path))
            raise TartuiError(f"{project.path}: the column '{typed}' holds no scores")
    if not column:
        if typed is None or not (dropped := topic.plan.score_column):
            return ""
        change_plan(project.database, topic, reviewer, score_column="")
        return f"The column '{dropped}' no longer steers the order"
    cells = column_cells(project, column, size)
    if typed is not None:
        checked_scores(cells, column, partial(_place, project))
        change_plan(project.database, topic, reviewer, score_column=column)
    values, wrong = read_scores(cells)
    scored = np.count_nonzero(~np.isnan(values))
    line = f"The column '{column}' steers the order: {scored:,} of {size:,} have a score"
    if wrong:
        cells_of_text = counted(len(wrong), "cell holds", "cells hold")
        line += f". {cells_of_text} no number, and so no score, as in {_place(project, wrong[0])}"
    return line


def _place(project: Project, row: int) -> str:
    document = project.document(row)
    source = project.database.value("SELECT input FROM documents WHERE row = ?", (row,))
    number = project.rows_from(source).index(row) + 1
    return f"{document.file}, record {number:,} (id {document.id})"


class SteeredBatches:
    """The batches in which scores had a say, whoever read them. Each is looked up once."""

    def __init__(self, database: Database) -> None:
        self._database, self._last = database, 0
        self._numbers: tuple[int, ...] = ()

    def numbers(self, topic: Topic) -> Sequence[int]:
        if new := steered_batches(self._database, topic, self._last):
            self._numbers += tuple(number for number, steered in new.items() if steered)
            self._last = max(new)
        return self._numbers


class TopicScores:
    """Reads each kind again only when it has changed. Use it from one thread at a time."""

    def __init__(self, project: Project, size: int) -> None:
        self._project, self._size = project, size
        self._column, self._of_column = "", dict[str, Floats]()
        self._asked, self._of_models = ("", 0), dict[str, Floats]()
        self._next_look = 0.0

    def current(self, topic: Topic, hurried: bool) -> Mapping[str, Floats]:
        """By name and then by row, with NaN for no score."""
        project, size = self._project, self._size
        if (column := topic.plan.score_column) != self._column:
            self._of_column = {}
            if column:
                values, _ = read_scores(column_cells(project, column, size))
                self._of_column = {column_name(column): share_with_heads(project, values)}
            self._column = column
        asked, began = (topic.criteria, scores_revision(project.database)), time.monotonic()
        can_wait = hurried and asked[0] == self._asked[0] and began < self._next_look
        if asked != self._asked and not can_wait:
            fullest = list(present_scores(project, topic, size).items())[:_MOST_MODELS]
            self._of_models = {f"model {scorer.name}": values for scorer, values in fullest}
            self._asked = asked
            self._next_look = began + _LOOK_AGAIN * (time.monotonic() - began)
        return self._of_column | self._of_models
