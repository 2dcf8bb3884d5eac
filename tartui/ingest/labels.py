"""Cells of a label column as decisions."""

import re
from collections import Counter
from collections.abc import Sequence

from tartui.documents import Decision
from tartui.lists import holds_any, spelling, split_list
from tartui.text import counted

_SPELLINGS = {
    Decision.RELEVANT: "1,yes,y,true,t,include,included,in,relevant,responsive,ja,oui,sí,"
    "wahr,vrai,verdadero",
    Decision.IRRELEVANT: "0,no,n,false,f,exclude,excluded,out,irrelevant,not relevant,"
    "non relevant,nonrelevant,not responsive,non responsive,not included,nein,non,nee,"
    "falsch,faux,falso",
    Decision.MAYBE: "maybe,unsure,unclear,uncertain,?",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split(",")}
_NO_LABEL = {"", "na", "n/a", "nan", "null", "none", "unread", "unlabelled", "unlabeled", "-"}


def meaning_of(cell: str) -> Decision | None:
    return _MEANINGS.get(cell) or _MEANINGS.get(spelling(cell)) if cell else None


def labels_by_value(cells: Sequence[str], relevant: Sequence[str]) -> list[Decision | None]:
    """Relevant where a cell is or lists one of the values, irrelevant elsewhere.

    In a column of topics an empty cell is a document with none of them. In a column of plain
    labels it is an unlabelled document, and "not relevant" is no list that holds "relevant".
    """
    distinct = set(cells)
    plain = all(spelling(c) in _MEANINGS or spelling(c) in {*_NO_LABEL, "-1"} for c in distinct)
    spaced = not plain and not any(len(split_list(cell)) > 1 for cell in distinct)
    meanings: dict[str, Decision | None] = {}
    for cell in distinct:
        negated = spelling(cell).startswith(("not ", "non ", "no "))
        hit = holds_any(cell, relevant, spaced and not negated)
        unlabelled = plain and spelling(cell) in _NO_LABEL
        meanings[cell] = Decision.RELEVANT if hit else None if unlabelled else Decision.IRRELEVANT
    return [meanings[cell] for cell in cells]


def clear_labels(cells: Sequence[str], column: str) -> tuple[list[Decision | None], list[str]]:
    """The labels whose meaning is beyond doubt, and notes on the rest."""
    spellings = {cell: spelling(cell) for cell in set(cells)}
    tally = Counter(spellings[cell] for cell in cells if spellings[cell] not in _NO_LABEL)
    unclear = {word: count for word, count in tally.items() if word not in _MEANINGS}
    examples = ", ".join(f"'{word[:30]}'" for word in list(unclear)[:3])
    # ASReview writes -1 for "unlabelled". Other numbers make a scale, in which 1 may mean anything.
    strange = {word: count for word, count in unclear.items() if word != "-1"}
    scale = any(re.fullmatch(r"-?\d+([.,]\d+)?", word) for word in strange)
    if scale or 2 * sum(strange.values()) > tally.total():
        note = (
            f"column '{column}' holds {examples}, not clear labels, and is kept as a field "
            f"(to use it: --label-column '{column}' --relevant VALUE)"
        )
        return [None] * len(cells), [note]
    notes = []
    if unclear:
        notes.append(
            f"{counted(sum(unclear.values()), 'record')} with {examples} in column '{column}' "
            "left unlabelled (if that means irrelevant, name the relevant value with --relevant)"
        )
    return [_MEANINGS.get(spellings[cell]) for cell in cells], notes
