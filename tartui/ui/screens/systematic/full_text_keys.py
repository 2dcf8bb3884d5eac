"""The keys of the full-text screen: its own, and those of screening that make sense there."""

from tartui.ui.keyboard.bindings import HELP_KEY, QUIT_KEY, REASON_KEYS, deciding, key, section
from tartui.ui.screens.review.batch_keys import REVIEW_KEYS

_SHARED = {*"utNheWAITBCxPOF", "down,j", "up,k"}  # with screening

FULL_TEXT_KEYS = [
    *section(
        "Label",
        deciding("y,Y", "include", "include", "Include it"),
        deciding("n", "ask_reason", "exclude", "Exclude it, and say why"),
        deciding("minus", "decide('unavailable')", "unavailable", "The full text cannot be had"),
        key("m,M", "no_maybe", "", ""),
        *REASON_KEYS,
    ),
    *(each for each in REVIEW_KEYS if each.key in _SHARED and each.section == "Label"),
    *section(
        "Read",
        key("space,pagedown", "read_on(1)", "read on", "Read on, into the next page"),
        key("b,pageup", "read_on(-1)", "back up", "Scroll back"),
        key("right_square_bracket", "turn(1)", "next page", "Next page of the PDF"),
        key("left_square_bracket", "turn(-1)", "previous page", "Previous page, or abstract"),
        key("tab,full_stop", "hit(1)", "next hit", "Next hit"),
        key("comma,shift+tab", "hit(-1)", "previous hit", "Previous hit"),
        key("slash", "find", "search", "Search the PDF"),
        key("o", "view", "open", "Open the PDF, else the DOI"),
        key("right", "step(1)", "next", "Next report", True),
        key("left", "step(-1)", "previous", "Previous report"),
    ),
    *section(
        "Reports",
        key("S", "study", "study", "Link reports of one study", True),
        key("a", "attach", "attach", "Attach PDFs", True),
    ),
    *(each for each in REVIEW_KEYS if each.key in _SHARED and each.section != "Label"),
    HELP_KEY,
    QUIT_KEY,
]
