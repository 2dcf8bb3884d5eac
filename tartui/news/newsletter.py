"""A period's relevant articles, summarised and grouped by theme."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import quote

import numpy as np

from tartui.ingest.text.feed import web_link
from tartui.model.dates import day_numbers, iso_day
from tartui.model.document import Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.text import clean, counted, one_line
from tartui.news.digest import OTHER, summary_of, themes_of
from tartui.review.live import Review
from tartui.review.tally import RELEVANT
from tartui.store.documents.summaries import Edit, load_edits, save_edit
from tartui.store.feeds import day_added
from tartui.store.groups.links import members
from tartui.store.versions import revision_times

WEEK = 7
_MOST_ARTICLES = 2_000


@dataclass(frozen=True)
class Story:
    row: int
    id: str
    theme: str
    title: str
    link: str
    source: str
    also_in: list[str]
    date: str
    summary: str


@dataclass(frozen=True)
class Newsletter:
    """`stories` are in order, theme by theme. `outside` counts the relevant of other days."""

    title: str
    since: str
    until: str
    stories: list[Story]
    outside: int

    @property
    def period(self) -> str:
        return self.since if self.since == self.until else f"{self.since} to {self.until}"


def link_of(document: Document) -> str:
    """An http or https address with nothing in it that could end it early, or ""."""
    cell = document.details.get("url") or document.value("url") or document.value("link")
    return quote(web_link(cell), safe="%/:?#@!$&*+,;=~")


def _relevant_stories(review: Review) -> dict[int, list[Document]]:
    """Each relevant story's copies; examples are not news."""
    review.sync()
    project, tally, stories = review.project, review.tally, {}
    for row in np.flatnonzero((tally.codes == RELEVANT) & tally.in_scope).tolist():
        copies = map(project.document, members(project.database, row))
        if articles := [copy for copy in copies if copy.kind is not Kind.EXAMPLE]:
            stories[row] = articles
    return stories


def compose(
    review: Review,
    since: int | None = None,
    until: int | None = None,
    days: int | None = None,
    title: str | None = None,
) -> Newsletter:
    """Days are ordinals. Without any, it is the week up to the newest relevant article.

    An article without a date counts from the day on which it was added.
    """
    project, stories = review.project, _relevant_stories(review)
    if not stories:
        raise TartuiError(f"{project.path}: no article is marked relevant yet. Tick some first")
    cells = [copies[0].date for copies in stories.values()]
    # The other articles' dates settle whether day or month comes first.
    written = day_numbers(cells + project.column("date", review.size))[: len(cells)].tolist()
    dated = {
        row: day or date.fromisoformat(day_added(project.database, row)).toordinal()
        for row, day in zip(stories, written, strict=True)
    }
    newest = max(dated.values())
    if since and until and since > until:
        raise TartuiError("the period's first day is after its last")
    if since:
        until = until or (since + days - 1 if days else max(newest, since))
    else:  # one article dated next year must not push the others out
        end = until or min(newest, date.today().toordinal())
        end = until or max((day for day in dated.values() if day <= end + 1), default=newest)
        since, until = max(end - (days or WEEK) + 1, 1), end
    until = min(until, date.max.toordinal())
    rows = [row for row, day in dated.items() if since <= day <= until]
    if not 0 < len(rows) <= _MOST_ARTICLES:
        raise TartuiError(
            f"{counted(len(rows), 'relevant article')} from {iso_day(since)} to {iso_day(until)}; "
            f"a newsletter takes 1 to {_MOST_ARTICLES:,}. The relevant ones are dated "
            f"{iso_day(min(dated.values()))} to {iso_day(newest)}"
        )
    rows.sort(key=lambda row: -dated[row])
    edits, told, revised = _edits(review), [], revision_times(project.database)
    themes = themes_of(review.features, {row: stories[row][0] for row in rows})
    for row, found in zip(rows, themes, strict=True):
        (first, *copies), edit = stories[row], edits.get(row, Edit())
        entry, text = review.ledger.latest(row), max((d.text for d in stories[row]), key=len)
        headline = first.title
        # Other sources' copies of a corrected story may still have the mistake.
        if corrected := revised.keys() & members(project.database, row):
            latest = project.document(max(corrected, key=revised.__getitem__))
            headline, text = latest.title, latest.text
        others = [copy.source for copy in copies if copy.source not in ("", first.source)]
        told.append(
            Story(
                row=row,
                id=first.id,
                theme=edit.theme or next(iter(entry.tags if entry else ()), found),
                title=one_line(headline)[:300] or project.heading(row)[:100],
                link=next(filter(None, map(link_of, stories[row])), ""),
                source=first.source or first.file,
                also_in=list(dict.fromkeys(others)),
                date=iso_day(dated[row]),
                summary=edit.summary or summary_of(headline, text),
            )
        )
    name = review.topic.name if review.topic.name != "default" else project.path.stem
    heading = one_line(title or f"Newsletter: {name}")
    return Newsletter(
        heading, iso_day(since), iso_day(until), _by_theme(told), len(dated) - len(rows)
    )


def _by_theme(stories: list[Story]) -> list[Story]:
    """The largest theme first. Letter case does not set themes apart."""
    spellings = {story.theme.casefold(): story.theme for story in reversed(stories)}
    stories = [replace(story, theme=spellings[story.theme.casefold()]) for story in stories]
    sizes = Counter(story.theme for story in stories)
    return sorted(stories, key=lambda s: (s.theme == OTHER, -sizes[s.theme], s.theme))


def _edits(review: Review) -> dict[int, Edit]:
    stored = load_edits(review.project.database, review.topic.id)
    by_head = {review.ledger.head(row): edit for row, edit in stored.items()}
    return by_head | {row: edit for row, edit in stored.items() if row in by_head}


def edit_stories(review: Review, themes: Mapping[int, str], summaries: Mapping[int, str]) -> None:
    """Keep the user's words, by row, for later newsletters; "" brings back the automatic ones."""
    changes = [(row, {"theme": one_line(theme)}) for row, theme in themes.items()]
    changes += [(row, {"summary": clean(text).strip()}) for row, text in summaries.items()]
    database = review.project.database
    with database.writing():
        edits = _edits(review)
        for row, change in changes:
            head = review.ledger.head(row)
            edits[head] = edits.get(head, Edit())._replace(**change)
            save_edit(database, review.topic.id, head, edits[head])
