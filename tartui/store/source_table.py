"""Sources into and out of the project file, whose table for them is named `inputs`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import chain, groupby
from typing import Any

from tartui.model.source import Source
from tartui.store.database import Database

_COLUMNS = [each.name for each in fields(Source)]
_LISTED = "IN (SELECT value FROM json_each(?))"
_AS_JSON = ("columns", "options", "search_edits")


class SourceTable:
    """Sources are addressed by number, from 1."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[int, Source]:
        rows = self._database.read(f"SELECT id, {', '.join(_COLUMNS)} FROM inputs ORDER BY id")
        return {number: _source(cells) for number, *cells in rows}

    def some(self, numbers: Iterable[int]) -> dict[int, Source]:
        sql = f"SELECT id, {', '.join(_COLUMNS)} FROM inputs WHERE id {_LISTED}"
        rows = self._database.read(sql, (json.dumps(list(numbers)),))
        return {number: _source(cells) for number, *cells in rows}

    def get(self, number: int) -> Source:
        return self.some([int(number)])[number]

    def unfinished(self) -> list[str]:
        """The names of the files whose import is under way, or was stopped and not taken up."""
        sql = "SELECT name FROM inputs WHERE (digest = '' OR awaited != '') AND NOT withdrawn"
        return list(dict.fromkeys(name for (name,) in self._database.read(sql)))

    def unfinished_notices(self) -> list[str]:
        names = self.unfinished()
        return [f"Only part of {name} is in the project. Add it again to finish." for name in names]

    def present_round(self) -> int:
        sql = "SELECT round FROM inputs WHERE NOT withdrawn ORDER BY round DESC LIMIT 1"
        return int(self._database.value(sql) or 1)

    def places(self) -> list[tuple[int, str, str]]:
        """Each one's number, name and path."""
        return self._database.read("SELECT id, name, path FROM inputs ORDER BY id")

    def digests(self) -> set[str]:
        """Of the files that are stored or awaited."""
        return set(chain(*self._database.read("SELECT digest, awaited FROM inputs"))) - {""}

    def add(self, source: Source) -> int:
        return self.add_all([source])[0]

    def add_all(self, sources: Iterable[Source]) -> list[int]:
        """Returns their numbers."""
        sql = (
            f"INSERT INTO inputs ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
        )
        numbers = []
        with self._database.writing() as connection:
            for source in sources:
                values = vars(source) | {"first_digest": source.first_digest or source.digest}
                values["round"] = source.round or self.present_round()
                numbers.append(connection.execute(sql, _cells(values)).lastrowid or 0)
        return numbers

    def finish(self, numbers: Iterable[int]) -> None:
        """Those of them that are stored whole await nothing more."""
        sql = f"UPDATE inputs SET awaited = '' WHERE id {_LISTED} AND digest != ''"
        self._database.write(sql, (json.dumps(list(numbers)),))

    def update(self, number: int, **changes: Any) -> None:
        """`changes` are fields of `Source`."""
        self.update_all({number: changes})

    def update_all(self, changes: Mapping[int, dict[str, Any]]) -> None:
        """By number."""
        for names, alike in groupby(changes.items(), lambda change: tuple(change[1])):
            sql = f"UPDATE inputs SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?"
            self._database.write_many(sql, ([*_cells(own), number] for number, own in alike))

    def delete(self, number: int) -> None:
        """One without documents."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM input_copies WHERE input = ?", (number,))
            connection.execute("DELETE FROM inputs WHERE id = ?", (number,))


def _source(cells: Sequence[Any]) -> Source:
    values = dict(zip(_COLUMNS, cells, strict=True))
    as_json = json.loads(f"[{','.join([values[name] for name in _AS_JSON])}]")
    values.update(zip(_AS_JSON, as_json, strict=True))
    for name in ("labels_withheld", "withdrawn", "supplement"):
        values[name] = bool(values[name])
    return Source(**values)


def _cells(values: dict[str, Any]) -> list[Any]:
    return [json.dumps(value) if name in _AS_JSON else value for name, value in values.items()]
