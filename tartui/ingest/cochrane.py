"""The Cochrane Library's plain text, which numbers its records and puts a colon after each tag."""

import re
from pathlib import Path

from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.tagged import Dialect, read_tagged

_COCHRANE = Dialect(
    "medline",
    re.compile(r"(Record(?= #\d+ of)|(?:[A-Z]{2}|DOI)(?=:(?:\s|$))):?(.*)"),
    openers=("Record",),
)


def read_cochrane(path: Path, options: ReadOptions) -> Reading:
    return read_tagged(path, options, _COCHRANE)
