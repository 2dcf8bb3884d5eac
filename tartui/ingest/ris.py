"""RIS, in the dialects of databases and reference managers."""

import re
from dataclasses import replace
from pathlib import Path

from tartui.ingest.plain import open_text
from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.tagged import Dialect, read_tagged

_RIS = Dialect(
    "ris",
    re.compile(r"\s*([A-Z][A-Z0-9]|DOI|PMID)(?:\s\s[-–]|(?<=ER)\s*-?\s*$)(.*)"),
    openers=("TY",),
    closer="ER",
    listing=("KW", "AU", "A1", "A2", "A3", "AD", "N1", "UR", "SN", "DB", "DO", "L1", "L2", "RN"),
)
# Where the standard's two spaces are missing, a line of text such as "CI - 95%" passes for a tag.
_LOOSE = replace(_RIS, line=re.compile(r"\s*([A-Z][A-Z0-9])(?:\s+-|-\s|(?<=ER)\s*-?\s*$)(.*)"))


def read_ris(path: Path, options: ReadOptions) -> Reading:
    with open_text(path, options) as file:
        standard = re.search(r"T[YI1]  -", file.read(100_000))
    return read_tagged(path, options, _RIS if standard else _LOOSE)
