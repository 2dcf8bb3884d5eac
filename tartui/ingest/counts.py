"""The figures in the account of a file."""

from dataclasses import dataclass, field

from tartui.ingest.contents import FileContents
from tartui.model.text import counted


@dataclass
class Counts:
    """What storing made of a file's documents."""

    read: int = 0  # attachments included
    attachments: int = 0
    without_text: int = 0
    revised: int = 0
    labels: int = 0
    taken_back: int = 0
    rows: list[range] = field(default_factory=list)  # of those that were added
    merged: int = 0  # of those, with a duplicate

    @property
    def added(self) -> int:
        return sum(map(len, self.rows))

    @property
    def changed(self) -> bool:
        """Whether any document or label is new or different."""
        return bool(self.added or self.revised or self.labels or self.taken_back)

    @classmethod
    def of(cls, contents: FileContents) -> "Counts":
        """For documents that are used without being stored."""
        return cls(len(contents.documents), rows=[range(len(contents.documents))])

    def describe(self, contents: FileContents) -> str:
        are_pages = contents.unit == "page"  # whose notes say why each has no text
        unchanged = self.read - self.added - self.revised
        labels = f"{counted(self.labels, 'label')} from '{contents.label_column}'"
        parts = {
            counted(self.read - self.attachments, contents.unit): True,
            counted(self.attachments, "attachment"): self.attachments,
            f"{self.without_text:,} without text": self.without_text and not are_pages,
            f"{unchanged:,} already in the project": unchanged,
            f"{self.revised:,} read again": self.revised,
            f"{self.merged:,} merged with a duplicate": self.merged,
            labels: self.labels and contents.label_column,
            f"{counted(self.taken_back, 'earlier label')} taken back": self.taken_back,
        }
        return ", ".join(part for part, shown in parts.items() if shown)
