"""The documents that a search finds, for whatever is limited to them."""

from tartui.model.errors import TartuiError
from tartui.model.query.hits import Hits
from tartui.review.live import Review
from tartui.store.searches.rounds import ALL_ROUNDS
from tartui.store.topics import DEFAULT, everyone
from tartui.workspace.workspace import Workspace


def hits_for(review: Review, typed: str) -> Hits:
    """Best first, with every copy of a duplicate, and without withdrawn documents."""
    if not typed.strip():
        raise TartuiError("the search is empty")
    review.sync()
    return review.searching(typed)()


def rows_matching(review: Review, typed: str) -> list[int]:
    rows: list[int] = hits_for(review, typed).all().tolist()
    return rows


def tagging_review(workspace: Workspace, topic: str, reviewer: str | None) -> Review:
    """Tags are somebody's own, so a team has to say whose."""
    names = everyone(workspace.project.database)
    if reviewer is None and len(names) > 1:
        raise TartuiError(f"say whose tags these are with --reviewer: {', '.join(names)}")
    name = reviewer or next(iter(names), DEFAULT)
    return workspace.enter(Review(workspace.project, topic, name, round=ALL_ROUNDS))
