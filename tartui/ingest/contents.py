"""What every reader hands back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tartui.model.document import Decision, Document, Kind
from tartui.model.text import counted, first_few, one_line

UNREAD_EMBEDDED = "unread_embedded"  # a detail: the embedded files that gave no text, and why


class Skip(NamedTuple):
    line: int
    reason: str


class Annotation(NamedTuple):
    """What a review tool knew of a record besides its label. Lower `order` was read earlier."""

    note: str = ""
    tags: tuple[str, ...] = ()
    order: float | None = None
    reason: str = ""  # for the exclusion, at whichever stage
    at_full_text: Decision | None = None


@dataclass
class FileContents:
    """One file's documents, with their own ids or "", and a label or None for each."""

    documents: Sequence[Document]
    labels: list[Decision | None]
    unit: str
    columns: list[str] = field(default_factory=list)
    text_column: str = ""
    label_column: str = ""
    notes: list[str] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    annotations: dict[int, Annotation] = field(default_factory=dict)  # by position
    own_ids: set[str] = field(default_factory=set)  # which no assigned number may take
    without_text: dict[int, str] = field(default_factory=dict)  # attachments and why, by position
    is_export: bool = False  # written by tartui

    def remarks(self) -> list[str]:
        """The notes, and a line for each reason to skip something."""
        lines = defaultdict(list)
        for line, reason in sorted(self.skips):
            lines[reason].append(line)
        skipped = [f"skipped {reason}: {listed('line', at)}" for reason, at in lines.items()]
        if unread := list(self.without_text.values()):
            names = first_few(unread, 3)
            skipped.append(f"{counted(len(unread), 'attachment')} kept without text: {names}")
        return skipped + self.notes


def single(document: Document, path: Path, kind: str) -> FileContents:
    """The reading of a file that is one document, which takes the file's name as its id."""
    document.id = document.file = one_line(path.name)
    document.kind, document.details["format"] = Kind.FILE, kind
    return FileContents([document], [None], "document", list(document.fields))


def is_pdf(path: Path) -> bool:
    return path.name[1:].lower().endswith(".pdf")  # several times as fast as `suffix`


def listed(noun: str, numbers: list[int]) -> str:
    """For example "lines 4, 9 and 2 more"."""
    return f"{counted(len(numbers), noun).split(' ', 1)[1]} {first_few(numbers, 5)}"
