"""The documents that a search finds, for whatever is limited to them."""

from tartui.model.errors import TartuiError
from tartui.review.live import Review


def rows_matching(review: Review, typed: str) -> list[int]:
    """Best first, with every copy of a duplicate, and without withdrawn documents."""
    if not typed.strip():
        raise TartuiError("the search is empty")
    review.sync()
    return review.search(typed)
