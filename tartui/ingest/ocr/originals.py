"""The files that stored scans came from, found again and checked against their hashes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from tartui.ingest.containers.held import Held
from tartui.ingest.containers.natives import native_file, native_files
from tartui.ingest.digests import APART
from tartui.ingest.formats import read_file
from tartui.model.document import Document, Native
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.source import Source
from tartui.store.custody.places import FilePlace, natives_of
from tartui.store.documents.scans import StoredScan
from tartui.store.pages import page_source, places_to_look
from tartui.store.project import Project

_Place = tuple[str, str]  # a custody path and a SHA-256
_NOT_FOUND = "its file is gone or has changed. Add it again from its new place"


class Original(NamedTuple):
    """One file and the documents that it gave, wherever it was met."""

    rows: list[int]
    digest: str
    content: bytes | TartuiError


def originals(project: Project, scans: Mapping[int, StoredScan]) -> Iterator[Original]:
    """Each mail store or archive is read once, unless files have to be sought elsewhere."""
    rows, places = defaultdict[str, list[int]](list), defaultdict[str, list[_Place]](list)
    for row, own in _places(project, scans):
        digest = own[0][1] if own else ""
        rows[digest].append(row)
        places[digest] += (place for place in own if place not in places[digest][:20])
    while trying := {left.pop(0): digest for digest, left in places.items() if left}:
        for place, native in native_files(trying):
            if not isinstance(native, TartuiError):
                del places[trying[place]]
                yield Original(rows.pop(trying[place]), place[1], native.content)
    for digest, lost in rows.items():
        yield Original(lost, digest, TartuiError(_NOT_FOUND))


def _places(
    project: Project, scans: Mapping[int, StoredScan]
) -> Iterator[tuple[int, list[_Place]]]:
    by_source = defaultdict(list)
    for row, scan in scans.items():
        by_source[scan.source].append(row)
    for number, rows in by_source.items():
        source = project.sources.get(number)
        paths = [source.path, *map(str, places_to_look(project, page_source(project, rows[0])))]
        files = [(path, digest) for digest in _digests(source) for path in dict.fromkeys(paths)]
        natives = {row: native for row, _, native in natives_of(project.database, rows)}
        if any(scans[row].is_held and not natives[row] for row in rows):
            # Older releases kept no attachment's place, so its mails are read again.
            natives |= _natives_by_row(project.documents_from(number), _read_again(files))
        for row in rows:
            if (native := natives[row]) and native.inside:
                holdings = (FilePlace(path).holding(native) for path in dict.fromkeys(paths))
                yield row, [(holding.path, holding.digest) for holding in holdings]
            else:
                yield row, [] if scans[row].is_held else files


def _digests(source: Source) -> list[str]:
    both = (each.partition(APART)[0] for each in (source.digest, source.first_digest))
    return list(dict.fromkeys(filter(None, both)))


def _natives_by_row(
    stored: Iterable[tuple[int, Document]], read: Iterable[Document]
) -> dict[int, Native]:
    """Those that look the same are paired in order, but only if there are as many of each."""
    rows, natives = defaultdict(list), defaultdict(list)
    for row, document in stored:
        rows[_looks(document)].append(row)
    for document in read:
        if native := document.native:
            natives[_looks(document)].append(native)
    paired = (key for key in rows if len(rows[key]) == len(natives[key]))
    return {
        row: place for key in paired for row, place in zip(rows[key], natives[key], strict=True)
    }


def _looks(document: Document) -> tuple[str, ...]:
    mail = document.fields.get("Attached to", "")
    return document.kind, document.title, mail, document.date, document.authors


def _read_again(files: list[_Place]) -> Iterator[Document]:
    for path, digest in files:
        with suppress(TartuiError, OSError), Held(*native_file(path, digest)).on_disk() as copy:
            yield from read_file(copy, ReadOptions()).documents
            return
