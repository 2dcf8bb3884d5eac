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

from tartui.model.watching import OnStep, unwatched
from tartui.store.database import Database
from tartui.store.documents.rows import CHUNK, whole_documents
from tartui.store.search.entries import SCHEMA, VERSION, entry_for
from tartui.store.search.lookup import IndexLookup

_HEAP = 128_000_000
_SEAL = "seal.json"
_EXTENT = """SELECT (SELECT coalesce(max(row) + 1, 0) FROM documents),
                    (SELECT coalesce(max(id), 0) FROM earlier_versions)"""


class IndexExtent(NamedTuple):
    """How much of which project an index holds."""

    size: int = 0
    revised: int = 0  # the last of the earlier versions
    key: str = ""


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
            extent = self._extent_at(*self.reach())
            if self._lookup is None or extent != self._extent:
                self._lookup = None  # Windows deletes no file that is still mapped
                self._lookup, self._extent = IndexLookup(self._open(extent, on_step)), extent
            return self._lookup

    def reach(self) -> tuple[int, int]:
        """The project's size and its last revision of a text."""
        size, revised = self._database.read(_EXTENT)[0]
        return size, revised

    def close(self) -> None:
        self._lookup = self._in_memory = None

    def _extent_at(self, size: int, revised: int) -> IndexExtent:
        sql = """SELECT time, d.id, title, text FROM documents d JOIN inputs i ON i.id = input
                 WHERE row IN (0, ?) ORDER BY row"""
        ends = self._database.read(sql, (size - 1,))
        sql = "SELECT document, replaced FROM earlier_versions WHERE id = ?"
        facts = VERSION, ends, self._database.read(sql, (revised,))
        return IndexExtent(size, revised, hashlib.sha256(repr(facts).encode()).hexdigest())

    def _is_past(self, held: IndexExtent) -> bool:
        """Whether this project once was what the index holds."""
        return held == self._extent_at(held.size, held.revised)

    def _open(self, extent: IndexExtent, on_step: OnStep) -> tantivy.Searcher:
        if self._folder:
            # tantivy raises ValueError for a full disk, and filelock the last where nothing locks.
            with suppress(OSError, ValueError, NotImplementedError), _turn_in(self._folder):
                return self._on_disk(self._folder, extent, on_step)
            self._folder = None
        index, held, self._in_memory = self._in_memory, self._extent, None
        if index is None or not self._is_past(held):
            index, held = tantivy.Index(SCHEMA), IndexExtent()
        searcher = self._extended(index, held, extent, on_step)
        self._in_memory = index
        return searcher

    def _on_disk(self, folder: Path, extent: IndexExtent, on_step: OnStep) -> tantivy.Searcher:
        index, place, held = None, folder / secrets.token_hex(4), IndexExtent()
        with suppress(OSError, ValueError, KeyError, TypeError):
            seal = json.loads((folder / _SEAL).read_bytes())
            sealed, then = folder / Path(seal["name"]).name, IndexExtent(*seal["extent"])
            if seal["files"].items() <= _files_in(sealed).items() and self._is_past(then):
                index, place, held = tantivy.Index.open(str(sealed)), sealed, then
        for other in folder.iterdir():
            if other.is_dir() and other != place:  # another process may hold it: then next time
                shutil.rmtree(other, ignore_errors=True)
        if index is None:
            place.mkdir(0o700)
            index = tantivy.Index(SCHEMA, str(place))
        searcher = self._extended(index, held, extent, on_step)
        if not held.key or held.size < extent.size or held.revised < extent.revised:
            seal = {"name": place.name, "extent": extent, "files": _files_in(place)}
            (folder / _SEAL).write_text(json.dumps(seal), encoding="utf-8")
        return searcher

    def _extended(
        self, index: tantivy.Index, held: IndexExtent, extent: IndexExtent, on_step: OnStep
    ) -> tantivy.Searcher:
        index.config_reader("manual")
        sql = "SELECT DISTINCT document FROM earlier_versions WHERE id > ? AND document < ?"
        revised = [row for (row,) in self._database.read(sql, (held.revised, held.size))]
        if rows := [*revised, *range(held.size, extent.size)]:
            writer = index.writer(_HEAP, num_threads=1)  # which works beside this thread
            try:
                for row in revised:
                    writer.delete_documents_by_query(tantivy.Query.term_query(SCHEMA, "row", row))
                for done, (row, _, document) in enumerate(whole_documents(self._database, rows)):
                    if done % CHUNK == 0:
                        on_step("Indexing for search", done, len(rows))
                    writer.add_document(entry_for(row, document))
                writer.commit()
            finally:
                writer.wait_merging_threads()  # and so let go of the index
        index.reload()
        return index.searcher()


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
