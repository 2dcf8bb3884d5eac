"""Documents that may hold something, though no ranker can judge them."""

from tartui.store.database import Database


def unreadable_rows(database: Database, size: int) -> list[int]:
    """Records without text and scanned pages, but not blank pages."""
    sql = """SELECT row FROM documents
             WHERE unreadable AND (page IS NULL OR json_extract(details, '$.image_only'))"""
    return [row for (row,) in database.read(sql) if row < size]
