"""Keys that follow from the content, so that copies upgraded apart know their common past."""

import hashlib
import json
from sqlite3 import Connection


def content_key(*content: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(content).encode()).digest()[:8]) >> 1


def document_keys(connection: Connection) -> dict[int, int]:
    """A key for each document that has an entry or a link. Rows and ids differ between copies."""
    sql = """SELECT row, title, iif(text = '', authors || date, text) FROM documents WHERE row IN (
                 SELECT document FROM decisions UNION SELECT one FROM duplicate_links
                 UNION SELECT other FROM duplicate_links)"""
    return {
        row: content_key(" ".join(f"{title} {text}".casefold().split()))
        for row, title, text in connection.execute(sql)
    }
