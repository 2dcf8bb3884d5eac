"""A report on a list of search terms, such as two parties agree on."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tartui.ingest.text.encodings import decode
from tartui.model.arrays import Ints
from tartui.model.errors import TartuiError
from tartui.model.query.hits import Hits
from tartui.model.query.tree import QueryError
from tartui.output.destination import write_table
from tartui.output.export import check_export
from tartui.review.live import Review
from tartui.store.documents.families import family_tops

ANY_TERM = "Any term"
HEADINGS = {"term": "Term", "hits": "Hits", "unique": "Unique hits", "with_family": "With family"}


class TermCounts(NamedTuple):
    term: str
    hits: int
    unique: int  # that no other term finds
    with_family: int  # the hits, with the mails that hold them and all their attachments


class TermsReport:
    def __init__(self, review: Review, terms: Path | Sequence[str]) -> None:
        """A file has a search on each line."""
        self._review, self._file = review, terms if isinstance(terms, Path) else None
        lines = _lines_of(terms) if isinstance(terms, Path) else terms
        review.sync()
        searches = self._searches(lines)
        hits = {term: search().all().astype(np.int32) for term, search in searches.items()}
        finders = np.zeros(review.size, np.int32)
        for rows in hits.values():
            finders[rows] += 1
        present = np.ones(review.size, bool)
        present[review.project.withdrawn(review.size)] = False
        families = family_tops(review.project.database, review.size)
        sizes = np.bincount(families[present], minlength=review.size)

        def counts(term: str, rows: Ints) -> TermCounts:
            unique = int((finders[rows] == 1).sum())
            return TermCounts(term, len(rows), unique, int(sizes[np.unique(families[rows])].sum()))

        self.terms = [counts(term, rows) for term, rows in hits.items()]
        self.total = counts(ANY_TERM, finders.nonzero()[0])
        self.documents = int(present.sum())
        self.without_text = len(review.project.unreadable(review.size))

    def _searches(self, lines: Sequence[str]) -> dict[str, Callable[[], Hits]]:
        """All are understood before any is run. A repeated line counts once."""
        searches, problems, place = {}, [], f"{self._file}: " if self._file else ""
        for number, line in enumerate(lines, 1):
            if line.strip() and line.split()[0] != "#":
                try:
                    searches[line.strip()] = self._review.searching(line)
                except QueryError as error:
                    problems.append(f"{place}line {number}, {error}")
        if problems or not searches:
            raise TartuiError("\n".join(problems[:20]) or f"{place}there is no term to search for")
        return searches

    def describe(self) -> dict[str, Any]:
        return {
            "terms": [each._asdict() for each in self.terms],
            "total": self.total._asdict(),
            "documents": self.documents,
            "without_text": self.without_text,
        }

    def write(self, path: Path) -> None:
        check_export(self._review.project, path, [self._file] if self._file else [])
        write_table(path, list(HEADINGS), (each._asdict() for each in (*self.terms, self.total)))


def _lines_of(path: Path) -> list[str]:
    if path.suffix.lower() in (".xlsx", ".xls", ".docx", ".pdf"):
        raise TartuiError(f"{path}: save the terms as a plain text file, with one on each line")
    try:
        return decode(path).splitlines()
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error
