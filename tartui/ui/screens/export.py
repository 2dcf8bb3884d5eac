"""Asking where to write a file."""

from collections.abc import Callable
from pathlib import Path

from tartui.errors import TartuiError
from tartui.text import counted
from tartui.ui.screens.dialog import Prompt, typed_path


class ExportDialog(Prompt):
    """`write` returns the number of rows that it wrote."""

    def __init__(self, suggestion: str, write: Callable[[Path], int]) -> None:
        super().__init__("Export", "File name (.csv, .tsv or .jsonl)", suggestion, self._export)
        self._write = write
        self._confirmed: Path | None = None

    def _export(self, name: str) -> None:
        path = typed_path(name)
        if path.is_file() and path != self._confirmed:
            self._confirmed = path
            raise TartuiError(f"{path} exists. Press enter again to replace it.")
        self.notify(f"Wrote {counted(self._write(path), 'row')} to {path}", markup=False)
