"""Words for the view by file and for machine decisions, on screen and on the command line."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.table import Table

from tartui.model.arrays import Ints
from tartui.model.text import counted
from tartui.output.tables import plain_table
from tartui.review.classify import Classification
from tartui.review.files import FileState, file_rows, page_ranges
from tartui.review.live import Review


def files_summary(states: Sequence[FileState]) -> str:
    empty = sum(not state.found for state in states)
    where = f"nothing found yet in {empty:,}" if empty else "finds in each"
    return f"{counted(len(states), 'file')}, {where}"


def files_table(review: Review, states: Sequence[FileState]) -> Table:
    columns = {
        "File": [state.name for state in states],
        "Relevant pages": [page_ranges(review, s.found) or "nothing yet" for s in states],
        "By machine, not read": [page_ranges(review, s.by_machine) for s in states],
        "Images to read by eye": [page_ranges(review, s.unread_scans) for s in states],
        "Try page": [page_ranges(review, [] if s.best is None else [s.best]) for s in states],
        "Read": [f"{state.read:,} of {len(state.rows):,}" for state in states],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    table = plain_table(files_summary(states), list(columns), words=len(columns) - 1)
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*cells)
    return table


def scans_warning(count: int) -> str:
    pages = counted(count, "unread page is an image", "unread pages are images")
    advice = "Read them by eye, or run `tartui ocr`."
    return f"{pages} with no or poor text, which no ranker can judge. {advice}"


def classification_lines(classification: Classification) -> list[str]:
    relevant, irrelevant = len(classification.relevant), len(classification.irrelevant)
    unread = relevant + irrelevant + len(classification.unreadable)
    lines = [f"Of {unread:,} unread, the model takes {relevant:,} for relevant."]
    if check := classification.check:
        lines.append(
            f"Tried on the files with finds, without their labels, it hit {check.hits:,} of "
            f"{check.hits + check.misses:,} and took {counted(check.false_alarms, 'other page')}."
        )
    if count := len(classification.unreadable):
        lines.append(f"Left undecided, as they have no text: {count:,}.")
    return lines


def accepted_lines(review: Review, rows: Ints) -> Iterator[str]:
    """A line for each file's pages, and for each other document."""
    for file, grouped in groupby(rows.tolist(), lambda row: file_rows(review, row)):
        if file:
            yield f"  {review.document(file[0]).file}: {page_ranges(review, list(grouped))}"
        else:
            yield from (f"  {review.heading(row)[:100]}" for row in grouped)
