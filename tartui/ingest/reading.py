"""What every reader is told, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tartui.documents import Decision, Document
from tartui.text import counted, one_line


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for what readers otherwise work out themselves."""

    id_column: str | None = None
    title_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    relevant: Sequence[str] = ()
    encoding: str | None = None
    password: str | None = None


@dataclass
class Reading:
    """One file's documents, with their own ids or "", and a label or None for each."""

    documents: list[Document]
    labels: list[Decision | None]
    unit: str
    columns: list[str] = field(default_factory=list)
    text_column: str = ""
    label_column: str = ""
    notes: list[str] = field(default_factory=list)


def single(document: Document, path: Path, kind: str) -> Reading:
    """The reading of a file that is one document, which takes the file's name as its id."""
    document.id = document.file = one_line(path.name)
    return Reading([document], [None], "document", list(document.fields))


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def listed(noun: str, numbers: list[int]) -> str:
    """For example "lines 4, 9 and 2 more"."""
    shown = ", ".join(map(str, numbers[:5]))
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"{counted(len(numbers), noun).split(' ', 1)[1]} {shown}{more}"
