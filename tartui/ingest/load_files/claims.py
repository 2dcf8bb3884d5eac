"""The files that belong to a load file, and so are no documents of their own."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tartui.ingest.load_files.layout import LoadFile
from tartui.ingest.load_files.neighbours import Neighbours
from tartui.ingest.text.encodings import decode
from tartui.model.errors import TartuiError


def claimed_files(
    load_file: LoadFile, neighbours: Neighbours, image_lists: Iterable[Path]
) -> Iterator[Path]:
    """Its text and natives, and the page images of those records that have either."""
    covered = set()
    for _, row in load_file.rows():
        if len(row) != len(load_file.names):
            continue
        own = list(_found(neighbours, [load_file.text_path(row), load_file.native_path(row)]))
        if own or (load_file.cell(row, "text") and not load_file.text_path(row)):
            covered.add(load_file.cell(row, "id"))
        yield from own
    for path in image_lists:
        with suppress(TartuiError, OSError, csv.Error):
            if images := list(_images(path, covered)):
                yield from (path, *_found(neighbours, images))


def _images(opticon: Path, numbers: set[str]) -> Iterator[str]:
    """Each line has a page's number, its volume, its image, and Y where a document begins."""
    wanted = False
    for cells in csv.reader(decode(opticon).splitlines()):
        if len(cells) > 3:
            wanted = cells[0] in numbers if cells[3].upper() == "Y" else wanted
            yield from cells[2:3] if wanted else ()


def _found(neighbours: Neighbours, written: Iterable[str]) -> Iterator[Path]:
    for each in filter(None, written):
        with suppress(TartuiError, OSError):
            yield neighbours(each).path
