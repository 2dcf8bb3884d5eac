"""The time that people spent, from the gaps between their entries, and its cost."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tartui.model.document import Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry, standing
from tartui.model.text import one_line
from tartui.report.screening import Screening

LONGEST_GAP = 300  # seconds; a longer one is a break, and is dropped whole
EVERYONE = ""


@dataclass(frozen=True)
class Effort:
    """One person's work on the review, or on its validation. `cost` is None without a rate.

    `documents` have a standing vote or answer of theirs, and count once at each stage. `untimed`
    labels followed a break, as a sitting's first one does and all those of a sheet.
    """

    reviewer: str
    validating: bool
    documents: int
    seconds: float
    rate: float | None
    cost: float | None
    settled: int
    untimed: int


def parse_rates(typed: Sequence[str]) -> dict[str, float]:
    """Hourly rates by name, from "120" for everyone or "ann=120"."""
    rates: dict[str, float] = {}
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
        if rates.setdefault(one_line(name).casefold(), rate) != rate:
            raise TartuiError(f"--rate {text}: another rate was given for {name or 'everyone'}")
    return rates


def efforts(
    entries: Sequence[Entry],
    elsewhere: Sequence[Entry],
    stages: Sequence[Screening],
    rates: Mapping[str, float],
) -> list[Effort]:
    """`elsewhere` are the other topics' entries: the time that led up to them is not this one's.

    Undoing and undone entries took time too; imports and the machine's decisions took none.
    """
    work: defaultdict[tuple[bool, str], list[Entry]] = defaultdict(list)
    for entry in filter(_is_work, entries):
        work[entry.origin is Origin.VALIDATION, entry.reviewer].append(entry)
    names = {name.casefold(): name for _, name in work}
    if unknown := [name for name in rates if name != EVERYONE and name.casefold() not in names]:
        listed = ", ".join(names.values()) or "none yet"
        raise TartuiError(f"a rate for '{unknown[0]}', who is no reviewer. Reviewers: {listed}")
    hourly = {name.casefold(): rate for name, rate in rates.items()}
    gaps = _gaps(filter(_is_work, [*entries, *elsewhere]))
    found = []
    for (validating, name), own in sorted(work.items()):
        # Several answers at one moment came on a sheet, which was filled in elsewhere.
        moments = Counter(entry.time for entry in own)
        timed = {
            time: gaps[name, time]
            for time, count in moments.items()
            if (name, time) in gaps and not (validating and count > 1)
        }
        seconds = math.fsum(timed.values())
        rate = hourly.get(name.casefold(), hourly.get(EVERYONE))
        cost = None if rate is None else rate * seconds / 3600
        untimed = sum(1 for entry in own if entry.decision and entry.time not in timed)
        documents = sum(stage.by_reviewer[name] for stage in stages)
        settled = sum(stage.by_settler[name] for stage in stages)
        if validating:
            documents, settled = len({(entry.batch, entry.row) for entry in standing(own)}), 0
        found.append(Effort(name, validating, documents, seconds, rate, cost, settled, untimed))
    return found


def _is_work(entry: Entry) -> bool:
    return entry.origin not in (Origin.IMPORTED, Origin.MACHINE)


def _gaps(entries: Iterable[Entry]) -> dict[tuple[str, str], float]:
    """By person and time, the seconds since their last entry, unless that was a break."""
    moments = sorted({(entry.reviewer, entry.time): entry.seconds for entry in entries}.items())
    return {
        moment: later - earlier
        for (before, earlier), (moment, later) in pairwise(moments)
        if before[0] == moment[0] and later - earlier <= LONGEST_GAP
    }
