"""What every reader is told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for what readers otherwise work out themselves, and ways to reach the user."""

    id_column: str | None = None
    title_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    relevant: Sequence[str] = ()
    all_relevant: bool = False
    encoding: str | None = None
    password: str | None = None
    min_pages: int = 0
    scheduler: str | None = field(default=None, repr=False)
    ask_password: Callable[[Path, bool], str | None] | None = field(default=None, repr=False)
    on_bytes_read: Callable[[int], None] | None = field(default=None, repr=False)
