"""ZIP files, which workbooks, Word files and ASReview projects are, opened within limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tartui.errors import TartuiError

MAX_EXPANDED_BYTES = 4 * 1024**3
MAX_EXPANSION = 200  # text packs some 5 times, a repetitive sheet up to 50
MAX_MEMBERS = 10_000
_ALWAYS_ALLOWED_BYTES = 50 * 1024**2
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """The limits go by the sizes that it states. Read members in pieces or by `member_bytes`."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            allowed = max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * path.stat().st_size)
            if size > min(allowed, MAX_EXPANDED_BYTES):
                raise TartuiError(
                    f"would unpack to {size / 1024**2:,.0f} MB, over the limit of "
                    f"{MAX_EXPANSION} times its size or {MAX_EXPANDED_BYTES // 1024**3} GB"
                )
            if len(members) > MAX_MEMBERS:
                raise TartuiError(
                    f"holds {len(members):,} files, over the limit of {MAX_MEMBERS:,}"
                )
            if any(member.flag_bits & 1 for member in members):
                raise TartuiError("locked with a password. Save it without one")
            # `zipfile` would unpack the other methods whole, whatever size is stated.
            if any(member.compress_type not in _METHODS for member in members):
                raise TartuiError("packed by an unusual method. Save it again as a plain ZIP")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise TartuiError("damaged or cut short") from error


def member_bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    """`ZipFile.read` unpacks up to a gigabyte before it looks at the stated size."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)
