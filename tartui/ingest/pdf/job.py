"""What a PDF extractor is asked, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path

from tartui.ingest.contents import FileContents


@dataclass(frozen=True)
class PdfJob:
    source: Path | bytes = field(repr=False)
    name: str
    passwords: tuple[str, ...] = field(default=(), repr=False)
    min_pages: int = 0


@dataclass(frozen=True)
class PdfOutcome:
    """Its contents, a problem, or the reason for passing the file over."""

    contents: FileContents | None = None
    problem: str = ""
    skipped: str = ""
    locked: bool = False
