"""A first look at records that share a key, so that most which are no copies are never loaded.

Two references match only if their titles are close, or if they share an identifier or a first page.
"""

from array import array
from collections.abc import Sequence
from itertools import combinations, starmap

from tartui.duplicates.profile import Genre, Profile
from tartui.duplicates.titles import may_be_close

_MOST_RECORDS = 100  # more make too many pairs


class Glances:
    """The title and marks of each reference that it has been shown, packed to save memory."""

    def __init__(self) -> None:
        self._first, self._ends, self._packed = 0, array("Q", [0]), bytearray()

    def keep(self, row: int, profile: Profile) -> None:
        """Rows must rise."""
        if not self._packed:
            self._first, self._ends = row, array("Q", [0])
        if skipped := row - self._first - len(self._ends) + 1:
            self._ends.extend([len(self._packed)] * skipped)
        if profile.genre is Genre.REFERENCE:
            self._packed += "\n".join([profile.title, *_marks(profile)]).encode()
        self._ends.append(len(self._packed))

    def rule_out(self, rows: Sequence[int]) -> bool:
        """Whether it is certain that no two of these rising rows match."""
        first, ends = self._first, self._ends
        if len(rows) > _MOST_RECORDS or rows[0] < first or rows[-1] - first >= len(ends) - 1:
            return False
        titles, marks = [], []
        for row in rows:
            title, *own = (
                self._packed[ends[row - first] : ends[row - first + 1]].decode().split("\n")
            )
            titles.append(title)
            marks += own
        if not all(titles) or len(set(marks)) < len(marks):
            return False
        return not any(starmap(may_be_close, combinations(titles, 2)))


def _marks(profile: Profile) -> list[str]:
    marks = list(map("".join, profile.registration))
    if profile.doi:
        marks.append(profile.doi)
    if profile.pmid is not None:
        marks.append(f"pmid {profile.pmid}")
    if profile.pages:
        marks.append(f"page {profile.pages.first}")
    return marks
