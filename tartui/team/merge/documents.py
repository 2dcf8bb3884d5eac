"""Bringing over the documents that a copy added, read again, withdrew or restored."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from tartui.ingest.ids import Ids
from tartui.model.source import Source
from tartui.model.text import counted
from tartui.store.clusterings import copy_clusters
from tartui.store.feeds import copy_sightings
from tartui.store.project import Project
from tartui.store.searches.recording import take_later_search
from tartui.store.sources import mark_withdrawn
from tartui.store.versions import earlier_versions, keep_version, revise, revision_times
from tartui.team.merge.matching import counterparts

_CHUNK = 2_000


def add_missing(project: Project, other: Project, rows: dict[int, int]) -> int:
    """Add the documents that `rows` lacks, and enter them in it; returns how many.

    Of two readings of a text, and of a withdrawal and a restore, the later one holds.
    """
    missing, their_sources = other.count() - len(rows), other.sources.all()
    twins = counterparts(their_sources, project.sources.all())
    revised = revision_times(other.database)
    newer = _take_later_texts(project, other, rows, revised)
    our_ids, their_ids = (project.ids(), other.ids()) if missing else ([], [])
    ids = Ids(our_ids)
    renamed = {their_ids[theirs]: our_ids[row] for theirs, row in rows.items() if missing}
    for its_number, source in their_sources.items():
        its_rows, number = other.rows_from(its_number), twins.get(its_number)
        absent = {row for row in its_rows if row not in rows}
        if number is None and (absent or (source.digest and not its_rows)):
            number = project.sources.add(replace(source, awaited=""))
        elif number and (absent or not newer.isdisjoint(its_rows)):
            _take_later_state(project, number, source)
        if number is None:
            continue
        fresh = ((row, d) for row, d in other.documents_from(its_number) if row in absent)
        while absent and (chunk := dict(islice(fresh, _CHUNK))):
            documents = list(chunk.values())
            ids.assign(documents, renamed)
            rows.update(zip(chunk, project.append(number, documents), strict=True))
        for row in sorted(absent & revised.keys()):
            for version in earlier_versions(other.database, row):
                keep_version(project.database, rows[row], version)
        take_later_search(project, number, source)
        ours = project.sources.get(number)
        if (source.decided, source.withdrawn) > (ours.decided, ours.withdrawn):
            mark_withdrawn(project, number, source.withdrawn, source.decided)
    return missing


def _take_later_state(project: Project, number: int, theirs: Source) -> None:
    """Their file has grown or was read again. Its place here stays."""
    ours = project.sources.get(number)
    project.sources.update(
        number,
        digest=theirs.digest,
        awaited="" if theirs.digest == ours.awaited else ours.awaited,
        columns=list(dict.fromkeys([*theirs.columns, *ours.columns])),
        text_column=theirs.text_column,
        options=theirs.options,
    )


def _take_later_texts(
    project: Project, other: Project, rows: Mapping[int, int], their_times: Mapping[int, str]
) -> set[int]:
    """Returns their rows whose text now stands here."""
    our_times = revision_times(project.database)

    def is_later(row: int) -> bool:
        its, own = their_times[row], our_times.get(rows[row], "")
        if its != own:
            return its > own
        theirs, ours = other.document(row), project.document(rows[row])
        return (theirs.title, theirs.text) > (ours.title, ours.text)

    later = sorted(filter(is_later, their_times.keys() & rows.keys()))
    changes, renamed = {}, []
    for row in later:
        theirs, ours = other.document(row), project.document(rows[row])
        changes[row] = replace(theirs, id=ours.id, parent=ours.parent)
        if any(v.document.id != theirs.id for v in earlier_versions(other.database, row)):
            renamed.append((changes[row], theirs.id))
    if renamed:
        ids = Ids(set(project.ids()) - {document.id for document, _ in renamed})
        for document, new_id in renamed:
            document.id = new_id
        ids.assign([document for document, _ in renamed], {})
    times = {rows[row]: their_times[row] for row in later}
    revise(project, {rows[row]: document for row, document in changes.items()}, times)
    return set(later)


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
