"""The keys of the screen underneath."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Static

from tartui.ui.dialogs.overlay import Overlay
from tartui.ui.keyboard.bindings import Key

_WIDEST = 120
_FRAME = 6  # border, padding and scroll bar


def help_lines(keys: Iterable[Key], name_of: Callable[[Key], str]) -> list[tuple[str, str]]:
    """The names of keys and what they do. The two of a pair share a line."""
    lines = []
    for words, group in groupby(keys, lambda key: key.both or key.tooltip):
        alike = list(group)
        lines.append((" ".join(map(name_of, alike)), words if alike[1:] else alike[0].tooltip))
    return lines


class HelpDialog(Overlay):
    BINDINGS: ClassVar = [Binding("escape,q,question_mark,f1,enter,ctrl+c", "app.back")]

    def __init__(self, about: Text, sections: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__()
        self._about = about
        self._sections = [_section(title, keys) for title, keys in sections.items()]

    def compose(self) -> ComposeResult:
        half = max(line.cell_len for section in self._sections for line in section.split()) + 1
        columns = [self._sections]
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll · esc closes"
            if 2 * half + _FRAME <= min(self.app.size.width, _WIDEST):
                box.styles.width = max(2 * half + _FRAME, 80)
                splits = [[self._sections[:n], self._sections[n:]] for n in range(len(columns[0]))]
                columns = min(splits, key=lambda pair: max(map(_height, pair)))
            gap = Text("\n\n" if self.app.size.height > 30 else "\n")
            table = Table.grid(expand=True)
            table.add_row(*(gap.join(column) for column in columns if column))
            yield Static(table)
            yield Static(Text("\n") + self._about)


def _section(title: str, keys: Sequence[tuple[str, str]]) -> Text:
    lines = (Text.assemble((f"{key:>7} ", "bold yellow"), what) for key, what in keys)
    return Text("\n").join([Text(title, "bold blue"), *lines])


def _height(sections: Sequence[Text]) -> int:
    return sum(len(section.split()) for section in sections)
