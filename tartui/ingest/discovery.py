"""From the paths that a user names to the contents of each file."""

import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tartui.ingest.archive import MAX_DEPTH, Allowance, is_visible, unpack
from tartui.ingest.containers.readers import add_pdf_attachments
from tartui.ingest.contents import FileContents, is_pdf
from tartui.ingest.counts import Counts
from tartui.ingest.formats import read_file, whole_document
from tartui.ingest.guard.ahead import read_ahead
from tartui.ingest.load_files.claims import claimed_files
from tartui.ingest.load_files.layout import load_file_at
from tartui.ingest.load_files.neighbours import Neighbours, PackedNeighbours
from tartui.ingest.recognition import is_evidence, is_own_output, is_readable, is_zip
from tartui.ingest.scratch import Scratch
from tartui.ingest.tables.choice import company_of
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import Company, ReadOptions
from tartui.model.text import one_line
from tartui.model.watching import OnStep, unwatched
from tartui.store.places import place_in, place_of

APART = ":"  # in a digest, before what tells a search from another that gave the same file
ALREADY_ADDED = "already added"
OWN_OUTPUT = "skipped: written by tartui (name it to add it)"
SET_ASIDE = "set aside"  # how the PDF reader begins its word on a short file
HIDDEN = "skipped: a hidden or temporary file"
_LINK = "skipped: a link to a folder (name it to add it)"
_OTHER_KIND = "skipped: not of a kind that tartui reads"
_COMPANION = re.compile(
    r"(\w+_)?(log|readme|licen[cs]e|manifest)\.(txt|md|csv|html)", re.IGNORECASE
)
_EXPORTS = (".ris", ".bib", ".nbib", ".enw", ".csv", ".xml")
MAX_BYTES = 4 * 1024**3
_MEGABYTE = 1024**2
_BLOCK = 64 * 1024
_LARGE_BYTES = 10 * _MEGABYTE  # such a file takes long enough to show its own progress


class Packed(NamedTuple):
    """Where in which archive a file was."""

    archive: Path
    name: str
    scratch: Scratch


class _Asked(NamedTuple):
    """A file that another process may read."""

    path: str
    size: int
    options: ReadOptions


@dataclass(eq=False)
class FileResult:
    """One file and what came of it: its contents, a problem, or a reason to pass it over."""

    path: Path
    named: bool
    url: str = ""  # from which it was fetched
    packed: Packed | None = None  # then `path` is a temporary copy
    digest: str = ""
    size: int = 0
    options: ReadOptions | None = None  # its own, in place of those for all files
    contents: FileContents | None = None  # without its documents, once they are stored
    problem: str = ""
    skipped: str = ""
    counts: Counts | None = None  # once it is stored
    custodian: str = ""  # the first folder below the one that was added
    was_met: bool = True  # not so a mistyped name, or a remark on a whole folder
    is_known: bool = False  # the project has it, or another file from its place
    neighbours: Neighbours | None = None  # of a load file
    part_of: "FileResult | None" = None  # the load file that names it

    @property
    def pending(self) -> bool:
        return not (self.contents or self.problem or self.skipped)

    @property
    def outermost(self) -> Path:
        """Itself, or its archive."""
        return self.packed.archive if self.packed else self.path

    @property
    def shown(self) -> str:
        """As the user knows it."""
        if self.url:
            return f"{self.url}/{self.packed.name}" if self.packed else self.url
        return f"{self.packed.archive}/{self.packed.name}" if self.packed else str(self.path)

    @cached_property
    def place(self) -> str:
        """As a project records it."""
        if self.packed:
            return f"{place_of(self.packed.archive)}/{self.packed.name}"
        return place_of(self.path)

    @property
    def is_input(self) -> bool:
        """Rather than a hidden file, or a part of a load file."""
        return self.skipped != HIDDEN and not self.part_of

    @property
    def noteworthy(self) -> bool:
        if self.contents:
            return bool(self.contents.remarks())
        return self.skipped != ALREADY_ADDED and self.is_input

    def describe(self, short: bool = False) -> str:
        name = self.path.name if short and not self.url else self.shown
        if self.contents is None:
            return f"{name}: {self.problem or self.skipped}"
        counts = self.counts or Counts.of(self.contents)
        return f"{name}: " + "; ".join([counts.describe(self.contents), *self.contents.remarks()])


