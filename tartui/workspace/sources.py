"""A project's sources: listing them, withdrawing a wrong one, and restoring it."""

from collections.abc import Sequence

from tartui.duplicates.detect import find_duplicates
from tartui.model.source import ListedSource
from tartui.store.sources import list_sources, set_withdrawn, sources_named
from tartui.workspace.workspace import Workspace


def sources_of(workspace: Workspace) -> list[ListedSource]:
    return list_sources(workspace.project)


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
