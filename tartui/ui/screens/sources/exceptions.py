"""The files that were skipped, refused or left without text."""

import re
from pathlib import Path
from typing import ClassVar

from rich.text import Text

from tartui.model.text import clean, counted
from tartui.ui.dialogs.base import Prompt
from tartui.ui.keyboard.bindings import HELP_KEY, PAGING_KEYS, key
from tartui.ui.screens.listing import PreviewScreen
from tartui.ui.typed_path import typed_paths
from tartui.workspace.investigation.custody import reckoning_of, write_exceptions


class ExceptionsScreen(PreviewScreen):
    HELP = (
        "Every file that came in is a document, a copy of one, or an exception. An exception "
        "leaves this list once it has been read, as with a password or by OCR."
    )
    BINDINGS: ClassVar = [
        key("x", "export", "export", "Write this list to a file", True),
        *PAGING_KEYS,
        HELP_KEY,
        key("escape,q", "app.back", "back", "Go back", True),
    ]

    def on_screen_resume(self) -> None:
        self._total = reckoning_of(self.workspace)
        self.list.reset(len(self._total.exceptions), self.list.cursor)
        self.list.caption(f"Exceptions ({len(self._total.exceptions):,})")
        self.show()

    def describe(self, index: int) -> Text:
        each = self._total.exceptions[index]
        name = clean(re.split(r"[/\\]", each.path)[-1])
        return self.with_margin(Text(name), Text(f" {each.custodian[:16]} ", "blue"))

    def show(self) -> None:
        total = Text(f"{self._total.line()}\n", "dim")
        if not self._total.exceptions:
            self.reader.say(total, "Every file was read.")
            return
        each = self._total.exceptions[self.list.cursor]
        about = {"Custodian": each.custodian, "Document": each.id, "SHA-256": each.sha256}
        self.reader.say(
            total,
            Text(clean(each.cause[:1].upper() + each.cause[1:]), "yellow"),
            clean(each.path),
            *(Text.assemble((f"{name}: ", "dim"), cell) for name, cell in about.items() if cell),
        )

    def action_page(self, step: int) -> None:
        self.reader.scroll_pages(step)

    async def action_export(self) -> None:
        def write(typed: str) -> None:
            path = next(map(Path, typed_paths(typed)), Path(name))
            written = write_exceptions(self.workspace, self._total, path)
            self.notify(f"Wrote {counted(written, 'exception')} to {path}", markup=False)

        name = f"{self.workspace.path.stem}-exceptions.csv"
        label = "A .csv, .tsv, .xlsx or .jsonl file"
        await self.app.push_screen(Prompt("Export the exceptions", label, name, write, "writes"))
