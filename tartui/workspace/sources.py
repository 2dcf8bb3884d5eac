"""A project's sources: listing them, correcting their searches, withdrawing and restoring."""

from collections.abc import Sequence

from tartui.duplicates.detect import find_duplicates
from tartui.model.errors import TartuiError
from tartui.model.search import SearchChange, usual_kind
from tartui.model.source import ListedSource
from tartui.store.searches.recording import check_round, record_search
from tartui.store.sources import list_sources, set_withdrawn, sources_named
from tartui.workspace.workspace import Workspace


def sources_of(workspace: Workspace) -> list[ListedSource]:
    return list_sources(workspace.project)


def databases_used(workspace: Workspace) -> list[str]:
    return list(dict.fromkeys(s.database for s in sources_of(workspace) if s.database))


def search_of(source: ListedSource) -> SearchChange:
    """For a form to begin with."""
    kind = "" if source.kind is usual_kind(source.database) else source.kind
    return SearchChange(
        source.database, kind, source.search_date, source.search_string, source.round
    )


def edit_searches(
    workspace: Workspace, names: Sequence[str], change: SearchChange, reviewer: str = ""
) -> list[str]:
    """Each is a source's number, name or path; returns a sentence on each source."""
    project, listed, given = workspace.project, sources_of(workspace), change.checked()
    if given and not names:
        raise TartuiError("name the source to change, by its number or file name")
    chosen = {s.number: s for typed in names for s in sources_named(listed, typed)}
    if not given:
        return []
    if not all(source.path for source in chosen.values()):
        raise TartuiError("feeds are no search, and join the round in which they are fetched")
    with project.database.writing():
        check_round(project, given.get("round", 1))
        return [
            f"{s.label}: {record_search(project, n, s.label, given, reviewer) or 'no change'}."
            for n, s in chosen.items()
        ]


def sources_called(workspace: Workspace, names: Sequence[str]) -> list[ListedSource]:
    """All of them, if there are no `names`."""
    listed = sources_of(workspace)
    numbers = {source.number for typed in names for source in sources_named(listed, typed)}
    return [source for source in listed if source.number in numbers or not names]


def change_sources(
    workspace: Workspace,
    withdraw: Sequence[str] = (),
    restore: Sequence[str] = (),
    reviewer: str = "",
) -> list[str]:
    """Each is a source's number, name or path; returns a sentence on each source."""
    if not (withdraw or restore):
        return []
    project, listed = workspace.project, sources_of(workspace)
    leaving, returning = (
        [source for typed in names for source in sources_named(listed, typed)]
        for names in (withdraw, restore)
    )
    with project.database.writing():
        sentences = set_withdrawn(project, leaving, True, reviewer)
        sentences += set_withdrawn(project, returning, False, reviewer)
    find_duplicates(project)  # among the restored, or those of an import that is now given up
    return sentences
