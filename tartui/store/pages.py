"""Where a project's pages came from."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tartui.model.errors import TartuiError, cause_of
from tartui.store.places import parts_of
from tartui.store.project import Project


@dataclass(frozen=True)
class PageSource:
    """`file` is the PDF's name; `added` is the file that was added, which may be a mailbox."""

    file: str
    added: str  # as recorded, perhaps on another operating system
    digests: frozenset[str]
    attached: bool
    copies: tuple[str, ...] = ()


def page_source(project: Project, *rows: int) -> PageSource:
    """Of pages of one file, which serves as it was first added and as it was last."""
    database = project.database
    sql = "SELECT file, input, page, text = '' OR unreadable FROM documents WHERE row = ?"
    pages = [database.read(sql, (int(row),))[0] for row in rows]
    file, number, *_ = pages[0]
    source = project.sources.get(number)
    # The file of a supplement serves too, unless one of these pages had changed by then.
    sql = """SELECT digest FROM inputs i
             WHERE id > ?1 AND path = ?2 AND supplement AND NOT EXISTS (
                 SELECT 1 FROM documents WHERE input IN (
                     SELECT id FROM inputs WHERE id > ?1 AND id <= i.id AND path = ?2
                 ) AND page IN (SELECT value FROM json_each(?3)))"""
    with_text = json.dumps([page for *_, page, textless in pages if not textless])
    later = [digest for (digest,) in database.read(sql, (number, source.path, with_text))]
    digests = frozenset([source.digest, source.first_digest, *later])
    copies = database.read("SELECT path FROM input_copies WHERE input = ?", (number,))
    return PageSource(file, source.path, digests, source.name != file, tuple(c for (c,) in copies))


def file_name(project: Project, row: int) -> str:
    return str(project.database.value("SELECT file FROM documents WHERE row = ?", (int(row),)))


def find_pdf(project: Project, pdf: PageSource, verb: str = "Add") -> Path:
    """The PDF as it was added: in its old place, or moved along with the project."""
    if pdf.attached:
        raise TartuiError(f"{pdf.file} is an attachment in {pdf.added}. Open it from there")
    beside = project.path.name
    problem = f"no longer there. {verb} it again from its new place, or put it beside {beside}"
    # Unlike Path.is_file, this takes a name that this system does not allow.
    for path in filter(os.path.isfile, places_to_look(project, pdf)):
        try:
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() in pdf.digests:
                    return path
        except OSError as error:
            problem = cause_of(error)
        else:
            problem = "changed since it was added, so its pages may not be those reviewed"
    if any(map(os.path.isfile, Path(pdf.added).parents)):
        problem = f"inside an archive. Unpack that, and {verb.lower()} the folder"
    raise TartuiError(f"{pdf.added}: {problem}")


def archives_around(project: Project, pdf: PageSource) -> Iterator[Path]:
    """The ZIP files that may hold it, if it came from one."""
    for path in places_to_look(project, pdf):
        for folder in path.parents:
            if folder.suffix.lower() == ".zip" and os.path.isfile(folder):  # noqa: PTH113
                yield folder


def places_to_look(project: Project, pdf: PageSource) -> Iterator[Path]:
    """Beside the project first, as the old place may be on a server that is slow to say no."""
    places = (pdf.added, *pdf.copies)
    for parts in map(parts_of, places):
        for depth in range(1, len(parts) + 1):
            yield project.path.parent.joinpath(*parts[-depth:]).absolute()
    yield from filter(Path.is_absolute, map(Path, places))
