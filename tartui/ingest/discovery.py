"""From the paths that a user names to the files in them, in folders and archives too."""

import os
import re
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tartui.ingest.archive import MAX_DEPTH, Allowance, is_visible, unpack
from tartui.ingest.digests import BLOCK, file_digest
from tartui.ingest.file_result import HIDDEN, OWN_OUTPUT, FileResult, Packed
from tartui.ingest.load_files.claims import claimed_files
from tartui.ingest.load_files.layout import load_file_at
from tartui.ingest.load_files.neighbours import Neighbours, PackedNeighbours
from tartui.ingest.recognition import is_evidence, is_own_output, is_readable, is_zip
from tartui.ingest.scratch import Scratch
from tartui.ingest.tables.choice import company_of
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import Company
from tartui.model.text import one_line
from tartui.model.watching import OnStep, unwatched
from tartui.store.places import place_in, place_of

_LINK = "skipped: a link to a folder (name it to add it)"
_OTHER_KIND = "skipped: not of a kind that tartui reads"
_COMPANION = re.compile(
    r"(\w+_)?(log|readme|licen[cs]e|manifest)\.(txt|md|csv|html)", re.IGNORECASE
)
_EXPORTS = (".ris", ".bib", ".nbib", ".enw", ".csv", ".xml")
MAX_BYTES = 4 * 1024**3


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
                start = file.read(BLOCK)
                if not (with_own or result.named) and is_own_output(start):
                    result.skipped = OWN_OUTPUT
                else:
                    result.digest = file_digest(file, start)
    except OSError as error:
        result.was_met = os.path.lexists(result.path)
        result.problem = cause_of(error)
