"""How a model is asked. It loads quickly, as the command's help shows these defaults."""

from dataclasses import dataclass

from tartui.model.errors import TartuiError

MOST_PARALLEL = 64
NO_CRITERIA = (
    "the model judges by your criteria, and there are none yet. Say what makes a record relevant: "
    'give --criteria "TEXT", or press e in the review'
)


@dataclass(frozen=True)
class AskOptions:
    parallel: int = 4  # requests at a time
    timeout: float = 120.0  # seconds for one answer
    # Characters of a record. Ollama cuts a prompt that overflows its context without a word.
    longest: int = 8_000
    limit: int | None = None  # records in all
    key_env: str | None = None  # the variable that holds the key

    def __post_init__(self) -> None:
        allowed = {
            "parallel": (1, MOST_PARALLEL),
            "timeout": (0.01, 86_400),
            "longest": (200, 10_000_000),
            "limit": (1, 1_000_000_000),
        }
        for name, (least, most) in allowed.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise TartuiError(f"{name} must be from {least:,} to {most:,}, not {value}")
