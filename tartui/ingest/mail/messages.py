"""Mail: a document for each message, and one linked to it for each attachment."""

import email
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path

from tartui.duplicates.folding import words
from tartui.ingest.contents import FileContents
from tartui.ingest.mail.attachments import WholeText, attached_files
from tartui.ingest.spool import Spool
from tartui.ingest.text.charsets import decoded, header_text
from tartui.ingest.text.markup import html_text
from tartui.model.document import Document, Kind, TextState
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

MAX_DEPTH = 20
_ADDRESSES = ("To", "Cc", "Bcc", "Resent-To")  # which some programs repeat for each recipient
_THREAD = ("Message-ID", "In-Reply-To", "References")
_KEPT = ("Subject", "From", *_ADDRESSES, "Reply-To", "Date", *_THREAD)
_TELLING = ("from", "to", "cc", "bcc", "date", "subject")
_SIGNATURE_LINE = "-- "
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")


def read_mail(path: Path, options: ReadOptions, whole_text: WholeText) -> FileContents:
    mails = Mails(path, options, whole_text)
    mails.add(path.read_bytes(), one_line(path.name))
    return mails.contents()


class Mails:
    """Gathers the messages of one file."""

    def __init__(self, path: Path, options: ReadOptions, whole_text: WholeText) -> None:
        self._file, self._options, self._whole_text = one_line(path.name), options, whole_text
        self._documents = Spool()
        self._columns: dict[str, str] = {}
        self._causes: dict[str, str] = {}  # of the attachments without text, by id
        self._unread: dict[int, str] = {}

    def add(self, content: bytes, id: str) -> None:
        """Raises TartuiError, and adds nothing, if this is no message or is past the limits."""
        try:
            documents = list(self._message(_parsed(content), id, "", 0))
        except RecursionError as error:
            raise TartuiError("its parts are nested too deeply") from error
        for document in documents:
            if document.id in self._causes:
                self._unread[len(self._documents)] = self._causes.pop(document.id)
            self._documents.append(document)
            self._columns |= document.fields

    def contents(self) -> FileContents:
        documents, columns = self._documents, list(self._columns)
        return FileContents(
            documents, [None] * len(documents), "mail", columns, without_text=self._unread
        )

    def _message(self, message: Message, id: str, parent: str, depth: int) -> Iterator[Document]:
        if depth > MAX_DEPTH:
            raise TartuiError(f"attachments nested over the limit of {MAX_DEPTH} deep")
        fields = _fields(message)
        subject = fields.pop("Subject")
        texts: list[str] = []
        parts: list[Message] = []
        _sort_parts(message, texts, parts)
        names = [_file_name(part) or one_line(part.get_content_type()) for part in parts]
        digests = [_digest(part) for part in parts]
        fields["Attachments"] = "; ".join(names)
        mail = Document(
            id=id,
            title=subject,
            text=clean("\n\n".join(text.strip() for text in texts)).strip(),
            file=self._file,
            date=_date(fields["Date"]),
            authors=fields["From"],
            fields={name: value for name, value in fields.items() if value},
            kind=Kind.MAIL,
            parent=parent,
        )
        about = {"message_id": fields["Message-ID"]}
        if parts:
            listing = repr(sorted(zip(names, digests, strict=True))).encode()
            about["attachments_digest"] = hashlib.sha256(listing).hexdigest()[:32]
        mail.details = {name: v for name, v in about.items() if v}
        yield mail
        number = 0
        for name, part, digest in zip(names, parts, digests, strict=True):
            if _is_decor(part):
                continue
            for name_inside, content in self._contents(name, part):
                number += 1
                if isinstance(content, Message):
                    yield from self._message(content, f"{id}/{number}", id, depth + 1)
                else:
                    yield self._attachment(mail, number, name_inside, content, digest)

    def _contents(
        self, name: str, part: Message
    ) -> Iterator[tuple[str, Message | str | TartuiError]]:
        if part.is_multipart():  # an attached message
            yield from ((name, inner) for inner in part.get_payload() if isinstance(inner, Message))
        elif part.get_content_type() == "text/plain" and part.get_content_charset():
            yield name, clean(_text(part)).strip()
        else:
            for inner, held in attached_files(name, _bytes(part), self._options, self._whole_text):
                yield inner, email.message_from_bytes(held) if isinstance(held, bytes) else held

    def _attachment(
        self, mail: Document, number: int, name: str, content: str | TartuiError, digest: str
    ) -> Document:
        text = content if isinstance(content, str) else ""
        document = Document(f"{mail.id}/{number}", name, text, self._file)
        document.date, document.authors = mail.date, mail.authors
        document.fields = {"Attached to": mail.title} if mail.title else {}
        document.kind, document.parent = Kind.ATTACHMENT, mail.id
        document.details = {"content_digest": digest}
        if not text:
            document.text_state = TextState.UNREADABLE
            self._causes[document.id] = f"{name} ({content})" if content else name
        return document


