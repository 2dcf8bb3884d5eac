"""The tags that have a key each."""

from collections.abc import Iterable

from tartui.model.errors import TartuiError
from tartui.review.live import Review
from tartui.workspace.investigation.selection import tags_named
from tartui.workspace.workspace import Workspace

MOST_TAG_KEYS = 9
_USUAL = ["privileged"]


def tags_on_keys(workspace: Workspace) -> list[str]:
    """A project with mail has one before anybody has listed any."""
    review = workspace.review
    return review.topic.plan.tags or (_USUAL if workspace.relatives.has_mail(review) else [])


def set_tag_keys(review: Review, typed: str | Iterable[str]) -> None:
    """The list takes the place of the topic's. Documents keep the tags that they have."""
    if len(tags := tags_named(typed)) > MOST_TAG_KEYS:
        raise TartuiError(f"there are keys for {MOST_TAG_KEYS} tags, not {len(tags)}")
    review.agree(tags=tags)


def toggle_tag(review: Review, row: int, tag: str) -> bool:
    """Returns whether the document has it now."""
    return bool(review.tag_many([row], tag)) or not review.tag_many([row], tag, remove=True)
