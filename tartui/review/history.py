"""What a reviewer has labelled or noted, newest first, narrowed by label, reason and text."""

from collections.abc import Callable

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.review.labelling import Labelling
from tartui.review.tally import IRRELEVANT, MAYBE, RELEVANT, UNAVAILABLE, UNREAD, Tally

ALL, EXCLUDED, BY_MACHINE = "all", "not relevant", "decided by machine"
_FILTERS: dict[str, Callable[[Tally], Mask]] = {
    ALL: lambda tally: (tally.codes != UNREAD) | tally.annotated,
    "relevant": lambda tally: tally.codes == RELEVANT,
    EXCLUDED: lambda tally: tally.codes == IRRELEVANT,
    "maybe": lambda tally: tally.codes == MAYBE,
    "unavailable": lambda tally: tally.codes == UNAVAILABLE,
    "with notes or tags": lambda tally: tally.annotated,
    BY_MACHINE: lambda tally: tally.by_machine(RELEVANT) | tally.by_machine(IRRELEVANT),
}


def filter_names(review: Labelling) -> list[str]:
    """Those that make sense in this review."""
    unused = {"maybe" if review.stage is Stage.FULL_TEXT else "unavailable"}
    if not _FILTERS[BY_MACHINE](review.tally).any():
        unused.add(BY_MACHINE)
    return [name for name in _FILTERS if name not in unused]


def reasons_given(review: Labelling) -> set[str]:
    """With "" if an exclusion has none."""
    return review.tally.reasons_among(_FILTERS[EXCLUDED](review.tally))


def history_rows(review: Labelling, name: str, reason: str | None = None) -> Ints:
    """Of the machine's decisions, the relevant come first."""
    tally = review.tally
    chosen = _FILTERS[name](tally)
    if review.stage is Stage.FULL_TEXT:  # without those that screening has excluded since
        chosen = chosen & tally.in_scope
    if reason is not None:
        chosen = chosen & tally.with_reason(reason)
    if name != BY_MACHINE:
        return tally.newest_first(chosen)
    kinds = (chosen & tally.by_machine(code) for code in (RELEVANT, IRRELEVANT))
    return np.concatenate([tally.newest_first(kind)[::-1] for kind in kinds])


def among_hits(review: Labelling, rows: Ints, hits: Ints) -> Mask:
    """For each of these heads, whether it or a copy is a hit."""
    found = np.zeros(review.size, bool)
    found[hits] = True
    copies = np.array([row for row in review.ledger.copies if row < review.size], int)
    found[list(map(review.ledger.head, copies[found[copies]].tolist()))] = True
    return found[rows]


def mentioning(review: Labelling, rows: Ints, typed: str) -> Mask:
    """For each, whether its note, reason or tags hold the text, or its reviewer has that name."""
    needle = typed.strip().lstrip("#").casefold()

    def mentions(entry: Entry | None) -> bool:
        if entry is None:
            return False
        written = entry.note or entry.reason or entry.tags
        if written and needle in " ".join([entry.note, entry.reason, *entry.tags]).casefold():
            return True
        return needle == entry.reviewer.casefold()

    return np.fromiter(map(mentions, map(review.ledger.latest, rows.tolist())), bool, len(rows))
