"""The numbered reasons to exclude, in view while labelling."""

from collections.abc import Sequence

from rich.text import Text

from tartui.ui.keyboard.bindings import REASON_DIGITS
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import Panel

_MOST_LINES, _LONGEST, _SHORTEST = 3, 60, 6
_GAP = Text("  ")


def reason_lines(reasons: Sequence[str], width: int) -> list[Text]:
    """No reason is split over two lines. The longest are cut until all fit."""
    hints = [key_hint(*pair) for pair in zip(REASON_DIGITS, reasons, strict=False)]
    if len(reasons) > len(hints):
        hints.append(key_hint("0", f"{len(reasons) - len(hints)} more"))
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
    """It takes no room while the topic has no reasons."""

    DEFAULT_CSS = "ReasonBar { height: 0; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__(lambda _: self._lines, "reasons")
        self._lines: list[Text] = []
        self._shown: tuple[Sequence[str], int] | None = None

    def show(self, reasons: Sequence[str]) -> None:
        if (wanted := (reasons, self.app.size.width - 2)) != self._shown:
            self._shown, self._lines = wanted, reason_lines(*wanted)
            self.styles.height = len(self._lines)
            self.redraw()
