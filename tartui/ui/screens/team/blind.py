"""Judging a sample with nothing to go by but each document and the criteria."""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.document import Decision
from tartui.model.text import one_line
from tartui.team.quality import QualityControl
from tartui.ui.keyboard.bindings import (
    GENERAL_KEYS,
    PAGING_KEYS,
    REASON_KEYS,
    RELATIVE_KEYS,
    SCROLLING_KEYS,
    When,
    deciding,
    key,
)
from tartui.ui.screens.base import ReadingScreen
from tartui.ui.screens.labelling import LabellingScreen
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.reader import Reader
from tartui.workspace.change import Change
from tartui.workspace.systematic.records import shown_record

if TYPE_CHECKING:  # it loads every file reader
    from tartui.validate.validation import Validation

_KEYS = [
    deciding("y,Y", "decide('relevant')", "relevant", "Judge as relevant"),
    deciding("n,N", "decide('irrelevant')", "not", "Judge as not relevant"),
    deciding("m,M", "decide('maybe')", "unsure", "It cannot be judged"),
    *REASON_KEYS,
    key("right", "skip", "later", "Leave it until the end", True),
    deciding("u", "undo", "undo", "Take back the last answer"),
    key("e", "criteria", "criteria", "Show the criteria in full", True),
    key("o", "view", "open", "Open its DOI or its file", when=When.ORIGINAL),
    *RELATIVE_KEYS,
    *PAGING_KEYS,
    *SCROLLING_KEYS,
    *GENERAL_KEYS,
]


class BlindScreen(ReadingScreen, LabellingScreen):
    HELP = (
        "Judge each document by the criteria alone. The order is random, and earlier labels, "
        "notes, scores and highlights are hidden. You can leave and go on later."
    )
    AUTO_FOCUS = ""
    hides_labels = True
    BINDINGS: ClassVar = [replace(binding, priority=True) for binding in _KEYS]
    DEFAULT_CSS = """
    BlindScreen { align-horizontal: center; }
    BlindScreen #top-bar { dock: top; }
    BlindScreen #reader, BlindScreen #question { width: 100%; max-width: 106; }
    BlindScreen #question { height: 2; padding: 0 2; }
    """

    def __init__(self, sample: "Validation | QualityControl") -> None:
        super().__init__()
        self._sample = sample
        self._queue = sample.waiting
        self.reader = Reader("reader")
        self._on_criteria = False

    @property
    def row(self) -> int | None:
        return self._queue[0] if self._queue else None

    @property
    def key_target(self) -> object:
        return self.row, self._on_criteria

    def body(self) -> ComposeResult:
        yield Panel(self._draw_question, "question")
        yield self.reader

    def on_mount(self) -> None:
        self._show()

    def _draw_top_bar(self, panel: Panel) -> list[Text]:
        """Without the review's counts, which would tell how many finds to expect."""
        total, topic = self._sample.total, self.review.topic.name
        left = Text.assemble(
            ("tartui", "bold blue"), "  ", (self._sample.heading, "bold"), "  ",
            one_line(self.workspace.path.name),
        )  # fmt: skip
        if topic != "default":
            left.append(f"   topic: {topic}")
        right = Text(f"answered {total - len(self._queue):,} of {total:,}")
        return [spread(left, right, panel.size.width)]

    def _criteria(self) -> str:
        return self.review.topic.criteria or "This topic has no written criteria."

    def _draw_question(self, panel: Panel) -> list[Text]:
        return panel.wrapped(Text(one_line(self._criteria()[:500]), "dim"))

    def _show(self, criteria: bool = False) -> None:
        self._on_criteria = criteria
        self.top_bar.redraw()
        if criteria:
            self.reader.caption("Criteria · e goes back")
            self.reader.say(*self._criteria().split("\n"))
        elif self.row is None:
            self.reader.caption("Done")
            done = Text("The whole sample is judged.", "bold")
            self.reader.say(done, "", *self._sample.closing_words())
        else:
            self.reader.caption("Is it relevant?")
            document = shown_record(self.review, self.row).document
            # A record's file or id can give its label away, as "excluded.ris" does.
            file = document.file if document.page else ""
            relatives = self.relatives_line(self.row)
            self.reader.show(replace(document, id="", file=file), {}, None, relatives=relatives)

    def follow(self, change: Change) -> None:
        super().follow(change)
        if change is Change.RELATIVES:
            self._show(self._on_criteria)

    @property
    def takes_reasons(self) -> bool:
        """A check is a vote. A validation's answer only measures, and is no label."""
        return isinstance(self._sample, QualityControl)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("exclude", "pick_reason", "reasons"):
            return self.takes_reasons
        return super().check_action(action, parameters)

    def action_decide(self, word: str, reason: str = "") -> None:
        if self.row is not None and not self._on_criteria:
            if isinstance(self._sample, QualityControl):
                self._sample.answer({self.row: Decision(word)}, reason)
            else:
                self._sample.answer({self.row: Decision(word)})
            del self._queue[0]
            self._show()

    def action_skip(self) -> None:
        self._queue = self._queue[1:] + self._queue[:1]
        self._show()

    def action_undo(self) -> None:
        row = self._sample.undo()
        if row is None:
            self.report(Text("Nothing to undo"))
        elif row in self._sample.waiting:
            self._queue.insert(0, row)
        self._show()

    def action_criteria(self) -> None:
        self._show(not self._on_criteria)