def find_files(
    paths: Sequence[Path],
    on_step: OnStep = unwatched,
    with_own: bool = False,
    with_hidden: bool = False,
) -> list[FileResult]:
    """The named files and those inside the named folders, each with its digest or problem.

    What tartui wrote is passed over in a folder, unless `with_own`. Hidden files are never read
    there, and are listed only `with_hidden`.
    """
    found = []
    for path in paths:
        inside = list(_walk(path, with_hidden)) if path.is_dir() else [FileResult(path, named=True)]
        _admit_evidence(inside)
        found += inside
        if not any(result.pending for result in inside):
            problem = "no file in this folder is of a kind that tartui reads"
            found.append(FileResult(path, True, problem=problem, was_met=False))
    _give_to_load_files(found)
    files = []
    for done, result in enumerate(found):
        on_step("Looking at files", done, len(found))
        if result.pending:
            _inspect(result, with_own)
        files += _members(result, with_own) if _is_archive(result) else [result]
    return [file for file in files if with_hidden or file.skipped != HIDDEN]


def _admit_evidence(files: list[FileResult]) -> None:
    if others := [file for file in files if file.skipped == _OTHER_KIND]:
        readable = [file.path for file in files if file.pending]
        company = company_of(readable) if readable else Company.DOCUMENTS
        for file in others:
            if is_evidence(file.path, company):
                file.skipped = ""


def _give_to_load_files(files: list[FileResult]) -> None:
    """For the files on the disk, or for those of one archive."""
    image_lists = [file.path for file in files if file.path.suffix.lower() == ".opt"]
    by_path: dict[Path, FileResult] = {}
    for file in files:
        with suppress(TartuiError, OSError):  # reading it says why
            if not (file.pending and (load_file := load_file_at(file.path))):
                continue
            by_path = by_path or {f.path.resolve(): f for f in files if not f.named}
            file.neighbours = _neighbours(file, files)
            for path in list(claimed_files(load_file, file.neighbours, image_lists)):
                if (part := by_path.get(path.resolve())) and not part.neighbours:
                    part.part_of, part.skipped = file, f"read with {file.path.name}"
                    part.problem = part.digest = ""


def _neighbours(load_file: FileResult, files: list[FileResult]) -> Neighbours:
    if load_file.packed:
        members = {f.packed.name: f.path for f in files if f.packed and f.path.exists()}
        return PackedNeighbours(load_file.packed.name, members)
    return Neighbours(load_file.path.parent, may_rise=bool(load_file.custodian))


def still_holds(place: str, digest: str) -> bool:
    """Whether that file is where it was. For an archive's member, whether the archive is."""
    path, digest = Path(place), digest.partition(APART)[0]
    try:
        if not path.is_absolute():  # another operating system's
            return False
        if not path.is_file():
            return any(map(Path.is_file, path.parents))
        with path.open("rb") as file:
            return _digest(file) == digest
    except OSError:
        return False


def _digest(file: BinaryIO, start: bytes = b"") -> str:
    """`hashlib.file_digest` takes longer to make its buffer than a mail takes to hash."""
    digest = hashlib.sha256(start)
    while block := file.read(_BLOCK):
        digest.update(block)
    return digest.hexdigest()


def _is_archive(result: FileResult) -> bool:
    if not result.pending or result.path.suffix.lower() != ".zip":
        return False
    try:
        return is_zip(result.path)
    except (TartuiError, OSError):  # reading it says why
        return False


