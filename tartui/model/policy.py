"""Which labels and notes stand on a document, for the team and for one person.

Every answer follows from the set of entries. Neither the order in which they arrived nor a clock
decides anything, so copies that hold the same entries agree.

`entries` are a document's entries that are not undone. `person` is a name in folded case, or None
for the team.
"""

from collections.abc import Sequence

from tartui.documents import Decision, Origin
from tartui.model.entry import Entry
from tartui.model.lineage import Lineage


def sees(lineage: Lineage, person: str | None, entry: Entry) -> bool:
    return person is None or lineage.owns(person, entry) or entry.shared


def labels(lineage: Lineage, person: str | None, entries: Sequence[Entry]) -> list[Entry]:
    """The labels that count. Any person's label overrules an import.

    For one person, a vote of their own that no settlement has replaced comes before all else.
    """
    seen = [entry for entry in entries if entry.decision and sees(lineage, person, entry)]
    found = lineage.current([entry for entry in seen if entry.origin is not Origin.IMPORTED])
    if person and (own := [e for e in found if e.is_vote and lineage.owns(person, e)]):
        return _as_corrected(lineage, own, entries)
    return found or lineage.current(seen)


def _as_corrected(lineage: Lineage, own: list[Entry], entries: Sequence[Entry]) -> list[Entry]:
    """A vote from before two people parted is also the other's to correct."""
    current = votes(lineage, entries)
    ids = {entry.id for entry in own}
    kept = [vote for vote in current if vote.id in ids]
    return kept or [vote for vote in current if ids & lineage.replaced_by([vote])]


def votes(lineage: Lineage, entries: Sequence[Entry]) -> list[Entry]:
    """People's last votes, whatever was settled since."""
    return lineage.current([entry for entry in entries if entry.is_vote])


def own_votes(lineage: Lineage, person: str, entries: Sequence[Entry]) -> list[Entry]:
    """More than one if the person voted in two copies, or on two duplicates."""
    return votes(lineage, [entry for entry in entries if lineage.owns(person, entry)])


def outcome(said: Sequence[Entry]) -> Decision | None:
    """The decision on which the labels agree, and a maybe while they differ."""
    decisions = {entry.decision for entry in said}
    return Decision.MAYBE if len(decisions) > 1 else next(iter(decisions), None)


def machine_outcome(lineage: Lineage, entries: Sequence[Entry]) -> Decision | None:
    """Where the models of two copies differ, the document is kept."""
    decisions = {entry.decision for entry in lineage.current(entries)}
    return next((d for d in (Decision.RELEVANT, Decision.IRRELEVANT) if d in decisions), None)


def notes(lineage: Lineage, person: str | None, entries: Sequence[Entry]) -> list[Entry]:
    """The entries whose note and tags stand. An import replaces only those of its own record."""
    seen = [
        entry
        for entry in entries
        if (entry.note or entry.tags or entry.origin is Origin.NOTED)
        and sees(lineage, person, entry)
    ]
    written = lineage.current([e for e in seen if e.origin is Origin.NOTED], Origin.NOTED)
    others = [entry for entry in seen if entry.origin is not Origin.NOTED]
    edited = lineage.replaced_by(written, Origin.NOTED)
    read_again = {(e.row, n) for e in others if e.origin is Origin.IMPORTED for n in e.replaces}
    return written + [e for e in others if e.id not in edited and (e.row, e.id) not in read_again]


def joined(annotations: Sequence[Entry]) -> tuple[str, tuple[str, ...]]:
    """One note and one list of tags. The notes of several people are signed."""
    ordered = sorted(annotations, key=lambda entry: (entry.time, entry.note, entry.tags, entry.key))
    authors = {
        entry.note: entry.origin if entry.origin is Origin.IMPORTED else entry.reviewer
        for entry in ordered
        if entry.note
    }
    signed = len(set(authors.values())) > 1
    texts = sorted(f"{name}: {note}" for note, name in authors.items()) if signed else authors
    return "; ".join(texts), tuple(dict.fromkeys(tag for entry in ordered for tag in entry.tags))


def to_replace(lineage: Lineage, new: Entry, entries: Sequence[Entry]) -> list[Entry]:
    """What a new entry replaces: what its maker has before them, and has the say over."""
    person = new.reviewer.casefold()
    match new.origin:
        case Origin.NOTED:
            return notes(lineage, person, entries)
        case Origin.MACHINE:
            return lineage.current(entries)
        case Origin.IMPORTED:
            imports = [entry for entry in entries if entry.origin is Origin.IMPORTED]
            overruled = labels(lineage, None, imports) if new.decision else []
            return overruled + [entry for entry in imports if entry.row == new.row]
    if new.decision is None:
        return []
    if new.origin is Origin.RESOLVED or new.public:
        return labels(lineage, None, [e for e in entries if e.origin is not Origin.IMPORTED])
    shown = [entry for entry in labels(lineage, person, entries) if not entry.shared]
    return shown + own_votes(lineage, person, entries)
