"""The numbered reasons to exclude, or the tags on keys, in view while labelling."""

from collections.abc import Sequence

from rich.text import Text

from tartui.ui.keyboard.bindings import REASON_DIGITS
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import Panel

_MOST_LINES, _LONGEST, _SHORTEST = 3, 60, 6
_GAP = Text("  ")
_Hints = Sequence[tuple[str, str]]  # keys, and what they stand for


def reason_hints(reasons: Sequence[str]) -> _Hints:
    hints = list(zip(REASON_DIGITS, reasons, strict=False))
    if len(reasons) > len(hints):
        hints.append(("0", f"{len(reasons) - len(hints)} more"))
    return hints


def hint_lines(pairs: _Hints, width: int) -> list[Text]:
    """No hint is split over two lines. The longest are cut until all fit."""
    hints = [key_hint(*pair) for pair in pairs]
    for longest in range(_LONGEST, _SHORTEST, -1):
        lines: list[Text] = []
        for hint in hints:
            hint.truncate(longest, overflow="ellipsis")
            if lines and lines[-1].cell_len + _GAP.cell_len + hint.cell_len <= width:
                lines[-1] = _GAP.join([lines[-1], hint])
            else:
                lines.append(hint)
        if len(lines) <= _MOST_LINES:
            break
    return lines[:_MOST_LINES]


class ReasonBar(Panel):
    """It takes no room while it has nothing to show."""

    DEFAULT_CSS = "ReasonBar { height: 0; padding: 0 1; }"

    def __init__(self, id: str = "reasons") -> None:
        super().__init__(lambda _: self.lines, id)
        self.lines: list[Text] = []
        self._shown: tuple[_Hints, int] | None = None

    def show(self, hints: _Hints) -> None:
        if (wanted := (hints, self.app.size.width - 2)) != self._shown:
            self._shown, self.lines = wanted, hint_lines(*wanted)
            self.styles.height = len(self.lines)
            self.redraw()
