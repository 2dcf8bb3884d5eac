"""From the paths that a user names to one reading for each file."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from tartui.documents import Document
from tartui.errors import TartuiError, cause_of
from tartui.ingest.reading import Reading, ReadOptions, is_pdf
from tartui.text import counted

ALREADY_ADDED = "already added"
MAX_BYTES = 4 * 1024**3
_TABLES = {".csv", ".tsv", ".tab"}
_NAMED_TABLES = {".txt", ".psv", ""}  # read as tables only when named, not when found in a folder
_PARALLEL_PDF_BYTES = 4 * 1024**2  # below this, starting processes costs more than it saves

OnProgress = Callable[[int, int], None]


@dataclass
class FileResult:
    """One file and what came of it: a reading, a problem, or a reason to pass it over."""

    path: Path
    named: bool
    digest: str = ""
    reading: Reading | None = None
    problem: str = ""
    skipped: str = ""
    added: int = 0
    labels: int = 0

    @property
    def pending(self) -> bool:
        return not (self.reading or self.problem or self.skipped)

    @property
    def noteworthy(self) -> bool:
        return bool(self.reading.notes) if self.reading else self.skipped != ALREADY_ADDED

    def describe(self, short: bool = False) -> str:
        name = self.path.name if short else self.path
        if self.reading is None:
            return f"{name}: {self.problem or self.skipped}"
        parts = [counted(self.added, self.reading.unit)]
        if known := len(self.reading.documents) - self.added:
            parts.append(f"{known:,} already in the project")
        if self.labels:
            parts.append(f"{counted(self.labels, 'label')} from '{self.reading.label_column}'")
        return f"{name}: " + "; ".join([", ".join(parts), *self.reading.notes])


def find_files(paths: Sequence[Path]) -> list[FileResult]:
    """The named files and those inside the named folders, each with its digest or problem."""
    found = []
    for path in paths:
        inside = list(_walk(path)) if path.is_dir() else [FileResult(path, named=True)]
        found += inside
        if not any(result.pending for result in inside):
            found.append(FileResult(path, True, problem="no PDF, CSV or TSV file in this folder"))
    for result in found:
        if result.pending:
            _inspect(result)
    return found


def _walk(folder: Path) -> Iterator[FileResult]:
    unlisted: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders[:] = sorted(f for f in folders if f[0] != "." and not f.endswith(".tartui.cache"))
        for name in sorted(names):
            path = Path(parent, name)
            if path.suffix.lower() in {".pdf", *_TABLES} and not name.startswith((".", "~$")):
                yield FileResult(path, named=False)
            elif not name.startswith((".", "~$")) and ".tartui" not in name:
                yield FileResult(path, named=False, skipped="skipped: not a PDF, CSV or TSV file")
    for error in unlisted:
        yield FileResult(Path(error.filename), named=False, problem=cause_of(error))


def _inspect(result: FileResult) -> None:
    path = result.path
    try:
        size = path.stat().st_size
        if not path.is_file():
            result.problem = "not an ordinary file"
        elif size == 0:
            result.problem = "the file is empty"
        elif size > MAX_BYTES:
            result.problem = f"over the limit of {MAX_BYTES // 1024**3} GB a file. Split it"
        elif path.suffix.lower() not in {".pdf", *_TABLES, *_NAMED_TABLES}:
            result.problem = f"cannot read {path.suffix} files, only PDF, CSV and TSV"
        else:
            with path.open("rb") as file:
                result.digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        result.problem = cause_of(error)


def _read(path: Path, options: ReadOptions) -> Reading | str:
    try:
        if is_pdf(path):
            from tartui.ingest.pdf import read_pdf

            return read_pdf(path, options)
        from tartui.ingest.table import read_table

        return read_table(path, options)
    except TartuiError as error:
        return str(error)
    except OSError as error:
        return cause_of(error)


def read_files(
    results: Sequence[FileResult],
    options: ReadOptions,
    on_progress: OnProgress | None = None,
    jobs: int = 1,
) -> None:
    """Fill in a reading or a problem for each pending file; `jobs` processes share the PDFs."""
    pending = [result for result in results if result.pending]
    pdfs = [result.path for result in pending if is_pdf(result.path)]
    with ExitStack() as stack:
        futures = {}
        jobs = min(jobs, len(pdfs))
        if jobs > 1 and sum(path.stat().st_size for path in pdfs) > _PARALLEL_PDF_BYTES:
            pool = ProcessPoolExecutor(jobs, get_context("spawn"))
            stack.callback(pool.shutdown, cancel_futures=True)
            futures = {path: pool.submit(_read, path, options) for path in pdfs}
        for done, result in enumerate(pending):
            if on_progress:
                on_progress(done, len(pending))
            path = result.path
            try:
                outcome = futures[path].result() if path in futures else _read(path, options)
            except BrokenProcessPool:
                outcome = "the PDF reader crashed on this or an earlier file. Add it on its own"
            if isinstance(outcome, str):
                result.problem = outcome
            else:
                result.reading = outcome


def assign_ids(documents: Sequence[Document], taken: set[str]) -> None:
    """Give each document a free id: its own if it can, else a number or one naming its file."""
    first_number = len(taken) + 1
    without = []
    for position, document in enumerate(documents):
        if document.id and document.id not in taken:
            taken.add(document.id)
        else:
            without.append(position)
    copies: dict[str, int] = {}
    for position in without:
        document = documents[position]
        if document.page:
            stem = document.id
        elif document.id or str(first_number + position) in taken:
            stem = f"{document.file}#{document.id or position + 1}"
        else:
            stem = str(first_number + position)
        document.id = stem
        while document.id in taken:
            copies[stem] = copies.get(stem, 1) + 1
            document.id = f"{stem}~{copies[stem]}"
        taken.add(document.id)
