"""A second look at the labels that the model most disagrees with."""

from typing import ClassVar

from rich.text import Text

from tartui.model.document import Decision
from tartui.suggest.stored import Suggestion
from tartui.team.recheck import FEWEST_OF_EACH, doubting, doubting_by_language_model, is_confirmed
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.listing import ListScreen


class RecheckScreen(ListScreen):
    HELP = (
        "These are the rejections that look most relevant and the finds that look least so, to a "
        "model trained on your other labels. Give the same label again to confirm it for good, or "
        "another to change it. Most will be right. Rejections that a language model strongly "
        "doubts come first, with ◇ and its score."
    )
    BINDINGS: ClassVar = document_keys(key("R", "refill", "more", "Fetch the next 20", True))

    def __init__(self) -> None:
        super().__init__()
        self._before: dict[int, Decision | None] = {}
        self._doubts: dict[int, Suggestion] = {}
        self._message = ""

    def on_mount(self) -> None:
        self.list.caption("Recheck: the same label confirms")
        self.action_refill()

    def action_refill(self) -> None:
        by_labels, by_model = doubting(self.review), doubting_by_language_model(self.review)
        needed = f"{FEWEST_OF_EACH} relevant and {FEWEST_OF_EACH} not relevant documents"
        if_none = "Every label is confirmed" if by_labels else f"Label at least {needed} first"

        def take(found: tuple[dict[int, Suggestion], list[int]]) -> None:
            self._doubts, rows = found
            rows = list(dict.fromkeys([*self._doubts, *rows]))
            self._fill(rows, f"{if_none}. Press esc to go back.")

        self._fill([], "Comparing each label with a model trained on the others…")
        self.in_background(
            "Analysing",
            lambda: (by_model(), by_labels() if by_labels else []),
            take,
            lambda: self._fill([], "That failed. Press R to try again, or esc to go back."),
        )

    def _fill(self, rows: list[int], message: str) -> None:
        self._before = {row: self.review.ledger.decision(row) for row in rows}
        self._message = message
        self.fill(rows)

    def when_empty(self) -> str:
        return self._message

    def describe(self, index: int) -> Text:
        row, ledger = self.rows[index], self.review.ledger
        state = "confirmed" if is_confirmed(ledger, row) else ""
        if ledger.decision(row) is not self._before[row]:
            state = "changed"
        margin = Text(state, "cyan")
        if not state and (doubt := self._doubts.get(row)):
            margin = Text(f"◇ {doubt.score:.0f}", "magenta")
        return self.with_margin(super().describe(index), margin)
