"""The orders in which a search's hits can be listed."""

from enum import StrEnum

from tartui.model.errors import TartuiError


class HitOrder(StrEnum):
    BEST = "best"
    NEWEST = "newest"
    OLDEST = "oldest"
    SENDER = "sender"
    TITLE = "title"
    ADDED = "added"


def order_named(name: str) -> HitOrder:
    if name.lower() not in list(HitOrder):
        raise TartuiError(f"cannot sort by '{name}'. Choose {', '.join(HitOrder)}")
    return HitOrder(name.lower())
