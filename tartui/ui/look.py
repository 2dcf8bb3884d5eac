"""Colours, marks and highlighting. Each meaning has a shape too, for terminals without colour."""

from collections.abc import Mapping

from rich.terminal_theme import TerminalTheme
from rich.text import Text
from textual.theme import Theme

from tartui.documents import Decision
from tartui.features.words import term_of, terms_in, word_spans

THEME = Theme(
    name="tartui",
    primary="#7aa2d8",
    secondary="#566178",
    accent="#e2b96f",
    success="#8fcb8b",
    warning="#e2b96f",
    error="#e08585",
    foreground="#d9dce3",
    background="#191c23",
    surface="#20242d",
    panel="#2a2f3b",
)
ANSI_COLOURS = TerminalTheme(
    (25, 28, 35),
    (217, 220, 227),
    [
        (25, 28, 35), (224, 133, 133), (143, 203, 139), (226, 185, 111),
        (122, 162, 216), (196, 152, 220), (120, 196, 200), (217, 220, 227),
    ],
)  # fmt: skip

NARROW_BELOW = 100  # columns; the side panels then fold away
KEYWORD, FOR, AGAINST = "bold underline yellow", "bold green", "italic red"
MARKS = {
    Decision.RELEVANT: ("✓", "green"),
    Decision.IRRELEVANT: ("✗", "red"),
    Decision.MAYBE: ("?", "yellow"),
    None: (" ", ""),
}
MACHINE_MARKS = {Decision.RELEVANT: ("⊕", "dim green"), Decision.IRRELEVANT: ("⊖", "dim red")}
WORDS = {
    Decision.RELEVANT: "relevant",
    Decision.IRRELEVANT: "not relevant",
    Decision.MAYBE: "maybe",
}


def decision_text(decision: Decision) -> Text:
    mark, style = MARKS[decision]
    return Text.assemble((f"{mark} {WORDS[decision]}", f"bold {style}"))


def keyword_styles(keywords: str) -> dict[str, str]:
    return dict.fromkeys(terms_in(keywords), KEYWORD)


def highlighted(text: str, styles: Mapping[str, str], base: str = "") -> Text:
    result = Text(text, base)
    if styles:
        for start, end in word_spans(text):
            if style := styles.get(term_of(text[start:end])):
                result.stylize(style, start, end)
    return result
