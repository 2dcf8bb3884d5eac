"""Reports that are linked into one study, such as a trial's results and its follow-up."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from tartui.model.errors import TartuiError
from tartui.store.documents.studies import set_study_links, study_links
from tartui.store.events import Action, record
from tartui.store.project import Project


def _linked(project: Project, heads: dict[int, int]) -> dict[int, set[int]]:
    """For each linked head, all the heads of its study. A link on a copy counts for its group."""
    studies: dict[int, set[int]] = {}
    for pair in study_links(project.database):
        one, other = (heads.get(row, row) for row in pair)
        joined = studies.get(one, {one}) | studies.get(other, {other})
        studies |= dict.fromkeys(joined, joined)
    return studies


def studies_of(project: Project, rows: Iterable[int]) -> list[list[int]]:
    """These reports by study, in their order. One that is not linked is a study of its own."""
    heads = project.heads(project.count())
    linked, studies = _linked(project, heads), dict[int, list[int]]()
    for row in rows:
        head = heads.get(row, row)
        studies.setdefault(min(linked.get(head, [head])), []).append(row)
    return list(studies.values())


def linked_studies(project: Project) -> list[list[int]]:
    """The heads of every study that has several reports."""
    withdrawn = set(project.withdrawn(project.count()))
    rows = sorted(_linked(project, project.heads(project.count())).keys() - withdrawn)
    return [study for study in studies_of(project, rows) if len(study) > 1]


def link_reports(project: Project, rows: Sequence[int], reviewer: str = "") -> None:
    """Their studies become one. Every pair is linked, so that it holds when one report leaves."""
    with project.database.writing():
        heads = project.heads(project.count())
        named, linked = {heads.get(row, row) for row in rows}, _linked(project, heads)
        if len(named) < 2:
            raise TartuiError("name two or more different reports. Duplicates count as one")
        study = sorted({row for head in named for row in linked.get(head, [head])})
        if len(study) > len(linked.get(study[0], ())):
            set_study_links(project.database, combinations(study, 2))
            ids = [project.document(row).id for row in study]
            summary = f"Linked the reports {', '.join(ids)} as one study"
            record(project.database, Action.REPORTS_LINKED, summary, reviewer=reviewer, ids=ids)


def unlink_report(project: Project, row: int, reviewer: str = "") -> None:
    """It becomes a study of its own, and the other reports stay together."""
    database = project.database
    with database.writing():
        heads = project.heads(project.count())
        head, name = heads.get(row, row), project.document(row).id
        if not (others := _linked(project, heads).get(head, set()) - {head}):
            raise TartuiError(f"report {name} is not linked to another")
        own = [p for p in study_links(database) if head in (heads.get(end, end) for end in p)]
        set_study_links(database, own, removed=True)
        set_study_links(database, combinations(others, 2))
        summary = f"Took the report {name} out of its study"
        record(database, Action.REPORT_UNLINKED, summary, reviewer=reviewer, ids=[name])
