"""Which labels and notes stand on a document, for the team and for one person.

Every answer follows from the set of entries. Neither the order in which they arrived nor a clock
decides anything, so copies that hold the same entries agree.

`entries` are a document's entries that are not undone. `person` is a name in folded case, or None
for the team.
"""

from collections.abc import Sequence
from operator import attrgetter

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.lineage import Lineage, Step

_LABELS: Step = attrgetter("replaces")
_NOTES: Step = attrgetter("rewrites")
_IMPORTED = Origin.IMPORTED  # an enum is slow to look into


def _among_votes(entry: Entry) -> tuple[int, ...]:
    return entry.replaces if entry.replaces and entry.is_vote else ()


def sees(lineage: Lineage, person: str, entry: Entry) -> bool:
    return lineage.owns(person, entry) or entry.shared


def _seen(lineage: Lineage, person: str | None, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if sees(lineage, person, entry)] if person else entries


def labels(lineage: Lineage, person: str | None, entries: Sequence[Entry]) -> list[Entry]:
    """The labels that count. Any person's label overrules an import.

    For one person, a vote of their own that no settlement has replaced comes before all else.
    """
    seen = _seen(lineage, person, [entry for entry in entries if entry.decision])
    found = lineage.current([entry for entry in seen if entry.origin is not _IMPORTED], _LABELS)
    if person and (own := [e for e in found if e.is_vote and lineage.owns(person, e)]):
        return _as_corrected(lineage, own, entries)
    return found or lineage.current(seen, _LABELS)


def _as_corrected(lineage: Lineage, own: list[Entry], entries: Sequence[Entry]) -> list[Entry]:
    """A vote from before two people parted is also the other's to correct."""
    current = votes(lineage, entries)
    ids = {entry.id for entry in own}
    kept = [vote for vote in current if vote.id in ids]
    return kept or [vote for vote in current if ids & lineage.replaced_by([vote], _among_votes)]


def votes(lineage: Lineage, entries: Sequence[Entry]) -> list[Entry]:
    """People's last votes, whatever was settled since."""
    return lineage.current([entry for entry in entries if entry.is_vote], _among_votes)


def outcome(said: Sequence[Entry]) -> Decision | None:
    """The decision on which the labels agree, and a maybe while they differ."""
    return Decision.MAYBE if differ(said) else said[0].decision if said else None


def differ(said: Sequence[Entry]) -> bool:
    return len(said) > 1 and len({entry.opinion for entry in said}) > 1


def machine_outcome(lineage: Lineage, entries: Sequence[Entry]) -> Decision | None:
    """Where the models of two copies differ, the document is kept."""
    decisions = {entry.decision for entry in lineage.current(list(entries), _LABELS)}
    return next((d for d in (Decision.RELEVANT, Decision.IRRELEVANT) if d in decisions), None)


def notes(lineage: Lineage, person: str | None, entries: Sequence[Entry]) -> list[Entry]:
    """The entries whose note and tags stand, even if those are empty."""
    annotating = [entry for entry in entries if entry.note or entry.tags or entry.rewrites]
    return annotating and lineage.current(_seen(lineage, person, annotating), _NOTES)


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
    """The labels that a new entry replaces: those that its maker has before them and may change."""
    if new.origin is Origin.MACHINE:
        return lineage.current(list(entries), _LABELS)
    if new.decision is None:
        return []
    if new.origin is Origin.IMPORTED:
        return labels(lineage, None, [e for e in entries if e.origin is Origin.IMPORTED])
    if new.origin is Origin.RESOLVED or new.public:
        return labels(lineage, None, [e for e in entries if e.origin is not Origin.IMPORTED])
    person = new.reviewer.casefold()
    shown = [entry for entry in labels(lineage, person, entries) if not entry.shared]
    return shown + votes(lineage, [entry for entry in entries if lineage.owns(person, entry)])


def to_rewrite(lineage: Lineage, new: Entry, entries: Sequence[Entry]) -> list[Entry]:
    """A note replaces those that its maker saw, and an imported one those of the same record."""
    if new.origin is Origin.NOTED:
        return notes(lineage, new.reviewer.casefold(), entries)
    if new.origin is Origin.IMPORTED and (new.note or new.tags):
        earlier = [e for e in entries if e.row == new.row and e.origin is Origin.IMPORTED]
        return notes(lineage, None, earlier)
    return []
