"""What an export can be limited to. Light to import, as the command line needs the names."""

from enum import StrEnum


class RecordKind(StrEnum):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"
    MAYBE = "maybe"
    UNAVAILABLE = "unavailable"
    CONFLICT = "conflict"
    AWAITING = "awaiting"
    UNREAD = "unread"
    MACHINE_RELEVANT = "machine-relevant"
    MACHINE_IRRELEVANT = "machine-irrelevant"
