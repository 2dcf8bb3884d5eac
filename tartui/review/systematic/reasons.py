"""A topic's list of reasons to exclude. A label keeps its reason's words, never its number."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tartui.model.errors import TartuiError
from tartui.model.plan import Plan, distinct
from tartui.model.text import one_line
from tartui.review.labelling import Labelling
from tartui.store.ledger import reasons_given
from tartui.store.topics import load_topic

PICO_REASONS = (
    "Wrong population",
    "Wrong intervention",
    "Wrong comparator",
    "Wrong outcome",
    "Wrong study design",
    "Wrong setting",
    "Wrong publication type",
)


def stored_plan(review: Labelling) -> Plan:
    """With what a colleague in another window has changed since the review was opened."""
    return load_topic(review.project.database, review.topic.name).plan


def take_in_added_reasons(review: Labelling) -> None:
    """Those that a colleague put at the end. Other changes would give a key a new meaning."""
    plan, stored = review.topic.plan, stored_plan(review).reasons
    if stored[: len(plan.reasons)] == plan.reasons:
        review.topic.plan = replace(plan, reasons=stored)


def reasons_in_use(review: Labelling) -> set[str]:
    """Those that anybody has given at either stage, in today's wording."""
    given = reasons_given(review.project.database, review.topic.id)
    return set(map(stored_plan(review).wording, given))


def set_reasons(
    review: Labelling, reasons: str | Iterable[str], corrected: Mapping[str, str] | None = None
) -> None:
    """Records keep their reasons, unless `corrected` gives new words for the same meaning."""
    listed = distinct([reasons] if isinstance(reasons, str) else reasons)
    before = review.topic.plan
    with review.project.database.writing():
        plan = stored_plan(review)
        for old, new in (corrected or {}).items():
            plan = plan.correcting(old, new)
        for reason in listed:
            if (new := plan.wording(reason)).casefold() != reason.casefold():
                raise TartuiError(
                    f"“{reason}” was corrected to “{new}”, and still stands for it. "
                    "Word a different reason in another way"
                )
        review.agree(reasons=listed, corrections=plan.corrections)
    if any(review.topic.plan.wording(old) != old for old in [*before.reasons, *(corrected or ())]):
        review.reload()


def correct_reason(review: Labelling, old: str, new: str) -> None:
    """Reword a reason in the list and on every record that has it."""
    plan, new = stored_plan(review), one_line(new)
    old, known = plan.wording(one_line(old)), distinct([*plan.reasons, *reasons_in_use(review)])
    if old.casefold() not in map(str.casefold, known):
        raise TartuiError(f"no reason “{old}”. The topic's reasons: {'; '.join(known) or 'none'}")
    if not new:
        raise TartuiError(f"give the new wording of “{old}”")
    set_reasons(review, [new if each == old else each for each in plan.reasons], {old: new})
