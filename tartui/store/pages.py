"""Where a project's pages came from."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from tartui.errors import TartuiError, cause_of
from tartui.store.project import Project


@dataclass(frozen=True)
class PageSource:
    """`file` is the PDF's name; `added` is the file that was added, which may be a mailbox."""

    file: str
    added: Path
    digests: frozenset[str]
    attached: bool


def page_source(project: Project, *rows: int) -> PageSource:
    """Of pages of one file. A later version serves too if it left the text of these as it was."""
    sql = """SELECT file, path, digest, name != file, input, page, unreadable
             FROM documents d JOIN inputs i ON i.id = input WHERE row = ?"""
    pages = [project.database.read(sql, (int(row),))[0] for row in rows]
    file, path, digest, attached, number, *_ = pages[0]
    sql = """SELECT digest FROM inputs i WHERE id > ? AND path = ? AND NOT EXISTS (
                 SELECT 1 FROM documents WHERE input IN (
                     SELECT id FROM inputs WHERE id > ? AND id <= i.id AND path = ?
                 ) AND page IN (SELECT value FROM json_each(?)))"""
    with_text = json.dumps([page for *_, page, unreadable in pages if not unreadable])
    later = project.database.read(sql, (number, path, number, path, with_text))
    return PageSource(file, Path(path), frozenset([digest, *(d for (d,) in later)]), bool(attached))


def file_name(project: Project, row: int) -> str:
    return str(project.database.value("SELECT file FROM documents WHERE row = ?", (int(row),)))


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
                if hashlib.file_digest(file, "sha256").hexdigest() in source.digests:
                    return path
        except OSError as error:
            problem = cause_of(error)
        else:
            problem = "changed since it was added, so its pages may not be those reviewed"
    raise TartuiError(f"{added}: {problem}")
