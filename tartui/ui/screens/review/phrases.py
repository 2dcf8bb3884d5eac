"""Search phrases that the review has learnt."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.review.phrases import Phrase, suggesting
from tartui.ui.keyboard.bindings import GENERAL_KEYS, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.review.search import SearchScreen
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.row_list import RowList

_WIDEST = 70


class PhrasesScreen(ProjectScreen):
    HELP = "Phrases that the finds, and the unread documents most like them, use more than others."
    DEFAULT_CSS = "PhrasesScreen #advice { height: 2; padding: 0 1; }"
    AUTO_FOCUS = "#rows"
    BINDINGS: ClassVar = [
        key("enter", "search", "search", "Search for this phrase", True),
        key("a,plus", "adopt", "add to keywords", "Add this phrase to the keywords", True),
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._phrases: list[Phrase] = []
        self._adopted: set[Phrase] = set()
        self._message = "Looking for phrases…"
        self._list = RowList(self._describe, id="rows")
        self._advice = Panel(lambda panel: panel.wrapped(Text(self._message)), "advice")

    def body(self) -> ComposeResult:
        yield self._advice
        yield self._list

    def on_mount(self) -> None:
        self._list.caption("Suggested phrases")
        self.in_background("Suggesting phrases", suggesting(self.review), self._list_phrases)

    def _list_phrases(self, phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self._message = "Other files may use other words. These go with what you are looking for."
        if not phrases:
            self._message = "Nothing to suggest yet. Press esc and label some relevant documents."
        self._list.reset(len(phrases))
        self._advice.redraw()

    def _describe(self, index: int) -> Text:
        phrase = self._phrases[index]
        name = Text.assemble(("+ " if phrase in self._adopted else "  ", "green"), phrase.text)
        counts = Text(f"in {phrase.relevant:>3,} found, {phrase.unread:>4,} unread", "dim")
        return spread(name, counts, min(self._list.size.width - 2, _WIDEST))

    async def action_search(self) -> None:
        if self._phrases:
            words = self._phrases[self._list.cursor].text.split()
            search = SearchScreen()
            await self.app.push_screen(search)
            search.search_for("-".join(words))  # with any endings, as they are counted

    def action_adopt(self) -> None:
        if self._phrases and (phrase := self._phrases[self._list.cursor]) not in self._adopted:
            keywords = filter(None, [self.review.topic.keywords, phrase.text])
            self.review.describe(keywords=", ".join(keywords))
            self._adopted.add(phrase)
            self._list.repaint()
