"""Putting idle cores to work on a new project's files while the rest of tartui is loading."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import islice
from pathlib import Path

from tartui.model.read_options import ReadOptions
from tartui.store.project_path import project_path

_MOST_INPUTS = 20  # that are looked at
_MANY_FILES = 500  # enough to be read on all cores
_MOST_NAMES = 5_000  # in a folder, as listing more takes longer than is gained


def head_start(
    project: Path, inputs: Sequence[str], options: ReadOptions, jobs: int
) -> AbstractContextManager[None]:
    """An older project may hold the files already, so nothing is begun for it."""
    paths, are_many = [], False
    with suppress(OSError, ValueError):  # the import will say what is wrong
        if not (options.scheduler or project_path(project).exists()):
            paths = list(islice(_pdfs_among(inputs[:_MOST_INPUTS]), jobs + 1))
            are_many = jobs > 1 and not paths and _are_many(inputs[:_MOST_INPUTS])
    if are_many:
        from tartui.ingest.preloading import preloaded

        return preloaded(jobs)
    if not paths:
        return nullcontext()
    from tartui.ingest.pdf.pool import begun_early

    return begun_early(paths, options, jobs)


def _are_many(inputs: Sequence[str]) -> bool:
    names = (name for given in inputs for _, _, names in os.walk(given) for name in names)
    return len(list(islice(names, _MANY_FILES))) == _MANY_FILES


def _pdfs_among(inputs: Sequence[str]) -> Iterator[Path]:
    """In the order in which the import will come to them."""
    for given in map(Path, inputs):
        paths: Iterable[Path] = [given]
        if given.is_dir():
            with os.scandir(given) as entries:
                names = sorted(entry.name for entry in islice(entries, _MOST_NAMES))
            if len(names) == _MOST_NAMES:
                return
            pdfs = (name for name in names if name.lower().endswith(".pdf"))
            paths = (given / name for name in pdfs if name[0] not in ".~")
        yield from (path for path in paths if path.suffix.lower() == ".pdf" and path.is_file())
