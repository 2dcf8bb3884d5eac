"""A file's bytes as text."""

import re
from pathlib import Path

import charset_normalizer

from tartui.errors import TartuiError, cause_of
from tartui.ingest.reading import ReadOptions, is_pdf

MAX_QUERY_BYTES = 200 * 1024**2
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def decode(path: Path, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or in the encoding named."""
    match = charset_normalizer.from_bytes(
        path.read_bytes(),
        cp_isolation=[encoding] if encoding else ["utf_8", "utf_16", "cp1252"],
        threshold=100.0,
        preemptive_behaviour=False,
    ).best()
    text = "" if match is None else str(match)
    opening = text[:4096]
    if match is None or len(_CONTROLS.findall(opening)) > max(8, len(opening) // 20):
        raise TartuiError(
            f"binary data, or text that is not in {encoding or 'UTF-8, UTF-16 or Windows-1252'} "
            "(name its encoding with --encoding)"
        )
    if not text.strip():
        raise TartuiError("the file is empty")
    return text


def read_text(path: Path, options: ReadOptions) -> str:
    """All the text of a PDF or a text file, as one document."""
    try:
        if not path.is_file():
            raise TartuiError("no such file")
        if path.stat().st_size > MAX_QUERY_BYTES:
            raise TartuiError(f"over the limit of {MAX_QUERY_BYTES // 1024**2} MB for a query")
        if not is_pdf(path):
            return decode(path, options.encoding)
        from tartui.ingest.pdf import read_pdf

        return "\n".join(page.text for page in read_pdf(path, options).documents)
    except OSError as error:
        raise TartuiError(cause_of(error)) from error