def _members(
    archive: FileResult, with_own: bool, allowance: Allowance | None = None, depth: int = 1
) -> list[FileResult]:
    """They are taken like a folder's files. Archives inside it share its limits."""
    scratch, members = Scratch(), []
    allowance, outer = allowance or Allowance(archive.size), archive.packed
    unpacked = []
    try:
        if depth > MAX_DEPTH:
            raise TartuiError(f"nested over the limit of {MAX_DEPTH} deep")
        for member in unpack(archive.path, scratch.path, allowance, lambda name: True):
            name = f"{outer.name}/{member.name}" if outer else member.name
            packed = Packed(archive.outermost, name, scratch)
            result = FileResult(member.path, False, packed=packed, problem=member.problem)
            result.custodian = _first_folder(name) if archive.named else archive.custodian
            if not is_visible(member.name):
                result.problem, result.skipped = "", HIDDEN
            elif result.pending and not (_is_archive(result) or is_readable(result.path)):
                result.skipped = _OTHER_KIND
            unpacked.append(result)
        _admit_evidence(unpacked)
        _give_to_load_files(unpacked)
        for result in unpacked:
            if result.pending:
                _inspect(result, with_own)
            is_archive = _is_archive(result)
            members += _members(result, with_own, allowance, depth + 1) if is_archive else [result]
    except TartuiError as error:
        return [replace(archive, digest="", problem=str(error))]
    except OSError as error:
        problem = f"cannot be unpacked in {tempfile.gettempdir()}: {cause_of(error)}"
        return [replace(archive, digest="", problem=problem)]
    _skip_companions([result for result in members if result.pending])
    if not any(result.pending for result in members):
        problem = "no file in this archive can be read"
        members.append(replace(archive, digest="", problem=problem, was_met=not members))
    return members


def _first_folder(name: str) -> str:
    return one_line(name.partition("/")[0]) if "/" in name else ""


def _skip_companions(members: list[FileResult]) -> None:
    """Review tools pack a log or a readme with their export."""
    others = (member.path for member in members if not _COMPANION.fullmatch(member.path.name))
    if any(path.suffix.lower() in _EXPORTS for path in others):
        for member in members:
            if _COMPANION.fullmatch(member.path.name):
                member.skipped = "skipped: only describes the export (unpack it to add it)"
                member.digest = ""


def _walk(folder: Path, with_hidden: bool) -> Iterator[FileResult]:
    """Without tartui's projects, caches and drafts."""
    unlisted: list[OSError] = []
    for walked, folders, names in os.walk(folder, onerror=unlisted.append):
        parent = Path(walked)
        below, real = parent.relative_to(folder).parts, place_of(parent)
        is_hidden = any(part.startswith(".") for part in below)
        custodian = one_line(below[0]) if below and not below[0].startswith(".") else ""
        kept = (f for f in folders if ".tartui." not in f and not f.startswith(".tartui"))
        folders[:] = sorted(f for f in kept if with_hidden or f[0] != ".")
        for link in filter(Path.is_symlink, (parent / name for name in folders)):
            yield FileResult(link, False, skipped=_LINK, custodian=custodian)
        for name in sorted(name for name in names if ".tartui" not in name):
            result = FileResult(parent / name, named=False, custodian=custodian)
            try:
                if not result.path.is_symlink():  # which spares resolving each of its folders
                    result.place = place_in(real, name)
                if is_hidden or name.startswith((".", "~$")):
                    result.skipped = HIDDEN
                elif not is_readable(result.path):
                    result.skipped = _OTHER_KIND
            except OSError as error:
                result.problem = cause_of(error)
            yield result
    for failure in unlisted:
        yield FileResult(Path(failure.filename), named=False, problem=cause_of(failure))


def _inspect(result: FileResult, with_own: bool) -> None:
    try:
        about = result.path.stat()
        result.size = about.st_size
        if not stat.S_ISREG(about.st_mode):
            result.problem = "not an ordinary file"
        elif result.size == 0:
            result.problem = "the file is empty"
        elif result.size > MAX_BYTES:
            result.problem = f"over the limit of {MAX_BYTES // 1024**3} GB a file. Split it"
        else:
            with result.path.open("rb", buffering=0) as file:
                start = file.read(_BLOCK)
                if not (with_own or result.named) and is_own_output(start):
                    result.skipped = OWN_OUTPUT
                else:
                    result.digest = _digest(file, start)
    except OSError as error:
        result.was_met = os.path.lexists(result.path)
        result.problem = cause_of(error)


def read_files(results: Sequence[FileResult], options: ReadOptions) -> None:
    """Fill in the contents or a problem for each pending file."""
    list(read_in_turn(results, options, jobs=1))


