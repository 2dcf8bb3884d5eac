"""What OCR did with a project's scans, and what it left."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from tartui.model.text import counted, first_few


@dataclass
class OcrAccount:
    """Documents go by their ids. `poor` are among those that were `read`."""

    pages: int = 0
    read: list[str] = field(default_factory=list)
    poor: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # and why
    gained: int = 0  # documents that had no text at all, and now have some

    def __bool__(self) -> bool:
        return bool(self.read or self.left)

    @classmethod
    def total(cls, accounts: Iterable[Self]) -> Self:
        whole = cls()
        for each in accounts:
            whole.pages += each.pages
            whole.read += each.read
            whole.poor += each.poor
            whole.left |= each.left
            whole.gained += each.gained
        return whole

    def remarks(self) -> Iterator[str]:
        if self.read:
            yield f"{counted(self.pages, 'scanned page')} read by OCR"
        if self.poor:
            poor = counted(len(self.poor), "document")
            yield f"poor or no text in {poor}, to check by eye: {first_few(self.poor, 3)}"
        by_cause = defaultdict(list)
        for name, cause in self.left.items():
            by_cause[cause].append(name)
        for cause, names in by_cause.items():
            yield f"{counted(len(names), 'scan')} not read ({first_few(names, 3)}): {cause}"

    def summary(self) -> str:
        return "; ".join(self.remarks()) or "No scan awaits OCR."

    def describe(self) -> dict[str, Any]:
        left = [{"id": name, "why": cause} for name, cause in self.left.items()]
        return {"pages": self.pages, "read": self.read, "poor": self.poor, "left": left}
