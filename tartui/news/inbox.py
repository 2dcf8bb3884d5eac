"""The inbox: a review's articles filtered, ranked and judged a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask, best_first
from tartui.model.dates import UNDATED, day_numbers
from tartui.model.document import Decision, Origin
from tartui.model.specs import name_in
from tartui.news.failures import FeedState, feed_states
from tartui.news.issues import Issue, load_issues
from tartui.rankers.semi_supervised.three_class_svm import UNIVERSUM, marked
from tartui.review import tally
from tartui.review.live import Review
from tartui.store.feeds import first_recent_row, first_row_after
from tartui.store.groups.links import members

PAGE_SIZE = 10
NEW_FOR_DAYS = 7
_FILTERING_RANKER = "foodsis"


class LabelFilter(StrEnum):
    UNREAD = "unread"
    RELEVANT = "relevant"
    IRRELEVANT = "not relevant"
    MAYBE = "maybe"
    ANY = "any label"


@dataclass(frozen=True)
class InboxView:
    """`new` keeps what came within a week of the last addition; days are ordinals."""

    new: bool = True
    after_issue: bool = False  # only what came after the newsletter's last issue
    since: int | None = None
    until: int | None = None
    source: str | None = None
    source_type: str | None = None
    label: LabelFilter = LabelFilter.UNREAD
    search: str = ""
    by_date: bool = False
    hidden: bool = False


EVERYTHING = InboxView(new=False, label=LabelFilter.ANY)


@dataclass
class InboxPage:
    """Its rows stay as they are until it is left. It becomes a stored batch at its first label."""

    rows: list[int]
    start: int
    listed: int
    hidden: int  # that match the view, but that the filter or the Universum holds back
    best_left: bool  # whether these are the best of all unread documents
    ranker: str
    stored: bool = False


class Choices(NamedTuple):
    """A column's distinct values, and each article's place among them."""

    names: list[str]
    places: Ints

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Choices":
        names = sorted(set(cells), key=str.lower)
        place = {name: number for number, name in enumerate(names)}
        return cls(names, np.fromiter(map(place.__getitem__, cells), np.int32, len(cells)))

    def having(self, name: str) -> Mask:
        having: Mask = self.places == (self.names.index(name) if name in self.names else -1)
        return having


def _first_in_order(scores: Floats, ranks: Ints | None, count: int) -> Ints:
    """By rising rank if there are ranks, and then by falling score, without sorting them all."""
    if ranks is None or count <= 0:
        return best_first(scores, count)
    last = np.partition(ranks, count - 1)[count - 1]
    ahead, level = np.flatnonzero(ranks < last), np.flatnonzero(ranks == last)
    ahead = ahead[np.lexsort((-scores[ahead], ranks[ahead]))]
    return np.concatenate([ahead, level[best_first(scores[level], count - len(ahead))]])


class InboxColumns(NamedTuple):
    """What the inbox needs of every article before its first page."""

    days: Ints
    of_universum: Mask

    @classmethod
    def reading(cls, review: Review) -> Callable[[], "InboxColumns"]:
        """Work that any thread can do."""
        column = partial(review.project.column, size=review.size)
        return lambda: cls(day_numbers(column("date")), marked(column(UNIVERSUM)))


class Inbox:
    """A story passes a filter if any of its copies does."""

    def __init__(
        self, review: Review, view: InboxView | None = None, columns: InboxColumns | None = None
    ) -> None:
        self.review, self.view = review, view or InboxView()
        self._read_articles(columns)
        self.turn_to(0)

    def review_changed(self) -> None:
        """The page under the reader's eyes stays; the next one includes the new articles."""
        if self.review.ledger is not self._ledger:  # a reload makes a new one
            self._read_articles()

    def _read_articles(self, columns: InboxColumns | None = None) -> None:
        review = self.review
        self._ledger, self.size = review.ledger, review.size
        for cached in ("latest_day", "_last_week", "sources", "source_types"):
            vars(self).pop(cached, None)
        copies = review.project.heads(self.size)
        self._copy_rows = np.array(list(copies), int)
        self._copy_heads = np.array(list(copies.values()), int)
        self.copies = np.bincount(self._copy_heads, minlength=self.size)
        self.days, of_universum = columns or InboxColumns.reading(review)()
        self._universum = ~self._any_copy(~of_universum)
        self._first_new = first_recent_row(review.project.database, NEW_FOR_DAYS)
        self._found: dict[str, Mask] = {}  # by the search that is being paged through
        self.read_feeds()

    def read_feeds(self) -> None:
        self.feeds: list[FeedState] = feed_states(self.review.project.database)

    @property
    def failing(self) -> list[FeedState]:
        """The one that has failed longest comes first."""
        failing = (state for state in self.feeds if state.failing_since)
        return sorted(failing, key=lambda state: state.failing_since)

    def last_issue(self) -> Issue | None:
        return next(reversed(load_issues(self.review)), None)

    def _first_row(self, view: InboxView) -> int:
        if view.after_issue and (issue := self.last_issue()):
            row = first_row_after(self.review.project.database, issue.written.isoformat())
            return self.size if row is None else row
        return self._first_new if view.new else 0

    def other_sources(self, row: int) -> list[str]:
        """Of the story's first few copies."""
        copies = members(self.review.project.database, row)[1:9]
        return [self.review.document(copy).source for copy in copies]

    def _column(self, name: str) -> list[str]:
        return self.review.project.column(name, self.size)

    @cached_property
    def latest_day(self) -> int:
        """Of those that have come: feeds hold the odd date in the future."""
        return int(self.days[self.days <= date.today().toordinal() + 1].max(initial=UNDATED))

    @cached_property
    def _last_week(self) -> dict[int, Ints]:
        days = range(self.latest_day, max(self.latest_day - NEW_FOR_DAYS, UNDATED), -1)
        offered = self.review.tally.in_scope & ~self._universum
        return {day: np.flatnonzero((self.days == day) & offered) for day in days}

    def recent_days(self) -> list[tuple[int, int, int, int]]:
        """Each day of the last week, with its numbers of stories, unread ones and finds."""
        codes = {day: self.review.tally.codes[rows] for day, rows in self._last_week.items()}
        return [
            (day, len(own), int(np.sum(own == tally.UNREAD)), int(np.sum(own == tally.RELEVANT)))
            for day, own in codes.items()
            if len(own)
        ]

    @cached_property
    def sources(self) -> Choices:
        return Choices.of(self._column("source"))

    @cached_property
    def source_types(self) -> Choices:
        return Choices.of(self._column("source_type"))

    def _any_copy(self, passing: Mask) -> Mask:
        stories = passing.copy()
        stories[self._copy_rows] = False
        stories[self._copy_heads[passing[self._copy_rows]]] = True
        return stories

    def matching(self, view: InboxView) -> Mask:
        passing = np.ones(self.size, bool)
        passing[: self._first_row(view)] = False
        if view.since or view.until:
            passing &= self.days >= (view.since or UNDATED + 1)
            passing &= self.days <= (view.until or self.days.max())
        if view.source is not None:
            passing &= self.sources.having(view.source)
        if view.source_type is not None:
            passing &= self.source_types.having(view.source_type)
        if view.search:
            if view.search not in self._found:
                self._found = {view.search: np.zeros(self.size, bool)}
                self._found[view.search][self.review.search(view.search)] = True
            passing &= self._found[view.search]
        labels = self.review.tally
        stories = self._any_copy(passing) & labels.in_scope
        if view.label is not LabelFilter.ANY:
            stories &= labels.codes == getattr(tally, view.label.name)
        return stories

    def _ranking(self) -> tuple[Floats, str]:
        """Scores and their ranker. Until new articles are ranked, they come last."""
        ranking = self.review.last_adopted
        scores, ranker = (ranking.scores, ranking.ranker) if ranking else (np.zeros(0), "")
        if missing := self.size - len(scores):
            scores = np.pad(scores, (0, missing), constant_values=-np.inf)
        return scores, ranker

    def turn_to(self, start: int) -> None:
        """The page that starts there, or the last one, by the newest ranking."""
        self.review.sync()
        view, unread = self.view, self.review.tally.unread
        scores, ranker = self._ranking()
        matching = self.matching(view)
        unwanted = self._universum
        if name_in(ranker) == _FILTERING_RANKER:
            unwanted = unwanted | (scores <= 0)
        held_back = matching & unread & unwanted
        rows = np.flatnonzero(held_back if view.hidden else matching & ~held_back)
        if start >= len(rows):
            start = (len(rows) - 1) // PAGE_SIZE * PAGE_SIZE
        start, ranks = max(start, 0), None
        if view.by_date or view.hidden:
            ranks = -self.days[rows] if view.by_date else self._universum[rows].astype(np.int32)
        count = min(start + PAGE_SIZE, len(rows))
        shown = rows[_first_in_order(scores[rows], ranks, count)[start:]]
        better = (scores > scores[shown].min(initial=np.inf)) & unread & ~self._universum
        better[shown] = False
        hidden = int(np.count_nonzero(held_back))
        self.page = InboxPage(shown.tolist(), start, len(rows), hidden, not better.any(), ranker)

    def look(self, view: InboxView) -> None:
        self.view, self._found = view, {}
        self.turn_to(0)

    def next_page(self) -> None:
        """Articles whose new label takes them out of the view leave room on this page."""
        page = self.page
        staying = int(self.matching(self.view)[page.rows].sum())
        self.turn_to(page.start + staying)

    def previous_page(self) -> None:
        self.turn_to(self.page.start - PAGE_SIZE)

    def unread_on_page(self) -> list[int]:
        return [row for row in self.page.rows if self.review.ledger.decision(row) is None]

    def decide(self, rows: Sequence[int], decision: Decision, reason: str = "") -> None:
        """One action. Within a page, Rank-SVM prefers each relevant article to each other one."""
        review, page = self.review, self.page
        review.sync()
        if not page.stored and (unread := self.unread_on_page()):
            # Misses on a filtered page say nothing about what else is left to find.
            origin = Origin.RANKED if page.best_left else Origin.SEARCHED
            review.offer(dict.fromkeys(unread, origin), page.ranker)
            page.stored = True
        review.decide_many(dict.fromkeys(rows, decision), reason=reason)

    def toggle(self, row: int) -> None:
        """Tick an article, or take the tick back; another's tick is overruled instead."""
        review = self.review
        review.sync()
        if review.ledger.decision(row) is not Decision.RELEVANT:
            self.decide([row], Decision.RELEVANT)
            return
        tick = review.ledger.first_decision(row)
        if tick and tick == review.ledger.latest(row) and tick.batch and self.page.stored:
            review.take_back([tick])
        else:
            self.decide([row], Decision.IRRELEVANT)

    def finish_page(self) -> int:
        """Mark the rest of the page not relevant and turn it; returns how many that were."""
        self.review.sync()
        if rest := self.unread_on_page():
            self.decide(rest, Decision.IRRELEVANT)
        self.next_page()
        return len(rest)
