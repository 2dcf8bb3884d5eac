"""PubMed's tagged MEDLINE format (.nbib), and Ovid's, which numbers its records."""

import re
from pathlib import Path

from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.tagged import Dialect, read_tagged

_MEDLINE = Dialect(
    "medline",
    re.compile(r"(<(?=\d+>\s*$)|[A-Z][A-Z0-9]{1,3}(?=\s{0,2}[-–](?:\s|$)))(?:\d+>|\s*[-–](.*))"),
    openers=("PMID", "<"),
)


def read_medline(path: Path, options: ReadOptions) -> Reading:
    return read_tagged(path, options, _MEDLINE)
