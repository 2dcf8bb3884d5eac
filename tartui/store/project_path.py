"""Finding a project by the name that a user gave."""

from pathlib import Path

SUFFIX = ".tartui"


def is_project(path: Path) -> bool:
    """Whether the name, or failing that the content, is a project's and not an input's."""
    if path.suffix.lower() == SUFFIX:
        return True
    if not path.is_file():
        return not path.exists() and project_path(path).exists()
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def project_path(path: Path) -> Path:
    """The suffix may be left off."""
    if path.suffix.lower() == SUFFIX or path.is_file() or not path.name:
        return path
    return path.with_name(path.name + SUFFIX)
