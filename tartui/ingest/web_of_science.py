"""Web of Science's tagged plain text (.ciw, .txt). Its tab-delimited export is a table."""

import re
from pathlib import Path

from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.tagged import Dialect, read_tagged

_WEB_OF_SCIENCE = Dialect(
    "wos",
    re.compile(r"([A-Z][A-Z0-9])(?:\s(.*)|$)"),
    openers=("PT",),
    closer="ER",
    listing=("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"),
    ignored=("FN", "VR", "EF"),
)


def read_web_of_science(path: Path, options: ReadOptions) -> Reading:
    return read_tagged(path, options, _WEB_OF_SCIENCE)
