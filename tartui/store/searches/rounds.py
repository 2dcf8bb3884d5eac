"""The rounds of a review. A source belongs to one, and a record to the first that found it."""

import json
from typing import NamedTuple, Self

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.document import Origin
from tartui.model.errors import TartuiError
from tartui.store.database import Database
from tartui.store.project import Project

ALL_ROUNDS, PRESENT_ROUND = None, -1


def round_numbers(database: Database) -> list[int]:
    """Those that have a source which is not withdrawn, in order; at least one."""
    sql = "SELECT DISTINCT round FROM inputs WHERE NOT withdrawn ORDER BY round"
    return [number for (number,) in database.read(sql)] or [1]


def require_round(database: Database, number: int) -> None:
    if number not in (known := round_numbers(database)):
        raise TartuiError(f"no round {number}. The project has: {', '.join(map(str, known))}")


def sources_by_row(project: Project, size: int) -> Ints:
    """The number of each document's source."""
    numbers = np.zeros(size, np.int64)
    sql = "SELECT input, json_group_array(row) FROM documents WHERE +row < ? GROUP BY input"
    for number, rows in project.database.read(sql, (size,)):  # the plus keeps it on the index
        numbers[json.loads(rows)] = number
    return numbers


def record_rounds(project: Project, size: int) -> Ints:
    """For each row, the earliest round in its group of duplicates; 0 if it is withdrawn."""
    if len(known := round_numbers(project.database)) == 1:
        rounds = np.full(size, known[0], np.int64)
        rounds[project.withdrawn(size)] = 0
        return rounds
    sources, never = project.sources.all(), known[-1] + 1
    of_source = np.full(max(sources) + 1, never, np.int64)
    of_source[list(sources)] = [never if s.withdrawn else s.round for s in sources.values()]
    own = of_source[sources_by_row(project, size)]
    heads, copies = np.arange(size), project.heads(size)
    heads[list(copies)] = list(copies.values())
    earliest = own.copy()
    np.minimum.at(earliest, heads, own)
    return np.where(own == never, 0, earliest[heads])


class RoundRows(NamedTuple):
    """The records that were new in a round, and those of the rounds before it."""

    own: Mask
    earlier: Mask
    end: int  # the size of the project once the round's last file was in

    @classmethod
    def whole(cls, size: int) -> Self:
        return cls(np.ones(size, bool), np.zeros(size, bool), size)

    @classmethod
    def of(cls, project: Project, size: int, number: int) -> Self:
        rounds = record_rounds(project, size)
        sql = """SELECT coalesce(max(row) + 1, 0) FROM documents
                 WHERE input IN (SELECT id FROM inputs WHERE round = ?)"""
        end = min(size, project.database.value(sql, (number,)))
        return cls(rounds == number, (rounds > 0) & (rounds < number), end)


def screening_began(database: Database, number: int) -> str | None:
    """When a person first labelled a document of that round's sources."""
    sql = """SELECT min(e.time) FROM decisions e
             JOIN documents d ON d.row = e.document JOIN inputs i ON i.id = d.input
             WHERE round = ? AND NOT withdrawn AND decision NOT NULL AND origin NOT IN (?, ?)"""
    time: str | None = database.value(sql, (number, Origin.IMPORTED, Origin.MACHINE))
    return time


def round_of_update(project: Project) -> int:
    """An update's searches may be added one by one: they share a round until screening begins."""
    present = project.sources.present_round()
    if not project.count() or (present > 1 and not screening_began(project.database, present)):
        return present
    return present + 1
