"""A PDF's headings, from its type sizes and its bookmarks, and the section of each page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pypdfium2 as pdfium

from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.lines import LONGEST_HEADING, PageLayout
from tartui.ingest.pdf.words import plain
from tartui.model.text import one_line

_LARGER = 1.12  # than the body type: a point more, at the usual sizes
_MOST_LINES = 3  # more in a row are an emphasised paragraph
_TITLE_LENGTH = 150
_LONGEST_SECTION = 12  # pages
_WORDS = re.compile(r"[^\W\d]{3}|[^\W\d\x00-\u024f]{2}")
_FILE_NAME = re.compile(r"(?i)\.(pdf|docx?|indd)$")  # left by joining files
_CAPITALS = re.compile(r"(?=.*\w{5})\D{8,}")  # not a course code or an abbreviation
_ENTRY = re.compile(r"\. ?\. ?\.|…")  # the leader in a table of contents


@dataclass(slots=True)
class Heading:
    """`lines` are its places among the page's lines; a higher `rank` is more prominent."""

    text: str
    rank: float
    lines: range


def body_size(pages: Sequence[PageLayout]) -> float:
    """The type size that most of the text is set in."""
    sizes: Counter[int] = Counter()
    for page in pages[:: len(pages) // 50 + 1]:
        for line in page.lines:
            sizes[round(4 * line.size)] += len(line.text)
    return max(sizes.most_common(1)[0][0] / 4, 1.0) if sizes else 1.0


def headings_in(lines: Sequence[Line], body: float) -> list[Heading]:
    """Short lines in larger or bold type, or in capitals."""
    found: list[Heading] = []
    large = _LARGER * body
    for at, line in enumerate(lines):
        capitals = line.text.isupper() and _CAPITALS.fullmatch(line.text) is not None
        if ((line.bold or capitals) and line.size > 0.9 * body) or line.size > large:
            rank = round(line.size / body, 1) + 0.04 * line.bold + 0.02 * capitals
            last = found[-1] if found else None
            if last and last.rank == rank and last.lines.stop == at and _wraps(lines[at - 1], line):
                last.text, last.lines = f"{last.text} {line.text}", range(last.lines.start, at + 1)
            else:
                found.append(Heading(line.text, rank, range(at, at + 1)))
    for heading in found:
        heading.text = one_line(plain(heading.text))
    return [heading for heading in found if _reads_as_heading(heading)]


def _wraps(line: Line, following: Line) -> bool:
    return 0 < line.bottom - following.bottom < 1.35 * line.size


def _reads_as_heading(heading: Heading) -> bool:
    text = heading.text
    return (
        len(heading.lines) <= _MOST_LINES
        and len(text) <= LONGEST_HEADING + 30
        and _WORDS.search(text) is not None
        and not (text[0].islower() or text[-1] in ",;" or _ENTRY.search(text))
        and not (text[-1] == "." and text.count(" ") > 5)
    )


def bookmarks(pdf: pdfium.PdfDocument) -> dict[int, list[str]]:
    """The titles of the bookmarks that point at each page."""
    titles = defaultdict(list)
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        try:
            title = one_line(plain(bookmark.get_title()))[:_TITLE_LENGTH]
        except UnicodeDecodeError:
            continue
        if index is not None and title and not _FILE_NAME.search(title):
            titles[index].append(title)
    return titles


def title_of(headings: Sequence[Heading], marked: Sequence[str], continued: str) -> str:
    """The section that runs on, the page's bookmarks, and as many of its headings as fit."""
    chosen: dict[str, str] = {}
    room = _TITLE_LENGTH
    for text in [*marked, *(h.text for h in sorted(headings, key=lambda h: -h.rank))]:
        if text.casefold() not in chosen and len(text) <= room:
            chosen[text.casefold()] = text
            room -= len(text) + 3
    runs_on = [f"{continued}…"] if continued and continued.casefold() not in chosen else []
    return " · ".join([*runs_on, *chosen.values()])


def continued_sections(headings: Sequence[Sequence[Heading]]) -> list[str]:
    """For each page, the outermost heading of an earlier page that still holds at its top.

    A heading holds until one as prominent follows. Those that hold for long, such as the
    book's title, say little about a page and are passed over.
    """
    continued = [""] * len(headings)
    open_since: list[tuple[Heading, int]] = []

    def close(rank: float, last: int) -> None:
        while open_since and open_since[-1][0].rank <= rank:
            heading, first = open_since.pop()
            if 0 < last - first <= _LONGEST_SECTION:
                continued[first + 1 : last + 1] = [heading.text] * (last - first)

    for index, own in enumerate(headings):
        for place, heading in enumerate(own):
            at_the_top = heading.lines.start == sum(len(h.lines) for h in own[:place])
            close(heading.rank, index - at_the_top)
            open_since.append((heading, index))
    close(float("inf"), len(headings) - 1)
    return continued
