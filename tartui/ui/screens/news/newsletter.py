"""The newsletter before it is written: its period, themes and summaries."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, Static, TextArea

from tartui.model.dates import typed_day
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.news.newsletter import Newsletter, Story, compose, edit_stories
from tartui.news.newsletter_formats import byline, check_newsletter_path, write_newsletter
from tartui.ui.dialogs.base import Dialog, Prompt
from tartui.ui.dialogs.export import ExportDialog
from tartui.ui.keyboard.bindings import GENERAL_KEYS, PAGING_KEYS, key
from tartui.ui.screens.listing import ListScreen


class StoryDialog(Dialog):
    heading = "Summary and theme"
    hint = "tab switches · ctrl+s saves · esc cancels"

    def __init__(self, story: Story, on_saved: Callable[[], None]) -> None:
        super().__init__()
        self._story, self._on_saved = story, on_saved

    def fields(self) -> ComposeResult:
        yield Static("Summary (empty brings back the automatic one)")
        yield TextArea(self._story.summary)
        yield Static("Theme")
        yield Input(self._story.theme)

    def save(self) -> None:
        theme, summary = self.query_one(Input).value, self.query_one(TextArea).text
        story = self._story
        themes = {story.row: theme} if theme != story.theme else {}
        summaries = {story.row: summary} if summary != story.summary else {}
        edit_stories(self.app.review, themes, summaries)
        self._on_saved()


class NewsletterScreen(ListScreen):
    DEFAULT_CSS = "NewsletterScreen.wide #rows { min-width: 55%; }"
    HELP = "The period's relevant articles, theme by theme. What you edit is kept in the project."
    BINDINGS: ClassVar = [
        key("enter,e", "edit", "edit", "Edit the summary and the theme", True),
        key("E", "rename", "rename theme", "Rename this theme, or join it to another", True),
        key("p", "period", "period", "Choose the period", True),
        key("x", "export", "export", "Export it as HTML, Markdown or a mail", True),
        *PAGING_KEYS,
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.letter: Newsletter | None = None
        self._stories: list[Story] = []
        self._problem = "Summarising…"
        self._period: list[int] = []

    def on_mount(self) -> None:
        self.show()
        self.call_after_refresh(self._open)

    def _open(self) -> None:
        try:
            self._refill(self._period)
        except TartuiError as error:
            self._problem = f"{error}. Press esc to go back."
            self.show()

    def _refill(self, period: list[int]) -> None:
        since, until = [*period, None, None][:2]
        letter = compose(self.review, since, until)
        self.letter, self._stories, self._period = letter, letter.stories, period
        rows = [story.row for story in letter.stories]
        self.list.caption(
            f"Newsletter · {letter.period} · {counted(len(rows), 'article')}",
            f"{letter.outside:,} more on other days" if letter.outside else "",
        )
        self.fill(rows, rows.index(self.row) if self.row in rows else 0)

    def describe(self, index: int) -> Text:
        story = self._stories[index]
        theme = Text(story.theme, "cyan")
        theme.truncate(24, overflow="ellipsis", pad=True)
        return self.with_margin(Text(story.title), theme)

    def show(self) -> None:
        self.list.repaint()
        if not self._stories:
            self.reader.say(self._problem)
            return
        story = self._stories[self.list.cursor]
        text = self.review.document(story.row).text[:5000]
        self.reader.caption(story.theme)
        heading = Text(story.title, "bold"), Text(byline(story), "dim")
        link, article = Text(story.link, "blue"), Text(f"The article: {text}", "dim")
        self.reader.say(*heading, "", story.summary, "", link, "", article)

    async def action_edit(self) -> None:
        if self._stories:
            story = self._stories[self.list.cursor]
            await self.app.push_screen(StoryDialog(story, partial(self._refill, self._period)))

    async def action_rename(self) -> None:
        def use(name: str) -> None:
            themes = {story.row: name for story in self._stories if story.theme == theme}
            edit_stories(self.review, themes, {})
            self._refill(self._period)

        if self._stories:
            theme = self._stories[self.list.cursor].theme
            await self.app.push_screen(Prompt("Theme", "Its name", theme, use))

    async def action_period(self) -> None:
        def use(typed: str) -> None:
            self._refill([typed_day(day) for day in typed.split(" to ", 1) if day])

        present = f"{self.letter.since} to {self.letter.until}" if self.letter else ""
        label = "FIRST to LAST, as year-month-day; empty for the latest week"
        await self.app.push_screen(Prompt("Period", label, present, use, "applies"))

    async def action_export(self) -> None:
        def write(path: Path) -> int:
            check_newsletter_path(self.review, path)
            write_newsletter(letter, path)
            return len(letter.stories)

        if self.letter:
            letter, name = self.letter, f"{self.workspace.path.stem}-{self.letter.until}.html"
            await self.app.push_screen(ExportDialog(name, write, ".html, .md or .eml", "article"))
