"""What documents are to each other: an attachment to its mail, a reply to what it answers."""

from collections.abc import Mapping
from sqlite3 import Connection

from tartui.model.document import Document, Kind, Relation
from tartui.store.database import Database
from tartui.store.documents.replies import relate_replies


def relate_new(connection: Connection, documents: Mapping[int, Document]) -> None:
    """Enter the relations that documents bring along, once they are stored at these rows."""
    connection.executemany(
        """INSERT INTO relations (document, relation, other)
           SELECT ?, ?, row FROM documents WHERE id = ?""",
        ((row, Relation.ATTACHMENT_OF, d.parent) for row, d in documents.items() if d.parent),
    )
    mails = ((row, d.fields) for row, d in documents.items() if d.kind is Kind.MAIL)
    relate_replies(connection, mails)


def copy_relations(theirs: Database, ours: Database, rows: Mapping[int, int]) -> None:
    """Users' links: the higher version holds, and then a removal. Mails bring their own."""
    sql = "SELECT document, relation, other, version, removed FROM relations WHERE version > 0"
    with ours.writing() as connection:
        for document, relation, other, *state in theirs.read(sql):
            pair = [rows[document], rows[other]]
            if relation == Relation.SAME_STUDY_AS:  # which has no direction
                pair.sort()
            connection.execute(
                """INSERT INTO relations (document, other, relation, version, removed)
                   VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (document, relation, other) DO UPDATE
                   SET version = excluded.version, removed = excluded.removed
                   WHERE (excluded.version, excluded.removed) > (version, removed)""",
                (*pair, relation, *state),
            )
