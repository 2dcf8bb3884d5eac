"""The choices that shape a validation. Light to import, as the command line needs the names."""

from dataclasses import dataclass, field
from enum import StrEnum
from math import ceil

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

READ_SAMPLE, UNREAD_SAMPLE, ELUSION_SAMPLE = 400, 1600, 2395  # as in O'Halloran et al.
SHARE, FEWEST = 0.25, 30  # of a stratum, where those sizes would repeat the review
VALIDATOR = "validator"


class Method(StrEnum):
    CONFUSION = "confusion"
    ELUSION = "elusion"


@dataclass(frozen=True)
class Request:
    """None leaves the choice to the stored sample or, for a new one, to the defaults."""

    test: Method | None = None
    of: str | None = None
    against: str | None = None
    sample: int | None = None
    unread: int | None = None
    seed: int | None = None
    new: bool = False
    must_exist: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        if self.test not in (None, *Method):
            raise TartuiError(f"no test '{self.test}'. Choose from: {', '.join(Method)}")
        if any(size is not None and size < 1 for size in (self.sample, self.unread)):
            raise TartuiError("a sample holds at least 1 document")
        if self.test == Method.ELUSION and (self.against or self.sample):
            raise TartuiError(
                "the elusion test samples only the unread of one review: leave out --against and "
                "--sample, and set its size with --unread"
            )

    def sample_of(self, size: int, unseen: bool) -> int:
        """How many to draw from a stratum of that size, which may have been discarded unseen."""
        if self.test == Method.ELUSION and not unseen:
            return 0
        unread = ELUSION_SAMPLE if self.test == Method.ELUSION else UNREAD_SAMPLE
        asked, most = (self.unread, unread) if unseen else (self.sample, READ_SAMPLE)
        return min(size, asked or min(max(ceil(SHARE * size), FEWEST), most))

    def options(self) -> dict[str, str]:
        names = ("test", "of", "against", "sample", "unread", "seed")
        given = {name: getattr(self, name) for name in names}
        return {name: one_line(str(value)) for name, value in given.items() if value is not None}
