"""The rows that answer a typed search."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tartui.model.ledger.view import LedgerView
from tartui.model.query.fields import COLUMN, DETAILS, LISTED, OUTSIDE, column_field
from tartui.model.query.hits import Hits
from tartui.model.query.judged import NamedRows, judged_rows
from tartui.model.query.parser import parse, pointing
from tartui.model.query.tree import Node, QueryError, Term, terms_of
from tartui.model.text import first_few
from tartui.store.custody.custodians import rows_held_by
from tartui.store.database import Database
from tartui.store.search.index import SearchIndex
from tartui.store.search.planning import QueryPlanner


class SearchEngine:
    def __init__(self, database: Database, folder: Path | None) -> None:
        self._database = database
        self.index = SearchIndex(database, folder)
        self._columns: tuple[object, dict[str, str]] = None, {}

    def columns(self) -> dict[str, str]:
        """The name of each original column, by its field."""
        if (reach := self.index.reach()) != self._columns[0]:
            lists = self._database.read("SELECT DISTINCT columns FROM inputs")
            names = [*(name for (cell,) in lists for name in json.loads(cell)), *DETAILS]
            self._columns = reach, {column_field(name): name for name in names}
        return self._columns[1]

    def parse(self, typed: str) -> Node | None:
        return parse(typed, frozenset(self.columns()))

    def finding(self, typed: str, ledger: LedgerView) -> Callable[[], Hits]:
        """Reads tags and labels now. Any thread can do the rest, which gives the best first."""
        if (tree := self.parse(typed)) is None:
            return lambda: Hits(np.zeros(0, int))
        columns = self.columns()
        try:
            named = {t: self._rows_named(t, ledger) for t in terms_of(tree) if t.field in OUTSIDE}
            for term in terms_of(tree):
                _check_field(term, columns)
        except QueryError as error:
            raise pointing(error, typed) from None

        def find() -> Hits:
            lookup = self.index.current()
            return lookup.hits(QueryPlanner(self._database, lookup, columns, named).query(tree))

        return find

    def _rows_named(self, term: Term, ledger: LedgerView) -> NamedRows:
        if term.field != "custodian":
            return judged_rows(ledger, term)
        return NamedRows(rows_held_by(self._database, term.text))


def _check_field(term: Term, columns: dict[str, str]) -> None:
    if term.field.startswith(COLUMN) and term.field not in columns:
        raise QueryError(
            f"there is no field '{term.field.removeprefix(COLUMN)}'. The fields are {LISTED}, and "
            f"the columns {first_few(list(columns.values()), 12)}. To find a word with a colon, "
            "put it in quotes",
            term.field_at,
        )
