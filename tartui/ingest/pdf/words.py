"""From a PDF's printed lines back to words and paragraphs."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.lines import HYPHEN
from tartui.model.text import clean

_SOFT_HYPHEN = "\xad"
_BROKEN = f"{HYPHEN}\n"
_PARAGRAPH_GAP = 1.7  # times the type size, from one line to the next
_BREAKS = f"-\u2010{HYPHEN}{_SOFT_HYPHEN}"
# Ligatures and other presentation forms, hard spaces, and the bullets of Word's symbol fonts.
_PLAIN = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN |= {"\xa0": " ", "\t": " ", _SOFT_HYPHEN: "", HYPHEN: "-", "\uf0b7": "•", "\uf0a7": "•"}
_ODD = re.compile(f"[{''.join(_PLAIN)}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"\w+(?:-\w+)*")
# Cutting at ASCII punctuation first leaves the regular expression the distinct words only.
_ASCII_FOLD = bytes(
    b if b > 127 or chr(b).isalnum() or b in b"-_" else 32 for b in range(256)
).lower()
_LETTERS = re.compile(r"[^\W\d]*")


def plain(text: str) -> str:
    if not text.isascii():
        text = _ODD.sub(lambda match: _PLAIN[match[0]], text)
        if _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text if text.replace("\n", "").isprintable() else clean(text)


class Reflow:
    """Joins one file's lines. Its own spelling decides whether a line's last hyphen stays."""

    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        self._pages = pages

    @cached_property
    def _vocabulary(self) -> set[str]:
        """The words that are printed whole somewhere."""
        chunks: set[bytes] = set()
        for lines in self._pages:
            text = "\n".join([line.text for line in lines]).replace(_BROKEN, "_")
            chunks.update(text.encode(errors="replace").translate(_ASCII_FOLD).split())
        return set(_WORD.findall(plain(b" ".join(chunks).decode()).lower()))

    def text(self, lines: Sequence[Line], headings: set[int]) -> str:
        """Paragraphs on one line each, as printed lines would wrap raggedly at another width."""
        if not lines:
            return ""
        longest, parts = max([line.right - line.left for line in lines]), []
        for at, (line, following) in enumerate(pairwise(lines)):
            text, opening = line.text, following.text[0]
            if text[-1] in _BREAKS and text[-2:-1].isalnum() and opening.isalnum():
                parts.append(text[:-1] + self._hyphen(text, following.text))
            elif abs(line.bottom - following.bottom) < 1 and line.right <= following.left:
                parts += [text, " "]  # cells of one row
            elif at in headings or at + 1 in headings or not opening.isalnum():
                parts += [text, "\n"]
            else:
                full = line.right - line.left > 0.85 * longest and len(text) > 40
                runs_on = (opening.islower() and len(text) > 25) or (
                    full and (text[-1].isalpha() or text[-1] == ",")
                )
                apart = line.bottom - following.bottom > _PARAGRAPH_GAP * line.size
                parts += [text, " " if runs_on and (opening.islower() or not apart) else "\n"]
        return plain("".join([*parts, lines[-1].text]))

    def _hyphen(self, line: str, following: str) -> str:
        head = _leading_letters(line[-2::-1])[::-1]
        tail = _leading_letters(following)
        if line[-1] == _SOFT_HYPHEN:
            return ""
        if not head or not tail or (tail[0].isupper() and not head.isupper()):
            return "-"
        head, tail, known = plain(head).lower(), plain(tail).lower(), self._vocabulary
        if tail in ("and", "or") and head + tail not in known:
            return "- "  # as in "first- and second-year"
        if head + tail in known:
            return ""
        both_words = min(len(head), len(tail)) > 3 and head in known and tail in known
        return "-" if both_words or f"{head}-{tail}" in known else ""


def _leading_letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""
