"""All the text of a file of any format, for a query."""

from pathlib import Path

from tartui.ingest.file_text import file_text
from tartui.ingest.formats import read_as
from tartui.model.read_options import ReadOptions


def whole_text(path: Path, options: ReadOptions) -> str:
    return file_text(path, options, read_as)
