"""The choices that shape a validation. Light to import, as the command line needs the names."""

from dataclasses import dataclass, field
from enum import StrEnum

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

READ_SAMPLE, UNREAD_SAMPLE, ELUSION_SAMPLE = 400, 1600, 2395  # as in O'Halloran et al.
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

    def sizes(self) -> tuple[int, int]:
        """How many to draw from a stratum that was read, and from one that was not."""
        if self.test == Method.ELUSION:
            return 0, self.unread or ELUSION_SAMPLE
        return self.sample or READ_SAMPLE, self.unread or UNREAD_SAMPLE

    def options(self) -> dict[str, str]:
        names = ("test", "of", "against", "sample", "unread", "seed")
        given = {name: getattr(self, name) for name in names}
        return {name: one_line(str(value)) for name, value in given.items() if value is not None}
