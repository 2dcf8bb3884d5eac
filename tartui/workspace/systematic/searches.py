"""Judging the searches: their overlap, and which of the known papers each one found."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tartui.ingest.formats import read_file
from tartui.ingest.recognition import Format, recognise
from tartui.ingest.text.encodings import decode
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted, one_line
from tartui.review.labelling import Labelling
from tartui.review.systematic.known_papers import KnownPaper, match_papers
from tartui.review.systematic.overlap import SearchFinds
from tartui.store.topics import load_topic

MOST_KNOWN = 2_000
_FILE_NAME = re.compile(r"\.(ris|txt|csv|tsv|nbib|bib|enw|xml|xlsx|ciw|jsonl?|md)$", re.I)
_BULLET = re.compile(r"^\s*(?:[-*•]|\[\d{1,3}\]|\d{1,3}[.)])\s+")
_HEADING = re.compile(r"dois?|pmids?|ids?|titles?|known papers?", re.I)
_BETWEEN = re.compile(r"[,;]?\s+|[,;](?=10\.\d{4}|\d{4,9}(?:[,;]|$))")
_WRAPPING = re.compile(r"sep=.|```\w*")  # Excel's hint, and a Markdown fence
_LONGEST_PREAMBLE = 10  # lines
_LONGEST_LIST = 2_000_000  # bytes


@dataclass
class KnownResult:
    """`title` and `id` are those of the record that was matched."""

    number: int
    paper: str
    found_by: list[str]
    missed_by: list[str]
    matched_by: str
    id: str
    title: str

    @property
    def remarks(self) -> list[str]:
        """The record that it was taken for, so that a person can check."""
        if not self.id:
            return []
        title = "" if self.title in self.paper else f": {self.title}"
        by = self.matched_by.upper() if self.matched_by in ("doi", "pmid") else self.matched_by
        return [f"Record {self.id}, by {by}{title}"]


class Searches:
    """Those of one `round`, or all. Any thread may make it."""

    def __init__(self, review: Labelling, round: int | None = None) -> None:
        self._round, finds = round, SearchFinds(review, round)
        self.overlap = finds.overlap()
        self.known = list(_known_results(review, finds))

    @property
    def known_summary(self) -> str:
        found = len([each for each in self.known if each.found_by])
        return f"Found {found:,} of {counted(len(self.known), 'known paper')}"

    def describe(self) -> dict[str, Any]:
        overlap, found = asdict(self.overlap), Counter[str]()
        for each in self.known:
            found.update(each.found_by)
        for database in overlap["databases"]:
            database["known_papers"] = found[database["database"]]
        return {"round": self._round, **overlap, "known_papers": list(map(asdict, self.known))}


def _known_results(review: Labelling, finds: SearchFinds) -> Iterator[KnownResult]:
    lines = _known_lines(review)
    matches = match_papers(review.project, review.size, [KnownPaper.typed(line) for line in lines])
    for number, (line, match) in enumerate(zip(lines, matches, strict=True), 1):
        record = review.document(int(finds.heads[match.rows[0]])) if match.rows else None
        named = (record.id, one_line(record.title)) if record else ("", "")
        finders = finds.found_by(match.rows)
        others = [database for database in finds.databases if database not in finders]
        yield KnownResult(number, line, finders, others, match.by, *named)


def change_known(
    review: Labelling, add: Sequence[str] = (), forget: Sequence[str] = ()
) -> list[str]:
    """Each is a DOI, PMID, id, title or file of such; one to forget may be its number instead."""
    before = [KnownPaper.typed(line) for line in _known_lines(review)]
    leaving = {paper for typed in forget for paper in _listed(review, before, typed)}
    papers = [paper for paper in before if paper not in leaving]
    sentences = [f"Forgot {counted(len(leaving), 'known paper')}."] if forget else []
    if add:
        given, kept = [paper for typed in add for paper in _papers(review, typed)], len(papers)
        if kept + len(given) > MOST_KNOWN:
            raise TartuiError(f"a topic may have up to {MOST_KNOWN:,} known papers")
        for paper in given:
            if not any(map(paper.is_same, papers)):
                papers.append(paper)
        repeated = len(given) + kept - len(papers)
        also = f"; {repeated:,} listed already" if repeated else ""
        sentences.append(f"Noted {counted(len(papers) - kept, 'known paper')}{also}.")
    if papers != before:
        review.agree(known_papers=[paper.line for paper in papers])
    return sentences


def _known_lines(review: Labelling) -> list[str]:
    return load_topic(review.project.database, review.topic.name).plan.known_papers


def _listed(review: Labelling, papers: list[KnownPaper], typed: str) -> list[KnownPaper]:
    if typed.isdecimal() and 1 <= int(typed) <= len(papers):
        return [papers[int(typed) - 1]]
    named = _papers(review, typed)
    if not (found := [paper for paper in papers if any(map(paper.is_same, named))]):
        raise TartuiError(f"no known paper '{typed}'. Give its number in the list")
    return found


def _papers(review: Labelling, typed: str) -> list[KnownPaper]:
    if os.path.isfile(typed):  # noqa: PTH113 (a title may be too long for a path)
        papers = _papers_in(review, Path(typed))
    elif _FILE_NAME.search(typed) and review.project.row_of(typed) is None and "://" not in typed:
        raise TartuiError(f"{typed}: no such file")
    else:
        papers = list(_typed_papers(review, typed))
    if not papers:
        raise TartuiError(f"'{typed}' names no paper. Give a DOI, PMID, id or title")
    return papers


def _papers_in(review: Labelling, path: Path) -> list[KnownPaper]:
    """An export's records, or else a list with a paper on each line."""
    try:
        found, encoding = recognise(path, ReadOptions())
        if found in (Format.PROSE, Format.TABLE) and path.stat().st_size < _LONGEST_LIST:
            lines = _without_preamble(decode(path, encoding).strip().splitlines())
            if not lines or not _is_header(lines[0]):
                listed = (line for line in lines if not _HEADING.fullmatch(line.strip('" ')))
                return list(_typed_papers(review, "\n".join(listed)))
            if not any(re.search("title", cell, re.I) for cell in re.split(r"[,;\t]", lines[0])):
                cells = (re.sub(r"[,;\t]", " ", line) for line in lines[1:])
                return list(_typed_papers(review, "\n".join(cells)))
        papers = map(KnownPaper.of, read_file(path, ReadOptions()).documents)
        return [KnownPaper.typed(paper.line) for paper in papers if paper.line]
    except OSError as error:
        raise TartuiError(f"{path}: {cause_of(error)}") from error
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error


