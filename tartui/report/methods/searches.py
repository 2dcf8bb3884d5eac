"""What the methods paragraph says of where the records came from."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from tartui.model.search import SearchKind
from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods.phrases import joined, some_of, were
from tartui.report.prisma.census import Fate
from tartui.report.prisma.counts import DUPLICATES, BoxCounts
from tartui.report.prisma.tables import SearchRun, search_runs


def search_sentences(facts: Facts) -> Iterator[str]:
    rounds = facts.census.rounds
    for number in rounds:
        counts = BoxCounts(facts.census, [number])
        yield from _searched(counts, f"in round {number}, " if len(rounds) > 1 else "")
        if number != rounds[0]:
            new = counts.of(*Fate) - counts.of(*DUPLICATES)
            yield (
                f"Round {number} updated the review with {counted(counts.of(*Fate), facts.unit)}, "
                f"of which {were(new)} distinct and new."
            )
    yield from _collection(facts)


def _searched(counts: BoxCounts, when: str) -> Iterator[str]:
    """A file whose database nobody named is no search that we know of."""
    runs = search_runs(source for source in counts.sources if source.database)
    by_name = defaultdict[tuple[bool, str], dict[SearchRun, int]](dict)
    for run, records in runs.items():
        by_name[run.kind is SearchKind.OTHER, run.name][run] = records
    clauses = []
    for other, verb in ((False, "we searched"), (True, "we found records through")):
        if named := [_search(name, own) for (kind, name), own in by_name.items() if kind == other]:
            clauses.append(f"{verb} {joined(named)}")
    if clauses and (unnamed := [source for source in counts.sources if not source.database]):
        added = counted(sum(source.records for source in unnamed), "record")
        clauses.append(f"we added {added} from {some_of([s.label for s in unnamed])}")
    if clauses:
        sentence = f"{when}{', and '.join(clauses)}."
        yield sentence[0].upper() + sentence[1:]


def _search(name: str, runs: dict[SearchRun, int]) -> str:
    days = [date.fromisoformat(day) for day in sorted({run.date for run in runs} - {""})]
    dates = f"{joined(f'{day.day} {day:%B %Y}' for day in days)}; " if days else ""
    return f"{name} ({dates}{counted(sum(runs.values()), 'record')})"


def _collection(facts: Facts) -> Iterator[str]:
    flow = facts.flow
    source = "source file" if facts.only_files else "source"
    sentence = f"We identified {counted(flow.identified, facts.unit)} in "
    named = any(each.database for each in facts.census.sources.values())
    sentence += "all" if named else counted(len(flow.by_file), source)
    if flow.duplicates:
        sentence += f" and removed {counted(flow.duplicates, 'duplicate')} with tartui"
        sentence += f", leaving {flow.distinct:,}"
    yield f"{sentence}."
    if 0 < flow.pages < flow.identified:
        pages = counted(flow.pages, "is a page of a PDF", "are pages of PDFs")
        yield f"Of those identified, {pages}."
    if facts.merged_by_hand:
        yield f"{were(facts.merged_by_hand, 'pair')} marked as duplicates by hand."
    if names := list(facts.progress.unfinished):
        yield f"The import of {some_of(names)} was unfinished, so these counts are incomplete."
    if flow.withdrawn:
        yield (
            f"We withdrew {counted(len(flow.withdrawn), 'source')} "
            f"({some_of(list(flow.withdrawn))}) with "
            f"{counted(sum(flow.withdrawn.values()), 'record')}, which these counts leave out."
        )
