"""The search index in the cache: extended as the project changes, and rebuilt when in doubt."""

import hashlib
import json
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import tantivy

from tartui.model.room import require_reserve
from tartui.model.watching import OnStep, unwatched
from tartui.store.database import Database
from tartui.store.documents.rows import CHUNK, first_and_last, whole_documents
from tartui.store.search.entries import SCHEMA, VERSION, entry_for
from tartui.store.search.lookup import IndexLookup

INDEXING = "Indexing for search"
_HEAP = 256_000_000  # for each thread; enough that a million abstracts need no merging
_ROWS_FOR_TWO_THREADS = 1_000
_SEAL = "seal.json"
_EXTENT = """SELECT (SELECT coalesce(max(row) + 1, 0) FROM documents),
                    (SELECT coalesce(max(id), 0) FROM earlier_versions)"""


class IndexExtent(NamedTuple):
    """How much of which project an index holds."""

    size: int = 0
    revised: int = 0  # the last of the earlier versions
    key: str = ""


_Opened = tuple[tantivy.Searcher, IndexExtent]


class SearchIndex:
    """Any thread may use it. Processes take turns to write, and go on reading what they opened.

    A seal is written last. It lists the index's files, so one that was changed or lost is noticed.
    """

    def __init__(self, database: Database, folder: Path | None) -> None:
        """Without a `folder`, or where that cannot be written, the index is kept in memory."""
        self._database, self._folder = database, folder
        self._lock = threading.Lock()
        self._extent = IndexExtent()
        self._lookup: IndexLookup | None = None
        self._in_memory: tantivy.Index | None = None

    def current(self, on_step: OnStep = unwatched) -> IndexLookup:
        """It holds every document as the project has it now."""
        with self._lock:
            if self._lookup is None or self._extent != self._present():
                self._lookup = None  # Windows deletes no file that is still mapped
                searcher, self._extent = self._open(on_step)
                self._lookup = IndexLookup(searcher)
            return self._lookup

    def reach(self) -> tuple[int, int]:
        """The project's size and its last revision of a text."""
        size, revised = self._database.read(_EXTENT)[0]
        return size, revised

    def close(self) -> None:
        self._lookup = self._in_memory = None

    def _present(self) -> IndexExtent:
        return self._extent_at(*self.reach())

    def _extent_at(self, size: int, revised: int) -> IndexExtent:
        ends = first_and_last(self._database, size)
        sql = "SELECT document, replaced FROM earlier_versions WHERE id = ?"
        facts = VERSION, ends, self._database.read(sql, (revised,))
        return IndexExtent(size, revised, hashlib.sha256(repr(facts).encode()).hexdigest())

    def _is_past(self, held: IndexExtent) -> bool:
        """Whether this project once was what the index holds."""
        return held == self._extent_at(held.size, held.revised)

    def _open(self, on_step: OnStep) -> _Opened:
        if self._folder:
            # tantivy raises ValueError for a full disk, and filelock the last where nothing locks.
            with suppress(OSError, ValueError, NotImplementedError), _turn_in(self._folder):
                return self._on_disk(self._folder, on_step)
            self._folder = None
        index, held, self._in_memory = self._in_memory, self._extent, None
        if index is None or not self._is_past(held):
            index, held = tantivy.Index(SCHEMA), IndexExtent()
        opened = self._extended(index, held, on_step)
        self._in_memory = index
        return opened

    def _on_disk(self, folder: Path, on_step: OnStep) -> _Opened:
        index, place, held = None, folder / secrets.token_hex(4), IndexExtent()
        with suppress(OSError, ValueError, KeyError, TypeError):
            seal = json.loads((folder / _SEAL).read_bytes())
            sealed, then = folder / Path(seal["name"]).name, IndexExtent(*seal["extent"])
            if seal["files"].items() <= _files_in(sealed).items() and self._is_past(then):
                index, place, held = tantivy.Index.open(str(sealed)), sealed, then
        for other in folder.iterdir():
            if other.is_dir() and other != place:  # another process may hold it: then next time
                shutil.rmtree(other, ignore_errors=True)
        try:
            if index is None:
                place.mkdir(0o700)
                index = tantivy.Index(SCHEMA, str(place))
            searcher, extent = self._extended(index, held, on_step)
            if extent != held:
                require_reserve(place)
        except (OSError, ValueError):  # what it wrote would keep the disk too full for a label
            shutil.rmtree(place, ignore_errors=True)
            raise
        if extent != held:
            seal = {"name": place.name, "extent": extent, "files": _files_in(place)}
            (folder / _SEAL).write_text(json.dumps(seal), encoding="utf-8")
        return searcher, extent

    def _extended(self, index: tantivy.Index, held: IndexExtent, on_step: OnStep) -> _Opened:
        """It also takes in what an import stores meanwhile, as each commit adds segments."""
        index.config_reader("manual")
        extent, first = self._present(), held.size
        if extent[:2] != held[:2]:
            threads = 1 if extent.size - held.size < _ROWS_FOR_TWO_THREADS else 2
            writer = index.writer(threads * _HEAP, threads)  # which work beside this thread
            try:
                while extent[:2] != held[:2]:
                    for done, row in enumerate(self._write(writer, held, extent)):
                        if done % CHUNK == 0:
                            on_step(INDEXING, max(row - first, 0), max(extent.size - first, 1))
                    held, extent = extent, self._present()
                writer.commit()
            finally:
                writer.wait_merging_threads()  # and so let go of the index
        index.reload()
        return index.searcher(), extent

    def _write(
        self, writer: tantivy.IndexWriter, held: IndexExtent, extent: IndexExtent
    ) -> Iterator[int]:
        """Yields each row as it comes to it."""
        sql = "SELECT DISTINCT document FROM earlier_versions WHERE id > ? AND document < ?"
        revised = [row for (row,) in self._database.read(sql, (held.revised, held.size))]
        for row in revised:
            writer.delete_documents_by_query(tantivy.Query.term_query(SCHEMA, "row", row))
        rows = [*revised, *range(held.size, extent.size)]
        for row, _, document in whole_documents(self._database, rows):
            yield row
            writer.add_document(entry_for(row, document))


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    from filelock import FileLock  # slow to load, and few commands need it

    for level in (folder.parent, folder):
        level.mkdir(0o700, exist_ok=True)  # the text can be read back from it
    with FileLock(folder / "writing.lock"):
        yield


def _files_in(folder: Path) -> dict[str, list[int]]:
    """Each file's size and time, but for tantivy's locks and notes."""
    files = (path for path in folder.iterdir() if not path.name.startswith("."))
    return {path.name: [(about := path.stat()).st_size, about.st_mtime_ns] for path in files}
