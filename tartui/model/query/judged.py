"""The fields tag: and label:, which a reviewer's own view of the ledger answers."""

from typing import NamedTuple

from tartui.model.document import Decision
from tartui.model.ledger.view import LedgerView
from tartui.model.query.tree import QueryError, Term

_UNREAD = "unread"
_SPELLINGS = {
    Decision.RELEVANT: "1 yes y true include included",
    Decision.IRRELEVANT: "0 no n false exclude excluded not not-relevant",
    Decision.MAYBE: "",
    Decision.UNAVAILABLE: "",
    _UNREAD: "none unlabelled unlabeled",
}
_LABELS = {word: label for label, words in _SPELLINGS.items() for word in (label, *words.split())}


class NamedRows(NamedTuple):
    rows: list[int]
    all_others: bool = False  # whether it is these that are not meant


def judged_rows(ledger: LedgerView, term: Term) -> NamedRows:
    """A duplicate has the label and the tags of its group."""
    wanted = term.text.casefold()
    entries = {row: entry for row in ledger.rows() if (entry := ledger.latest(row))}
    label = None
    if term.field == "tag":
        start = (wanted := wanted.lstrip("#")).removesuffix("*")
        fits = str.__eq__ if start == wanted else str.startswith
        heads = {
            row
            for row, entry in entries.items()
            if any(fits(tag.casefold().lstrip("#"), start) for tag in entry.tags)
        }
    elif (label := _LABELS.get(wanted.replace(" ", "-"))) is None:
        raise QueryError(f"no label '{term.text[:60]}'. Choose {', '.join(_SPELLINGS)}", term.at)
    else:
        heads = {r for r, e in entries.items() if e.decision and label in (e.decision, _UNREAD)}
    copies = (row for row in ledger.copies if ledger.head(row) in heads)
    return NamedRows([*heads, *copies], label == _UNREAD)
