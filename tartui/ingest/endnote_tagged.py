"""EndNote's tagged format (.enw), also called Refer."""

import re
from pathlib import Path

from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.tagged import Dialect, read_tagged

_ENDNOTE = Dialect(
    "enw",
    re.compile(r"(%[!-~])(?:\s(.*)|$)"),
    openers=("%0", "%T"),
    listing=("%K", "%A", "%U", "%Z", "%+", "%@"),
)


def read_endnote_tagged(path: Path, options: ReadOptions) -> Reading:
    return read_tagged(path, options, _ENDNOTE)