def _without_preamble(lines: list[str]) -> list[str]:
    """A table starts at its header, below any title or notes. Those name no DOI or PMID."""
    lines = [line for line in lines if not _WRAPPING.fullmatch(line.strip())]
    for number, line in enumerate(lines[:_LONGEST_PREAMBLE]):
        if _is_header(line):
            return lines[number:]
        if (paper := KnownPaper.typed(line)).doi or paper.pmid:
            break
    return lines


def _is_header(line: str) -> bool:
    cells = [cell.strip('" ') for cell in re.split(r"[,;\t]", line)]
    return len(cells) > 1 and any(map(_HEADING.fullmatch, cells))


def _typed_papers(review: Labelling, text: str) -> Iterator[KnownPaper]:
    """A line is one paper, unless it holds nothing but DOIs, or nothing but PMIDs."""
    for line in text.splitlines():
        line = _BULLET.sub("", line).strip().strip('"')
        parts = [_paper(review, part) for part in _BETWEEN.split(line) if part]
        bare = [KnownPaper.typed(part) for part in _BETWEEN.split(line) if part]
        kinds = {(bool(p.title), bool(p.doi), bool(p.pmid)) for p in bare}
        several = kinds in ({(False, True, False)}, {(False, False, True)})
        yield from (paper for paper in (parts if several else [_paper(review, line)]) if paper.line)


def _paper(review: Labelling, typed: str) -> KnownPaper:
    """Ids may differ between copies, so a record's id is taken for what the record cites."""
    if (row := review.project.row_of(typed)) is not None:
        cited = KnownPaper.of(review.document(row)).line
        return KnownPaper.typed(cited or typed)
    return KnownPaper.typed(typed)
