"""Noticing that a feed has changed an item, and putting that into its stored article."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tartui.ingest.text.feed import ORIGINAL_TEXT, Item
from tartui.model.document import Document
from tartui.store.feeds import Version


class Known(NamedTuple):
    """An item whose article is at `row`, as the feed gave it last time and gives it now."""

    row: int
    before: Version
    now: Version

    @property
    def is_reworded(self) -> bool:
        return (self.before.title, self.before.summary) != (self.now.title, self.now.summary)


def version_of(item: Item) -> Version:
    title, summary = (
        hashlib.sha256(text.encode()).hexdigest()[:16]
        for text in (item.document.title, item.document.text)
    )
    return Version(title, summary, item.updated)


def changed_among(items: Sequence[Known]) -> list[Known]:
    """Of one feed's known items, those whose article is worth reading again; one for each row."""
    by_row = defaultdict(list)
    for item in items:
        by_row[item.row].append(item)
    changed = [
        listed[0] for listed in by_row.values() if all(item.before != item.now for item in listed)
    ]
    # Some feeds stamp every item with the time at which they were asked.
    restamps = len(by_row) > 1 and all(item.before.updated != item.now.updated for item in items)
    return [item for item in changed if item.is_reworded or not restamps]


def corrected(stored: Document, fresh: Document, known: Known, has_page: bool) -> Document:
    """Without its page, an article keeps its text unless the feed's summary has changed."""
    document = replace(stored, title=fresh.title or stored.title, details=dict(stored.details))
    document.authors = fresh.authors or stored.authors
    if fresh.text and (has_page or known.before.summary != known.now.summary):
        document.text = fresh.text
        document.details.pop(ORIGINAL_TEXT, None)
        if ORIGINAL_TEXT in fresh.details:
            document.details[ORIGINAL_TEXT] = fresh.details[ORIGINAL_TEXT]
    if (document.title, document.text) == (stored.title, stored.text):
        return stored
    if has_page:
        document.details["url"] = fresh.details["url"]
        document.fields = stored.fields | fresh.fields
    return document
