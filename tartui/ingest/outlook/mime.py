"""An Outlook item written as an .eml file.

The same item must always give the same bytes: they are its native, which is known by its hash.
"""

import base64
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.header import Header
from email.parser import HeaderParser
from email.utils import format_datetime, quote
from pathlib import PurePosixPath
from urllib.parse import quote as percent_encoded

import compressed_rtf

from tartui.ingest.mail.headers import UNREADABLE
from tartui.ingest.office.rtf import rtf_text
from tartui.ingest.outlook.items import MapiItem, MapiProperties, Pid, charset_of
from tartui.ingest.text.charsets import decoded
from tartui.ingest.text.encodings import encoding_of
from tartui.model.errors import DAMAGED
from tartui.model.text import one_line

_RECIPIENTS = {"To": (1, Pid.DISPLAY_TO), "Cc": (2, Pid.DISPLAY_CC), "Bcc": (3, Pid.DISPLAY_BCC)}
_SENDERS = (
    (Pid.REPRESENTING_NAME, Pid.REPRESENTING_SMTP_ADDRESS, Pid.REPRESENTING_ADDRESS),
    (Pid.SENDER_NAME, Pid.SENDER_SMTP_ADDRESS, Pid.SENDER_ADDRESS),
)
_TIMES = (Pid.SUBMIT_TIME, Pid.DELIVERY_TIME, Pid.CREATION_TIME)
_CONTACT_DETAILS, _FIRST_NAMED = range(0x3A00, 0x3B00), 0x8000
_IN_THE_BODY = 4  # an attachment's flag
_TEXT_TYPES = {".txt": "text/plain", ".csv": "text/csv", ".htm": "text/html", ".html": "text/html"}
# Outlook stores text in the Windows code page of the script that a mail was sent in.
_STORED_AS = {
    50220: 932, 50221: 932, 50222: 932, 51932: 932, 51949: 949, 52936: 936, 54936: 936,
    28592: 1250, 20866: 1251, 21866: 1251, 28595: 1251, 28597: 1253, 28599: 1254, 28598: 1255,
    38598: 1255, 28596: 1256, 20127: None, 65001: None,
}  # fmt: skip


def as_mime(item: MapiItem, depth: int = 0) -> bytes:
    return _MimeWriter(item, depth).written()


