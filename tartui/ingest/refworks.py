"""RefWorks' tagged format, which CNKI and others also write."""

import re
from pathlib import Path

from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.tagged import Dialect, read_tagged

_REFWORKS = Dialect(
    "refworks", re.compile(r"([A-Z][A-Z0-9]|PMID|PMCID)(?:\s(.*)|$)"), ("RT",), listing=("NO",)
)


def read_refworks(path: Path, options: ReadOptions) -> Reading:
    return read_tagged(path, options, _REFWORKS)
