"""All the text of a file as one piece: for a query, or an attachment."""

from pathlib import Path

from tartui.errors import TartuiError, cause_of
from tartui.ingest import formats
from tartui.ingest.plain import decode
from tartui.ingest.reading import ReadOptions
from tartui.text import clean

MAX_BYTES = 200 * 1024**2


def whole_text(path: Path, options: ReadOptions) -> str:
    try:
        if not path.is_file():
            raise TartuiError("no such file")
        if path.stat().st_size > MAX_BYTES:
            raise TartuiError(f"over the limit of {MAX_BYTES // 1024**2} MB for one document")
        kind, options = formats.recognise(path, options, as_text=True)
        if kind == "workbook":
            from tartui.ingest.workbook import workbook_text

            return workbook_text(path)
        if kind == "prose":
            return clean(decode(path, options.encoding)).strip()
        documents = formats.read_as(kind, path, options).documents
        return "\n".join(document.text for document in documents).strip()
    except OSError as error:
        raise TartuiError(cause_of(error)) from error
