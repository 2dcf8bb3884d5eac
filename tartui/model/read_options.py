"""What every reader is told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from tartui.model.errors import TartuiError


class Company(Enum):
    """What a file lies among, which suggests how to read it."""

    EXPORTS = auto()  # of searches; also a file that the user named
    TABLES = auto()
    DOCUMENTS = auto()
    MAIL = auto()


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for what readers otherwise work out themselves, and ways to reach the user."""

    id_column: str | None = None
    title_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    score_column: str | None = None  # never taken for labels, and kept up with the file
    relevant: Sequence[str] = ()
    all_relevant: bool = False
    encoding: str | None = None
    password: str | None = None
    min_pages: int = 0
    tables: str | None = None  # "records" or "documents"
    company: Company = field(default=Company.EXPORTS, repr=False)
    custodian: str | None = None
    # Finds a file that a load file names: its place from the load file's folder, and its path.
    neighbours: Callable[[str], tuple[str, Path]] | None = field(default=None, repr=False)
    ocr: bool = True
    ocr_language: str | None = None
    typed_passwords: Sequence[str] = field(default=(), repr=False)
    jobs: int = field(default=1, repr=False)  # processes that may read one file's mails
    scheduler: str | None = field(default=None, repr=False)
    ask_password: Callable[[Path, bool], str | None] | None = field(default=None, repr=False)
    on_bytes_read: Callable[[int], None] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.tables is not None:
            if (tables := self.tables.strip().lower()) not in ("records", "documents"):
                raise TartuiError(f"--tables takes records or documents, not '{self.tables}'")
            object.__setattr__(self, "tables", tables)

    def for_another_process(self) -> "ReadOptions":
        """Without the ways to reach the user."""
        return replace(self, ask_password=None, on_bytes_read=None)
