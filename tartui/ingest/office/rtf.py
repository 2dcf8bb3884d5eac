"""Rich Text Format, also as Outlook writes the body of a mail.

The libraries for it leave out headers, footnotes, comments and text boxes.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from tartui.ingest.containers.held import Held
from tartui.ingest.office.text import OfficeText, deletions, lines
from tartui.ingest.text.charsets import decoded

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n\0]+)",
    re.DOTALL,
)
_CHARACTERS = {
    "par": "\n", "line": "\n", "sect": "\n", "page": "\n", "row": "\n", "\n": "\n", "\r": "\n",
    "tab": "\t", "cell": "\t", "nestcell": "\t", "emdash": "—", "endash": "–", "bullet": "•",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ",
    "enspace": " ", "~": " ", "_": "-",
}  # fmt: skip
# Where the text of a group goes. It is left out of any other group that is marked with \*.
_UNSEEN, _BODY, _ASIDE, _DELETED, _OBJECT = "", "body", "aside", "deleted", "objdata"
_GROUPS = {
    **dict.fromkeys(("footnote", "annotation", "shptxt", "dptxbxtext"), _ASIDE),
    **{f"{at}{on}": _ASIDE for at in ("header", "footer") for on in ("", "l", "r", "f")},
    **dict.fromkeys(("fonttbl", "colortbl", "stylesheet", "info", "pict", "sp"), _UNSEEN),
    **dict.fromkeys(("fldinst", "xe", "tc", "nonesttables", "upr"), _UNSEEN),
    "ud": _BODY,  # the same as the rest of its \upr, in Unicode
    **{name: name for name in ("title", "author", _OBJECT)},
}
_CODE_PAGES = {
    77: "mac-roman", 128: "cp932", 129: "cp949", 130: "johab", 134: "gbk", 136: "cp950",
    161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257",
    204: "cp1251", 222: "cp874", 238: "cp1250", 0: "cp1252",
}  # fmt: skip
_CREATED = re.compile(rb"\\creatim\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")


@dataclass(slots=True)
class _RtfGroup:
    place: str
    passage: list[str]
    font: int | None = None
    fallback: int = 1  # how many characters follow each \u, for programs without Unicode
    deleted: bool = False


def rtf_text(content: bytes, beat: Callable[[], None] = lambda: None) -> OfficeText:
    passages = _RtfReader().passages(content, beat)
    text = lines([*passages[_BODY], *dict.fromkeys(passages[_ASIDE])])
    office = OfficeText("rtf", lines([text, deletions(passages[_DELETED])]))
    office.title, office.authors = " ".join(passages["title"]), " ".join(passages["author"])
    if created := _CREATED.search(content):
        office.date = "{}-{:02}-{:02}".format(*map(int, created.groups()))
    for number, written in enumerate(passages[_OBJECT], 1):
        digits = re.sub("[^0-9a-fA-F]", "", written)
        office.embedded.append(
            Held(f"object{number}.bin", bytes.fromhex(digits[: len(digits) & ~1]))
        )
    return office


class _RtfReader:
    def __init__(self) -> None:
        self._passages: defaultdict[str, list[list[str]]] = defaultdict(list)
        self._groups = [_RtfGroup(_BODY, self._passage(_BODY))]
        self._code_page, self._fonts = "cp1252", dict[int | None, str]()
        self._default_font: int | None = None
        self._bytes = bytearray()  # one character may take several
        self._to_skip, self._is_starred, self._is_deleting = 0, False, False

    def passages(self, content: bytes, beat: Callable[[], None]) -> defaultdict[str, list[str]]:
        position = 0
        while token := _TOKEN.search(content, position):
            position = token.end()
            if token["word"]:
                word, number = token["word"].decode(), int(token["number"] or 1)
                position += max(number, 0) if word == "bin" else 0
                self._control(word, number)
            elif token["brace"]:
                self._brace(token["brace"] == b"{")
                beat()
            elif token["symbol"] and token["symbol"] not in b"\\{}":
                self._control(token["symbol"].decode("latin-1"), 1)
            else:
                written = token["text"] or token["symbol"] or bytes([int(token["byte"], 16)])
                self._bytes += written[self._to_skip :]
                self._to_skip = max(self._to_skip - len(written), 0)
        self._flush()
        return defaultdict(list, {at: list(map(_joined, p)) for at, p in self._passages.items()})

    def _passage(self, place: str) -> list[str]:
        self._passages[place].append([])
        return self._passages[place][-1]

    def _brace(self, opens: bool) -> None:
        self._flush()
        self._to_skip = 0
        if opens:
            self._groups.append(replace(self._groups[-1]))
        elif len(self._groups) > 1:
            self._groups.pop()

    def _control(self, word: str, number: int) -> None:
        self._flush()
        group, is_starred, self._is_starred = self._groups[-1], self._is_starred, word == "*"
        if word in _GROUPS:
            group.place, group.deleted = _GROUPS[word], False
            if group.place not in (_UNSEEN, _BODY):
                group.passage = self._passage(group.place)
        elif is_starred:
            group.place = _UNSEEN
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word == "u":
            self._write(chr(number % 0x10000))
            self._to_skip = group.fallback
        elif word == "uc":
            group.fallback = max(number, 0)
        elif word == "deleted":
            group.deleted = bool(number)
        elif word == "plain":
            group.font, group.deleted = None, False
        elif word == "f":
            group.font = number
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self._fonts[group.font] = _CODE_PAGES[number]
        elif word == "ansicpg":
            self._code_page = f"cp{number}"

    def _flush(self) -> None:
        if self._bytes:
            font = self._groups[-1].font
            code_page = self._fonts.get(self._default_font if font is None else font)
            # A Western font is often named for text in the file's own code page.
            own = self._code_page if code_page in (None, "cp1252") else code_page
            content = bytes(self._bytes)
            self._write(content.decode() if content.isascii() else decoded(content, own))
            self._bytes.clear()

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.place == _UNSEEN:
            return
        if group.deleted:
            (self._passages[_DELETED][-1] if self._is_deleting else self._passage(_DELETED)).append(
                text
            )
        else:
            group.passage.append(text)
        self._is_deleting = group.deleted


def _joined(pieces: list[str]) -> str:
    """A character beyond U+FFFF is written as two halves."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
