"""A validation's state and results as the command prints them and the screen shows them."""

from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from tartui.output.tables import plain_table
from tartui.validate import wording


def printout(described: wording.Data, how_to_draw: str) -> Iterator[Text | Table]:
    yield from map(Text, (wording.headline(described), ""))
    if described["outdated"]:
        yield from map(Text, (f"{wording.OUTDATED} {how_to_draw} draws another.", ""))
    if described["results"]:
        parts = [
            ("Sample", *wording.strata_table(described), len(described["reviews"])),
            ("Weighted by stratum", *wording.estimates_table(described), 1),
        ]
        for title, headings, rows, words in parts:
            if rows:
                table = plain_table(title, headings, words)
                for column in table.columns:
                    column.header = Text(str(column.header))
                for row in rows:
                    table.add_row(*map(Text, row))
                yield from (table, Text())
    yield from map(Text, wording.remarks(described))
