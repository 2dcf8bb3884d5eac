"""The tables that go with the diagram into a paper."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tartui.model.document import Document
from tartui.model.search import SearchKind
from tartui.model.source import ListedSource
from tartui.model.text import one_line
from tartui.report.prisma.census import Census, Fate
from tartui.report.prisma.counts import NO_REASON, BoxCounts
from tartui.store.documents.rows import citations
from tartui.store.project import Project

_KINDS = {
    SearchKind.DATABASE: "Database",
    SearchKind.REGISTER: "Register",
    SearchKind.OTHER: "Other method",
}
_MOST_AUTHORS = 3
_NOT_RECORDED = "not recorded"


class PaperTable(NamedTuple):
    """`columns` maps each heading to its share of the width."""

    name: str
    title: str
    columns: dict[str, int]
    rows: list[list[str]]


class SearchRun(NamedTuple):
    """One search, which may have been exported as several files."""

    round: int
    kind: SearchKind
    name: str
    date: str
    string: str


def search_runs(sources: Iterable[ListedSource]) -> dict[SearchRun, int]:
    """With the records of each, in the order of the diagram."""
    runs = Counter[SearchRun]()
    for s in sources:
        runs[SearchRun(s.round, s.kind, s.searched, s.search_date, s.search_string)] += s.records
    kinds = list(SearchKind)
    ordered = sorted(runs, key=lambda run: (run.round, kinds.index(run.kind), -runs[run], run))
    return {run: runs[run] for run in ordered}


def paper_tables(project: Project, census: Census) -> list[PaperTable]:
    """Those that have rows."""
    fates = (Fate.INCLUDED, Fate.REPORT_EXCLUDED, Fate.NOT_RETRIEVED)
    rows = sorted(row for fate in fates for row in census.rows_with(fate))
    cited = {row: [citation(d), d.id] for row, d in citations(project.database, rows)}

    def in_order(rows: Iterable[int]) -> list[int]:
        return sorted(rows, key=lambda row: [cell.casefold() for cell in cited[row]])

    studies = {study[0]: study for study in map(in_order, census.studies)}
    included = [
        [str(number), *cited[row]]
        for number, first in enumerate(in_order(studies), 1)
        for row in studies[first]
    ]
    excluded = [
        [*cited[row], census.read[row].reason or NO_REASON]
        for row in in_order(census.rows_with(Fate.REPORT_EXCLUDED))
    ]
    missing = [cited[row] for row in in_order(census.rows_with(Fate.NOT_RETRIEVED))]
    reasons = BoxCounts(census).reasons(Fate.EXCLUDED)
    screened_out = [[reason, f"{count:,}"] for reason, count in reasons.items()]
    report = {"Report": 12, "Id": 2}
    tables = [
        _searches(census),
        PaperTable(
            "included", "Included studies and their reports", {"Study": 2} | report, included
        ),
        PaperTable(
            "excluded", "Excluded full texts, with reasons", report | {"Reason": 5}, excluded
        ),
        PaperTable("not-retrieved", "Reports not retrieved", report, missing),
        PaperTable(
            "screened-out",
            "Records excluded at screening, by reason",
            {"Reason": 6, "Records": 1},
            screened_out if set(reasons) - {NO_REASON} else [],
        ),
    ]
    return [table for table in tables if table.rows]


def _searches(census: Census) -> PaperTable:
    columns = {"Round": 4, "Source": 7, "Kind": 5, "Date": 6, "Records": 5, "Search string": 14}
    rows = [
        [str(run.round), run.name, _KINDS[run.kind], run.date or _NOT_RECORDED, f"{records:,}",
         run.string or _NOT_RECORDED]
        for run, records in search_runs(BoxCounts(census).sources).items()
    ]  # fmt: skip
    if len(census.rounds) == 1:
        del columns["Round"]
        rows = [row[1:] for row in rows]
    return PaperTable("searches", "Searches", columns, rows)


def citation(document: Document) -> str:
    """In Vancouver's order, of whatever parts the record has."""
    detail = document.details.get
    names = [name for name in re.split(r"\s*;\s*", document.authors) if name]
    authors = "; ".join([*names[:_MOST_AUTHORS], "et al"] if names[_MOST_AUTHORS:] else names)
    issue = f"({detail('issue')})" if detail("issue") else ""
    place = ";".join(filter(None, [detail("year") or document.date[:4], detail("volume")])) + issue
    place = ":".join(filter(None, [place, detail("pages")]))
    parts = [authors, document.title or document.text[:200], document.source, place]
    ended = [part if part[-1] in ".?!。" else f"{part}." for part in map(one_line, parts) if part]
    return " ".join([*ended, f"doi:{detail('doi')}"] if detail("doi") else ended) or document.id
