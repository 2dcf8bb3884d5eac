"""Taking back a wrong import, and taking back that."""

from collections.abc import Sequence

from tartui.duplicates.detect import find_duplicates
from tartui.store.project import Project
from tartui.store.sources import list_sources, set_withdrawn, sources_named


def change_sources(
    project: Project, withdraw: Sequence[str] = (), restore: Sequence[str] = (), reviewer: str = ""
) -> list[str]:
    """Each is a source's number, name or path; returns a sentence on each source."""
    if not (withdraw or restore):
        return []
    listed = list_sources(project)
    leaving, returning = (
        [source for typed in names for source in sources_named(listed, typed)]
        for names in (withdraw, restore)
    )
    with project.database.writing():
        sentences = set_withdrawn(project, leaving, True, reviewer)
        sentences += set_withdrawn(project, returning, False, reviewer)
    find_duplicates(project)  # among the restored, or those of an import that is now given up
    return sentences
