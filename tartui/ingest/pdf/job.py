"""What a PDF extractor is asked, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path

from tartui.ingest.contents import FileContents
from tartui.ingest.pdf.columns import Line


@dataclass(frozen=True)
class PdfJob:
    source: Path | bytes = field(repr=False)
    name: str
    passwords: tuple[str, ...] = field(default=(), repr=False)
    min_pages: int = 0
    with_opening: bool = False
    may_replace: bool = False  # a scan in the project, with which its pages are to be compared
    shared: Path | None = field(default=None, compare=False)  # a folder for `sharing`


@dataclass(frozen=True)
class Opening:
    """The lines of the first pages as they are printed, and what the file's properties say."""

    pages: list[list[Line]] = field(default_factory=list)
    title: str = ""
    metadata: str = ""


@dataclass(frozen=True)
class PdfOutcome:
    """Its contents, a problem, or the reason for passing the file over."""

    contents: FileContents | None = None
    problem: str = ""
    skipped: str = ""
    locked: bool = False
    opening: Opening | None = None
    passwords: tuple[str, ...] = field(default=(), repr=False)  # among which is its own
