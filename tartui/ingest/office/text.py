"""What every reader of an Office file hands back."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tartui.ingest.containers.held import Held


@dataclass
class OfficeText:
    format: str
    text: str
    title: str = ""
    authors: str = ""
    date: str = ""
    embedded: list[Held] = field(default_factory=list)
    illustrations: int = 0  # pictures that are neither scans nor logos
    metafiles: int = 0  # drawings in Windows' own formats


def lines(pieces: Iterable[str]) -> str:
    return "\n".join(filter(None, pieces))


def deletions(passages: Iterable[str]) -> str:
    """They follow the text, so that a phrase in it is still found across a deletion."""
    return lines(f"Deleted: {passage.strip()}" for passage in passages if passage.strip())
