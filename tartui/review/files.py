"""A review of pages, seen file by file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from tartui.model.document import Decision
from tartui.rankers.pages import page_positions
from tartui.review.live import Review
from tartui.review.tally import RELEVANT, UNREAD
from tartui.store.pages import file_name


@dataclass(frozen=True)
class FileState:
    """Lists hold rows. `best` is the unread page that the ranker would show first."""

    name: str
    rows: range
    read: int
    found: list[int]
    by_machine: list[int]
    unread_scans: list[int]
    best: int | None


def file_rows(review: Review, row: int) -> range | None:
    """The rows of the file that this page is in; None if it is no page."""
    pages = page_positions(review.features)
    if pages is None or not pages.is_page[row]:
        return None
    start, stop = np.searchsorted(pages.files, [pages.files[row], pages.files[row] + 1]).tolist()
    return range(start, stop)


def file_states(review: Review) -> list[FileState]:
    """Those in which nothing has been found come first."""
    pages = page_positions(review.features)
    if pages is None:
        return []
    tally, scores = review.tally, review.ranking().scores
    scans, by_machine = np.zeros((2, review.size), bool)
    scans[review.project.unreadable(review.size)] = True
    for row in review.ledger.machine_rows():
        by_machine[row] = review.ledger.machine_decision(row) is Decision.RELEVANT
    unread, states = tally.unread, []
    starts = np.flatnonzero(np.diff(pages.files, prepend=-1, append=-1))
    for start in np.flatnonzero(pages.is_page[starts[:-1]]).tolist():
        rows = np.arange(starts[start], starts[start + 1])
        if not tally.in_scope[rows].any():
            continue
        left = rows[unread[rows]]
        states.append(
            FileState(
                file_name(review.project, int(rows[0])),
                range(rows[0], rows[-1] + 1),
                int(np.count_nonzero(tally.codes[rows] != UNREAD)),
                rows[tally.codes[rows] == RELEVANT].tolist(),
                rows[by_machine[rows]].tolist(),
                left[scans[left]].tolist(),
                int(left[scores[left].argmax()]) if len(left) else None,
            )
        )
    return sorted(states, key=lambda state: (bool(state.found), bool(state.by_machine)))


def file_records(review: Review, states: Sequence[FileState]) -> list[dict[str, Any]]:
    """The same with page numbers for rows, fit for JSON."""
    numbers = review.features.pages
    return [
        {
            "file": state.name,
            "pages": len(state.rows),
            "read": state.read,
            "relevant": numbers[state.found].tolist(),
            "machine_relevant": numbers[state.by_machine].tolist(),
            "unread_image_only": numbers[state.unread_scans].tolist(),
            "best_unread": None if state.best is None else int(numbers[state.best]),
        }
        for state in states
    ]


def runs(numbers: Iterable[int]) -> Iterator[range]:
    """Ascending numbers as stretches without a gap."""
    for offset, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        places = [place for place, _ in pairs]
        yield range(places[0] + offset, places[-1] + offset + 1)


def span_text(first: object, last: object) -> str:
    return str(first) if first == last else f"{first}–{last}"


def page_ranges(review: Review, rows: Sequence[int]) -> str:
    """For example "7, 10–11"."""
    numbers = review.features.pages[list(rows)].tolist()
    return ", ".join(span_text(run[0], run[-1]) for run in runs(numbers))
