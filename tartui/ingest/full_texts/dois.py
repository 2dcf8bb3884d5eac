"""The DOIs at the front of a PDF, and whether each is the article's own."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple
from urllib.parse import unquote

from tartui.ingest.full_texts.front import Front, FrontPage

_START = re.compile(r"(?<![\d.])10\.\n?\d(?:\n?\d){3,8}(?:\.\d+)*\s?(?:/|%2[fF])\s?(?=\S)")
_PIECE = re.compile(r"\S+")
_IN_NAME = re.compile(r"(?<!\d)10\.\d{4,9}[^\d.].*")
_MOST_LINES = 3
# Funders, Zenodo, Dryad, figshare, OSF, Mendeley Data and Dataverse: never an article's own.
_NO_ARTICLE = re.compile(r"10\.(13039|5281|5061|6084|17605|17632|7910)/")
_VIEW = re.compile(r"/(-/dc\w+|full|abstract|e?pdf)\W*$|\.pdf$|[?#&]\w+=.*")
_OF_ITSELF = re.compile(
    r"(?i)\b(to cite|cite (this|as)|please cite|citation( for \w+ \w+)?:|link to this|cited? as)"
)
_OF_ANOTHER = re.compile(
    r"(?i)\b(errat(um|a)|corrigendum|correction (to|for|of)|retraction|comment(s|ary)? (on|to|in)|"
    r"(reply|response) to|refers? to|related (article|paper|to)|linked (article|to)|companion|"
    r"cited (by|in)|see( also)?|original (article|paper|version)( can| is| was|:| doi)|"
    r"doi of (the )?original|previously|based on|adapted from|reprinted from|preprint|"
    r"protocol (is|was|has)|(published|reported|described) (elsewhere|earlier))\b"
)
_NUMBERED = re.compile(r"(?m)^(\[\d+\]|\d{1,3}\.) +[^\W\d]")
_CITATION = re.compile(r"\bet al\b|\((19|20)\d\d\)|\b(19|20)\d\d[;.]")
# A word of a sentence, as against those of a masthead.
_PROSE = re.compile(
    r"(?<!\S)(?!(doi|of|and|the|at|et|al|on|in|for|by|is|this|article|online|available|published|"
    r"accepted|received|version|vol|no|pp|e?issn)\b)[a-z]{2,}(?=[\s,:])"
)
_RUNS_ON = re.compile(r"(\b(at|in|by|of|to|from|and)|[,(]|doi:?)$")


class Claim(IntEnum):
    CITED = 0
    UNCLEAR = 1  # it ends a citation, which may be the article's own
    STATED = 2  # in the metadata, which a template may have left behind
    OWN = 3


class PrintedDoi(NamedTuple):
    """`readings` are the keys that it may have, as it may go on in the next lines."""

    readings: tuple[str, ...]
    claim: Claim
    shown: str


def doi_key(doi: str) -> str:
    """The same however it was escaped, and with whatever a file's name has for its slashes."""
    return re.sub(r"[\W_]+", " ", unquote(doi).casefold()).strip()


def dois_in(front: Front, file_name: str) -> list[PrintedDoi]:
    found = [doi for page in front.pages for doi in _on_page(page)]
    found += [doi for _, doi in _scan(front.opening.metadata, Claim.STATED)]
    if named := _IN_NAME.search(re.sub(r"(?i)( ?\(\d\)| - copy)?\.pdf$", "", unquote(file_name))):
        found.append(PrintedDoi((doi_key(named[0]),), Claim.OWN, named[0]))
    return found


def _on_page(page: FrontPage) -> Iterator[PrintedDoi]:
    text = "\n".join(line.text for line in page.lines)
    title_at, title_end = (page.heading.start, page.heading.stop) if page.heading else (0, 0)
    last_end = 0
    for start, doi in _scan(text, Claim.OWN):
        number = text.count("\n", 0, start)
        *earlier, line = text[last_end:start].split("\n")
        if title_end <= number:  # a title's words are no cue
            earlier = earlier[max(len(earlier) - (number - title_end), 0) :]
        last_end = start + len(doi.shown)
        close = number and 0 < page.lines[number - 1].bottom - page.lines[number].bottom < (
            2.5 * page.lines[number].size
        )
        claim = _claim(earlier[-3:] if close else [], line, number < title_at)
        in_title = title_at <= number < title_end and page.stands_out(page.lines[number])
        yield doi._replace(claim=min(claim, Claim.UNCLEAR) if in_title else claim)
    for _, doi in _scan("\n".join(line.text for line in page.listed), Claim.CITED):
        yield doi


def _claim(earlier: list[str], line: str, above_title: bool) -> Claim:
    """From what leads up to a DOI: on its own `line`, and on `earlier` ones."""
    lead = "\n".join([*earlier, line])
    if _OF_ITSELF.search(lead) and not _OF_ANOTHER.search(line):
        return Claim.OWN
    if _OF_ANOTHER.search(" ".join([*earlier[-1:], line])):
        return Claim.CITED
    if earlier and _RUNS_ON.search(earlier[-1]):
        line = f"{earlier[-1]} {line}"
    if (prose := len(_PROSE.findall(line))) > 1:
        return Claim.CITED
    if _NUMBERED.match(line) or re.search(r"[(\[][^)\]]*$", line):
        return Claim.CITED
    if above_title:
        return Claim.OWN
    doubts = (_CITATION, _NUMBERED, _OF_ANOTHER)
    return Claim.UNCLEAR if prose or any(doubt.search(lead) for doubt in doubts) else Claim.OWN


def _scan(text: str, claim: Claim) -> Iterator[tuple[int, PrintedDoi]]:

    for start in _START.finditer(text):
        doi, at = "".join(start[0].split()), start.end()
        if _NO_ARTICLE.match(doi):
            continue
        readings: list[str] = []
        while len(readings) < _MOST_LINES and (piece := _PIECE.match(text, at)):
            doi, at = doi + piece[0], piece.end() + 1
            readings.append(doi)
            if text[at - 1 : at] != "\n":
                break
        keys = tuple(doi_key(_VIEW.sub("", reading)) for reading in reversed(readings))
        yield start.start(), PrintedDoi(keys, claim, readings[0].rstrip(".,;)"))
