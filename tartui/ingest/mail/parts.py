"""A mail taken apart: its headers, its text, and the files that are attached to it."""

import email
import hashlib
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.generator import BytesGenerator
from email.message import Message
from email.policy import Compat32
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from tartui.duplicates.folding import words
from tartui.ingest.mail.headers import UNREADABLE, file_name, raw_headers, readable
from tartui.ingest.ocr.pictures import is_logo_sized
from tartui.ingest.text.charsets import decoded
from tartui.ingest.text.markup import html_text
from tartui.model.errors import TartuiError
from tartui.model.text import clean, one_line

_TELLING = ("from", "to", "cc", "bcc", "date", "subject")
WINMAIL_START = b"\x78\x9f\x3e\x22"
_SIGNATURE_LINE = "-- "
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")


class Attached(NamedTuple):
    name: str  # as it was sent, or else its type
    place: str  # a file name that no other attachment of the mail has
    content: bytes
    text: str | None  # if the mail says how to read it
    digest: str  # of what it holds, however that was packed for sending
    is_decor: bool
    problem: str


@dataclass
class Mail:
    message: Message
    text: str
    attached: list[Attached]


class _Verbatim(Compat32):
    """Writes headers as they came, however odd."""

    def fold_binary(self, name: str, value: str) -> bytes:
        line = re.sub(r"\r?\n", self.linesep, f"{name}: {value}\n")
        return line.encode("utf-8", "surrogateescape")


def parse_mail(content: bytes, unpack_winmail: Callable[[bytes], bytes]) -> Mail:
    texts, parts = list[str](), list[Message]()
    try:
        message = _parsed(content)
        _sort_parts(message, texts, parts)
        parts = [each for part in parts for each in _in_place_of(part, texts, unpack_winmail)]
        attached = list(_attached(parts))
    except RecursionError as error:
        raise TartuiError("its parts are nested too deeply") from error
    return Mail(message, clean("\n\n".join(text.strip() for text in texts)).strip(), attached)


def _in_place_of(
    part: Message, texts: list[str], unpack_winmail: Callable[[bytes], bytes]
) -> list[Message]:
    """A winmail.dat gives way to the body and the attachments that Outlook packed into it."""
    may_be = "tnef" in part.get_content_subtype() or file_name(part).lower().endswith(".dat")
    if not (may_be and (content := _bytes(part)).startswith(WINMAIL_START)):
        return [part]
    packed, parts = list[str](), list[Message]()
    try:
        _sort_parts(_parsed(unpack_winmail(content)), packed, parts)
    except TartuiError:  # reading it as an attachment says why
        return [part]
    said = set(words(" ".join(texts)))
    texts += [text for text in packed if not said.issuperset(words(text))]
    return parts


def _written(message: Message) -> bytes:
    file = io.BytesIO()
    BytesGenerator(file, mangle_from_=False, policy=_Verbatim(linesep="\r\n")).flatten(message)
    return file.getvalue()


def _attached(parts: list[Message]) -> Iterator[Attached]:
    taken = set[str]()
    for number, part in enumerate(parts, 1):
        name, is_mail = file_name(part), part.is_multipart()
        place = re.sub(r"[/\\]", "_", name) or f"attachment {number}"
        if is_mail and PurePosixPath(place).suffix.lower() != ".eml":
            place += ".eml"
        while place in taken:
            place = f"{number} {place}"
        taken.add(place)
        content = _written(next(islice(part.walk(), 1, None))) if is_mail else _bytes(part)
        is_text = part.get_content_type() == "text/plain" and part.get_content_charset()
        text = clean(_text(part)).strip() if is_text else None
        name = name or one_line(part.get_content_type())
        problem = "" if content else readable(str(part.get(UNREADABLE, "")))
        yield Attached(name, place, content, text, _digest(part), _is_decor(part, content), problem)


def _parsed(content: bytes) -> Message:
    if b"\n" not in content:  # as on old Macs; decoders would drop what follows a soft line break
        content = content.replace(b"\r", b"\n")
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
        texts += _worth_keeping(alternatives)
    elif part.get_content_disposition() == "attachment" or _is_named(part):
        attached.append(part)
    elif kind.startswith(("text/", "multipart/")):
        texts.append(html_text(_text(part)) if kind == "text/html" else _text(part))
    else:
        attached.append(part)


def _may_have(part: Message, parameter: str, header: str = "content-type") -> bool:
    """A look that is much quicker than taking the header apart."""
    return parameter in str(part.get(header, "")).lower()


def _is_named(part: Message) -> bool:
    may_be = _may_have(part, "name") or _may_have(part, "name", "content-disposition")
    return may_be and bool(part.get_filename())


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


def _is_decor(part: Message, content: bytes) -> bool:
    """Logos and signatures are only named among the mail's attachments."""
    embedded = part.get_content_disposition() == "inline" or "content-id" in part
    shown = part.get_content_maintype() == "image" and embedded
    return part.get_content_subtype() in _SIGNATURES or (shown and is_logo_sized(content))


def _bytes(part: Message) -> bytes:
    if coding := part["content-transfer-encoding"]:  # unknown to the library with a space after it
        part.replace_header("content-transfer-encoding", str(coding).strip())
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: Message) -> str:
    text = decoded(_bytes(part), part.get_content_charset())
    if _may_have(part, "format") and str(part.get_param("format")).lower() == "flowed":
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


def _digest(part: Message) -> str:
    digest = hashlib.sha256()
    for inner in part.walk():
        if inner is not part:  # within an attached mail
            raw = raw_headers(inner)
            headers = [readable(value) for name in _TELLING for value in raw[name]]
            digest.update(repr([*headers, file_name(inner)]).encode())
        content = _bytes(inner)
        if inner.get_content_maintype() == "text":  # a mailbox may change its line ends
            content = b"\n".join(content.splitlines()).rstrip()
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()[:32]
