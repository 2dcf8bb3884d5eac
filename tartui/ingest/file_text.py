"""The text of a file as one piece, whatever records it holds."""

from collections.abc import Callable
from pathlib import Path

from tartui.ingest.contents import FileContents
from tartui.ingest.recognition import recognise
from tartui.ingest.text.encodings import decode
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

MAX_BYTES = 200 * 1024**2

# `read_as`. It is handed in, because the readers of mail are among those it calls.
ReadAs = Callable[[str, Path, ReadOptions], FileContents]


def file_text(path: Path, options: ReadOptions, read_as: ReadAs) -> str:
    try:
        if not path.is_file():
            raise TartuiError("no such file")
        if path.stat().st_size > MAX_BYTES:
            raise TartuiError(f"over the limit of {MAX_BYTES // 1024**2} MB for one document")
        kind, options = recognise(path, options, as_text=True)
        if kind == "workbook":
            from tartui.ingest.tables.workbook import workbook_text

            return workbook_text(path)
        if kind == "prose":
            return clean(decode(path, options.encoding)).strip()
        documents = read_as(kind, path, options).documents
        return "\n".join(document.text for document in documents).strip()
    except OSError as error:
        raise TartuiError(cause_of(error)) from error
