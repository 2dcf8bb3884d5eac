"""Running headers and footers, and the page numbers printed in them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.lines import PageLayout

_MARGIN = 0.15  # of the page's height
_OUTER_LINES = 3
_NEARBY = 6  # pages either way: a chapter's header runs over that chapter only
_OFTEN = 20  # pages
_SLACK = 4  # points
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"(?<![\w.,])\d{1,6}(?!\w|[.,]\d)")
_ROMAN = re.compile(r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})")


@dataclass(slots=True)
class Margins:
    """`running` has left the page's lines. A header that is unique to its page stays in them."""

    running: list[str] = field(default_factory=list)
    number: str = ""


@dataclass(slots=True)
class _Candidate:
    line: Line
    offsets: dict[int, re.Match[str]]  # each number in it, less the page's index
    number: str = ""
    words: str = ""
    running: bool = False

    @property
    def look(self) -> tuple[str, int]:
        """A chapter's heading has the words of its header, in larger type."""
        return self.words, round(self.line.size)


_Side = Sequence[list[_Candidate]]  # every page's head, or every page's foot


def take_margins(pages: Sequence[PageLayout]) -> list[Margins]:
    """Remove the lines that recur at the same height on nearby pages, page numbers apart."""
    edges = [
        [[_candidate(line, index) for line in edge] for edge in _edges(page)]
        for index, page in enumerate(pages)
    ]
    needed = 2 if len(pages) > 2 else 1  # other pages that must agree
    for side in zip(*edges, strict=True):
        for index, candidates in enumerate(side):
            for candidate in candidates:
                _find_number(candidate, _level_with(candidate, side, index), needed)
        for index, candidates in enumerate(side):
            _mark_running(candidates, side, index, needed)
    everywhere = Counter(c.look for page in edges for c in chain(*page) if c.running)

    # Where the pages hold nothing else, what recurs is their text.
    filled = 2 * len([page for page in pages if len(page.lines) > _OUTER_LINES]) > len(pages)

    found = []
    for page, candidates in zip(pages, ([*head, *foot] for head, foot in edges), strict=True):
        # A page in another format has the usual header at another height.
        running = [
            c.line for c in candidates if c.running or (c.words and everywhere[c.look] > _OFTEN)
        ]
        numbered = [c for c in candidates if c.number]
        margins = Margins([], numbered[0].number if numbered else "")
        gone = set(map(id, running))
        body = [line for line in page.lines if id(line) not in gone]
        if body or page.pictured or filled:
            page.lines, margins.running = body, [line.text for line in running]
        found.append(margins)
    return found


def _edges(page: PageLayout) -> tuple[list[Line], list[Line]]:
    """The lines at the head and at the foot, outermost first."""
    depth = _MARGIN * (page.top - page.bottom)
    head = [line for line in page.lines if line.bottom > page.top - depth]
    foot = [line for line in page.lines if line.bottom < page.bottom + depth]
    return (
        sorted(head, key=lambda line: -line.bottom)[:_OUTER_LINES],
        sorted(foot, key=lambda line: line.bottom)[:_OUTER_LINES],
    )


def _candidate(line: Line, index: int) -> _Candidate:
    return _Candidate(line, {int(match[0]) - index: match for match in _NUMBER.finditer(line.text)})


def _level_with(candidate: _Candidate, side: _Side, index: int) -> Iterator[_Candidate]:
    low, high = candidate.line.bottom - _SLACK, candidate.line.bottom + _SLACK
    for page in (*side[max(index - _NEARBY, 0) : index], *side[index + 1 : index + _NEARBY + 1]):
        for other in page:
            if low < other.line.bottom < high:
                yield other


def _find_number(candidate: _Candidate, level: Iterator[_Candidate], needed: int) -> None:
    """A page number is one that keeps step with the pages."""
    text = candidate.line.text
    others = list(level) if candidate.offsets else []
    for offset, match in candidate.offsets.items():
        if len([other for other in others if offset in other.offsets]) >= needed:
            candidate.number, text = match[0], text[: match.start()] + text[match.end() :]
            break
    if _ROMAN.fullmatch(text):
        candidate.number, text = text, ""
    candidate.words = " ".join(_WORD.findall(text))


def _mark_running(candidates: list[_Candidate], side: _Side, index: int, needed: int) -> None:
    """From the edge inward; past the first line of the body, only with a page number."""
    in_body = False
    for place, candidate in enumerate(candidates):
        wordings = [other.words for other in _level_with(candidate, side, index)]
        repeats = wordings.count(candidate.words)
        if candidate.number:
            candidate.running = repeats > 0 or not candidate.words
            continue
        # The body's first line has more text right under it, and differs from page to page.
        line, inward = candidate.line, candidates[place + 1 :]
        apart = all(abs(c.line.bottom - line.bottom) > 1.6 * line.size for c in inward)
        steady = 3 * (len(set(wordings)) - 1) <= len(wordings)
        recurs = repeats >= needed and steady and (apart or 5 * repeats >= 2 * len(wordings))
        in_body = in_body or not recurs
        candidate.running = not in_body
