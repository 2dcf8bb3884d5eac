"""The documents that tags and a search pick out, for an export or a production."""

from collections.abc import Iterable

from tartui.model.errors import TartuiError
from tartui.model.plan import distinct
from tartui.model.text import first_few
from tartui.review.live import Review
from tartui.store.documents.families import with_families
from tartui.workspace.searching.rows import rows_matching


def tags_named(typed: str | Iterable[str]) -> list[str]:
    """Commas part them, and a leading # is no part of one."""
    given = typed if isinstance(typed, str) else ",".join(typed)
    return distinct(tag.strip().lstrip("#") for tag in given.split(","))


def selected_rows(
    review: Review,
    tags: str | Iterable[str] = (),
    query: str | None = None,
    families: bool = False,
) -> list[int]:
    """Those that have any of the tags and match the query, in the order they were added.

    Every copy of a duplicate is among them, and no withdrawn document.
    """
    review.sync()
    rows = set(range(review.size) if query is None else rows_matching(review, query))
    if tags:
        rows &= tagged_rows(review, tags)
    if families:
        rows = set(with_families(review.project.database, review.size, rows))
    return sorted(rows.difference(review.project.withdrawn(review.size)))


def tagged_rows(review: Review, tags: str | Iterable[str]) -> set[int]:
    """A tag that is neither in use nor on a key is refused, as it is likely mistyped."""
    if not (names := tags_named(tags)):
        raise TartuiError("name a tag")
    rows = set[int]()
    for tag in names:
        found = review.search('tag:"{}"'.format(tag.replace('"', " ")))
        if not found and tag.casefold() not in map(str.casefold, review.topic.plan.tags):
            used = distinct(review.tags_in_use())
            known = f"In use: {first_few(sorted(used), 20)}" if used else "No tag is in use"
            raise TartuiError(f"no document has the tag '{tag}'. {known}")
        rows.update(found)
    return rows
