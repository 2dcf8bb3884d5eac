"""What the model would decide about the unread documents, to be accepted or left."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.text import counted
from tartui.output.files_text import classification_lines
from tartui.review import classify
from tartui.review.tally import IRRELEVANT, RELEVANT
from tartui.ui.keyboard.bindings import DOCUMENT_KEYS, GENERAL_KEYS, deciding
from tartui.ui.screens.listing import ListScreen
from tartui.ui.widgets.lines import Panel


class ClassifyScreen(ListScreen):
    HELP = (
        "The list holds the unread documents that the model takes for relevant. Enter records "
        "these and the rest as machine decisions, which never count as read and give way to your "
        "own labels."
    )
    DEFAULT_CSS = "ClassifyScreen #outcome { height: 4; padding: 0 1; }"
    BINDINGS: ClassVar = [
        deciding("enter", "accept", "accept", "Record these as machine decisions"),
        deciding("w", "withdraw", "withdraw", "Take back every machine decision"),
        *DOCUMENT_KEYS,
        *GENERAL_KEYS,
    ]
    _proposal: classify.Classification | None = None
    _waiting = "Classifying…"

    def __init__(self) -> None:
        super().__init__()
        self._outcome = Panel(self._draw_outcome, "outcome")

    @property
    def key_target(self) -> object:
        return self.row, self._proposal is None

    def above_list(self) -> ComposeResult:
        yield self._outcome

    def on_mount(self) -> None:
        self.list.caption("Relevant, says the model")
        if self.review.lessons().count(RELEVANT):
            work = classify.classifying(self.review)
            self.in_background("Classifying", work, self._propose, self._give_up)
        else:
            self._give_up()

    def _give_up(self) -> None:
        self._waiting = "The model has too little to go by. Press esc and label more first."
        self.show()

    def _propose(self, proposal: classify.Classification) -> None:
        self._proposal = proposal
        self.fill(proposal.relevant.tolist())

    def show(self) -> None:
        super().show()
        self._outcome.redraw()

    def _draw_outcome(self, panel: Panel) -> list[Text]:
        if self._proposal is None:
            return [Text(self._waiting, "bold")]
        first, *others = classification_lines(self._proposal)
        standing = sum(map(self.review.tally.count_by_machine, (RELEVANT, IRRELEVANT)))
        state = "Enter records this as machine decisions, which do not count as read."
        if standing:
            state = f"{counted(standing, 'machine decision')}. Enter updates, w withdraws them."
        return panel.wrapped(
            Text(first, "bold"), Text(state, "yellow"), Text(" ".join(others), "dim")
        )

    def describe(self, index: int) -> Text:
        page = self.review.document(self.rows[index])
        entry = super().describe(index)
        return Text.assemble(entry[:2], (f"{page.id}  ", "dim"), entry[2:]) if page.page else entry

    def when_empty(self) -> str:
        return "The model takes none of the unread for relevant." if self._proposal else ""

    def action_accept(self) -> None:
        if proposal := self._proposal:
            self.app.change_many(
                "Recording the machine decisions",
                len(proposal.relevant) + len(proposal.irrelevant),
                partial(classify.record, self.review, proposal),
                lambda _: self._changed("Recorded as machine decisions; u undoes it"),
            )

    def action_withdraw(self) -> None:
        self.app.change_many(
            "Withdrawing the machine decisions",
            sum(int(self.review.tally.by_machine(code).sum()) for code in (RELEVANT, IRRELEVANT)),
            partial(classify.withdraw, self.review),
            lambda count: self._changed(f"Withdrew {counted(count, 'machine decision')}"),
        )

    def _changed(self, message: str) -> None:
        self.report(Text(message))
        self.show()
