"""What the screens that label share: excluding with a reason, and tagging by key."""

from functools import cached_property, partial

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.document import Decision
from tartui.model.stage import Stage
from tartui.review.systematic.reasons import take_in_added_reasons
from tartui.ui.dialogs.reasons import ReasonPicker, ReasonsDialog
from tartui.ui.dialogs.tags import TagKeysDialog
from tartui.ui.keyboard.bindings import REASON_KEYS, TAG_KEY_NAMES, TAG_KEYS, When
from tartui.ui.screens.base import DocumentScreen
from tartui.ui.widgets.reason_bar import ReasonBar, reason_hints
from tartui.workspace.change import Change
from tartui.workspace.investigation.tagging import tags_on_keys, toggle_tag

_STATUS_AND_KEYS = 3  # lines at the foot, which notices leave free, as they do the bars


class LabellingScreen(DocumentScreen):
    """With `REASON_KEYS` among its keys, it shows the reasons. All keys end in `action_decide`."""

    _foot = _STATUS_AND_KEYS

    def action_decide(self, word: str, reason: str = "") -> None:
        raise NotImplementedError

    @cached_property
    def reason_bar(self) -> ReasonBar:
        return ReasonBar()

    @property
    def takes_reasons(self) -> bool:
        return any(getattr(key, "action", "") == REASON_KEYS[0].action for key in self.BINDINGS)

    @cached_property
    def tag_bar(self) -> ReasonBar:
        return ReasonBar("tag-keys")

    def below_body(self) -> ComposeResult:
        if any(getattr(key, "action", "") == TAG_KEYS[0].action for key in self.BINDINGS):
            yield self.tag_bar
        if self.takes_reasons:
            yield self.reason_bar

    def _show_bars(self) -> None:
        if self.reason_bar.is_attached:
            self.reason_bar.show(reason_hints(self.review.topic.plan.reasons))
        if self.tag_bar.is_attached:
            hints = list(zip(TAG_KEY_NAMES, (f"#{tag}" for tag in self._tags), strict=False))
            self.tag_bar.show([*hints, ("Z", "edit tags")] if hints else [])
        foot = _STATUS_AND_KEYS + len(self.reason_bar.lines) + len(self.tag_bar.lines)
        if foot != self._foot:
            self._foot = foot
            self.query("ToastRack").set_styles(margin=(0, 0, foot, 0))

    @property
    def _tags(self) -> list[str]:
        return tags_on_keys(self.workspace)

    def on_screen_resume(self) -> None:
        self._show_bars()

    def on_resize(self) -> None:
        self._show_bars()

    def follow(self, change: Change) -> None:
        super().follow(change)
        self._show_bars()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Each stage has its own decisions, and at full text an exclusion needs its reason."""
        stage = self.review.stage
        if action == "decide":
            return (parameters[0] == Decision.UNAVAILABLE) == (stage is Stage.FULL_TEXT)
        if action in ("include", "ask_reason"):
            return stage is Stage.FULL_TEXT
        if action == "toggle_tag":
            return parameters[0] in range(len(self._tags))
        if action == "tag_keys":
            return self.has_come(When.TAGGING)
        if action == "compare":
            return stage is Stage.SCREENING
        return super().check_action(action, parameters)

    def action_toggle_tag(self, place: int) -> None:
        if (row := self.row) is not None:
            tag = self._tags[place]
            verb = "Tagged" if toggle_tag(self.review, row, tag) else "Cleared"
            self.tagged(
                Text.assemble(f"{verb} ", (f"#{tag}  ", "cyan"), (self.review.heading(row), "dim"))
            )

    def tagged(self, message: Text) -> None:
        self.report(message)

    async def action_tag_keys(self) -> None:
        await self.app.push_screen(TagKeysDialog())

    def action_include(self) -> None:
        self.action_decide(Decision.RELEVANT)

    async def action_ask_reason(self) -> None:
        await self.action_pick_reason()

    def _catch_up(self) -> int:
        """With a colleague's window; returns how many reasons there are."""
        take_in_added_reasons(self.review)
        self._show_bars()
        return len(self.review.topic.plan.reasons)

    def action_exclude(self, number: int) -> None:
        reasons = self.review.topic.plan.reasons
        if number <= len(reasons):
            self.action_decide(Decision.IRRELEVANT, reasons[number - 1])
        elif self._catch_up() >= number:
            self.notify(f"Reason {number} is new. Press it again to exclude with it.", timeout=4)
        else:
            missing = f"There is no reason {number}." if reasons else "There are no reasons yet."
            self.notify(f"{missing} Press E to set the reasons to exclude.", timeout=4)

    async def action_pick_reason(self) -> None:
        if (row := self.row) is not None:
            self._catch_up()
            exclude = partial(self.action_decide, Decision.IRRELEVANT)
            await self.app.push_screen(ReasonPicker(row, exclude))

    async def action_reasons(self) -> None:
        await self.app.push_screen(ReasonsDialog())
