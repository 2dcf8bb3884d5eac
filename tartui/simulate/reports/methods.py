"""Hits, misses, false alarms and correct rejections of each way to find pages."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from tartui.output.tables import plain_table

_COUNTS = {
    "hits": "Hits",
    "misses": "Misses",
    "false_alarms": "False alarms",
    "correct_rejections": "Correct rejections",
    "labels": "Labels needed",
}
_NOTE = (
    "A page that a method shows or accepts is a hit or a false alarm. Trained once: each file is "
    "classified by a model of the others, read in full. Continuous learning: the phases protocol."
)


def methods_report(records: Sequence[Mapping[str, Any]]) -> Iterator[RenderableType]:
    for dataset, own in groupby(records, lambda record: record["dataset"]):
        table = plain_table(f"Ways to find the pages of {dataset}", ["Method", *_COUNTS.values()])
        for record in own:
            table.add_row(record["method"], *(f"{record[key]:,}" for key in _COUNTS))
        yield from ("", table)
    if records:
        yield Text(_NOTE, "dim")
