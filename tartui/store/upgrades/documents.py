"""Bringing the sources and documents of formats 1 and 2 up to date."""

import json
from sqlite3 import Connection

from tartui.store.documents.replies import relate_replies

# Formats 1 and 2 stored a changed file as a further source, of its new documents only. Those stay
# apart. Nothing tells a file that grew from another search saved under its name, and each digest
# says which file holds a source's pages.
UPGRADE_SOURCES = [
    # An interrupted import that a later one took up is not unfinished.
    """UPDATE inputs SET digest = 'continued ' || time WHERE digest = '' AND EXISTS (
           SELECT 1 FROM inputs later
           WHERE later.name = inputs.name AND later.id > inputs.id AND later.digest != '')""",
    "UPDATE inputs SET first_digest = digest",
    """UPDATE inputs SET supplement = 1 WHERE path != '' AND EXISTS (
           SELECT 1 FROM inputs earlier
           WHERE earlier.path = inputs.path AND earlier.id < inputs.id)""",
]
# Format 2 kept a document's kind, its mail and the state of its text among its details.
_FROM_DETAILS = [
    """INSERT INTO relations (document, relation, other)
       SELECT attached.row, 'attachment of', mail.row FROM documents attached
       JOIN documents mail ON mail.id = json_extract(attached.details, '$.parent')""",
    "UPDATE documents SET kind = 'page' WHERE page NOT NULL",
    """UPDATE documents SET kind = 'file'
       WHERE json_extract(details, '$.format') IN ('text', 'html', 'docx')""",
    """UPDATE documents SET kind = json_extract(details, '$.format'),
                            details = json_remove(details, '$.format', '$.parent')
       WHERE json_extract(details, '$.format') IN ('mail', 'attachment', 'article', 'example')""",
    """UPDATE documents SET text_state = iif(page IS NULL, 'unreadable', 'scan'),
                            details = json_remove(details, '$.image_only')
       WHERE json_extract(details, '$.image_only') NOT NULL""",
    # A file that came back from OCR was stored anew, and its scans need no eye any more.
    """UPDATE documents SET unreadable = 0 WHERE unreadable AND page NOT NULL AND EXISTS (
           SELECT 1 FROM inputs own
           JOIN inputs later ON later.path = own.path AND later.id > own.id
           JOIN documents other ON other.input = later.id AND other.page = documents.page
           WHERE own.id = documents.input AND other.text != '' AND other.text_state != 'scan')""",
]


def upgrade_documents(connection: Connection) -> None:
    for statement in _FROM_DETAILS:
        connection.execute(statement)
    mails = connection.execute("SELECT row, fields FROM documents WHERE kind = 'mail'")
    relate_replies(connection, ((row, json.loads(headers)) for row, headers in mails))
