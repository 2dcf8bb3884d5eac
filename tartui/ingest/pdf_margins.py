"""Running headers and footers, and the page numbers printed in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tartui.ingest.pdf_columns import Line
from tartui.ingest.pdf_lines import Page

_MARGIN = 0.15  # of the page's height
_OUTER_LINES = 3
_NEARBY = 6  # pages either way: a chapter's header runs over that chapter only
_NUMBER = re.compile(r"(?<![\w.,])\d{1,6}(?!\w|[.,]\d)")
_ROMAN = re.compile(r"(?i)(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})")


@dataclass(slots=True)
class Margins:
    """`running` has left the page's lines. `own` is a header that names this page alone."""

    running: list[str] = field(default_factory=list)
    number: str = ""
    own: Line | None = None


@dataclass(slots=True)
class _Candidate:
    line: Line
    offsets: dict[int, re.Match[str]]  # each number in it, less the page's index
    number: str = ""
    words: str = ""


def take_margins(pages: Sequence[Page]) -> list[Margins]:
    """Remove the lines that recur at the same height on nearby pages, page numbers apart."""
    outer = [
        [_candidate(line, index) for line in _outer_lines(page)] for index, page in enumerate(pages)
    ]
    needed = 2 if len(pages) > 2 else 1  # other pages that must agree

    def level_with(index: int, candidate: _Candidate) -> list[_Candidate]:
        nearby = outer[max(index - _NEARBY, 0) : index] + outer[index + 1 : index + _NEARBY + 1]
        height = candidate.line.bottom
        return [other for page in nearby for other in page if abs(other.line.bottom - height) < 4]

    for index, candidates in enumerate(outer):
        for candidate in candidates:
            text = candidate.line.text
            others = level_with(index, candidate) if candidate.offsets else []
            for offset, match in candidate.offsets.items():
                if sum(offset in other.offsets for other in others) >= needed:
                    candidate.number, text = match[0], text[: match.start()] + text[match.end() :]
                    break
            if _ROMAN.fullmatch(text) and text.islower():
                candidate.number, text = text, ""
            candidate.words = " ".join(re.findall(r"\w+", text))

    found = []
    for index, (page, candidates) in enumerate(zip(pages, outer, strict=True)):
        margins, running = Margins(), []
        for candidate in candidates:
            wordings = [other.words for other in level_with(index, candidate)]
            repeats = wordings.count(candidate.words)
            if not candidate.number:
                # At the height of the body's first line, the words differ from page to page.
                if repeats >= needed and 2 * (len(set(wordings)) - 1) < len(wordings):
                    running.append(candidate.line)
            elif repeats or not candidate.words:
                running.append(candidate.line)
            else:
                margins.own = candidate.line
            margins.number = margins.number or candidate.number
        body = [line for line in page.lines if not any(line is other for other in running)]
        if body or page.pictured:  # else they are all that the page says
            page.lines, margins.running = body, [line.text for line in running]
        found.append(margins)
    return found


def _candidate(line: Line, index: int) -> _Candidate:
    return _Candidate(line, {int(match[0]) - index: match for match in _NUMBER.finditer(line.text)})


def _outer_lines(page: Page) -> Iterator[Line]:
    depth = _MARGIN * (page.top - page.bottom)
    head = [line for line in page.lines if line.bottom > page.top - depth]
    foot = [line for line in page.lines if line.bottom < page.bottom + depth]
    yield from sorted(head, key=lambda line: -line.bottom)[:_OUTER_LINES]
    yield from sorted(foot, key=lambda line: line.bottom)[:_OUTER_LINES]
