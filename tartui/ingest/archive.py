"""ZIP files, which workbooks, Word files and ASReview projects are, opened within limits."""

import errno
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tartui.model.errors import DAMAGED, LOCKED, TartuiError, cause_of
from tartui.model.text import one_line

MAX_EXPANDED_BYTES = 4 * 1024**3
MAX_EXPANSION = 200  # text packs some 5 times, a repetitive sheet up to 50
MAX_DEPTH = 20  # of archives and mails inside each other
_ALWAYS_ALLOWED_MEMBERS = 10_000
_BYTES_A_MEMBER = 400  # a short mail takes more, and an empty file less
_ALWAYS_ALLOWED_BYTES = 50 * 1024**2
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_LOCKED, _IN_UTF8 = 0x1, 0x800  # among a member's flags
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LITTER = ("Thumbs.db", "desktop.ini", ".DS_Store", "")
_UNSAFE = re.compile(r'[<>:"|?*/\\]|^\.+$|^$')
_DEVICE = re.compile(r"(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
_NAME_BYTES = 200
_CODE_PAGES = ["utf-8", "cp850", "cp866", "gb18030", "big5", "cp932", "cp949"]


class Member(NamedTuple):
    """A file of an archive, with where it was unpacked or else why it was not."""

    name: str  # with its folders, for showing
    path: Path
    problem: str = ""


class Allowance:
    """What may still be unpacked from a file of some size, over all archives inside each other."""

    def __init__(self, size: int) -> None:
        self._bytes = min(max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * size), MAX_EXPANDED_BYTES)
        self._most_members = max(_ALWAYS_ALLOWED_MEMBERS, size // _BYTES_A_MEMBER)
        self._size = self._members = 0

    def spend(self, size: int, members: int) -> None:
        size, members = self._size + size, self._members + members
        if size > self._bytes:
            raise TartuiError(
                f"would unpack to {size / 1024**2:,.0f} MB, over the limit of "
                f"{MAX_EXPANSION} times its size or {MAX_EXPANDED_BYTES // 1024**3} GB"
            )
        if members > self._most_members:
            raise TartuiError(f"holds {members:,} files, over the limit of {self._most_members:,}")
        self._size, self._members = size, members


def is_no_litter(name: str) -> bool:
    """Whether a member is more than what a file manager leaves behind."""
    *folders, bare = name.split("/")
    return not ("__MACOSX" in folders or bare.startswith(("._", "~$")) or bare in _LITTER)


def is_visible(name: str) -> bool:
    return is_no_litter(name) and not name.rpartition("/")[2].startswith(".")


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """An archive that is one document. Read members in pieces or by `member_bytes`."""
    with _within_limits(path) as archive:
        for member in archive.infolist():
            _require_plain(member)
        yield archive


def member_names(path: Path) -> set[str]:
    with _within_limits(path) as archive:
        return set(archive.namelist())


def unpack(
    path: Path,
    folder: Path,
    allowance: Allowance | None = None,
    wanted: Callable[[str], bool] = is_visible,
) -> Iterator[Member]:
    """Each file of an archive, written under its bare name into a folder of its own in `folder`."""
    for number, (name, extract) in enumerate(packed_files(path, allowance)):
        if wanted(name):
            target = folder / str(number) / safe_name(name.rpartition("/")[2])
            yield Member(name, target, extract(target))


def packed_files(
    path: Path, allowance: Allowance | None = None
) -> Iterator[tuple[str, Callable[[Path], str]]]:
    """Each file's name, and a function that writes it to a path and returns any problem."""
    with _within_limits(path, allowance) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        for member, name in zip(members, _names(members), strict=True):
            yield name, partial(_extract, archive, member)


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> str:
    try:
        _require_plain(member)
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)
    except TartuiError as error:
        return str(error)
    except _DAMAGE:
        return DAMAGED
    except OSError as error:
        if error.errno in _NO_ROOM:  # which is no fault of the file, and must not be kept as one
            raise
        return cause_of(error)
    return ""


@contextmanager
def _within_limits(path: Path, allowance: Allowance | None = None) -> Iterator[zipfile.ZipFile]:
    """The limits go by the sizes that it states."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            (allowance or Allowance(path.stat().st_size)).spend(size, len(members))
            yield archive
    except _DAMAGE as error:
        raise TartuiError(DAMAGED) from error


def _require_plain(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & _LOCKED:
        raise TartuiError(LOCKED)
    # `zipfile` would unpack the other methods whole, whatever size is stated.
    if member.compress_type not in _METHODS:
        raise TartuiError("packed by an unusual method. Save it again as a plain ZIP")


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in the machine's code page, and macOS in UTF-8 without saying so."""
    import chardet  # slow to load

    unmarked = {
        member: member.filename.encode("cp437")
        for member in members
        if not member.flag_bits & _IN_UTF8 and member.filename == member.orig_filename
    }
    guess = chardet.detect(
        b"\n".join(unmarked.values()), include_encodings=_CODE_PAGES, no_match_encoding="cp850"
    )
    encoding = guess["encoding"] or "cp850"
    names = (
        unmarked[member].decode(encoding, "replace") if member in unmarked else member.filename
        for member in members
    )
    return [one_line(name).replace("\\", "/") for name in names]


def safe_name(name: str) -> str:
    """A name that every system takes for an ordinary file, with its suffix."""
    name = _UNSAFE.sub("_", name).encode()[-_NAME_BYTES:].decode(errors="ignore")
    return f"_{name}" if _DEVICE.match(name) else name


def member_bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    """`ZipFile.read` unpacks up to a gigabyte before it looks at the stated size."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)
