"""Blind spots in sentences, for the screen, the advice and the report."""

from collections.abc import Sequence
from dataclasses import replace

from tartui.model.text import counted
from tartui.review.blind_spots.assessment import BlindSpot
from tartui.review.blind_spots.unsteered import HELD_BACK

PROBING, SAMPLING = "Blind spot check", "Your sample"  # the phases of such batches begin so
AHEAD = "Then comes a check of blind spots."
_LOOK = "To look for a missed subject, press U"
_LOOK_FROM_ANYWHERE = f"{_LOOK} in the review or run `tartui unread`."
_MOST_NAMED = 3


def why_shown(phase: str) -> str:
    """For the document of a batch in that phase."""
    if phase.startswith(SAMPLING):
        return f"{phase}. If one is relevant, others like it follow."
    if phase.endswith(HELD_BACK):
        return f"{phase}. Before a stop, the ranker chooses alone."
    return f"{phase}. The ranking says little about these, so some are read before a stop."


def pooled(spots: Sequence[BlindSpot]) -> list[BlindSpot]:
    """One for each description, such as all the other languages. Those with most to read lead."""
    pools: dict[str, BlindSpot] = {}
    for spot in spots:
        if other := pools.get(spot.description):
            counts = [name for name, value in vars(spot).items() if isinstance(value, int)]
            spot = replace(spot, **{n: getattr(spot, n) + getattr(other, n) for n in counts})
        pools[spot.description] = spot
    return sorted(pools.values(), key=lambda spot: (-spot.needed, -spot.documents))


def still_to_sample(spots: Sequence[BlindSpot]) -> str:
    waiting = [spot for spot in pooled(spots) if spot.needed]
    parts = [f"{s.needed:,} of the {s.unread:,} {s.description}" for s in waiting[:_MOST_NAMED]]
    if others := sum(spot.needed for spot in waiting[_MOST_NAMED:]):
        parts.append(counted(others, "other"))
    listed = "; ".join(parts)
    return f"The ranking says little about some unread documents, so these come next: {listed}."


def at_the_stop(spots: Sequence[BlindSpot]) -> str:
    checked = f"{counted(len(pooled(spots)), 'blind spot')} checked. " if spots else ""
    return checked + _LOOK_FROM_ANYWHERE


def on_screen(advice: str) -> str:
    """Where a key will do, it names no command."""
    return advice.replace(_LOOK_FROM_ANYWHERE, f"{_LOOK}.")


def checked_lines(spots: Sequence[BlindSpot], unit: str = "document") -> list[str]:
    return [
        f"{counted(spot.documents, unit)} {spot.description}: "
        f"{spot.documents - spot.unread:,} read, {spot.found:,} relevant"
        for spot in pooled(spots)
    ]
