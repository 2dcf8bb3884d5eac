"""What the flow diagram says. Its boxes and wording are those of Page et al. (2021)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tartui.model.document import Decision
from tartui.model.search import SearchKind
from tartui.report.prisma.census import Arm, Census, Fate
from tartui.report.prisma.counts import (
    ASSESSED,
    DUPLICATES,
    NEVER_READ,
    PENDING_RECORDS,
    PENDING_REPORTS,
    SCREENED,
    SOUGHT,
    BoxCounts,
)

CREDIT = "Template: Page MJ, et al. BMJ 2021;372:n71. doi:10.1136/bmj.n71 (CC BY 4.0)."
_BY_AUTOMATION = {
    Fate.LEFT_BY_STOP: "Left unread at the stopping rule",
    Fate.MACHINE_EXCLUDED: "Excluded by the classifier",
}
_OTHER_REASONS = {
    Fate.OUTSIDE_LIMIT: "Outside the review's limit",
    Fate.NO_TEXT: "Without readable text",
}
_WAITING = {
    Fate.UNREAD: "Not yet read",
    Fate.MACHINE_INCLUDED: "Included by the classifier, not yet read",
    Fate.AWAITING: "Awaiting a further vote",
    Fate.CONFLICT: "In conflict",
    Fate.REPORT_UNREAD: "Not yet read",
    Fate.REPORT_AWAITING: "Awaiting a further vote",
    Fate.REPORT_CONFLICT: "In conflict",
}
_WHY_UNREAD = _BY_AUTOMATION | _OTHER_REASONS | _WAITING
_AUTOMATION_NOTE = (
    "*No reviewer read these records. Under “Records excluded”, the automation tool (tartui) "
    "excluded none."
)
_MOST_SEARCHES, _MOST_FILES = 60, 8


class Statement(NamedTuple):
    """One with a greater `depth` is a part of the one above it."""

    words: str
    n: int | None = None
    depth: int = 0


Wording = list[Statement]  # of one box


class Sieve(NamedTuple):
    """A box of the main flow, and beside it what goes no further."""

    main: Wording
    aside: Wording


class Lane(NamedTuple):
    """The lanes of a diagram have as many `sieves` each, and None where one is passed over."""

    title: str
    sieves: list[Sieve | None]


@dataclass
class FlowDiagram:
    title: str
    lanes: list[Lane]
    included: Wording
    previous: Wording = field(default_factory=list)  # these two in an updated review only
    total: Wording = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def prisma_diagram(census: Census) -> FlowDiagram:
    """An updated review shows its last round, and what the earlier ones included."""
    *earlier, last = census.rounds
    new = "new " if earlier else ""
    databases, other = (BoxCounts(census, [last], arm) for arm in Arm)
    title = f"Identification of {new}studies via"
    lanes = [Lane(f"{title} databases and registers", list(_database_sieves(databases)))]
    if other.sources:
        lanes.append(Lane(f"{title} other methods", _other_sieves(other)))
    whole, latest = BoxCounts(census), BoxCounts(census, [last])
    included = [
        Statement("Studies included in review", len(whole.studies)),
        Statement("Reports of included studies", whole.of(Fate.INCLUDED)),
    ]
    diagram = FlowDiagram("PRISMA 2020 flow diagram", lanes, included)
    if earlier:
        _add_previous(diagram, census, BoxCounts(census, earlier), latest)
    if latest.of(*_BY_AUTOMATION):
        diagram.notes.append(_AUTOMATION_NOTE)
    if whole.of(*PENDING_RECORDS, *PENDING_REPORTS):
        diagram.notes.append("This review is unfinished, so its counts will change.")
    diagram.notes.append(CREDIT)
    return diagram


def _add_previous(diagram: FlowDiagram, census: Census, old: BoxCounts, new: BoxCounts) -> None:
    """A new report may belong to a study that was included before."""
    whole, reports = BoxCounts(census), old.of(Fate.INCLUDED)
    of_old_studies = sum(map(len, old.studies)) - reports
    diagram.previous = [
        Statement("Studies included in previous version of review", len(old.studies)),
        Statement("Reports of studies included in previous version of review", reports),
        *_if_any("Records of that version still to be screened", old.of(*PENDING_RECORDS)),
        *_if_any("Reports of that version still to be assessed", old.of(*PENDING_REPORTS)),
    ]
    diagram.included = [
        Statement("New studies included in review", len(whole.studies) - len(old.studies)),
        Statement("Reports of new included studies", new.of(Fate.INCLUDED) - of_old_studies),
        *_if_any("New reports of previously included studies", of_old_studies),
    ]
    diagram.total = [
        Statement("Total studies included in review", len(whole.studies)),
        Statement("Reports of total included studies", whole.of(Fate.INCLUDED)),
    ]


def _database_sieves(counts: BoxCounts) -> list[Sieve]:
    identified = [Statement("Records identified from:")]
    for heading, kind in (("Databases", SearchKind.DATABASE), ("Registers", SearchKind.REGISTER)):
        named = counts.identified(kind)
        identified += [Statement(heading, sum(named.values()), 1), *_listed(_few(named), 2)]
    removed = [*_removed(counts), *_waiting("Records still to be screened", counts)]
    return [Sieve(identified, removed), _screening(counts), *_full_text_sieves(counts)]


def _other_sieves(counts: BoxCounts) -> list[Sieve | None]:
    """The template goes from identified to sought. What was lost between must show to add up."""
    identified = [Statement("Records identified from:"), *_listed(_few(counts.identified()), 1)]
    heading, *parts = _removed(counts)
    parts = [part for part in parts if part.n]
    removed = [heading, *parts] if parts else []
    removed += _waiting("Records still to be screened", counts)
    screening = _screening(counts) if counts.of(Fate.EXCLUDED) else None
    return [Sieve(identified, removed), screening, *_full_text_sieves(counts)]


def _removed(counts: BoxCounts) -> Wording:
    automatic = counts.of(*_BY_AUTOMATION)
    mark = "*" if automatic else ""
    return [
        Statement("Records removed before screening:"),
        Statement("Duplicate records removed", counts.of(*DUPLICATES), 1),
        *_if_any("Of these, found in an earlier round", counts.of(Fate.KNOWN), 2),
        Statement(f"Records marked as ineligible by automation tools{mark}", automatic, 1),
        *_parts(counts, _BY_AUTOMATION, 2),
        Statement("Records removed for other reasons", counts.of(*_OTHER_REASONS), 1),
        *_parts(counts, _OTHER_REASONS, 2),
    ]


def _screening(counts: BoxCounts) -> Sieve:
    return Sieve(
        [Statement("Records screened", counts.of(*SCREENED))],
        [Statement("Records excluded", counts.of(Fate.EXCLUDED))],
    )


def _full_text_sieves(counts: BoxCounts) -> list[Sieve]:
    missing = Statement("Reports not retrieved", counts.of(Fate.NOT_RETRIEVED))
    excluded = Statement("Reports excluded", counts.of(Fate.REPORT_EXCLUDED))
    return [
        Sieve(
            [Statement("Reports sought for retrieval", counts.of(*SOUGHT))],
            [missing, *_waiting("Reports still to be assessed", counts, PENDING_REPORTS)],
        ),
        Sieve(
            [Statement("Reports assessed for eligibility", counts.of(*ASSESSED))],
            [excluded, *_listed(counts.reasons(Fate.REPORT_EXCLUDED), 1)],
        ),
    ]


def plain_diagram(census: Census, unit: str) -> FlowDiagram:
    """For pages, mail and news, which have no full-text stage and no databases."""
    counts, units = BoxCounts(census), f"{unit.capitalize()}s"
    machine = {Fate.MACHINE_EXCLUDED: "Not relevant", Fate.MACHINE_INCLUDED: "Relevant"}
    undecided = (Fate.AWAITING, Fate.CONFLICT)
    screened = counts.of(*SCREENED, *undecided)
    passed = [census.screening.of(row) for row, lot in census.read.items() if lot.fate in SOUGHT]
    maybe = sum(outcome.decision is Decision.MAYBE for outcome in passed)
    identified = [Statement(f"{units} identified", counts.of(*Fate))]
    identified += _listed(_few(counts.identified(), _MOST_FILES), 1)
    unread = [
        Statement("Duplicates removed", counts.of(*DUPLICATES)),
        Statement("Not read", counts.of(*NEVER_READ)),
        *_parts(counts, {fate: _WHY_UNREAD[fate] for fate in NEVER_READ}, 1),
        *_if_any("Decided by machine, read by nobody", counts.of(*machine)),
        *_parts(counts, machine, 1),
    ]
    excluded = [Statement("Judged not relevant", counts.of(Fate.EXCLUDED))]
    if any(lot.reason for lot in census.read.values()):
        excluded += _listed(counts.reasons(Fate.EXCLUDED), 1)
    excluded += [*_if_any("Maybe", maybe), *_waiting("Undecided", counts, undecided)]
    sieves = [
        Sieve(identified, unread),
        Sieve([Statement(f"{units} screened", screened)], excluded),
    ]
    lane = Lane(f"Review of {unit}s", list(sieves))
    return FlowDiagram(
        f"Flow of {unit}s", [lane], [Statement("Judged relevant", len(passed) - maybe)]
    )


def _few(counts: dict[str, int], most: int = _MOST_SEARCHES) -> dict[str, int]:
    """A folder may bring thousands of files, each a source."""
    pairs = list(counts.items())
    if len(rest := pairs[most:]) < 2:
        return counts
    return dict(pairs[:most]) | {f"{len(rest):,} other sources": sum(n for _, n in rest)}


def _waiting(words: str, counts: BoxCounts, fates: tuple[Fate, ...] = PENDING_RECORDS) -> Wording:
    parts = _parts(counts, {fate: _WAITING[fate] for fate in fates}, 1)
    return [*_if_any(words, counts.of(*fates)), *parts]


def _parts(counts: BoxCounts, names: Mapping[Fate, str], depth: int) -> Wording:
    return _listed({words: n for fate, words in names.items() if (n := counts.of(fate))}, depth)


def _listed(counts: Mapping[str, int], depth: int) -> Wording:
    return [Statement(words, count, depth) for words, count in counts.items()]


def _if_any(words: str, count: int, depth: int = 0) -> Wording:
    return [Statement(words, count, depth)] if count else []
