"""The documents that a custodian held."""

import json

from tartui.model.query.places import FieldText
from tartui.model.query.tree import Term
from tartui.store.custody.places import SEPARATOR
from tartui.store.database import Database

_LISTED = "IN (SELECT value FROM json_each(?))"
# A load file's field goes before a folder's name, and a name that the user gave before both.
_BY_FILE = f"""
    SELECT row FROM custodians JOIN documents USING (input) WHERE custodian {_LISTED} AND (
        given OR row NOT IN (SELECT document FROM natives WHERE custodians != ''))"""
_BY_FIELD = f"""
    SELECT row FROM natives JOIN documents ON row = document
    WHERE custodians != '' AND custodians {_LISTED}
      AND input NOT IN (SELECT input FROM custodians WHERE given)"""
_WITH_DUPLICATES = f"""
    WITH held AS ({_BY_FILE} UNION ALL {_BY_FIELD}),
         copies AS MATERIALIZED (SELECT row, duplicate_of head FROM documents
                                 WHERE duplicate_of NOT NULL),
         present AS (SELECT row FROM held WHERE row NOT IN (SELECT row FROM documents
                     WHERE input IN (SELECT id FROM inputs WHERE withdrawn))),
         heads AS (SELECT coalesce(head, row) head FROM present LEFT JOIN copies USING (row))
    SELECT head FROM heads UNION SELECT row FROM copies WHERE head IN heads"""


def rows_held_by(database: Database, name: str) -> list[int]:
    """With their duplicates. `lee` finds Ann Lee, and not Leeson."""
    sought = Term(name, quoted=True, field="custodian")

    def fits(cell: str) -> bool:
        return any(FieldText("custodian", each).holds(sought) for each in cell.split(SEPARATOR))

    fitting = [
        json.dumps([cell for (cell,) in database.read(sql) if fits(cell)])
        for sql in (
            "SELECT DISTINCT custodian FROM custodians",
            "SELECT DISTINCT custodians FROM natives WHERE custodians != ''",
        )
    ]
    return [row for (row,) in database.read(_WITH_DUPLICATES, fitting)]
