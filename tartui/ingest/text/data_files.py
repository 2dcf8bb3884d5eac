"""Logs, calendars, contact cards, XML and JSON as text to read and search.

Their escapes are written out, as a search would not find `M\\u00fcller` or a word that was folded.
"""

import html
import json
import quopri
import re
from pathlib import Path

from tartui.ingest.contents import FileContents, single
from tartui.ingest.text.charsets import decoded
from tartui.ingest.text.encodings import decode
from tartui.model.document import Document
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_CARD = re.compile(r"BEGIN:V(CALENDAR|CARD)", re.IGNORECASE)
_FOLD = re.compile(r"\n[ \t]")
_QUOTED_PRINTABLE = re.compile(r"^([^:\n]*QUOTED-PRINTABLE[^:\n]*:)((?:.*=\n)*.*)", re.I | re.M)
_CHARSET = re.compile(r"CHARSET=([\w-]+)", re.IGNORECASE)
_CARD_ESCAPE = re.compile(r"\\(?:[nN]|([\\,;]))")
_JSON_ESCAPES = re.compile(r'(?:\\u[\da-fA-F]{4}|\\["\\/nrt])+')
_XML_ESCAPE = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|amp|lt|gt|quot|apos);")


def read_data_file(path: Path, options: ReadOptions) -> FileContents:
    document = Document("", one_line(path.name), written_out(path, options.encoding))
    return single(document, path, "text")


def written_out(path: Path, encoding: str | None) -> str:
    """Any other text stays as it is."""
    text, suffix = decode(path, encoding).strip(), path.suffix.lower()
    if _CARD.match(text):
        text = _FOLD.sub("", _QUOTED_PRINTABLE.sub(_unquoted, text))
        text = _CARD_ESCAPE.sub(lambda escape: escape[1] or "\n", text)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        text = _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    elif suffix == ".xml":
        text = _XML_ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)
    return clean(text).strip()


def _unquoted(line: re.Match[str]) -> str:
    charset = _CHARSET.search(line[1])
    return line[1] + decoded(quopri.decodestring(line[2].encode()), charset and charset[1])
