"""The look of tables on the command line."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text


def plain_table(title: str, headings: Sequence[str], words: int = 1) -> Table:
    """A table whose first `words` columns are text and whose others are figures."""
    table = Table(title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    table.pad_edge, table.collapse_padding, table.show_edge = False, True, False
    table.min_width = len(title)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="left" if position < words else "right", overflow="fold")
    return table


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "<0.001"