def _parsed(content: bytes) -> Message:
    # The parser of the default policy is several times slower, and raises on odd headers.
    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not message.keys():
        raise TartuiError("not a mail: it starts with no headers")
    return message


def _fields(message: Message) -> dict[str, str]:
    raw, fields = _raw_headers(message), {}
    for name in _KEPT:
        values = raw[name.lower()] if name in _ADDRESSES else raw[name.lower()][:1]
        fields[name] = ", ".join(filter(None, map(_header, values)))
    return fields


def _sort_parts(part: Message, texts: list[str], attached: list[Message]) -> None:
    kind = part.get_content_type()
    if kind in ("message/rfc822", "message/global") and part.is_multipart():
        attached.append(part)
    elif kind.startswith("message/") and part.is_multipart():  # a delivery report
        texts += (
            f"{n}: {v}" for block in part.walk() if block is not part for n, v in block.items()
        )
    elif part.is_multipart():
        alternatives = []
        for inner in part.get_payload():
            own: list[str] = []
            if isinstance(inner, Message):
                _sort_parts(inner, own if kind == "multipart/alternative" else texts, attached)
            alternatives.append("\n\n".join(own).strip())
        texts += _worth_keeping(alternatives)
    elif part.get_content_disposition() == "attachment" or part.get_filename():
        attached.append(part)
    elif kind.startswith(("text/", "multipart/")):
        texts.append(html_text(_text(part)) if kind == "text/html" else _text(part))
    else:
        attached.append(part)


def _worth_keeping(alternatives: list[str]) -> list[str]:
    """Plain text comes first, but may be only a line that points to the HTML."""
    longest = max(map(len, alternatives), default=0)
    kept, seen = list[str](), set[str]()
    for text in alternatives:
        if text and 3 * len(text) >= longest:
            own = set(words(text))
            says_more = 2 * len(own & seen) < len(own) and not text.startswith("BEGIN:VCALENDAR")
            if not kept or says_more:
                kept.append(text)
                seen |= own
    return kept


def _is_decor(part: Message) -> bool:
    """Logos and signatures are only named among the mail's attachments."""
    embedded = part.get_content_disposition() == "inline" or "content-id" in part
    shown = part.get_content_maintype() == "image" and embedded
    return part.get_content_subtype() in _SIGNATURES or (
        shown and part.get_content_disposition() != "attachment"
    )


def _bytes(part: Message) -> bytes:
    if coding := part["content-transfer-encoding"]:  # unknown to the library with a space after it
        part.replace_header("content-transfer-encoding", str(coding).strip())
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: Message) -> str:
    text = decoded(_bytes(part), part.get_content_charset())
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, delete_space: bool) -> str:
    """By RFC 3676, a line that ends in a space goes on in the next of the same quote depth."""
    parts, open_quotes = list[str](), None
    for line in re.split(r"\r\n?|\n", text):
        unquoted = line.lstrip(">")
        quotes, content = line[: len(line) - len(unquoted)], unquoted.removeprefix(" ")
        if quotes != open_quotes or content == _SIGNATURE_LINE:
            parts.append(f"\n{quotes} " if quotes else "\n")
        flows = content.endswith(" ") and content != _SIGNATURE_LINE
        parts.append(content[:-1] if flows and delete_space else content)
        open_quotes = quotes if flows else None
    return "".join(parts)


def _raw_headers(part: Message) -> dict[str, list[str]]:
    """As they were written: `Message.get` would spoil the bytes beyond ASCII."""
    headers = defaultdict(list)
    for name, value in part.raw_items():
        headers[name.lower()].append(value)
    return headers


def _unfolded(raw: str) -> str:
    value = raw if raw.isascii() else decoded(raw.encode("utf-8", "surrogateescape"))
    return re.sub(r"\r?\n", "", value)


def _header(raw: str) -> str:
    value = _unfolded(raw)
    return one_line(header_text(value) if "=?" in value else value)


def _file_name(part: Message) -> str:
    raw, readable = _raw_headers(part), Message()
    for header, parameter in (("content-disposition", "filename"), ("content-type", "name")):
        readable[header] = _unfolded(raw[header][0]) if header in raw else ""
        name = readable.get_param(parameter, "", header)
        if isinstance(name, tuple):  # RFC 2231: its character set, language and bytes
            name = decoded(name[2].encode("raw-unicode-escape"), name[0])
        if name:
            return _header(name)
    return ""


def _digest(part: Message) -> str:
    """Of what it holds, however that was packed for sending."""
    digest = hashlib.sha256()
    for inner in part.walk():
        if inner is not part:  # within an attached mail
            raw = _raw_headers(inner)
            headers = [_header(value) for name in _TELLING for value in raw[name]]
            digest.update(repr([*headers, _file_name(inner)]).encode())
        content = _bytes(inner)
        if inner.get_content_maintype() == "text":  # a mailbox may change its line ends
            content = b"\n".join(content.splitlines()).rstrip()
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()[:32]


def _date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat(" ", "minutes")
    except (ValueError, OverflowError):
        return written
