"""The documents of a mail and of its attachments."""

import hashlib
from email.message import Message
from email.utils import parsedate_to_datetime

from tartui.ingest.mail.headers import raw_headers, readable
from tartui.ingest.mail.parts import Mail
from tartui.model.document import Document, Kind, Native, TextState

_ADDRESSES = ("To", "Cc", "Bcc", "Resent-To")  # which some programs repeat for each recipient
_THREAD = ("Message-ID", "In-Reply-To", "References")
_KEPT = ("Subject", "From", *_ADDRESSES, "Reply-To", "Date", *_THREAD)


def mail_document(mail: Mail, id: str, native: Native) -> Document:
    fields = _fields(mail.message)
    subject = fields.pop("Subject")
    fields["Attachments"] = "; ".join(each.name for each in mail.attached)
    about = {"message_id": fields["Message-ID"]}
    if mail.attached:
        listing = repr(sorted((each.name, each.digest) for each in mail.attached)).encode()
        about["attachments_digest"] = hashlib.sha256(listing).hexdigest()[:32]
    return Document(
        id=id,
        title=subject,
        text=mail.text,
        date=_date(fields["Date"]),
        authors=fields["From"],
        fields={name: value for name, value in fields.items() if value},
        details={name: value for name, value in about.items() if value},
        kind=Kind.MAIL,
        native=native,
    )


def attachment_document(
    mail: Document, id: str, name: str, read: Document, digest: str
) -> Document:
    """`read` is the attachment as it would be read on its own."""
    document = Document(id, name, read.text, date=mail.date, authors=mail.authors)
    document.fields = {"Attached to": mail.title} if mail.title else {}
    document.kind, document.parent = Kind.ATTACHMENT, mail.id
    document.details = {"content_digest": digest} | read.details
    document.details.pop("format", None)
    is_blank = not (read.text or read.text_is_missing)
    document.text_state = TextState.UNREADABLE if is_blank else read.text_state
    return document


def _fields(message: Message) -> dict[str, str]:
    raw, fields = raw_headers(message), dict.fromkeys(_KEPT, "")
    for name in _KEPT:
        if values := raw.get(name.lower()):
            kept = values if name in _ADDRESSES else values[:1]
            fields[name] = ", ".join(filter(None, map(readable, kept)))
    return fields


def _date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat(" ", "minutes")
    except (ValueError, OverflowError):
        return written
