"""Who sent a mail to whom, when, and with what: two mails are one only if all of it agrees."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from tartui.model.document import Document, Kind

_ADDRESS = re.compile(r"[^\s<>,;:\"']{1,64}@[\w.-]{1,255}")
_RECIPIENTS = ("to", "recipients", "recipient", "cc", "bcc", "resent-to")


class Envelope(NamedTuple):
    sent: str
    sender: list[str]
    recipients: list[list[str]]
    attachments: str


def envelope_of(document: Document) -> Envelope | None:
    """Also of a row in a table of mails; None for what is no mail."""
    fields = {name.casefold(): cell for name, cell in document.fields.items()}
    if document.kind is not Kind.MAIL and fields.keys().isdisjoint(_RECIPIENTS):
        return None
    return Envelope(
        instant(fields.get("date") or fields.get("sent") or document.date),
        _people(document.authors),
        [_people(fields.get(name, "")) for name in _RECIPIENTS],
        fields.get("attachments", ""),
    )


def instant(written: str) -> str:
    """The same in every time zone; as written if it is no time."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            time = parse(written)
            return (time.astimezone(UTC) if time.tzinfo else time).strftime("%Y-%m-%d %H:%M:%S")
        except (ValueError, OverflowError):
            continue
    return written


def _people(header: str) -> list[str]:
    """Their addresses, whatever a mail program calls them, and the names of those without one."""
    people = set()
    for person in re.split("[,;]", re.sub(r'"[^"@]*"\s*(?=<)', "", header.casefold())):
        people.update(_ADDRESS.findall(person) or [person.strip(" \"'")])
    return sorted(people - {""})
