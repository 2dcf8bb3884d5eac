"""Text whose sender names its character set, as mail programs and web servers do."""

import codecs
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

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
_WORD = r"=\?[\w.:-]+(?:\*[\w-]+)?\?[bBqQ]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*")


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
    return _ENCODED_WORDS.sub(_words_text, value)  # `decode_header` garbles the text around them


def _words_text(words: re.Match[str]) -> str:
    try:
        parts = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(decoded(part, (charset or "").partition("*")[0]) for part, charset in parts)
