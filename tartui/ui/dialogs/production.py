"""Making a production: first what would go out, then the volume itself."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from tartui.model.errors import TartuiError
from tartui.model.text import clean
from tartui.output.production.account import Production
from tartui.ui.dialogs.base import Tick
from tartui.ui.dialogs.stoppable import StoppableDialog
from tartui.workspace.investigation.producing import ProductionOptions, next_bates, produce

_SWITCHES = {
    "only_new": "Leave out earlier volumes' families",
    "allow_missing": "Text alone if an original is gone or changed",
}


class ProductionDialog(StoppableDialog):
    DEFAULT_CSS = """
    ProductionDialog .field { height: 1; }
    ProductionDialog .field > .label { width: 14; }
    ProductionDialog .field > Input { width: 1fr; }
    ProductionDialog #state { margin-top: 1; }
    """
    heading = "Produce a volume"
    hint = "tab switches · enter checks, then produces · esc cancels"
    when_stopped = "Stopped. Nothing was produced."
    _checked: tuple[Path, ProductionOptions] | None = None

    def fields(self) -> ComposeResult:
        bates = next_bates(self.app.review)
        folder = next(name for n in count(1) if not Path(name := f"VOL{n:03}").exists())
        for name, label, value, placeholder in (
            ("folder", "New folder", folder, ""),
            ("prefix", "Bates prefix", bates.prefix, ""),
            ("start", "First number", "", "the next free one"),
            ("chosen", "Produce", "", "the relevant; or a search, such as tag:hot"),
            ("withhold", "Withhold", "", "privileged; and these tags"),
        ):
            field = Input(value, placeholder, id=name)
            yield Horizontal(Static(label, classes="label"), field, classes="field")
        yield from (Tick(label, id=name, compact=True) for name, label in _SWITCHES.items())
        yield Static(id="state")

    def _entered(self) -> tuple[Path, ProductionOptions]:
        typed = {str(field.id): field.value.strip() for field in self.query(Input)}
        if not typed["folder"]:
            raise TartuiError("Name a new folder.")
        if typed["start"] and not typed["start"].isdecimal():
            raise TartuiError("The first number must be a whole number.")
        on = {name: self.query_one(f"#{name}", Tick).value for name in _SWITCHES}
        return Path(typed["folder"].strip("\"'")).expanduser(), ProductionOptions(
            prefix=typed["prefix"],
            start=int(typed["start"]) if typed["start"] else None,
            query=typed["chosen"] or None,
            withhold=typed["withhold"],
            only_new=on["only_new"],
            allow_missing=on["allow_missing"],
        )

    def save(self) -> None:
        if self.at_work:
            return
        review, (folder, options) = self.app.review, self._entered()
        chosen = replace(options, dry_run=self._checked != (folder, options))

        def show(production: Production) -> None:
            account = clean("\n".join(production.lines()))
            if chosen.dry_run:
                self._checked = folder, options
                self.say("state", f"Enter produces it.\n{account}")
            else:
                self.app.notify(account, markup=False, timeout=20)
                self.dismiss()

        self.start("Producing", lambda on_step: produce(review, folder, chosen, on_step), show)