class _MimeWriter:
    def __init__(self, item: MapiItem, depth: int) -> None:
        self._item, self._own, self._depth = item, item.properties, depth
        sent = self._own.get(Pid.INTERNET_CODE_PAGE)
        stored = _STORED_AS.get(sent, sent) if isinstance(sent, int) else None
        self._charset = charset_of(self._own.get(Pid.CODE_PAGE)) or charset_of(stored)
        if not self._charset:
            texts = (self._own.get(pid) for pid in (Pid.SUBJECT, Pid.SENDER_NAME, Pid.BODY))
            sample = b"\n".join(text.rstrip(b"\0") for text in texts if isinstance(text, bytes))
            self._charset = None if sample.isascii() else encoding_of(sample)

    def written(self) -> bytes:
        headers = "".join(f"{name}: {value}\r\n" for name, value in self._headers())
        parts = [self._attachment(*each) for each in self._item.attachments]
        if not any(self._is_signed(about) for about, _ in self._item.attachments):
            parts.insert(0, self._body())
        start = f"{headers}MIME-Version: 1.0\r\n".encode(errors="replace")
        return start + self._multipart("mixed", parts)

    def _text(self, properties: MapiProperties, *pids: int) -> str:
        """The first of these that has any."""
        for value in map(properties.get, pids):
            if isinstance(value, bytes):
                value = decoded(value.rstrip(b"\0"), self._charset)
            if isinstance(value, str) and value.strip("\0 "):
                return value.rstrip("\0")
        return ""

    def _headers(self) -> Iterator[tuple[str, str]]:
        """Those that it arrived with, and what its properties add. A sent mail has only these."""
        written = self._text(self._own, Pid.HEADERS)
        first = re.search(r"^[!-9;-~]+:", written, re.MULTILINE)  # Exchange puts a line above
        arrived = HeaderParser().parsestr(written[first.start() :] if first else "")
        # A .pst marks the length of a prefix such as "Re: " in two characters.
        subject = re.sub(r"(?s)^\x01.", "", self._text(self._own, Pid.SUBJECT))
        if not (subject or arrived):  # as in a winmail.dat
            subject = self._text(self._own, Pid.TOPIC)
        for name, value in arrived.raw_items():
            is_replaced = subject and name.lower() == "subject"
            if not (is_replaced or name.lower().startswith(("content-", "mime-"))):
                yield name, re.sub(r"\r\n?|\n", "\r\n", value.rstrip())
        if subject:
            yield "Subject", _encoded(subject)
        senders = [self._person(self._own, *pids) for pids in _SENDERS]
        times = (time for time in map(self._own.get, _TIMES) if isinstance(time, datetime))
        own = {
            "From": max(senders, key=lambda sender: ("@" in sender, bool(sender))),
            **{name: self._recipients(*how) for name, how in _RECIPIENTS.items()},
            "Date": next((format_datetime(time.replace(tzinfo=UTC)) for time in times), ""),
            "Message-ID": one_line(self._text(self._own, Pid.MESSAGE_ID)),
            "In-Reply-To": one_line(self._text(self._own, Pid.IN_REPLY_TO)),
            "References": one_line(self._text(self._own, Pid.REFERENCES)),
        }
        yield from ((name, value) for name, value in own.items() if value and name not in arrived)

    def _recipients(self, kind: int, shown: Pid) -> str:
        people = [
            self._person(each, Pid.DISPLAY_NAME, Pid.SMTP_ADDRESS, Pid.ADDRESS)
            for each in self._item.recipients
            # The high bits say whether it was sent again.
            if isinstance(own := each.get(Pid.RECIPIENT_TYPE, 1), int) and own & 0xF == kind
        ]
        names = map(_name, self._text(self._own, shown).split(";"))
        return ",\r\n ".join(filter(None, people or names))

    def _person(self, properties: MapiProperties, name_pid: Pid, *address_pids: Pid) -> str:
        """Inside Exchange, an address may be only a path in its directory."""
        addresses = [one_line(self._text(properties, pid)) for pid in address_pids]
        address = next((each for each in addresses if "@" in each and each[0] != "/"), "")
        name = one_line(self._text(properties, name_pid)).strip("'")
        if name and address and name != address:
            return f"{_name(name)} <{address}>"
        return address or _name(name) or addresses[-1]

    def _body(self) -> bytes:
        plain, html = self._text(self._own, Pid.BODY), self._own.get(Pid.HTML)
        if isinstance(html, bytes):
            html = decoded(html.rstrip(b"\0"), charset_of(self._own.get(Pid.INTERNET_CODE_PAGE)))
        if not (plain.strip() or html) and isinstance(rtf := self._own.get(Pid.RTF), bytes):
            try:
                plain = rtf_text(compressed_rtf.decompress(rtf)).text
            except Exception:  # the library raises nothing narrower
                return self._attachment({Pid.LONG_NAME: "body.rtf"}, DAMAGED)
        if details := "\n".join(dict.fromkeys(self._details())):
            plain, html = f"{plain}\n{details}", None if plain else html
        bodies = [("plain", plain), *([("html", str(html))] if html else [])]
        parts = [
            _part([f"Content-Type: text/{kind}; charset=utf-8"], text.encode(errors="replace"))
            for kind, text in bodies
        ]
        return self._multipart("alternative", parts)

    def _details(self) -> Iterator[str]:
        """What a contact, an appointment or a task says outside its body."""
        kind = self._text(self._own, Pid.MESSAGE_CLASS).lower()
        if kind.startswith(("ipm.contact", "ipm.appointment", "ipm.task")):
            for pid, value in sorted(self._own.items()):
                if pid in _CONTACT_DETAILS or pid >= _FIRST_NAMED:
                    text = self._text(self._own, pid) if isinstance(value, str) else ""
                    yield from text.splitlines()

    def _is_signed(self, about: MapiProperties) -> bool:
        """A signed mail is kept whole, as it arrived, in its one attachment."""
        return self._text(about, Pid.MIME_TYPE).lower() == "multipart/signed"

    def _attachment(self, about: MapiProperties, content: bytes | MapiItem | str) -> bytes:
        if isinstance(content, MapiItem):
            name = self._text(about, Pid.LONG_NAME)
            headers = f"Content-Type: message/rfc822\r\n{_disposition('attachment', name)}\r\n\r\n"
            return headers.encode() + as_mime(content, self._depth + 1)
        if isinstance(content, bytes) and self._is_signed(about):
            return content
        name = self._text(about, Pid.LONG_NAME, Pid.SHORT_NAME, Pid.DISPLAY_NAME)
        kind = self._text(about, Pid.MIME_TYPE).lower()
        if not re.fullmatch(r"(?!message/|multipart/)[\w.+-]+/[\w.+-]+", kind, re.ASCII):
            kind = _TEXT_TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")
        content_id = one_line(self._text(about, Pid.CONTENT_ID)).strip("<>")
        html = self._own.get(Pid.HTML)
        shown_in = html if isinstance(html, bytes) else str(html).encode(errors="replace")
        is_named = content_id and f"cid:{content_id}".encode() in shown_in
        is_shown = is_named or about.get(Pid.FLAGS) == _IN_THE_BODY
        lines = [
            f"Content-Type: {kind}",
            _disposition("inline" if is_shown else "attachment", name),
        ]
        if is_shown and content_id:
            lines.append(f"Content-ID: <{content_id}>")
        if isinstance(content, str):
            return _part([*lines, f"{UNREADABLE}: {content}"], b"")
        return _part(lines, content)

    def _multipart(self, kind: str, parts: list[bytes]) -> bytes:
        if len(parts) == 1 and b"Content-Disposition" not in parts[0].partition(b"\r\n\r\n")[0]:
            return parts[0]
        boundary = f"=_{self._depth}_{kind}".encode()
        start = b'Content-Type: multipart/%s; boundary="%s"\r\n' % (kind.encode(), boundary)
        return (b"\r\n--%s\r\n" % boundary).join([start, *parts]) + b"\r\n--%s--\r\n" % boundary


def _part(headers: list[str], content: bytes) -> bytes:
    start = "\r\n".join([*headers, "Content-Transfer-Encoding: base64", "", ""]).encode()
    return start + base64.encodebytes(content).replace(b"\n", b"\r\n")


def _disposition(kind: str, name: str) -> str:
    named = f"; filename*=utf-8''{percent_encoded(name, '', errors='replace')}" if name else ""
    return f"Content-Disposition: {kind}{named}"


def _name(name: str) -> str:
    name = one_line(name)
    return _encoded(f'"{quote(name)}"' if re.search(r'[][()<>@,:;"\\]', name) else name)


def _encoded(text: str) -> str:
    text = one_line(text)
    return text if text.isascii() else Header(text, "utf-8").encode(linesep="\r\n")
