"""Colours, marks and highlighting. Each meaning has a shape too, for terminals without colour."""

from collections.abc import Mapping

from rich.text import Text

from tartui.features.words import phrases_in, term_of, terms_in, word_spans
from tartui.model.document import Decision
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.model.text import one_line
from tartui.ui.word_lists import WordLists

NARROW_BELOW = 100  # columns; the side panels then fold away
_SEARCHED = 40_000  # characters, or about a dozen pages; a key waits for this search
KEYWORD, FOR, AGAINST = "bold underline yellow", "bold green", "italic red"
WORD_FOR, WORD_AGAINST = "bold not italic reverse green", "italic underline reverse red"
MARKS = {
    Decision.RELEVANT: ("✓", "green"),
    Decision.IRRELEVANT: ("✗", "red"),
    Decision.MAYBE: ("?", "yellow"),
    Decision.UNAVAILABLE: ("∅", "magenta"),
    None: (" ", ""),
}
MACHINE_MARKS = {Decision.RELEVANT: ("⊕", "dim green"), Decision.IRRELEVANT: ("⊖", "dim red")}
WORDS = {
    Decision.RELEVANT: "relevant",
    Decision.IRRELEVANT: "not relevant",
    Decision.MAYBE: "maybe",
    Decision.UNAVAILABLE: "unavailable",
}
_AT_FULL_TEXT = WORDS | {Decision.RELEVANT: "included", Decision.IRRELEVANT: "excluded"}
LEGEND = Text.assemble(
    "In the text: ", ("your keywords", KEYWORD), ", your words ", ("for", WORD_FOR), " and ",
    ("against", WORD_AGAINST), ", and the ranker's words ", ("for", FOR), " and ",
    ("against", AGAINST), " relevance.",
)  # fmt: skip


def decision_words(decision: Decision, stage: Stage) -> str:
    return (_AT_FULL_TEXT if stage is Stage.FULL_TEXT else WORDS)[decision]


def decision_text(decision: Decision, reason: str = "", stage: Stage = Stage.SCREENING) -> Text:
    mark, style = MARKS[decision]
    why = f": {reason}" if reason and decision is Decision.IRRELEVANT else ""
    return Text.assemble((f"{mark} {decision_words(decision, stage)}{why}", f"bold {style}"))


def entry_text(entry: Entry) -> Text:
    """The label with its reason, tags and note."""
    parts = [decision_text(entry.decision, entry.reason, entry.stage)] if entry.decision else []
    parts += [Text(f"#{tag}", "cyan") for tag in entry.tags]
    parts += [Text(f"✎ {one_line(entry.note)}", "italic")] if entry.note else []
    return Text(" ").join(parts)


def keyword_styles(keywords: str) -> dict[str, str]:
    return dict.fromkeys(terms_in(keywords), KEYWORD)


def first_keyword(text: str, keywords: str) -> int | None:
    """Where the first whole keyword starts, or failing that the first word of one."""
    if not (phrases := phrases_in(keywords)):
        return None
    wanted, single = {term for phrase in phrases for term in phrase}, None
    starts, terms = list[int](), list[str]()
    for start, end in word_spans(text[:_SEARCHED]):
        if not (term := term_of(text[start:end])):
            continue
        starts.append(start)
        terms.append(term)
        if term in wanted:
            single = start if single is None else single
            for phrase in phrases:
                if terms[-len(phrase) :] == phrase:
                    return starts[-len(phrase)]
    return single


def highlighted(
    text: str, styles: Mapping[str, str], base: str = "", words: WordLists | None = None
) -> Text:
    """The user's `words` take the place of any other highlight."""
    result, taken = Text(text, base), set[int]()
    for start, end, is_for in words.hits(text) if words else ():
        result.stylize(WORD_FOR if is_for else WORD_AGAINST, start, end)
        taken.update(range(start, end))
    if styles:
        for start, end in word_spans(text):
            if (style := styles.get(term_of(text[start:end]))) and start not in taken:
                result.stylize(style, start, end)
    return result
