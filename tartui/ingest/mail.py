"""Mail: a document for each message, and one linked to it for each attachment."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path

from tartui.documents import Document
from tartui.errors import TartuiError
from tartui.ingest.attachments import attached_files
from tartui.ingest.markup import html_text
from tartui.ingest.plain import encoding_of
from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.spool import Spool
from tartui.text import clean, counted, one_line

MAX_DEPTH = 20
_KEPT = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Message-ID", "In-Reply-To", "References")
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")
# Mail programs name a character set and then use its superset, as browsers expect too.
_SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932",
              "euc-kr": "cp949", "ks_c_5601-1987": "cp949"}  # fmt: skip


def read_mail(path: Path, options: ReadOptions) -> Reading:
    mails = Mails(path, options)
    mails.add(path.read_bytes(), one_line(path.name))
    return mails.reading()


class Mails:
    """Gathers the messages of one file."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._file, self._options = one_line(path.name), options
        self._documents = Spool()
        self._columns: dict[str, str] = {}
        self._unread: list[str] = []

    def add(self, content: bytes, id: str) -> None:
        """Raises TartuiError, and adds nothing, if this is no message or is past the limits."""
        try:
            documents = list(self._message(_parsed(content), id, "", 0))
        except RecursionError as error:
            raise TartuiError("its parts are nested too deeply") from error
        for document in documents:
            self._documents.append(document)
            self._columns |= document.fields

    def reading(self) -> Reading:
        documents, unread = self._documents, self._unread
        reading = Reading(documents, [None] * len(documents), "mail", list(self._columns))
        if unread:
            more = f" and {len(unread) - 3:,} more" if len(unread) > 3 else ""
            reading.notes.append(
                f"{counted(len(unread), 'attachment')} kept without text: "
                f"{', '.join(unread[:3])}{more}"
            )
        return reading

    def _message(self, message: Message, id: str, parent: str, depth: int) -> Iterator[Document]:
        if depth > MAX_DEPTH:
            raise TartuiError(f"attachments nested over the limit of {MAX_DEPTH} deep")
        raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
        fields = {name: _header(raw[name.lower()]) for name in _KEPT if name.lower() in raw}
        texts: list[str] = []
        parts: list[Message] = []
        _sort_parts(message, texts, parts)
        names = [_file_name(part) for part in parts]
        fields["Attachments"] = "; ".join(names)
        mail = Document(
            id=id,
            title=_header(raw.get("subject", "")),
            text=clean("\n\n".join(text.strip() for text in texts)).strip(),
            file=self._file,
            date=_date(fields.get("Date", "")),
            authors=fields.get("From", ""),
            fields={name: value for name, value in fields.items() if value},
        )
        about = {"message_id": fields.get("Message-ID"), "parent": parent}
        mail.details = {"format": "mail"} | {name: v for name, v in about.items() if v}
        yield mail
        attached = [(n, part) for n, part in zip(names, parts, strict=True) if not _is_decor(part)]
        number = 0
        for name, part in attached:
            for name_inside, content in self._contents(name, part):
                number += 1
                if isinstance(content, Message):
                    yield from self._message(content, f"{id}/{number}", id, depth + 1)
                else:
                    yield self._attachment(mail, number, name_inside, content)

    def _contents(
        self, name: str, part: Message
    ) -> Iterator[tuple[str, Message | str | TartuiError]]:
        if part.is_multipart():  # an attached message
            yield from ((name, inner) for inner in part.get_payload() if isinstance(inner, Message))
        elif part.get_content_type() == "text/plain" and part.get_content_charset():
            yield name, clean(_text(part)).strip()
        else:
            for inner, content in attached_files(name, _bytes(part), self._options):
                yield (
                    inner,
                    email.message_from_bytes(content) if isinstance(content, bytes) else content,
                )

    def _attachment(
        self, mail: Document, number: int, name: str, content: str | TartuiError
    ) -> Document:
        text = content if isinstance(content, str) else ""
        document = Document(f"{mail.id}/{number}", name, text, self._file)
        document.date, document.authors = mail.date, mail.authors
        document.fields = {"Attached to": mail.title} if mail.title else {}
        document.details = {"format": "attachment", "parent": mail.id}
        if not text:
            document.details["image_only"] = "1"  # only a person can judge it
            self._unread.append(f"{name} ({content})" if content else name)
        return document


def _parsed(content: bytes) -> Message:
    # The parser of the default policy is several times slower, and raises on odd headers.
    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not message.keys():
        raise TartuiError("not a mail: it starts with no headers")
    return message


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
        # Plain text comes first, but may be only a line that points to the HTML.
        longest = max(map(len, alternatives), default=0)
        texts += [text for text in alternatives if text and 3 * len(text) >= longest][:1]
    elif part.get_content_disposition() == "attachment" or part.get_filename():
        attached.append(part)
    elif kind.startswith(("text/", "multipart/")):
        texts.append(html_text(_text(part)) if kind == "text/html" else _text(part))
    else:
        attached.append(part)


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
    return _decoded(_bytes(part), part.get_content_charset() or "")


def _decoded(content: bytes, charset: str = "") -> str:
    if charset not in ("", "us-ascii"):
        with suppress(LookupError, ValueError):
            return content.decode(_SUPERSETS.get(charset, charset), "replace")
    return content.decode(encoding_of(content), "replace")


def _header(raw: str) -> str:
    value = raw if raw.isascii() else _decoded(raw.encode("utf-8", "surrogateescape"))
    value = re.sub(r"\r?\n", "", value)
    if "=?" in value:
        value = str(email.policy.default.header_factory("subject", value[:10_000]))
    return one_line(value)


def _file_name(part: Message) -> str:
    return _header(part.get_filename() or "") or one_line(part.get_content_type())


def _date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat(" ", "minutes")
    except (ValueError, OverflowError):
        return written
