"""Numbers for documents from outside the ranker: a file's column, or a language model's answers."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from tartui.model.arrays import Floats
from tartui.model.clock import now
from tartui.store.database import Database
from tartui.store.documents.rows import cells_at
from tartui.store.project import Project
from tartui.store.searches.rounds import sources_by_row
from tartui.store.topics import Topic

_COLUMNS = "document, scorer, score, basis, details, time"
_CHUNK = 20_000  # rows a query: a long read would hold up another process's labels


class Scorer(NamedTuple):
    name: str
    is_model: bool  # else it is a column


@dataclass(frozen=True)
class Score:
    """Higher is more relevant; `value` is None if none could be had. A column's `basis` is ""."""

    row: int
    scorer: str
    value: float | None
    basis: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    time: str = field(default_factory=now)


def digest(*texts: str) -> str:
    """The same however the texts are spaced or wrapped."""
    return hashlib.sha256("\n".join(" ".join(t.split()) for t in texts).encode()).hexdigest()[:20]


def basis_of(criteria: str, title: str, text: str) -> str:
    """What a model was asked. Its answer is stale while this comes out differently."""
    return f"{digest(criteria)}:{digest(title, text)}"


class Freshness:
    """Tells the scores that are stale, on these `rows` or on any."""

    def __init__(self, project: Project, criteria: str, rows: Sequence[int] | None = None) -> None:
        self._asked = f"{digest(criteria)}:"
        sql = "SELECT DISTINCT document FROM earlier_versions"
        if rows is not None:
            sql += " WHERE document IN (SELECT value FROM json_each(?))"
        found = project.database.read(sql, () if rows is None else (json.dumps(rows),))
        texts = cells_at(project.database, "row, title, text", [row for (row,) in found])
        self._revised = {row: basis_of(criteria, title, text) for row, title, text in texts}

    def holds(self, basis: str, row: int, head: int) -> bool:
        """Whether a score that was given to `row` is good for `head`, which may be that row."""
        same_text = self._revised.get(row, basis) == basis == self._revised.get(head, basis)
        return not basis or (basis.startswith(self._asked) and same_text)


def save_scores(database: Database, topic: int, scores: Iterable[Score]) -> None:
    """Each replaces what its scorer gave the document on the same basis."""
    database.write_many(
        f"INSERT OR REPLACE INTO scores (topic, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((topic, s.row, s.scorer, s.value, s.basis, json.dumps(s.details), s.time) for s in scores),
    )


def scores_revision(database: Database) -> int:
    """Rises with every score that is saved, in any topic and by any process; 0 without any."""
    return int(database.value("SELECT coalesce(max(rowid), 0) FROM scores"))


def present_scores(project: Project, topic: Topic, size: int) -> dict[Scorer, Floats]:
    """Each scorer's scores that are not stale, by row, with NaN for none. The fullest is first.

    The head of a group of duplicates that has no score of its own takes a copy's.
    """
    database, found = project.database, dict[Scorer, Floats]()
    if not scores_revision(database):
        return found
    fresh, heads = Freshness(project, topic.criteria), project.heads(size)
    columns, usable = "document, scorer, score, basis", "score NOT NULL AND document < ?"
    of_copies = []
    for row, name, value, basis in _scan(database, topic.id, columns, usable, (size,)):
        if fresh.holds(basis, row, row):
            if (scorer := Scorer(name, bool(basis))) not in found:
                found[scorer] = np.full(size, np.nan)
            found[scorer][row] = value
            if row in heads and fresh.holds(basis, row, heads[row]):
                of_copies.append((row, scorer))
    for row, scorer in sorted(of_copies):
        if np.isnan(found[scorer][heads[row]]):
            found[scorer][heads[row]] = found[scorer][row]
    return dict(sorted(found.items(), key=lambda pair: (np.isnan(pair[1]).sum(), pair[0])))


def column_cells(project: Project, column: str, size: int) -> list[str]:
    """An original column, however each file capitalises it; empty for withdrawn sources."""
    names = [name for name in project.column_names() if name.casefold() == column.casefold()]
    sql = """SELECT row, cell.value FROM documents, json_each(nullif(fields, '')) cell
             WHERE row >= ? AND row < ? AND cell.key IN (SELECT value FROM json_each(?))"""
    cells = [""] * size
    for start in range(0, size, _CHUNK):
        span = start, min(start + _CHUNK, size)
        for row, cell in project.database.read(sql, (*span, json.dumps(names))):
            cells[row] = cells[row] or cell
    for row in project.withdrawn(size):
        cells[row] = ""
    return cells


def share_with_heads(project: Project, values: Floats) -> Floats:
    """A group of duplicates has one score, at its head: the highest in its newest scored file."""
    if not (heads := project.heads(len(values))):
        return values
    rows = np.array(list({*heads, *heads.values()}), np.intp)
    rows = rows[~np.isnan(values[rows])]
    sources, shared = sources_by_row(project, len(values)), values.copy()
    shared[list(heads)] = np.nan
    for row in rows[np.lexsort((values[rows], sources[rows]))].tolist():
        shared[heads.get(row, row)] = values[row]
    return shared


def load_scores(database: Database, topic: int) -> Iterable[Score]:
    """With their details, stale and failed ones too."""
    return map(_score, _scan(database, topic, _COLUMNS))


def scores_on(database: Database, topic: int, rows: Sequence[int]) -> list[Score]:
    """Like `load_scores`, for a few documents."""
    sql = f"""SELECT {_COLUMNS} FROM scores
              WHERE document IN (SELECT value FROM json_each(?)) AND +topic = ?"""
    return [_score(cells) for cells in database.read(sql, (json.dumps(rows), topic))]


def answer_on(database: Database, scorer: str, basis: str) -> Score | None:
    """What a model answered when it was asked just that, for any document and in any topic."""
    sql = f"""SELECT {_COLUMNS} FROM scores WHERE topic IN (SELECT id FROM topics)
              AND scorer = ? AND basis = ? AND score NOT NULL LIMIT 1"""
    return next(map(_score, database.read(sql, (scorer, basis))), None)


def copy_scores(
    other: Database, its_topic: int, database: Database, topic: int, rows: Mapping[int, int]
) -> int:
    """Of two scores on one basis the later holds, but never a failure; returns how many came."""
    ours = {(s.scorer, s.basis, s.row): _weight(s) for s in load_scores(database, topic)}
    theirs = (replace(score, row=rows[score.row]) for score in load_scores(other, its_topic))
    new = [s for s in theirs if _weight(s) > ours.get((s.scorer, s.basis, s.row), ())]
    save_scores(database, topic, new)
    return sum(score.value is not None for score in new)


def _weight(score: Score) -> tuple[Any, ...]:
    return score.value is not None, score.time, score.value or 0, json.dumps(score.details)


def _score(cells: tuple[Any, ...]) -> Score:
    row, scorer, value, basis, details, time = cells
    return Score(row, scorer, value, basis, json.loads(details), time)


def _scan(
    database: Database, topic: int, columns: str, where: str = "1", values: tuple[Any, ...] = ()
) -> Iterable[Any]:
    # The plus keeps SQLite off the index by topic, which it would walk anew for every chunk.
    sql = f"SELECT {columns} FROM scores WHERE rowid > ? AND rowid <= ? AND +topic = ? AND {where}"
    for start in range(0, scores_revision(database), _CHUNK):
        yield from database.read(sql, (start, start + _CHUNK, topic, *values))
