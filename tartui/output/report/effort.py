"""The time that people spent, from the gaps between their entries, and its cost."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tartui.documents import Origin
from tartui.errors import TartuiError
from tartui.store.ledger import Entry
from tartui.text import one_line

LONGEST_GAP = 300  # seconds; a longer one is a break, and is dropped whole
EVERYONE = ""


@dataclass(frozen=True)
class Effort:
    """One person's work on the review, or on its validation. `cost` is None without a rate."""

    reviewer: str
    validating: bool
    documents: int
    seconds: float
    rate: float | None
    cost: float | None


def parse_rates(typed: Sequence[str]) -> dict[str, float]:
    """Hourly rates by name, from "120" for everyone or "ann=120"."""
    rates = {}
    for text in typed:
        name, _, amount = text.rpartition("=")
        whole, comma, rest = amount.strip().rpartition(",")
        if comma and len(rest) == 3 and rest.isdigit():
            raise TartuiError(f"--rate {text}: write {whole}{rest}, or {whole}.{rest} for decimals")
        try:
            rate = float(amount.replace(",", "."))
        except ValueError:
            rate = math.nan
        if not 0 <= rate < 1e12:
            raise TartuiError(
                f"--rate {text}: give a number such as 120 or ann=120, and its unit with --currency"
            )
        rates[one_line(name)] = rate
    return rates


def efforts(entries: Sequence[Entry], rates: Mapping[str, float]) -> list[Effort]:
    """Undoing and undone entries took time too; imports and the machine's decisions took none."""
    work: defaultdict[tuple[bool, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.origin not in (Origin.IMPORTED, Origin.MACHINE):
            work[entry.origin is Origin.VALIDATION, entry.reviewer].append(entry)
    names = {name.casefold(): name for _, name in work}
    if unknown := [name for name in rates if name != EVERYONE and name.casefold() not in names]:
        listed = ", ".join(names.values()) or "none yet"
        raise TartuiError(f"a rate for '{unknown[0]}', who is no reviewer. Reviewers: {listed}")
    by_name = {name.casefold(): rate for name, rate in rates.items()}
    found = []
    for (validating, name), own in sorted(work.items()):
        gaps = (later - earlier for earlier, later in pairwise(sorted(e.seconds for e in own)))
        seconds = sum(gap for gap in gaps if gap <= LONGEST_GAP)
        rate = by_name.get(name.casefold(), by_name.get(EVERYONE))
        cost = None if rate is None else rate * seconds / 3600
        documents = len({entry.row for entry in own if entry.decision})
        found.append(Effort(name, validating, documents, seconds, rate, cost))
    return found
