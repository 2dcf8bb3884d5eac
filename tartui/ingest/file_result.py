"""One file that was met, and what came of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tartui.ingest.contents import FileContents
from tartui.ingest.counts import Counts
from tartui.ingest.load_files.neighbours import Neighbours
from tartui.ingest.scratch import Scratch
from tartui.model.read_options import ReadOptions
from tartui.store.places import place_of

ALREADY_ADDED = "already added"
OWN_OUTPUT = "skipped: written by tartui (name it to add it)"
SET_ASIDE = "set aside"  # how the PDF reader begins its word on a short file
HIDDEN = "skipped: a hidden or temporary file"


class Packed(NamedTuple):
    """Where in which archive a file was."""

    archive: Path
    name: str
    scratch: Scratch


@dataclass(eq=False)
class FileResult:
    """One file and what came of it: its contents, a problem, or a reason to pass it over."""

    path: Path
    named: bool
    url: str = ""  # from which it was fetched
    packed: Packed | None = None  # then `path` is a temporary copy
    digest: str = ""
    size: int = 0
    options: ReadOptions | None = None  # its own, in place of those for all files
    contents: FileContents | None = None  # without its documents, once they are stored
    problem: str = ""
    skipped: str = ""
    counts: Counts | None = None  # once it is stored
    custodian: str = ""  # the first folder below the one that was added
    was_met: bool = True  # not so a mistyped name, or a remark on a whole folder
    is_known: bool = False  # the project has it, or another file from its place
    neighbours: Neighbours | None = None  # of a load file
    part_of: "FileResult | None" = None  # the load file that names it

    @property
    def pending(self) -> bool:
        return not (self.contents or self.problem or self.skipped)

    @property
    def outermost(self) -> Path:
        """Itself, or its archive."""
        return self.packed.archive if self.packed else self.path

    @property
    def shown(self) -> str:
        """As the user knows it."""
        if self.url:
            return f"{self.url}/{self.packed.name}" if self.packed else self.url
        return f"{self.packed.archive}/{self.packed.name}" if self.packed else str(self.path)

    @cached_property
    def place(self) -> str:
        """As a project records it."""
        if self.packed:
            return f"{place_of(self.packed.archive)}/{self.packed.name}"
        return place_of(self.path)

    @property
    def is_input(self) -> bool:
        """Rather than a hidden file, or a part of a load file."""
        return self.skipped != HIDDEN and not self.part_of

    @property
    def noteworthy(self) -> bool:
        if self.contents:
            return bool(self.contents.remarks())
        return self.skipped != ALREADY_ADDED and self.is_input

    def describe(self, short: bool = False) -> str:
        name = self.path.name if short and not self.url else self.shown
        if self.contents is None:
            return f"{name}: {self.problem or self.skipped}"
        counts = self.counts or Counts.of(self.contents)
        return f"{name}: " + "; ".join([counts.describe(self.contents), *self.contents.remarks()])
