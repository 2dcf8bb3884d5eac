"""A mail's headers, in whatever character set they were written."""

from collections import defaultdict
from email.message import Message

from tartui.ingest.text.charsets import decoded, header_text
from tartui.model.text import one_line

UNREADABLE = "X-Unreadable"  # says why an attachment of an Outlook item is left empty


def raw_headers(part: Message) -> dict[str, list[str]]:
    """As they were written: `Message.get` would spoil the bytes beyond ASCII."""
    headers = defaultdict(list)
    for name, value in part.raw_items():
        headers[name.lower()].append(value)
    return headers


def _unfolded(raw: str) -> str:
    value = raw if raw.isascii() else decoded(raw.encode("utf-8", "surrogateescape"))
    return value.replace("\r\n", "").replace("\n", "")


def readable(raw: str) -> str:
    value = _unfolded(raw)
    return one_line(header_text(value) if "=?" in value else value)


def file_name(part: Message) -> str:
    raw, plain = raw_headers(part), Message()
    for header, parameter in (("content-disposition", "filename"), ("content-type", "name")):
        plain[header] = _unfolded(raw[header][0]) if header in raw else ""
        name = plain.get_param(parameter, "", header)
        if isinstance(name, tuple):  # RFC 2231: its character set, language and bytes
            name = decoded(name[2].encode("raw-unicode-escape"), name[0])
        if name:
            return readable(name)
    return ""
