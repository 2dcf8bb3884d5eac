"""A period's relevant articles, summarised and grouped by theme."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import quote

from tartui.ingest.text.feed import web_link
from tartui.model.dates import iso_day
from tartui.model.document import Document
from tartui.model.text import clean, one_line
from tartui.news.selection import Lineup
from tartui.news.summaries import summary_of
from tartui.news.themes import OTHER, themes_of
from tartui.review.live import Review
from tartui.store.documents.summaries import Edit, load_edits, save_edit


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
    """`stories` are in order, theme by theme. `outside` counts those left for later issues."""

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


def draft(review: Review, selection: Lineup, title: str | None = None) -> Newsletter:
    """With automatic themes and summaries only. This is the slow part, and `edited` the quick."""
    stories, told = selection.stories, []
    # Other sources' copies of a corrected story may still have the mistake.
    leading = {row: story.corrected or story.copies[0] for row, story in stories.items()}
    for (row, story), theme in zip(
        stories.items(), themes_of(review.features, leading), strict=True
    ):
        (first, *copies), headline = story.copies, leading[row].title
        text = (story.corrected or max(story.copies, key=lambda copy: len(copy.text))).text
        others = [copy.source for copy in copies if copy.source not in ("", first.source)]
        told.append(
            Story(
                row=row,
                id=first.id,
                theme=theme,
                title=one_line(headline)[:300] or review.project.heading(row)[:100],
                link=next(filter(None, map(link_of, story.copies)), ""),
                source=first.source or first.file,
                also_in=list(dict.fromkeys(others)),
                date=iso_day(story.day),
                summary=summary_of(headline, text),
            )
        )
    name = review.topic.name if review.topic.name != "default" else review.project.path.stem
    days = iso_day(selection.since), iso_day(selection.until)
    title = title or selection.earlier_title or f"Newsletter: {name}"
    return Newsletter(one_line(title), *days, told, selection.outside)


def edited(review: Review, letter: Newsletter) -> Newsletter:
    """A draft with the user's own themes, tags and summaries, theme by theme."""
    edits, told = _edits(review), []
    for story in letter.stories:
        edit, entry = edits.get(story.row, Edit()), review.ledger.latest(story.row)
        theme = edit.theme or next(iter(entry.tags if entry else ()), story.theme)
        told.append(replace(story, theme=theme, summary=edit.summary or story.summary))
    return replace(letter, stories=_by_theme(told))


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
