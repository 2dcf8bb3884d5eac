"""Users' text made safe to show, and the scripts that need special word breaks."""

import re
from collections.abc import Callable, Sequence

Tell = Callable[[str], None]  # takes a message for the user

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words. Hangul does, but glues
# particles to them, so it is cut up the same way.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3{HAN}"

_LINE_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_UNSAFE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x20:
        return chr(0x2400 + code)  # Unicode's picture of that control character
    return "\ufffd" if code < 0xA0 or 0xD800 <= code <= 0xDFFF else ""


def clean(text: str) -> str:
    """Text that cannot steer a terminal: controls become visible, line breaks become `\\n`."""
    if text.isprintable() or text.replace("\n", " ").isprintable():
        return text
    return _UNSAFE.sub(_stand_in, _LINE_BREAKS.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{UNSPACED}]", word) is not None


def first_few(items: Sequence[object], shown: int) -> str:
    """For example "4, 9 and 2 more"."""
    more = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(map(str, items[:shown])) + more


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def is_url(text: str) -> bool:
    return re.match(r"(?i)https?://\S", text.strip()) is not None
