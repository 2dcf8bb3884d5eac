"""Which relevant articles a newsletter takes: those since the last issue, or those of some days."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import numpy as np

from tartui.model.dates import day_numbers, iso_day
from tartui.model.document import Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.news.issues import Issue, load_issues, mark_of, record_issue
from tartui.review.live import Review
from tartui.review.tally import RELEVANT
from tartui.store.feeds import day_added
from tartui.store.groups.links import members
from tartui.store.versions import earlier_versions, revision_times

WEEK = 7
_MOST_ARTICLES = 2_000
_ONE_SITTING = timedelta(minutes=30)


@dataclass(frozen=True)
class Period:
    """Days are ordinals. Without any, and without an `issue`, it is all since the last issue."""

    since: int | None = None
    until: int | None = None
    days: int | None = None
    issue: int | None = None  # to be written again as it was
    redo: bool = False  # the last issue does not count, and is replaced

    @property
    def is_dated(self) -> bool:
        return bool(self.since or self.until or self.days)


class Relevant(NamedTuple):
    """One relevant story. An article without a date counts from the day on which it was added."""

    copies: list[Document]
    day: int
    marks: set[str]  # of every copy, in every wording that it has had
    corrected: Document | None  # the copy that was corrected last


@dataclass(frozen=True)
class Lineup:
    """`stories` are by row, newest first. `number` is that of the issue that they make or made."""

    stories: dict[int, Relevant]
    since: int
    until: int
    number: int | None
    is_new: bool  # whether writing it makes an issue
    repeated: int  # of its stories that another issue has had
    outside: int  # relevant stories that are neither in it nor in an issue
    issues: Sequence[Issue]
    replaced: Issue | None
    earlier_title: str  # of the issue that it repeats or replaces


def _relevant_stories(review: Review) -> dict[int, Relevant]:
    """Examples are not news."""
    review.sync()
    project, tally, found = review.project, review.tally, {}
    for row in np.flatnonzero((tally.codes == RELEVANT) & tally.in_scope).tolist():
        copies = {copy: project.document(copy) for copy in members(project.database, row)}
        if articles := {r: d for r, d in copies.items() if d.kind is not Kind.EXAMPLE}:
            found[row] = articles
    cells = [next(iter(articles.values())).date for articles in found.values()]
    # The other articles' dates settle whether day or month comes first.
    days = day_numbers(cells + list(set(project.column("date", review.size)))).tolist()
    revised, stories = revision_times(project.database), {}
    for (row, articles), day in zip(found.items(), days, strict=False):
        changed = sorted(filter(revised.__contains__, articles), key=revised.__getitem__)
        earlier = (v.document for r in changed for v in earlier_versions(project.database, r))
        stories[row] = Relevant(
            list(articles.values()),
            day or date.fromisoformat(day_added(project.database, row)).toordinal(),
            set(map(mark_of, (*articles.values(), *earlier))),
            articles[changed[-1]] if changed else None,
        )
    return stories


def _days_of(period: Period, days: Sequence[int]) -> tuple[int, int]:
    """A period that names no end has that of the newest relevant article."""
    since, until, length, newest = period.since, period.until, period.days, max(days)
    if since and until and since > until:
        raise TartuiError("the period's first day is after its last")
    if since:
        until = until or (since + length - 1 if length else max(newest, since))
    else:  # one article dated next year must not push the others out
        latest = min(newest, date.today().toordinal()) + 1
        until = until or max((day for day in days if day <= latest), default=newest)
        since = max(until - (length or WEEK) + 1, 1)
    return since, min(until, date.max.toordinal())


def _rows_in(issues: Sequence[Issue], stories: Mapping[int, Relevant]) -> set[int]:
    marks = frozenset().union(*(issue.marks for issue in issues))
    return {row for row, story in stories.items() if not marks.isdisjoint(story.marks)}


def _to_repeat(period: Period, issues: Sequence[Issue], has_news: bool) -> Issue | None:
    """The issue that was asked for, or one just written, which may be wanted in another format."""
    if period.issue:
        if period.issue > len(issues):
            written = f"The last is issue {len(issues)}" if issues else "None is written yet"
            raise TartuiError(f"there is no issue {period.issue}. {written}")
        return issues[period.issue - 1]
    if has_news or period.is_dated or period.redo:
        return None
    if datetime.now(UTC) - issues[-1].written > _ONE_SITTING:
        raise NothingNew(f"no article has been marked relevant since issue {len(issues)}")
    return issues[-1]


class NothingNew(TartuiError):
    """Every relevant article has been in an issue."""


def select(review: Review, period: Period) -> Lineup:
    """What has been in an issue is told by the article, not its date, so a late one is not lost."""
    stories, issues = _relevant_stories(review), load_issues(review)
    if not stories:
        raise TartuiError("no article is marked relevant yet. Tick some first")
    replaced = issues[-1] if period.redo and issues else None
    standing = issues[:-1] if replaced else issues
    waiting = stories.keys() - _rows_in(standing, stories)
    again, all_days = _to_repeat(period, issues, bool(waiting)), [s.day for s in stories.values()]
    if period.is_dated:
        since, until = _days_of(period, all_days)
        rows = {row for row, story in stories.items() if since <= story.day <= until}
        words = f"from {iso_day(since)} to {iso_day(until)}"
    else:
        rows = _rows_in([again], stories) if again else waiting
        days = [stories[row].day for row in rows] or all_days
        since, until = min(days), max(days)
        words = f"in issue {again.number}" if again else "in no issue yet"
    if not 0 < len(rows) <= _MOST_ARTICLES:
        raise TartuiError(
            f"{counted(len(rows), 'relevant article')} {words}; a newsletter takes 1 to "
            f"{_MOST_ARTICLES:,}. Choose other days: the relevant ones are dated "
            f"{iso_day(min(all_days))} to {iso_day(max(all_days))}"
        )
    is_new, earlier = not rows.isdisjoint(waiting), again or replaced
    return Lineup(
        {row: stories[row] for row in sorted(rows, key=lambda row: (-stories[row].day, row))},
        since,
        until,
        again.number if again else len(standing) + 1 if is_new else None,
        is_new,
        0 if again else len(rows - waiting),
        len(waiting - rows),
        issues,
        replaced,
        earlier.title if earlier else "",
    )


@contextmanager
def issuing(review: Review, selection: Lineup, title: str) -> Iterator[None]:
    """Write the file inside it. If that fails or is killed, the articles go on waiting."""
    if not (selection.is_new and selection.number):
        yield
        return
    with review.project.database.writing():
        if load_issues(review) != selection.issues:
            raise TartuiError("another issue was written meanwhile. Start this one again")
        marks = (mark_of(story.copies[0]) for story in selection.stories.values())
        record_issue(review, selection.number, title, marks, selection.replaced)
        yield
