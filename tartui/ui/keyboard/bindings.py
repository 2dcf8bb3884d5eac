"""Keys, described once for the footer, the help and the command palette."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum

from textual.binding import Binding, BindingType

MAIN, OTHER, GENERAL = "Main keys", "Other keys", "General"


class When(Enum):
    """The occasions on which keys are offered, in the manual's words. `ui.occasions` tests them."""

    LABELS = "once something is labelled"
    FINDS = "once something is relevant"
    UNREAD = "while screening is under way"
    TEAM = "with several reviewers"
    LIMIT = "under a limit"
    SCREENING = "in screening"
    FULL_TEXT = "at full text"
    REFERENCES = "with references"
    REASONS = "once there are reasons"
    EXCLUDING = "with references or reasons"
    PDFS = "with PDFs"
    NEWS = "with feeds or dated articles"
    COLLECTION = "with mail or files"
    TAGS = "once tags are on keys"
    TAGGING = "with mail, files or tags on keys"
    PAGE = "on a page of a PDF"
    MAIL_OR_FILE = "on a mail or file"
    MAIL = "on a mail or attachment"
    NO_ABSTRACT = "on a record without one"
    ORIGINAL = "if it has one"


@dataclass(frozen=True)
class Key(Binding):
    """`when` says where it is offered. Whether it works is for the screen's `check_action`."""

    section: str = OTHER
    decides: bool = False
    when: When | None = None
    both: str = ""  # what the help says of this key and its opposite, on one line


def key(
    keys: str, action: str, label: str, tooltip: str, show: bool = False, when: When | None = None
) -> Key:
    """With `show` it is a main key, whose `label` is in the footer. The help lists `tooltip`."""
    return Key(keys, action, label, show, tooltip=tooltip, when=when)


def deciding(
    keys: str, action: str, label: str, tooltip: str, show: bool = True, when: When | None = None
) -> Key:
    """A key that labels, merges or undoes. It counts only for a `key_target` that was on screen."""
    return replace(key(keys, action, label, tooltip, show, when), decides=True)


def pair(both: str, one: Key, other: Key) -> list[Key]:
    return [replace(one, both=both), replace(other, both=both)]


def section(title: str, *keys: Key) -> list[Key]:
    """Keys that the help lists together."""
    return [replace(each, section=title) for each in keys]


def grouped(bindings: Iterable[BindingType]) -> dict[str, list[Key]]:
    """The main keys, then the others by section, and the general ones last."""
    groups: dict[str, list[Key]] = {MAIN: [], OTHER: []}
    for each in bindings:
        if isinstance(each, Key) and each.tooltip:
            is_main = each.show and each.section != GENERAL
            groups.setdefault(MAIN if is_main else each.section, []).append(each)
    groups[GENERAL] = groups.pop(GENERAL, [])
    return {title: keys for title, keys in groups.items() if keys}


HELP_KEY, BACK_KEY = GENERAL_KEYS = section(
    GENERAL,
    key("question_mark,f1", "app.help", "help", "Show the keys", True),
    key("escape,q", "app.back", "back", "Go back", True),
)
QUIT_KEY = replace(key("q", "app.quit", "quit", "Quit; all is saved", True), section=GENERAL)
PAGING_KEYS = section(
    "Read",
    *pair(
        "Scroll by a page",
        key("space", "page(1)", "page down", "Scroll a page down"),
        key("b", "page(-1)", "page up", "Scroll a page up"),
    ),
)
SCROLLING_KEYS = section(  # for screens without a list that needs them
    "Read",
    *pair(
        "Scroll by a line",
        key("down,j", "scroll(1)", "down", "Scroll a line down"),
        key("up,k", "scroll(-1)", "up", "Scroll a line up"),
    ),
    key("pagedown", "page(1)", "", ""),
    key("pageup", "page(-1)", "", ""),
)
REASON_DIGITS = "123456789"
REASON_KEYS = section(
    "Label",
    *(deciding(digit, f"exclude({digit})", "", "", show=False) for digit in REASON_DIGITS),
    replace(
        key("0", "pick_reason", "", "Exclude with a reason", when=When.REASONS), key_display="1-9 0"
    ),
    key("E", "reasons", "reasons", "Edit the reasons to exclude", when=When.EXCLUDING),
)
TAG_KEY_NAMES = ("z", *(f"F{number}" for number in range(2, 10)))  # F1 is the help
TAG_KEYS = section(
    "Label",
    *(
        deciding(name.lower(), f"toggle_tag({place})", "", "", show=False)
        for place, name in enumerate(TAG_KEY_NAMES)
        if place
    ),
    deciding("z", "toggle_tag(0)", "", "Set or clear the first tag", show=False, when=When.TAGS),
    key("Z", "tag_keys", "", "Put tags on z and F2 to F9", when=When.TAGGING),
)
RELATIVE_KEYS = section(
    "Family and thread",
    key("K", "relatives('parent')", "", "Up to its parent", when=When.MAIL_OR_FILE),
    key("J", "relatives('attachments')", "", "Down to its attachments", when=When.MAIL_OR_FILE),
    key("H", "relatives('thread')", "", "Its thread", when=When.MAIL),
    key("D", "relatives('near-duplicates')", "", "Its near-duplicates", when=When.MAIL_OR_FILE),
)
FULL_TEXT_DECISIONS = [
    replace(each, when=When.FULL_TEXT)
    for each in (
        deciding("y,Y", "include", "include", "Include it"),
        deciding("n", "ask_reason", "exclude", "Exclude it, and say why"),
        deciding("minus", "decide('unavailable')", "unavailable", "The full text cannot be had"),
    )
]
TURNING_KEYS = pair(
    "Next or previous page",
    key("right_square_bracket", "turn(1)", "next page", "Next page of the PDF"),
    key("left_square_bracket", "turn(-1)", "previous page", "Previous page of the PDF"),
)
DOCUMENT_KEYS = [
    *section(
        "Label",
        deciding("y,Y", "decide('relevant')", "relevant", "Label as relevant"),
        deciding("n", "decide('irrelevant')", "not", "Label as not relevant"),
        deciding("m,M", "decide('maybe')", "maybe", "Label as maybe, for later"),
        *FULL_TEXT_DECISIONS,
        deciding("u", "undo", "undo", "Undo the last label or note"),
        key("t", "annotate", "note", "Write a note or tags"),
        key("N", "annotate_last", "note on last", "Note on the last labelled", when=When.LABELS),
        *REASON_KEYS,
        *TAG_KEYS,
    ),
    *RELATIVE_KEYS,
    *section(
        "PDF",
        *(replace(each, when=When.PAGE) for each in TURNING_KEYS),
        key("p", "run_of_pages", "run", "Label a run of pages", when=When.PAGE),
    ),
    *PAGING_KEYS,
    *section(
        "Read",
        key("o", "view", "open", "Open its DOI or its file", when=When.ORIGINAL),
        key("W", "words", "words", "Highlight words of your own"),
        key("A", "abstract", "abstract", "Paste a missing abstract", when=When.NO_ABSTRACT),
    ),
    *section("Find", key("c", "compare", "compare", "Compare: find similar ones")),
]


def document_keys(*own: Key) -> list[BindingType]:
    """All the keys of a screen that lists documents."""
    return [*DOCUMENT_KEYS, *own, *GENERAL_KEYS]
