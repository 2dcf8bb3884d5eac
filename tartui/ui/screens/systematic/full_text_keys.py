"""The keys of the full-text screen: its own, and those of screening that make sense there."""

from dataclasses import replace

from tartui.ui.keyboard.bindings import (
    FULL_TEXT_DECISIONS,
    HELP_KEY,
    QUIT_KEY,
    REASON_KEYS,
    TURNING_KEYS,
    key,
    pair,
    section,
)
from tartui.ui.screens.review.batch_keys import REVIEW_KEYS

_SHARED = {*"utNheWAITBCxPOF", "down,j", "up,k"}  # with screening

FULL_TEXT_KEYS = [
    *section(
        "Label",
        *(replace(each, when=None) for each in FULL_TEXT_DECISIONS),
        key("m,M", "no_maybe", "", ""),
        *REASON_KEYS,
    ),
    *(each for each in REVIEW_KEYS if each.key in _SHARED and each.section == "Label"),
    *section(
        "Read",
        *pair(
            "Read on, or back",
            key("space,pagedown", "read_on(1)", "read on", "Read on, into the next page"),
            key("b,pageup", "read_on(-1)", "back up", "Scroll back"),
        ),
        *TURNING_KEYS,
        *pair(
            "Next or previous hit",
            key("tab,full_stop", "hit(1)", "next hit", "Next hit"),
            key("comma,shift+tab", "hit(-1)", "previous hit", "Previous hit"),
        ),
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
