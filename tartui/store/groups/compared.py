"""Documents as the search for duplicates compares them."""

import json
from collections.abc import Iterator, Sequence

from tartui.model.document import Document
from tartui.store.database import Database

_CHUNK = 2_000


def whole_documents(database: Database, rows: Sequence[int]) -> Iterator[tuple[int, int, Document]]:
    """Each with its row and the number of its input."""
    sql = """SELECT row, input, id, title, text, file, page, source, section, date, authors,
                    fields, details
             FROM documents WHERE row IN (SELECT value FROM json_each(?))"""
    for start in range(0, len(rows), _CHUNK):
        wanted = json.dumps(list(rows[start : start + _CHUNK]))
        for row, input, *plain, fields, details in database.read(sql, (wanted,)):
            document = Document(*plain)
            document.fields, document.details = json.loads(fields), json.loads(details)
            yield row, input, document
