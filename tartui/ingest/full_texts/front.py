"""What the front of an article says of itself, as against what it says of other articles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tartui.duplicates.folding import title_words, words
from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.job import Opening

_LARGER = 1.1
_MOST_TITLE_LINES = 8
_TOP_LINES = 8  # in which a title must begin if its type does not stand out
_UPPER_LINES = 25
_LONGEST_MASTHEAD = 14  # words
_COVER_LENGTH = 2500  # characters
_COVER = re.compile(
    r"(?i)downloaded (from|by|on)|repository|inter-?library|document (delivery|supply)|jstor|"
    r"researchgate|terms (and|&) conditions|terms of use|cover (page|sheet)|this is (an?|the) "
    r"(author|accepted|peer|final|pre|post)|to cite this|copyright (notice|law)"
)
_OTHER_WORKS = re.compile(
    r"(?i)\W*(\d+\W+)?(references?( and notes| cited| list)?|bibliography|(literature|works) cited|"
    r"literatur(verzeichnis)?|r[ée]f[ée]rences|referencias|参考文献|cited by|citing articles|"
    r"(related|similar|recommended) (articles?|content|papers|reading)|further reading|see also|"
    r"(articles )?you (may|might) (also )?(like|be interested in)|this article (is|has been|was) "
    r"cited by)\s*(:.*|\W*)"
)
_MASTHEAD = re.compile(
    r"(?i)\b(journal|proceedings|transactions|annals|archives|bulletin|conference|symposium|"
    r"university|issn|doi|vol|volume|published|manuscript|available|downloaded|copyright)\b"
    r"|©|杂志|学报|www\.|https?:|\b(19|20)\d\d[;:)]"
)
_LABEL = re.compile(r"(?i)^(article |full )?title\s*:\s*")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z)?]{2})[1-3](,\d)*$")
_LEADS_ON = re.compile(r"([:,–—-]|\b(of|and|for|in|on|to|the|an?|with))$")


class PrintedTitle(NamedTuple):
    """Whole lines that may be a title. `alone`: nothing in the same type carries them on."""

    text: str
    page: "FrontPage"
    start: int
    stop: int
    alone: bool

    @property
    def spellings(self) -> set[str]:
        return {"".join(title_words(t)) for t in (self.text, _FOOTNOTE_MARK.sub("", self.text))}

    @property
    def stands_out(self) -> bool:
        return self.page.stands_out(self.page.lines[self.start])

    @property
    def is_first(self) -> bool:
        """Whether it stands out, or else has only a masthead and one other line above it."""
        above = [line for line in self.page.lines[: self.start] if not _MASTHEAD.search(line.text)]
        return self.stands_out or len(above) < 2

    def surroundings(self, below: int) -> list[str]:
        """The lines that would call it a correction, a supplement or a part."""
        return [line.text for line in self.page.lines[max(self.start - 6, 0) : self.stop + below]]


@dataclass
class FrontPage:
    """`lines` end where a list of other works begins, and `listed` are the rest."""

    lines: list[Line]
    listed: list[Line] = field(default_factory=list)

    @cached_property
    def _body(self) -> Line:
        """A line in the type that most of the page is set in."""
        amounts: Counter[tuple[int, bool]] = Counter()
        for line in (*self.lines, *self.listed):
            amounts[round(line.size), line.bold] += len(line.text)
        # On a page that holds little but its title, the smaller type is the ordinary one.
        usual = min(
            style for style, amount in amounts.items() if 4 * amount >= max(amounts.values())
        )
        return next(n for n in (*self.lines, *self.listed) if (round(n.size), n.bold) == usual)

    def stands_out(self, line: Line) -> bool:
        body = self._body
        bolder = line.bold and not body.bold and _LARGER * line.size > body.size
        return bolder or line.size > _LARGER * body.size

    @cached_property
    def _blocks(self) -> list[range]:
        """Runs of close lines in one type. Ordinary lines each stand alone."""
        blocks: list[range] = []
        for at, line in enumerate(self.lines):
            if at and self.stands_out(line) and _one_block(self.lines[at - 1], line):
                blocks[-1] = range(blocks[-1].start, at + 1)
            else:
                blocks.append(range(at, at + 1))
        return blocks

    def _text(self, lines: range) -> str:
        return _LABEL.sub("", " ".join(self.lines[at].text for at in lines))

    def _openers(self) -> Iterator[range]:
        """The blocks at which a title may begin: none that a likelier title outranks."""
        large = [block for block in self._blocks if self.stands_out(self.lines[block.start])]
        large.sort(key=lambda block: -round(self.lines[block.start].size))
        for block in large:
            yield block
            if self._reads_as_title(block, 5):
                return
        top = self._blocks[:_TOP_LINES]
        if not any(self._reads_as_title(block, 3) for block in large if block in top):
            for block in top:
                if block not in large:
                    yield block
                    if self._reads_as_title(block, 5):
                        return

    def _reads_as_title(self, block: range, fewest_words: int) -> bool:
        text = self._text(block)
        count = len(words(text))
        is_long = count > _LONGEST_MASTHEAD and self.stands_out(self.lines[block.start])
        return count >= fewest_words and (is_long or not _MASTHEAD.search(text))

    def titles(self) -> Iterator[PrintedTitle]:
        """Each opener with more and more lines, as a subtitle may be in another type."""
        for block in self._openers():
            for start in block[:3]:  # a label such as "Original article" may share its type
                if start > block.start and len(words(self._text(range(block.start, start)))) > 3:
                    break
                yield from self._runs_from(start)

    def runs_of_lines(self) -> Iterator[PrintedTitle]:
        for start in range(min(len(self.lines), _UPPER_LINES)):
            yield from self._runs_from(start)

    def _runs_from(self, start: int) -> Iterator[PrintedTitle]:
        ends = {block.stop for block in self._blocks}
        for stop in range(start + 1, min(start + _MOST_TITLE_LINES, len(self.lines)) + 1):
            alone = stop in ends and not (self._carries_on(start) or self._carries_on(stop))
            yield PrintedTitle(self._text(range(start, stop)), self, start, stop, alone)

    @cached_property
    def _right_edge(self) -> float:
        return max(line.right for line in self.lines)

    def _carries_on(self, at: int) -> bool:
        """Whether that line continues the sentence of the line before."""
        if not 0 < at < len(self.lines):
            return False
        before, line = self.lines[at - 1], self.lines[at]
        if _MASTHEAD.search(line.text) or _LABEL.fullmatch(before.text):
            return False
        named = re.match(r"(by|van|von|de|al|el)\b", line.text)
        full = before.right + 0.6 * line.size * (len(line.text.split()[0]) + 1) > self._right_edge
        lower = line.text[0].islower() and full and not named and _one_block(before, line)
        return lower or bool(_LEADS_ON.search(before.text) and not _MASTHEAD.search(before.text))

    @cached_property
    def heading(self) -> PrintedTitle | None:
        """The best guess at its title, without knowing any record."""
        openers = list(self._openers())
        if not openers:
            return None
        worded = (b for count in (5, 2) for b in openers if self._reads_as_title(b, count))
        block = next(worded, openers[0])
        stop = block.stop
        while stop - block.start < _MOST_TITLE_LINES and self._carries_on(stop):
            stop += 1
        return PrintedTitle(self._text(range(block.start, stop)), self, block.start, stop, True)


def _one_block(line: Line, following: Line) -> bool:
    alike = abs(line.size - following.size) < 0.08 * line.size and line.bold == following.bold
    return alike and -1 < line.bottom - following.bottom < 2.2 * line.size


class Front:
    """An article's first page, with any cover sheets before it."""

    def __init__(self, opening: Opening, texts: Sequence[str]) -> None:
        self.opening, self._texts = opening, texts[: len(opening.pages)]
        self.length = sum(map(len, texts))
        self.pages: list[FrontPage] = []
        for lines in filter(None, opening.pages):
            others = (at for at, line in enumerate(lines) if _OTHER_WORKS.fullmatch(line.text))
            end = next(others, len(lines))
            if end:
                self.pages.append(FrontPage(lines[:end], lines[end:]))
            text = " ".join(line.text for line in lines)
            if not (len(text) < 50 or (len(text) < _COVER_LENGTH and _COVER.search(text))):
                break

    @cached_property
    def headings(self) -> list[PrintedTitle]:
        """The article's own page first."""
        return [page.heading for page in reversed(self.pages) if page.heading]

    @cached_property
    def own_words(self) -> list[str]:
        return words(" ".join(line.text for page in self.pages for line in page.lines))

    @cached_property
    def letters(self) -> str:
        """Of the first pages, run together, so that no hyphen or line break parts a word."""
        return "".join(words(" ".join(self._texts)))
