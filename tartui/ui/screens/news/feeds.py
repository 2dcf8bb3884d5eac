"""The feeds: how each is doing, and adding or removing one."""

from typing import ClassVar

from rich.text import Text

from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.news.failures import FeedState
from tartui.news.inbox import Inbox
from tartui.ui.dialogs.base import Prompt
from tartui.ui.keyboard.bindings import GENERAL_KEYS, key
from tartui.ui.screens.listing import PreviewScreen
from tartui.ui.screens.news.inbox_text import failure, local_time
from tartui.web.urls import without_password


class FeedsScreen(PreviewScreen):
    HELP = "The sources that g fetches in the inbox. Those that are failing come first."
    BINDINGS: ClassVar = [
        key("a", "add", "add", "Follow a feed, a page or an OPML file", True),
        key("X", "remove", "remove", "Stop following this one", True),
        *GENERAL_KEYS,
    ]

    def __init__(self, inbox: Inbox) -> None:
        super().__init__()
        self._inbox = inbox
        self._states: list[FeedState] = []

    def on_mount(self) -> None:
        self._refill()

    def _refill(self) -> None:
        self._inbox.read_feeds()
        states = self._inbox.feeds
        self._states = sorted(states, key=lambda state: not state.failing_since)
        failing = sum(bool(state.failing_since) for state in states)
        self.list.caption(counted(len(states), "feed"), f"{failing:,} failing" if failing else "")
        self.list.reset(len(states), self.list.cursor)
        self.show()

    def describe(self, index: int) -> Text:
        state = self._states[index]
        if state.failing_since:
            return self.with_margin(Text(state.name), Text("✗ failing", "red"))
        return self.with_margin(Text(state.name), Text("" if state.feed.fetched else "new", "dim"))

    def show(self) -> None:
        self.list.repaint()
        if not self._states:
            self.reader.say("No feeds yet. Press a to add one.")
            return
        state = self._states[self.list.cursor]
        feed = state.feed
        kinds = (feed.source_type, feed.section, "Universum" if feed.universum else "")
        self.reader.say(
            Text(state.name, "bold"),
            Text(" · ".join(filter(None, [without_password(feed.url), *kinds])), "dim"),
            "",
            *([Text(f"It has been {failure(state)}", "red")] if state.failing_since else []),
            f"Last asked {local_time(feed.fetched)}." if feed.fetched else "Not fetched yet.",
        )

    async def action_add(self) -> None:
        def use(typed: str) -> None:
            from tartui.workspace.feeds import add_feeds  # slow to import

            if not typed:
                raise TartuiError("Type or paste an address.")
            added = add_feeds(self.workspace.path, [typed])
            lines = [f"Following {counted(len(added['feeds']), 'feed')}; g in the inbox fetches"]
            self.notify("\n".join(lines + added["problems"][:3]), markup=False)
            self._refill()

        label = "The address of a feed or of a site's section page, or an OPML file"
        await self.app.push_screen(Prompt("Add a feed", label, "", use, "adds"))

    async def action_remove(self) -> None:
        def use(typed: str) -> None:
            from tartui.workspace.feeds import remove_feeds

            remove_feeds(self.workspace, [typed])
            self._refill()

        if self._states:
            url = without_password(self._states[self.list.cursor].feed.url)
            label = "Stop following this feed. Its articles and your labels stay."
            await self.app.push_screen(Prompt("Remove a feed", label, url, use, "removes"))
