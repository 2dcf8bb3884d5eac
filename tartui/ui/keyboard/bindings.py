"""Keys, described once for the footer, the help and the command palette."""

from dataclasses import dataclass, replace

from textual.binding import Binding, BindingType


@dataclass(frozen=True)
class Key(Binding):
    section: str = "This screen"
    decides: bool = False


def key(keys: str, action: str, label: str, tooltip: str, show: bool = False) -> Key:
    """The footer shows `label`; help and the command palette list `tooltip`."""
    return Key(keys, action, label, show, tooltip=tooltip)


def deciding(keys: str, action: str, label: str, tooltip: str, show: bool = True) -> Key:
    """A key that labels, merges or undoes. It counts only for a `key_target` that was on screen."""
    return replace(key(keys, action, label, tooltip, show), decides=True)


def section(title: str, *keys: Key) -> list[Key]:
    """Keys that the help lists together."""
    return [replace(each, section=title) for each in keys]


HELP_KEY, BACK_KEY = GENERAL_KEYS = section(
    "General",
    key("question_mark,f1", "app.help", "help", "Show the keys", True),
    key("escape,q", "app.back", "back", "Go back", True),
)
QUIT_KEY = replace(key("q", "app.quit", "quit", "Quit; all is saved", True), section="General")
PAGING_KEYS = section(
    "Read",
    key("space", "page(1)", "page down", "Scroll a page down"),
    key("b", "page(-1)", "page up", "Scroll a page up"),
)
SCROLLING_KEYS = section(  # for screens without a list that needs them
    "Read",
    key("down,j", "scroll(1)", "down", "Scroll a line down"),
    key("up,k", "scroll(-1)", "up", "Scroll a line up"),
    key("pagedown", "page(1)", "", ""),
    key("pageup", "page(-1)", "", ""),
)
REASON_DIGITS = "123456789"
REASON_KEYS = section(
    "Label",
    *(deciding(digit, f"exclude({digit})", "", "", show=False) for digit in REASON_DIGITS),
    replace(key("0", "pick_reason", "", "Exclude with a reason"), key_display="1-9 0"),
    key("E", "reasons", "reasons", "Edit the reasons to exclude"),
)
TAG_KEY_NAMES = ("z", *(f"F{number}" for number in range(2, 10)))  # F1 is the help
TAG_KEYS = section(
    "Label",
    *(
        deciding(name.lower(), f"toggle_tag({place})", "", "", show=False)
        for place, name in enumerate(TAG_KEY_NAMES)
        if place
    ),
    deciding("z", "toggle_tag(0)", "", "Set or clear the first tag", show=False),
    key("Z", "tag_keys", "", "Put tags on z and F2 to F9"),
)
RELATIVE_KEYS = section(
    "Family and thread",
    key("K", "relatives('parent')", "", "Up to its parent"),
    key("J", "relatives('attachments')", "", "Down to its attachments"),
    key("H", "relatives('thread')", "", "Its thread"),
    key("D", "relatives('near-duplicates')", "", "Near-duplicates, compared"),
)
DOCUMENT_KEYS = [
    *section(
        "Label",
        deciding("y,Y", "decide('relevant')", "relevant", "Label as relevant"),
        deciding("n", "decide('irrelevant')", "not", "Label as not relevant"),
        deciding("m,M", "decide('maybe')", "maybe", "Label as maybe, for later"),
        deciding("y,Y", "include", "include", "Include it"),  # these three at full text
        deciding("n", "ask_reason", "exclude", "Exclude it, and say why"),
        deciding("minus", "decide('unavailable')", "unavailable", "The full text cannot be had"),
        *REASON_KEYS,
        deciding("u", "undo", "undo", "Undo the last label or note"),
        key("t", "annotate", "note", "Write a note or tags"),
        key("N", "annotate_last", "note on last", "Note on the last labelled"),
        *TAG_KEYS,
    ),
    *RELATIVE_KEYS,
    *section("Find", key("c", "compare", "compare", "Compare: find similar ones")),
    *PAGING_KEYS,
    *section(
        "Read",
        key("o", "view", "open", "Open its DOI or its file"),
        key("W", "words", "words", "Words for and against"),
        key("A", "abstract", "abstract", "Paste a missing abstract"),
    ),
    *section(
        "PDF",
        key("right_square_bracket", "turn(1)", "next page", "Next page of the PDF"),
        key("left_square_bracket", "turn(-1)", "previous page", "Previous page of the PDF"),
        key("p", "run_of_pages", "run", "Label a run of pages"),
    ),
]


def document_keys(*own: Key) -> list[BindingType]:
    """All the keys of a screen that lists documents."""
    return [*DOCUMENT_KEYS, *own, *GENERAL_KEYS]
