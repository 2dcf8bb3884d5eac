"""The tags that have a key each."""

from collections.abc import Iterable

from tartui.model.errors import TartuiError
from tartui.review.live import Review
from tartui.workspace.investigation.selection import tags_named

MOST_TAG_KEYS = 9


def set_tag_keys(review: Review, typed: str | Iterable[str]) -> None:
    """The list takes the place of the topic's. Documents keep the tags that they have."""
    if len(tags := tags_named(typed)) > MOST_TAG_KEYS:
        raise TartuiError(f"there are keys for {MOST_TAG_KEYS} tags, not {len(tags)}")
    review.agree(tags=tags)


def toggle_tag(review: Review, row: int, tag: str) -> bool:
    """Returns whether the document has it now."""
    return bool(review.tag_many([row], tag)) or not review.tag_many([row], tag, remove=True)
