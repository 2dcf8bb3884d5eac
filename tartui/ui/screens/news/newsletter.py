"""The newsletter before it is written: its period, themes and summaries."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, OptionList, Static, TextArea

from tartui.model.dates import typed_day
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.news.issues import load_issues
from tartui.news.newsletter import Newsletter, Story, draft, edit_stories, edited
from tartui.news.newsletter_formats import byline, check_newsletter_path, write_newsletter
from tartui.news.selection import WEEK, Lineup, Period, issuing, select
from tartui.ui.dialogs.base import Dialog, Prompt
from tartui.ui.dialogs.export import ExportDialog
from tartui.ui.keyboard.bindings import GENERAL_KEYS, PAGING_KEYS, key
from tartui.ui.screens.listing import ListScreen


class _Listed(NamedTuple):
    """A line of the list: a story, or the heading of the theme that begins with it."""

    story: Story
    is_heading: bool = False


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


class PeriodDialog(Dialog):
    heading = "Period"
    hint = "↑↓ choose · enter applies · esc cancels"

    def __init__(self, issues: int, use: Callable[[Period], None]) -> None:
        super().__init__()
        self._use = use
        self._periods = {"Since the last issue" if issues else "All so far": Period()}
        if issues:
            self._periods[f"Issue {issues} anew, with what was ticked since"] = Period(redo=True)
        self._periods["The latest week"] = Period(days=WEEK)
        for number in range(issues, 0, -1):
            self._periods[f"Issue {number} as it was"] = Period(issue=number)

    def fields(self) -> ComposeResult:
        choices = OptionList(*self._periods)
        choices.can_focus, choices.styles.max_height = False, 8
        yield choices
        yield Static("Or type the days, such as 2025-03-03 to 2025-03-09")
        yield Input()

    def save(self) -> None:
        typed = self.query_one(Input).value.strip()
        since, until = [*(typed_day(day) for day in typed.split(" to ", 1) if day), None, None][:2]
        if since and until and since > until:
            raise TartuiError("The first day is after the last.")
        self._use(Period(since, until) if typed else list(self._periods.values())[self.chosen])


class NewsletterScreen(ListScreen):
    DEFAULT_CSS = """
    NewsletterScreen #listing RowList { min-width: 50%; }
    NewsletterScreen.narrow #listing RowList { min-height: 50%; }
    """
    HELP = (
        "The relevant articles that no issue has had yet, theme by theme. What you edit is kept "
        "in the project. Once you export it, the next issue begins."
    )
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
        self._drafted: tuple[Lineup, Newsletter] | None = None
        self._entries: list[_Listed] = []
        self._problem = ""

    def on_mount(self) -> None:
        self._open(Period())

    def _open(self, period: Period) -> None:
        def compose() -> tuple[Lineup, Newsletter] | TartuiError:
            own = review.of_round(review.asked_round)  # this thread must have its own
            try:
                selection = select(own, period)
                return selection, draft(own, selection)
            except TartuiError as error:
                return error

        def adopt(outcome: tuple[Lineup, Newsletter] | TartuiError) -> None:
            if isinstance(outcome, TartuiError):
                self._say(f"Nothing to write: {outcome}.\n\nPress p for another period, or esc.")
            else:
                self._drafted = outcome
                self._refill()

        review = self.review
        self._say("Summarising…")
        self.in_background("Summarising", compose, adopt)

    def _say(self, problem: str) -> None:
        self._drafted, self._entries, self._problem = None, [], problem
        self.list.caption("Newsletter", "")
        self.fill([])

    def _refill(self) -> None:
        if not self._drafted:
            return
        selection, letter = self._drafted
        present = self._entries[self.list.cursor] if self._entries else None
        self._entries = []
        for _, (first, *others) in groupby(edited(self.review, letter).stories, lambda s: s.theme):
            self._entries += [_Listed(first, is_heading=True), *map(_Listed, (first, *others))]
        name = f"Issue {selection.number}" if selection.number else "Newsletter"
        remarks = [
            selection.number and not selection.is_new and "already written",
            selection.repeated and f"{selection.repeated:,} in an earlier issue",
            selection.outside and f"{selection.outside:,} left for the next",
        ]
        self.list.caption(
            f"{name} · {letter.period} · {counted(len(letter.stories), 'article')}",
            " · ".join(str(remark) for remark in remarks if remark),
        )
        rows = [entry.story.row for entry in self._entries]
        if present and present.story.row in rows:  # the cursor follows its story to a new theme
            place = rows.index(present.story.row)
            self.fill(rows, place + (self._entries[place].is_heading and not present.is_heading))
        else:
            self.fill(rows, 1)

    def describe(self, index: int) -> Text:
        story, is_heading = self._entries[index]
        return Text(story.theme, "bold cyan") if is_heading else Text(f"  {story.title}")

    def _theme(self) -> list[Story]:
        """The stories of the theme under the cursor."""
        theme = self._entries[self.list.cursor].story.theme
        return [e.story for e in self._entries if e.story.theme == theme and not e.is_heading]

    def show(self) -> None:
        self.list.repaint()
        if not self._entries:
            self.reader.caption("")
            self.reader.say(self._problem)
            return
        story, is_heading = self._entries[self.list.cursor]
        self.reader.caption("Theme" if is_heading else story.theme)
        if is_heading:
            advice = "Press enter to rename it. The name of another theme joins the two."
            size = Text(counted(len(self._theme()), "article"), "dim")
            self.reader.say(Text(story.theme, "bold"), size, "", advice)
            return
        text = self.review.document(story.row).text[:5000]
        heading = Text(story.title, "bold"), Text(byline(story), "dim")
        link, article = Text(story.link, "blue"), Text(f"The article: {text}", "dim")
        self.reader.say(*heading, "", story.summary, "", link, "", article)

    async def action_edit(self) -> None:
        if self._entries:
            story, is_heading = self._entries[self.list.cursor]
            if is_heading:
                await self.action_rename()
            else:
                await self.app.push_screen(StoryDialog(story, self._refill))

    async def action_rename(self) -> None:
        def use(name: str) -> None:
            edit_stories(self.review, {story.row: name for story in stories}, {})
            self._refill()

        if self._entries:
            stories = self._theme()
            label = "Its heading (empty brings back the automatic one)"
            await self.app.push_screen(Prompt("Theme", label, stories[0].theme, use))

    async def action_period(self) -> None:
        await self.app.push_screen(PeriodDialog(len(load_issues(self.review)), self._open))

    async def action_export(self) -> None:
        def write(path: Path) -> int:
            check_newsletter_path(self.review, path)
            with issuing(self.review, selection, letter.title):
                write_newsletter(edited(self.review, letter), path)
            self._drafted = replace(selection, is_new=False), letter
            self._refill()
            return len(letter.stories)

        if self._drafted:
            selection, letter = self._drafted
            ending = f"issue-{selection.number}" if selection.number else letter.until
            name = f"{self.workspace.path.stem}-{ending}.html"
            await self.app.push_screen(ExportDialog(name, write, ".html, .md or .eml", "article"))
