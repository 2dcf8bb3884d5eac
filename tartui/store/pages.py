"""Where a project's pages came from."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from tartui.errors import TartuiError, cause_of
from tartui.store.project import Project


@dataclass(frozen=True)
class PageSource:
    """`file` is the PDF's name; `added` is the file that was added, which may be a mailbox."""

    file: str
    added: Path
    digest: str
    attached: bool


def page_source(project: Project, row: int) -> PageSource:
    sql = """SELECT file, path, digest, name != file
             FROM documents d JOIN inputs i ON i.id = input WHERE row = ?"""
    file, path, digest, attached = project.database.read(sql, (int(row),))[0]
    return PageSource(file, Path(path), digest, bool(attached))


def find_pdf(project: Project, source: PageSource) -> Path:
    """The PDF as it was added: in its old place, or moved along with the project."""
    if source.attached:
        raise TartuiError(f"{source.file} is an attachment in {source.added}. Open it from there")
    added, home = source.added, project.path.parent
    beside = (home.joinpath(*added.parts[-depth:]) for depth in range(1, len(added.parts)))
    problem = f"no longer there. Put it back, or beside {project.path.name}"
    for path in filter(Path.is_file, (added, *beside)):
        try:
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == source.digest:
                    return path
        except OSError as error:
            problem = cause_of(error)
        else:
            problem = "changed since it was added, so its pages may not be those reviewed"
    raise TartuiError(f"{added}: {problem}")


def scanned_pages(project: Project, size: int) -> list[int]:
    """The rows of the pages that have an image and no text."""
    sql = "SELECT row FROM documents WHERE unreadable AND json_extract(details, '$.image_only')"
    return sorted(row for (row,) in project.database.read(sql) if row < size)
