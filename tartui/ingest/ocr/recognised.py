"""What OCR is asked, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path

from tartui.ingest.pdf.columns import Line

POOR_BELOW = 80  # percent


@dataclass(frozen=True)
class ScannedPage:
    path: Path
    number: int  # from 1
    is_pdf: bool
    passwords: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Recognised:
    """`confidence` is Tesseract's, in percent. A blank page has no text and full confidence."""

    text: str = ""
    confidence: int = 0
    lines: list[Line] = field(default_factory=list)
    problem: str = ""  # why the page could not be looked at

    @property
    def is_poor(self) -> bool:
        return self.confidence < POOR_BELOW
