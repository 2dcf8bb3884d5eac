"""Text whose sender names its character set, as mail programs and web servers do."""

import binascii
import codecs
import re
from contextlib import suppress
from itertools import groupby

from tartui.ingest.text.encodings import encoding_of

# Names in use that Python does not know. See the WHATWG Encoding Standard.
_ALIASES = {
    "iso-8859-6-i": "iso8859-6",
    "iso-8859-8-i": "iso8859-8",
    "iso-8859-8-e": "iso8859-8",
    "mac-ce": "mac-latin2",
    "unicode-1-1-utf-7": "utf-7",
    "unicode-1-1-utf-8": "utf-8",
    "windows-31j": "cp932",
}
# Programs name a character set and then use its superset.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "iso2022_jp": "iso2022_jp_ext",
    "euc_kr": "cp949",
}
_ENCODED_WORD = re.compile(r"=\?([\w.:-]+)(?:\*[\w-]+)?\?([bBqQ])\?([ ->@-~]*)\?=")


def decoded(content: bytes, charset: str | None = None) -> str:
    """A name that nobody knows counts as none. So does ASCII, which is often only a default."""
    return content.decode(_codec(charset or "") or encoding_of(content), "replace")


def _codec(charset: str) -> str:
    label = charset.strip().lower().removeprefix("x-")
    label = _ALIASES.get(label) or re.sub(r"^(windows|cp|dos|ms)-(?=\d+$)", "cp", label)
    with suppress(LookupError, ValueError):
        name = codecs.lookup(label).name
        b"a".decode(name, "replace")  # codecs such as "zip" are no text encodings
        return _SUPERSETS.get(name, "" if name == "ascii" else name)
    return ""


def header_text(value: str) -> str:
    """With its encoded words (RFC 2047) read. One character may be split over two of them."""
    pieces, position = list[tuple[str, bytes]](), 0
    for word in _ENCODED_WORD.finditer(value):
        with suppress(binascii.Error):
            content = _word_bytes(word[2], word[3])
            between = value[position : word.start()]
            if between.strip():
                pieces.append(("utf-8", between.encode()))
            pieces.append((word[1].lower(), content))
            position = word.end()
    pieces.append(("utf-8", value[position:].encode()))
    return "".join(
        decoded(b"".join(content for _, content in run), charset)
        for charset, run in groupby(pieces, key=lambda piece: piece[0])
    )


def _word_bytes(coding: str, text: str) -> bytes:
    if coding in "qQ":
        return binascii.a2b_qp(text, header=True)
    return binascii.a2b_base64(f"{text}==")  # some programs leave the padding out