def read_in_turn(
    results: Sequence[FileResult], options: ReadOptions, jobs: int, on_step: OnStep = unwatched
) -> Generator[FileResult, None, None]:
    """Each pending file once it has been read, so that the caller can store and forget it."""
    pending = [result for result in results if result.pending]
    company = company_of(r.path for r in results if r.is_input)
    pdfs = dict.fromkeys(result for result in pending if is_pdf(result.path))
    small = dict.fromkeys(r for r in pending if r not in pdfs and _is_small_document(r, company))
    with (
        closing(_read_pdfs(list(pdfs), options, jobs)) as read_pdfs,
        closing(_read_small(list(small), options, company, jobs)) as read_small,
    ):
        for done, result in enumerate(pending):
            on_step("Reading", done, len(pending))
            skipped = result.skipped  # since, as another import has added it
            if result in pdfs or result in small:
                next(read_pdfs if result in pdfs else read_small)
            elif not skipped:
                own = _options_for(result.options or options, result.named, company, jobs)
                _read_here(result, own, on_step)
            if skipped:
                result.contents, result.problem, result.skipped = None, "", skipped
            else:
                yield result


def _is_small_document(result: FileResult, company: Company) -> bool:
    among_documents = company in (Company.MAIL, Company.DOCUMENTS)
    return among_documents and result.size <= _LARGE_BYTES and not result.neighbours


def _options_for(given: ReadOptions, is_named: bool, company: Company, jobs: int) -> ReadOptions:
    return replace(given, company=given.company if is_named else company, jobs=jobs)


def _read_pdfs(
    results: list[FileResult], options: ReadOptions, jobs: int
) -> Generator[FileResult, None, None]:
    from tartui.ingest.pdf.pool import read_pdfs

    outcomes = read_pdfs(
        [result.path for result in results],
        password=options.password,
        min_pages=options.min_pages,
        jobs=jobs,
        scheduler=options.scheduler,
        ask_password=options.ask_password,
        replacing={result.path for result in results if result.is_known},
    )
    with closing(outcomes):
        for result, outcome in zip(results, outcomes, strict=True):
            result.contents = outcome.contents
            result.problem, result.skipped = outcome.problem, outcome.skipped
            if result.contents:
                unlocking = replace(options, typed_passwords=outcome.passwords)
                add_pdf_attachments(result.contents, whole_document, result.path, unlocking)
            yield result


def _read_small(
    results: list[FileResult], options: ReadOptions, company: Company, jobs: int
) -> Generator[FileResult, None, None]:
    def asked() -> Iterator[_Asked]:
        for (given, is_named), alike in groupby(results, lambda r: (r.options or options, r.named)):
            own = _options_for(given, is_named, company, jobs).for_another_process()
            yield from (_Asked(str(result.path), result.size, own) for result in alike)

    with closing(read_ahead(_read_asked, asked(), lambda file: file.size, jobs)) as outcomes:
        for result, outcome in zip(results, outcomes, strict=True):
            result.contents, result.problem = outcome
            yield result


def _read_asked(file: _Asked) -> tuple[FileContents | None, str]:
    contents, problem = _read(Path(file.path), file.options)
    if contents:
        contents.documents = list(contents.documents)  # a spool cannot leave its process
    return contents, problem


def _read_here(result: FileResult, options: ReadOptions, on_step: OnStep) -> None:
    options = replace(options, neighbours=result.neighbours)
    if result.size > _LARGE_BYTES:
        options = replace(options, on_bytes_read=partial(_report_bytes, result, on_step))
    result.contents, result.problem = _read(result.path, options)


def _read(path: Path, options: ReadOptions) -> tuple[FileContents | None, str]:
    """Its contents, or else the problem."""
    try:
        return read_file(path, options), ""
    except TartuiError as error:
        return None, str(error)
    except OSError as error:
        return None, cause_of(error)


def _report_bytes(result: FileResult, on_step: OnStep, done: int) -> None:
    step = f"Reading {one_line(result.path.name)}, MB"
    on_step(step, done // _MEGABYTE, result.size // _MEGABYTE)
