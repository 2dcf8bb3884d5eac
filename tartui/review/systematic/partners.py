"""Which other reports are likely to be of the same study. It only suggests: a person links."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from math import log
from typing import NamedTuple

from tartui.duplicates.profile import Profile
from tartui.duplicates.trials import name_different_trials
from tartui.model.document import Document
from tartui.model.text import counted

_MOST_AUTHORS = 30  # consortia list hundreds
_ALIKE_TITLES, _LIKELY = 0.3, 0.7


class Partner(NamedTuple):
    row: int
    score: float
    why: str

    @property
    def likely(self) -> bool:
        return self.score >= _LIKELY


class Partners:
    """A shared registry number weighs most, then shared authors and rare words of the title."""

    def __init__(self, reports: Mapping[int, Document]) -> None:
        self._profiles = {row: Profile(document) for row, document in reports.items()}
        self._titles = {row: set(each.title_words) for row, each in self._profiles.items()}
        uses = Counter(word for title in self._titles.values() for word in title)
        self._rarity = {word: log(1 + len(reports) / count) for word, count in uses.items()}

    def of(self, row: int) -> list[Partner]:
        """Every other report, the likeliest first."""
        others = (self._compare(row, other) for other in self._profiles if other != row)
        return sorted(others, key=lambda partner: -partner.score)

    def likely_pairs(self) -> list[tuple[int, Partner]]:
        """Of the reports that share a registry number or a name, the likeliest first."""
        sharing: dict[object, list[int]] = {}
        for row, profile in self._profiles.items():
            names = map(frozenset, profile.each_author[:_MOST_AUTHORS])
            for key in {*profile.trials, *names}:
                sharing.setdefault(key, []).append(row)
        pairs = {pair for rows in sharing.values() for pair in combinations(rows, 2)}
        compared = ((row, self._compare(row, other)) for row, other in sorted(pairs))
        return sorted((each for each in compared if each[1].likely), key=lambda e: -e[1].score)

    def _compare(self, row: int, other: int) -> Partner:
        ours, theirs = self._profiles[row], self._profiles[other]
        numbers = sorted("".join(trial) for trial in ours.trials & theirs.trials)
        grounds = numbers[:1]
        authors, their_authors = (each.each_author[:_MOST_AUTHORS] for each in (ours, theirs))
        shared = sum(any(a <= b or b <= a for b in their_authors) for a in authors)
        if shared:
            grounds.append(counted(shared, "shared author"))
        title, its_title = self._titles[row], self._titles[other]
        likeness = (
            2
            * self._weight(title & its_title)
            / (self._weight(title) + self._weight(its_title) or 1)
        )
        if likeness >= _ALIKE_TITLES:
            grounds.append("similar title")
        score = 3 * bool(numbers) + shared / max(len(authors), len(their_authors), 2) + likeness
        if name_different_trials(ours.trials, theirs.trials) and not numbers:
            return Partner(other, score - 2, "another registry number")
        return Partner(other, score, ", ".join(grounds))

    def _weight(self, words: Iterable[str]) -> float:
        return sum(self._rarity[word] for word in words)
