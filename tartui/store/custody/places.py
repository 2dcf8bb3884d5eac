"""The paths, custodians and hashes of documents.

They are kept once for a source and for each identical file. Only a document that has bytes of its
own, as a mail in a mailbox does, adds its place in the file.
"""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tartui.model.document import Kind, Native
from tartui.store.database import Database
from tartui.store.documents.rows import CHUNK

SEPARATOR = "; "  # between custodians
FILE_KINDS = (Kind.FILE, Kind.MAIL, Kind.ATTACHMENT)  # each of which is a file of its own
_SHA256 = 64  # characters, after which a source's digest may go on
_PLACES = """
    SELECT p.input, p.path, coalesce(custodian, ''), coalesce(given, 0) FROM (
        SELECT id input, path, 0 is_copy FROM inputs WHERE path != '' AND id {among}
        UNION ALL SELECT input, path, 1 FROM input_copies WHERE input {among}
    ) p LEFT JOIN custodians c ON c.input = p.input AND c.path = p.path ORDER BY is_copy, p.path"""
_LISTED = "IN (SELECT value FROM json_each(?1))"
KIND_OF_SOURCE = """coalesce(
    (SELECT kind FROM documents WHERE input = inputs.id AND page NOT NULL LIMIT 1),
    (SELECT kind FROM documents WHERE input = inputs.id LIMIT 1))"""


class FilePlace(NamedTuple):
    """Where a source, or a file identical to it, was met."""

    path: str
    custodian: str = ""
    given: bool = False  # by the user, and not taken from a folder's name

    def holding(self, native: Native | None) -> "Holding":
        """Of a document in this file."""
        if native is None:
            return Holding(self.path, (self.custodian,) if self.custodian else (), "")
        named = () if self.given else tuple(filter(None, native.custodians.split(SEPARATOR)))
        path = f"{self.path}/{native.inside}" if native.inside else self.path
        if native.beside:
            name = re.split(r"[/\\]", self.path)[-1]
            path = _below(self.path.removesuffix(name), native.inside)
        return Holding(path, named or self.holding(None).custodians, native.digest)


def _below(folder: str, relative: str) -> str:
    """The folder may be another operating system's."""
    relative = posixpath.normpath(relative)
    while relative.startswith("../"):
        folder, relative = re.sub(r"[^/\\]+[/\\]$", "", folder), relative[3:]
    return folder + relative


class Holding(NamedTuple):
    path: str  # down to its place in an archive, a mail store or a mail
    custodians: tuple[str, ...]
    digest: str  # the SHA-256 of the bytes there; empty if unknown


class Custody(NamedTuple):
    """Of a document together with its duplicates."""

    custodians: list[str]
    paths: list[str]
    sha256: str

    @classmethod
    def of(cls, holdings: Sequence[Holding]) -> "Custody":
        """The document's own come first."""
        names = {n.casefold(): n for each in reversed(holdings) for n in each.custodians}
        paths = list(dict.fromkeys(each.path for each in holdings))
        digest = holdings[0].digest if holdings else ""
        return cls([names[key] for key in sorted(names)], paths, digest)


def file_places(
    database: Database, sources: Iterable[int] | None = None
) -> defaultdict[int, list[FilePlace]]:
    """By source, with its own place first."""
    sql = _PLACES.format(among="> 0" if sources is None else _LISTED)
    places = defaultdict(list)
    for number, *place in database.read(sql, () if sources is None else (json.dumps([*sources]),)):
        places[number].append(FilePlace(*place))
    return places


def save_place(database: Database, source: int, place: FilePlace) -> None:
    database.write("INSERT OR REPLACE INTO custodians VALUES (?, ?, ?, ?)", (source, *place))


def custodian_at(database: Database, source: int, path: str) -> FilePlace:
    """Also of a path that the source has since left."""
    sql = "SELECT path, custodian, given FROM custodians WHERE input = ? AND path = ?"
    return FilePlace(*next(iter(database.read(sql, (source, path))), (path,)))


def save_natives(database: Database, natives: Mapping[int, Native]) -> None:
    sql = "INSERT OR REPLACE INTO natives VALUES (?, ?, ?, ?, ?, ?)"
    database.write_many(sql, ((row, *native) for row, native in natives.items()))


def natives_of(database: Database, rows: Sequence[int]) -> Iterator[tuple[int, int, Native | None]]:
    """Each row with its source."""
    sql = f"""SELECT row, input, inside, digest, beside, custodians, problem
              FROM documents LEFT JOIN natives ON document = row WHERE row {_LISTED}"""
    for start in range(0, len(rows), CHUNK):
        listed = json.dumps(list(rows[start : start + CHUNK]))
        for row, source, *cells in database.read(sql, (listed,)):
            yield row, source, None if cells[0] is None else Native(*cells)


def holdings_of(
    database: Database, rows: Sequence[int], unless_withdrawn: bool = False
) -> dict[int, list[Holding]]:
    """Every place of each. A page or a record has the hash of its whole file."""
    found = list(natives_of(database, rows))
    sources = sorted({source for _, source, _ in found})
    places = file_places(database, sources)
    if unless_withdrawn:
        for (number,) in database.read("SELECT id FROM inputs WHERE withdrawn"):
            places.pop(number, None)
    # Older releases did not record where in its file a mail or an attachment is.
    sql = f"SELECT id, digest FROM inputs WHERE id {_LISTED} AND {KIND_OF_SOURCE} != '{Kind.MAIL}'"
    digests = dict(database.read(sql, (json.dumps(sources),)))
    holdings = {}
    for row, source, native in found:
        native = native or Native("", digests.get(source, "")[:_SHA256])
        holdings[row] = [place.holding(native) for place in places[source]]
    return holdings


def rows_with_hash(database: Database, digests: Iterable[str]) -> list[int]:
    """The documents that are such bytes, or are pages or records of them."""
    sql = f"""SELECT document FROM natives WHERE digest {_LISTED}
              UNION SELECT row FROM documents WHERE input IN (
                  SELECT id FROM inputs WHERE substr(digest, 1, {_SHA256}) {_LISTED})"""
    return [row for (row,) in database.read(sql, (json.dumps(list(filter(None, digests))),))]


def kinds_from(database: Database, source: int) -> list[str]:
    sql = "SELECT DISTINCT kind FROM documents WHERE input = ?"
    return [kind for (kind,) in database.read(sql, (source,))]


def holds_files(database: Database) -> bool:
    """Whether it is a collection of mail or files, rather than of references or news."""
    sql = f"""SELECT EXISTS (SELECT 1 FROM custodians WHERE given) OR EXISTS (
                  SELECT 1 FROM inputs WHERE NOT withdrawn AND {KIND_OF_SOURCE} IN (?, ?, ?, ?))"""
    return bool(database.value(sql, (*FILE_KINDS, Kind.PAGE)))
