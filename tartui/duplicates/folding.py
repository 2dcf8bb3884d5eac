"""Text reduced to what survives a trip through another database, in any script."""

import html
import re
import unicodedata
from collections import Counter

from tartui.model.text import is_unspaced

_KEPT = "+#"  # HER2+ is not HER2-, nor C# C++
_ASCII = bytes(
    ord(c.lower() if c.isalnum() or c in _KEPT else " ") for c in map(chr, range(128))
) + bytes(range(128, 256))
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^!-\x7f]*")  # with the spaces between such words
_SPELLED = {
    "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th",
    "ـ": "", "\u00ad": "", "\u200c": "", "\u200d": "",
}  # fmt: skip
_NUMERALS = "two three four five six seven eight nine ten"
_DIGITS = {word: str(number) for number, word in enumerate(_NUMERALS.split(), 2)}
_FIGURE = re.compile(rf"\d+(?:[.,·]\d+)*|\b(?:{'|'.join(_DIGITS)})\b")
_MARKUP = re.compile(r"</?[a-zA-Z][\w:]{0,15}/?>|\\[a-zA-Z]{1,15}(?=\{)|\\[\"'`^~]|[{}]")
# What databases append to a title: [Review] [33 refs], [Chinese], (Structured abstract).
_REMARKS = re.compile(
    r"(?<=\S)[\s.]{0,5}(\[(review|\d+ refs?|corrected|abstract|article|in [a-z]+|"
    r"(published )?erratum (appears )?in|retraction in|see comments?|"
    r"[a-z]+(ish|ese|ian)|dutch|french|german|czech|greek|korean|hebrew|arabic|slovak)\b.*"
    r"|\((provisional abstract|structured abstract|brief record|review)\)\W*)$",
    re.IGNORECASE,
)


class _Letters(dict[int, str]):
    """Accents go; the vowel signs of Indic and other scripts, which tell words apart, stay."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _SPELLED or 0x300 <= code <= 0x36F:
            folded = _SPELLED.get(character, "")
        elif unicodedata.category(character)[0] not in "LMN" and character not in _KEPT:
            folded = " "
        else:
            folded = f" {character} " if is_unspaced(character) else character
        self[code] = folded
        return folded


_LETTERS = _Letters()


def words(text: str) -> list[str]:
    """Lower-case words. In scripts without spaces, each character counts as one."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold()
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_LETTERS), text)
    return text.encode().translate(_ASCII).decode().split()


def plain(text: str) -> str:
    """Without HTML and TeX markup."""
    if "&" in text:
        text = html.unescape(text)
    return _MARKUP.sub("", text) if "<" in text or "{" in text or "\\" in text else text


def title_words(title: str) -> list[str]:
    title = plain(title[:1000])
    if "[" in title or title.rstrip(". ").endswith(")"):
        title = _REMARKS.sub("", title)
    return words(title.replace("&", " and ").replace("^", ""))


def figures(text: str) -> Counter[str]:
    """The numbers in a text, in digits and without separators."""
    found = _FIGURE.findall(text.lower())
    return Counter(_DIGITS.get(n) or re.sub(r"[.,·]0$|[.,·]", "", n).lstrip("0") for n in found)
