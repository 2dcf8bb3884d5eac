"""Reading somebody else's project without touching it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tartui.errors import TartuiError
from tartui.store.project import Project


@contextmanager
def opened_copy(path: Path, beside: Path) -> Iterator[Project]:
    """Opening the file itself could upgrade its format, and its owner may still be labelling.

    The copy lies beside a project of one's own, not in a shared folder: it may be confidential.
    """
    if not path.is_file():
        raise TartuiError(f"{path}: no such project")
    with TemporaryDirectory(prefix=".tartui-", dir=beside.parent) as folder:
        copy = Path(folder, path.name)
        try:
            with (
                closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                # A locked file makes this time out, where the backup would wait for ever.
                source.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
                source.backup(target)
            project = Project(copy)
        except sqlite3.DatabaseError as error:
            raise TartuiError(f"{path}: cannot be read as a tartui project: {error}") from error
        except TartuiError as error:
            raise TartuiError(str(error).replace(str(copy), str(path))) from error
        with project:
            project.database.path = path  # for its error messages
            yield project
