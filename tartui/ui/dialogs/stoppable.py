"""A dialog that stays open while its work runs, as the review must not change under a reader."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType

from tartui.model.errors import TartuiError
from tartui.model.watching import OnStep
from tartui.ui.dialogs.base import Dialog

_Result = TypeVar("_Result")


class _StoppedError(Exception):
    """No TartuiError, which a reader would take for a fault of its file."""


class StoppableDialog(Dialog):
    """Its fields include a `Static` with the id "state". Escape stops the work."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "cancel", priority=True)]
    DEFAULT_CSS = "StoppableDialog #state { display: none; color: $accent; }"
    closes_on_save = False
    when_stopped = ""
    at_work = _cancelled = False

    def action_cancel(self) -> None:
        if self.at_work:
            self._cancelled = True
        else:
            self.dismiss()

    def start(
        self, purpose: str, work: Callable[[OnStep], _Result], then: Callable[[_Result], None]
    ) -> None:
        app = self.app

        def report(step: str, done: int, total: int) -> None:
            if self._cancelled:
                raise _StoppedError
            app.call_later(self.say, "state", f"{step}… {done / max(total, 1):.0%}")

        def attempt() -> _Result | str:
            try:
                return work(report)
            except _StoppedError:
                return self.when_stopped
            except TartuiError as error:
                return str(error)

        def finish(outcome: _Result | str) -> None:
            self.at_work = False
            self.work_ended()
            if isinstance(outcome, str):
                self.say("problem", outcome)
            else:
                then(outcome)

        self.at_work, self._cancelled = True, False
        self.say("state", "Reading…")
        app.jobs.submit(purpose, attempt, finish, lambda: finish(f"{purpose} failed."))

    def work_ended(self) -> None:
        """However it ended."""
