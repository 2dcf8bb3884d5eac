"""The searches and their overlap, as the screen and the command line show them."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from rich.table import Table
from rich.text import Text

from tartui.model.search import SearchKind
from tartui.model.source import ListedSource
from tartui.model.text import counted
from tartui.output.tables import plain_table
from tartui.review.systematic.overlap import Overlap

_WIDEST_GRID = 8  # databases; more would not fit 80 columns
OVERLAP_LEGEND = (
    "Distinct counts a record once, however often a database gave it. Unique records came from no "
    "other database, and Alone counts the relevant among them."
)


def search_line(source: ListedSource) -> str:
    """Empty if nothing is known of its search."""
    kind = {SearchKind.REGISTER: "a register", SearchKind.OTHER: "another method"}.get(source.kind)
    day = source.search_date and f"searched on {source.search_date}"
    return ", ".join(filter(None, [source.database, kind, day]))


def sources_table(sources: Sequence[ListedSource], in_full: bool) -> Table:
    """A search string is cut to a line, unless it is to be shown `in_full`."""
    updated = any(source.round > 1 for source in sources)
    headings = ["No.", "Source", "Added", "State", *["Round"] * updated, "Documents"]
    table = plain_table("Sources", headings, words=4)
    for source in sources:
        string = source.search_string
        string = string if in_full else shorten(string, 60, placeholder=" …")
        places = [source.path, *(f"a copy: {copy}" for copy in source.copies)]
        lines = [*map(Text, (source.label, search_line(source), string))]
        name = Text("\n").join(filter(None, [*lines, *(Text(place, "dim") for place in places)]))
        figures = [*[str(source.round)] * updated, f"{source.records:,}"]
        table.add_row(str(source.number), name, source.day, source.state, *figures)
    return table


def overlap_tables(overlap: Overlap) -> Iterator[Table]:
    headings = ["", "Database", "Records", "Distinct", "Unique", "Relevant", "Alone"]
    title = f"{counted(overlap.distinct, 'distinct record')}, {overlap.relevant:,} relevant so far"
    table = plain_table(title, headings, words=2)
    for number, d in enumerate(overlap.databases, 1):
        figures = d.records, d.distinct, d.unique, d.relevant, d.unique_relevant
        table.add_row(str(number), Text(d.database), *(f"{figure:,}" for figure in figures))
    yield table
    if overlap.pairs:
        yield _grid(overlap) if len(overlap.databases) <= _WIDEST_GRID else _pairs(overlap)


def _grid(overlap: Overlap) -> Table:
    names = [each.database for each in overlap.databases]
    shared = {frozenset(pair.databases): pair.records for pair in overlap.pairs}
    numbers = [str(number) for number in range(1, len(names) + 1)]
    table = plain_table("Records in both", ["", "Database", *numbers], words=2)
    for number, name in zip(numbers, names, strict=True):
        cells = ("·" if o == name else f"{shared.get(frozenset((name, o)), 0):,}" for o in names)
        table.add_row(number, Text(name), *cells)
    return table


def _pairs(overlap: Overlap) -> Table:
    table = plain_table("Records in both", ["Database", "and", "Records"], words=2)
    for pair in sorted(overlap.pairs, key=lambda pair: -pair.records):
        table.add_row(*map(Text, pair.databases), f"{pair.records:,}")
    return table
