"""What a production held back and why. None of it goes into the folder that is handed over."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from tartui.model.text import counted, first_few

CLEARED = "not privileged"  # the tag that lets a document out, whatever it quotes or came with
# They begin the reason of one that lacks it.
REPEATS, QUOTES, ATTACHED = "repeats the text of", "quotes", "also attached to"


class Treatment(StrEnum):
    WITHHELD = "withheld"
    NO_NATIVE = "native held back"
    MISSING = "original missing or changed"
    WARNING = "produced with a warning"


@dataclass(frozen=True)
class LogLine:
    """With what a privilege log asks for."""

    id: str
    bates: str
    treatment: Treatment
    reason: str
    date: str
    author: str
    recipients: str
    title: str
    custodians: str


@dataclass
class Production:
    folder: Path
    log_file: Path
    dry_run: bool
    numbers: dict[str, str] = field(default_factory=dict)  # of those produced, by id
    first: str = ""
    last: str = ""
    natives: int = 0
    repeated: int = 0  # of them in an earlier volume
    log: list[LogLine] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def treated(self, treatment: Treatment) -> list[LogLine]:
        return [line for line in self.log if line.treatment is treatment]

    def lines(self) -> Iterator[str]:
        yield (
            f"{'Would produce' if self.dry_run else 'Produced'} "
            f"{counted(len(self.numbers), 'document')} with {counted(self.natives, 'native')} "
            f"in {self.folder}: {self.first} to {self.last}"
        )
        for treatment in Treatment:
            if lines := [f"{line.id} ({line.reason})" for line in self.treated(treatment)]:
                yield f"{treatment.capitalize()}, {len(lines):,}: {first_few(lines, 3)}"
        if not self.treated(Treatment.WITHHELD):
            yield "Nothing is withheld."
        reasons = [line.reason for line in self.treated(Treatment.WITHHELD)]
        if any(reason.startswith((REPEATS, QUOTES)) for reason in reasons):
            yield f"To produce what repeats or quotes a withheld text, tag it '{CLEARED}'."
        if any(reason.startswith(ATTACHED) for reason in reasons):
            yield f"To produce a file that a withheld mail also carries, tag it '{CLEARED}'."
        if self.treated(Treatment.WARNING):
            yield "Read those with a warning before you hand it over."
        if self.repeated:
            yield f"In an earlier volume too: {self.repeated:,}. --only-new leaves those out."
        yield from self.remarks
        if not self.dry_run:
            yield f"The log is {self.log_file}. It is for you: do not hand it over."

    def describe(self) -> dict[str, Any]:
        kinds = ("withheld", "natives_held_back", "missing", "warnings")
        return {
            "folder": str(self.folder),
            "log": None if self.dry_run else str(self.log_file),
            "first": self.first,
            "last": self.last,
            "documents": len(self.numbers),
            "natives": self.natives,
            "numbers": self.numbers,
            **{k: [*map(asdict, self.treated(t))] for k, t in zip(kinds, Treatment, strict=True)},
            "remarks": self.remarks,
        }
