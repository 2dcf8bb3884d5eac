"""Blind spots in sentences, for the advice and the report."""

from collections.abc import Sequence
from dataclasses import replace

from tartui.model.text import counted
from tartui.review.blind_spots.assessment import BlindSpot

AHEAD = "Then comes a check of blind spots."
WHY = "The ranking says little about these, so some are read before a stop."
_MOST_NAMED = 3


def pooled(spots: Sequence[BlindSpot]) -> list[BlindSpot]:
    """One for each description, such as all the other languages. Those with most to read lead."""
    pools: dict[str, BlindSpot] = {}
    for spot in spots:
        if other := pools.get(spot.description):
            counts = (
                "documents",
                "unread",
                "sampled",
                "found",
                "needed",
                "unfound",
                "unfound_high",
            )
            spot = replace(spot, **{n: getattr(spot, n) + getattr(other, n) for n in counts})
        pools[spot.description] = spot
    return sorted(pools.values(), key=lambda spot: (-spot.needed, -spot.documents))


def still_to_sample(spots: Sequence[BlindSpot]) -> list[str]:
    waiting = [spot for spot in pooled(spots) if spot.needed]
    parts = [
        f"{spot.needed:,} of the {spot.unread:,} {spot.description}"
        for spot in waiting[:_MOST_NAMED]
    ]
    if others := sum(spot.needed for spot in waiting[_MOST_NAMED:]):
        parts.append(counted(others, "other"))
    return [
        f"The ranking says little about some unread documents, so these come next: "
        f"{'; '.join(parts)}."
    ]


def after_sampling(spots: Sequence[BlindSpot]) -> list[str]:
    return [f"{counted(len(pools), 'blind spot')} checked."] if (pools := pooled(spots)) else []
