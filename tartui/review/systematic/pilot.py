"""The pilot: one random set of records that everybody judges first, to see how well they agree.

The plan names each record by a digest of its title and by its id. Copies of a project may number
and name their records differently, and the digest finds them there too.
"""

from collections.abc import Sequence
from hashlib import blake2b
from heapq import nsmallest

from tartui.model.arrays import Mask
from tartui.model.errors import TartuiError
from tartui.store.project import Project

PILOT = "Pilot"  # the phase of its batch
MOST_PILOTED = 1000


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def _mark(title: str, text: str) -> str:
    """It outlasts an abstract that is pasted in."""
    return _digest(title or text)


def draw_pilot(project: Project, eligible: Mask, size: int, present: Sequence[str]) -> list[str]:
    """The `present` pilot, cut or filled up to that size.

    The lot depends on a record's words alone, so copies draw the same without having met.
    """
    if not isinstance(size, int) or not 0 <= size <= MOST_PILOTED:
        raise TartuiError(f"a pilot holds from 0 to {MOST_PILOTED:,} records, not {size!r}")
    if size <= len(present):
        return list(present[:size])
    eligible = eligible.copy()
    eligible[pilot_rows(project, present, len(eligible))] = False
    if not (present or eligible.any()):
        raise TartuiError("no record is left for a pilot: this stage has none that needs a vote")
    lots = (
        (_digest(f"{title}\n{text[:200]}"), _mark(title, text), row)
        for row, (title, text) in enumerate(project.texts(len(eligible)))
        if eligible[row]
    )
    drawn = nsmallest(size - len(present), lots)
    return [*present, *(f"{mark} {project.document(row).id}" for _, mark, row in drawn)]


def pilot_rows(project: Project, pilot: Sequence[str], size: int) -> list[int]:
    """The heads of the pilot's records, in the order of the draw."""
    if not pilot:
        return []
    rows: dict[str, int | None] = {}
    elsewhere: dict[str, str] = {}
    for named in pilot:
        mark, _, name = named.partition(" ")
        rows[named] = row = project.row_of(name)
        document = None if row is None else project.document(row)
        if not document or _mark(document.title, document.text) != mark:
            elsewhere[mark] = named
    for row, (title, text) in enumerate(project.texts(size) if elsewhere else ()):
        if named := elsewhere.pop(_mark(title, text), ""):
            rows[named] = row
    heads = project.heads(size)
    found = (heads.get(row, row) for row in rows.values() if row is not None and row < size)
    return list(dict.fromkeys(found))
