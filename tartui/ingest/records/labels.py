"""Cells of a label column as decisions, and an account of what became what."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from tartui.ingest.records.label_words import (
    ABSTRACKR,
    EPPI_REVIEWER,
    Meanings,
    certain_meanings,
    likely_meanings,
    meaning_of,
    word_of,
)
from tartui.model.document import Decision
from tartui.model.lists import holds_any, split_list
from tartui.model.text import counted, one_line

_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# A "yes" under such a name is no vote for the record. A cell that says "include" is.
_EXCLUDING = re.compile(r"(is )?(exclu|reject|irrelevant|ineligible|not )(?!.*(inclu|accept))")
_SAYS_WHICH = re.compile("clu|relevant|eligible|accept|reject")
_FEW_VALUES = 4  # a column with more that mean no decision is one of topics
_EXAMPLES = 3
_OUTCOMES = {
    Decision.RELEVANT: "relevant",
    Decision.IRRELEVANT: "irrelevant",
    Decision.MAYBE: "maybe",
    None: "left unread",
}


def column_labels(
    cells: Sequence[str], column: str, header: Collection[str] = (), relevant: Sequence[str] = ()
) -> tuple[list[Decision | None], list[str]]:
    """A label or None for each cell, and notes. The header tells which tool wrote the column.

    Without `relevant` values, only the cells whose meaning is beyond doubt are labels.
    """
    tally = Counter(cells)
    words = {cell: word_of(cell) for cell in tally}
    codes = _codes(column, header, {*words.values()}, relevant)
    known = {"": None} | likely_meanings({*words.values()}) | codes
    if relevant:
        meanings = _by_value(words, known, relevant)
        notes = [_account(column, tally, meanings)]
        if Decision.RELEVANT not in meanings.values():
            notes.append(f"no cell of column '{column}' holds {_examples(relevant)}")
        return [meanings[cell] for cell in cells], notes
    meanings = {cell: known.get(word) for cell, word in words.items()}
    strange = [cell for cell in tally if words[cell] not in known]
    if strange and _is_no_label_column(tally, meanings, strange):
        return [None] * len(cells), [
            f"column '{column}' holds {_examples(strange)}, not clear labels, and is kept as a "
            f"field (to use it: --label-column '{column}' --relevant VALUE)"
        ]
    if _EXCLUDING.match(word_of(column)) and not any(map(_SAYS_WHICH.search, words.values())):
        return [None] * len(cells), [
            f"column '{column}' seems to mark what is irrelevant, and is kept as a field "
            f"(to use it, name the value of the relevant records, as in --relevant no)"
        ]
    notes = []
    if codes or any(cell and meanings[cell] in (None, Decision.MAYBE) for cell in tally):
        notes.append(_account(column, tally, meanings))
    if "-1" in words.values() and known["-1"] is None and "0" not in words.values():
        notes.append("if -1 means irrelevant, add the file with --relevant 1")
    return [meanings[cell] for cell in cells], notes


def _codes(
    column: str, header: Collection[str], words: set[str], relevant: Sequence[str]
) -> Meanings:
    """What the words mean to the tool that wrote them, where tools differ."""
    name = column.casefold()
    if words <= {*ABSTRACKR, ""} and (
        "(internal) id" in header or "abstrackr" in name or (name == "consensus" and "-1" in words)
    ):
        return ABSTRACKR
    if column == "Included" and "ShortTitle" in header and words <= {*EPPI_REVIEWER, ""}:
        return EPPI_REVIEWER
    if "-1" not in words:
        return {}
    # ASReview writes -1 for "unlabelled", but 1 and -1 may also be the two classes.
    two_classes = relevant and "0" not in words and not name.startswith("asreview")
    return {"-1": Decision.IRRELEVANT if two_classes else None}


def _is_no_label_column(tally: Counter[str], meanings: Meanings, strange: list[str]) -> bool:
    """Other numbers make a scale, in which 1 may mean anything."""
    decided = sum(tally[cell] for cell in tally if meanings[cell])
    return (
        any(_NUMBER.fullmatch(cell) for cell in strange)
        or sum(tally[cell] for cell in strange) > decided
        or {*meanings.values()} <= {None, Decision.MAYBE}
    )


def _by_value(words: dict[str, str], known: Meanings, relevant: Sequence[str]) -> Meanings:
    """Relevant where a cell is or lists one of the values; irrelevant where it says otherwise.

    In a column of topics, an empty cell is a document with none of them.
    """
    others = {*words.values()} - known.keys()
    named = [*likely_meanings({*map(word_of, relevant)}).values()]
    of_decisions = all(map(_NUMBER.fullmatch, others)) or Decision.RELEVANT in named
    of_decisions |= any(f"{no} {word_of(v)}" in others for no in ("not", "non") for v in relevant)
    if not of_decisions:
        certain = certain_meanings({*words.values()})
        if len(others) > _FEW_VALUES:
            known = certain
        elif Decision.IRRELEVANT not in certain.values():
            known = {word: known[word] for word in known.keys() - {"", "none", "-"}}
    # Where the authors have a word for "irrelevant", they meant something else by the others.
    says_no = of_decisions and any(known.get(w) is Decision.IRRELEVANT for w in words.values())
    yes_is_yes = of_decisions and all(
        meaning_of(value) in (Decision.RELEVANT, Decision.MAYBE) for value in relevant
    )
    spaced = not any(len(split_list(cell)) > 1 for cell in words)
    meanings: Meanings = {}
    for cell, word in words.items():
        negated = word.startswith(("not ", "non ", "no "))
        if word in known:
            hit = word in map(word_of, relevant)
        else:
            hit = holds_any(cell, relevant, spaced and not negated)
        if hit or (yes_is_yes and known.get(word) is Decision.RELEVANT):
            meanings[cell] = Decision.RELEVANT
        elif word in known:
            undecided = known[word] in (None, Decision.MAYBE)
            meanings[cell] = known[word] if undecided else Decision.IRRELEVANT
        else:
            meanings[cell] = None if says_no and not word.isdigit() else Decision.IRRELEVANT
    return meanings


def _account(column: str, tally: Counter[str], meanings: Meanings) -> str:
    parts = []
    for meaning, outcome in _OUTCOMES.items():
        if cells := [cell for cell, _ in tally.most_common() if meanings[cell] is meaning]:
            parts.append(f"{sum(tally[cell] for cell in cells):,} {outcome} ({_examples(cells)})")
    return f"column '{column}': {', '.join(parts)}"


def _examples(cells: Sequence[str]) -> str:
    shown = ", ".join(f"'{one_line(cell[:30])}'" if cell else "empty" for cell in cells[:_EXAMPLES])
    more = len(cells) - _EXAMPLES
    return f"{shown} and {counted(more, 'other value')}" if more > 0 else shown
