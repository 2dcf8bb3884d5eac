"""Bringing over the documents that a copy added, and how its users grouped them."""

from collections.abc import Mapping
from itertools import islice

from tartui.ingest.ids import Ids
from tartui.store import grouping
from tartui.store.duplicates import Verdict, links
from tartui.store.project import Project
from tartui.store.transfer import copy_clusters, copy_sightings
from tartui.text import counted

_CHUNK = 2_000


def add_missing(project: Project, other: Project, rows: dict[int, int]) -> int:
    """Add the documents that `rows` lacks, and enter them in it; returns how many."""
    missing = other.count() - len(rows)
    if not missing:
        return 0
    our_ids, their_ids = project.ids(), other.ids()
    ids, renamed = Ids(our_ids), {their_ids[theirs]: our_ids[row] for theirs, row in rows.items()}
    for its_number, origin in other.inputs().items():
        fresh = ((row, d) for row, d in other.documents_from(its_number) if row not in rows)
        number = None
        while chunk := dict(islice(fresh, _CHUNK)):
            number = number or project.add_input(origin)
            documents = list(chunk.values())
            ids.assign(documents, renamed)
            rows.update(zip(chunk, project.append(number, documents), strict=True))
    return missing


def copy_arrangements(project: Project, other: Project, rows: Mapping[int, int]) -> list[str]:
    """Its clusters, and what its feeds have seen; returns notes."""
    notes = [
        f"The clusters by {basis} differ; this project's are kept"
        for basis in copy_clusters(other.database, project.database, rows)
    ]
    if feeds := copy_sightings(other.database, project.database, rows):
        notes.append(
            f"The other copy follows {counted(feeds, 'feed')} that this one does not. The articles "
            "came along; to fetch more, use `tartui feed add`"
        )
    return notes


def replay_verdicts(project: Project, other: Project, rows: Mapping[int, int]) -> list[str]:
    """Merge and part records as their users did, unless ours chose otherwise; returns notes."""
    choices = {Verdict.APART: grouping.keep_apart, Verdict.MERGED: grouping.merge}
    ours = {
        (x.one, x.other): verdict for verdict in choices for x in links(project.database, verdict)
    }
    unused = 0
    for verdict, choose in choices.items():
        for link in links(other.database, verdict):
            one, two = sorted((rows[link.one], rows[link.other]))
            if (one, two) in ours:
                unused += ours[one, two] is not verdict
                continue
            try:
                choose(project, one, two)
            except grouping.NotMergedError:
                unused += 1
    note = f"{counted(unused, 'choice')} on duplicates unused: choices or labels here differ"
    return [note] if unused else []
