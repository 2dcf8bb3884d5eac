"""Papers that a good search must find, and the records that are those papers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from urllib.parse import unquote

from tartui.duplicates.folding import title_words
from tartui.model.document import Document
from tartui.model.text import one_line
from tartui.store.documents.rows import citations
from tartui.store.project import Project

_DOI = re.compile(r"(?:\S*doi\.org/|doi:?\s*)?(10\.\d{4,9}(?:\.\d+)*(?:/|%2F)\S+)", re.I)
_PMID = re.compile(r"(?:pmid:?\s*|\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/)(\d{1,9})\b/?", re.I)
_SHORTEST_QUOTED = 30  # letters of a title that is looked for inside a whole citation
_SHORTEST_PMID = 7
_ALIKE = 95  # per cent, which allows for a slip of the hand


def _folded(title: str) -> str:
    return "".join(title_words(title))


@dataclass(frozen=True)
class KnownPaper:
    """A topic's plan holds it as its `line`, which means the same in every copy."""

    title: str = ""  # or a whole citation
    doi: str = ""
    pmid: str = ""

    @classmethod
    def typed(cls, text: str) -> Self:
        text = one_line(text)
        if text.isascii() and text.isdecimal():
            return cls(pmid=text.lstrip("0"))
        doi, pmid = _DOI.search(text), _PMID.search(text)
        title = one_line(_PMID.sub("", _DOI.sub("", text)))
        return cls(
            title if _folded(title) else "",
            _bare(unquote(doi[1])) if doi else "",
            pmid[1].lstrip("0") if pmid else "",
        )

    @classmethod
    def of(cls, record: Document) -> Self:
        details = record.details
        doi, pmid = _bare(details.get("doi", "")), details.get("pmid", "").lstrip("0")
        return cls(one_line(record.title), doi, pmid)

    @property
    def line(self) -> str:
        parts = self.title, self.doi and f"doi:{self.doi}", self.pmid and f"PMID:{self.pmid}"
        return " ".join(filter(None, parts))

    def is_same(self, other: "KnownPaper") -> bool:
        if self.doi and other.doi:
            return self.doi == other.doi
        if self.pmid and other.pmid:
            return self.pmid == other.pmid
        return bool(self.title) and self._folded_title == other._folded_title

    @cached_property
    def _folded_title(self) -> str:
        return _folded(self.title)


def _bare(doi: str) -> str:
    """Without the punctuation of a sentence around it."""
    doi = doi.lower().rstrip(".,;\"'>]")
    return doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi


@dataclass
class PaperMatch:
    rows: list[int]
    by: str  # doi, pmid, id, title or similar title; empty if there are no rows


def match_papers(project: Project, size: int, papers: Sequence[KnownPaper]) -> list[PaperMatch]:
    """By DOI or PMID; else by title, among the records whose own do not say otherwise."""
    if not papers:
        return []
    present = set(range(size)).difference(project.withdrawn(size))
    index: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    wanted = {("doi", p.doi) for p in papers} | {("pmid", p.pmid) for p in papers}
    titles: defaultdict[str, list[int]] = defaultdict(list)
    for row, document in citations(project.database, sorted(present)):
        record = KnownPaper.of(document)
        for key in (("doi", record.doi), ("pmid", record.pmid)):
            if key[1] and key in wanted:
                index[key].append(row)
        if title := _folded(record.title):
            titles[title].append(row)

    def match(paper: KnownPaper) -> PaperMatch:
        by_doi, by_pmid = index["doi", paper.doi], index["pmid", paper.pmid]
        if by_doi or by_pmid:
            return PaperMatch(sorted({*by_doi, *by_pmid}), "doi" if by_doi else "pmid")
        if (row := _row_with_id(project, paper)) is not None and row in present:
            return PaperMatch([row], "id")
        title = _folded(paper.title)
        nearest = title if title in titles else _nearest(title, list(titles))
        found = [r for r in titles.get(nearest, ()) if not _differ(paper, project.document(r))]
        return PaperMatch(found, ("title" if nearest == title else "similar title") * bool(found))

    return list(map(match, papers))


def _row_with_id(project: Project, paper: KnownPaper) -> int | None:
    """Tables often have the PMID or DOI as their id. A short number is more likely a count."""
    names = paper.doi, paper.pmid * (len(paper.pmid) >= _SHORTEST_PMID), paper.title
    return next((r for name in names if name and (r := project.row_of(name)) is not None), None)


def _differ(paper: KnownPaper, document: Document) -> bool:
    record = KnownPaper.of(document)
    pairs = (paper.doi, record.doi), (paper.pmid, record.pmid)
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _nearest(typed: str, titles: list[str]) -> str:
    """The title that it misspells, or else the one that makes up much of it, as of a citation."""
    from rapidfuzz import fuzz, process

    if len(typed) < _SHORTEST_QUOTED:
        return ""
    for title, _, _ in process.extract(typed, titles, scorer=fuzz.ratio, score_cutoff=_ALIKE):
        if re.findall(r"\d+", title) == re.findall(r"\d+", typed):  # part 2 is not part 1
            return str(title)
    if not re.search(r"(?:19|20)\d\d", typed):  # every citation has a year
        return ""
    quoted = (t for t in titles if len(t) >= _SHORTEST_QUOTED and typed.find(t) > 0)
    return max(quoted, key=len, default="")
