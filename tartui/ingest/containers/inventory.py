"""Every file that lies inside a file, at any depth, whether or not it became a document."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from tartui.ingest.archive import MAX_DEPTH, Allowance
from tartui.ingest.containers.held import Held
from tartui.ingest.containers.opening import held_in
from tartui.ingest.guard.pool import guarded
from tartui.ingest.recognition import OFFICE, Format, container_format
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions

# 7-Zip, RAR, gzip, bzip2, xz, Zstandard and cabinet files.
_CLOSED_STARTS = (
    b"7z\xbc\xaf", b"Rar!", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"MSCF",
)  # fmt: skip
_CLOSED_SUFFIXES = (".tar", ".iso", ".dmg", ".one", ".p7m", ".pgp", ".gpg", ".mht", ".mhtml")


def hashes_inside(name: str, content: bytes) -> set[str]:
    """Raises TartuiError if something in it may hold files and cannot be opened."""
    try:
        return set(_hashes(Held(name, content), Allowance(len(content)), 0))
    except OSError as error:
        raise TartuiError(cause_of(error)) from error


def _hashes(held: Held, allowance: Allowance, depth: int) -> Iterator[str]:
    if held.problem or depth > MAX_DEPTH:
        raise TartuiError(held.problem or "nested too deeply")
    content = held.data()
    if content.startswith(_CLOSED_STARTS) and not held.name.lower().endswith((".emz", ".wmz")):
        raise TartuiError("a kind of archive that tartui does not open")
    if PurePosixPath(held.name).suffix.lower() in _CLOSED_SUFFIXES:
        raise TartuiError("a kind of container that tartui does not open")
    if content.startswith(b"%PDF") and b"/EmbeddedFile" in content:
        raise TartuiError("a PDF with embedded files")
    with held.on_disk() as path:
        for inner in _contents(path, content.startswith(b"PK\x03\x04"), allowance):
            yield from _hashes(inner, allowance, depth + 1)
            yield inner.digest()


def _contents(path: Path, is_packed: bool, allowance: Allowance) -> Iterator[Held]:
    from tartui.ingest.office.reading import office_text

    found = container_format(path)
    if found in OFFICE:
        yield from guarded.run("Office", office_text, (path.absolute(), found), beats=True).embedded
    elif found is not None and not is_packed:
        yield from held_in(path, found, ReadOptions(), allowance, bool)
    if is_packed:  # also an Office file, for its pictures
        for held in held_in(path, Format.ZIP, ReadOptions(), allowance, bool):
            is_object = found in OFFICE and held.name.endswith(".bin")  # unwrapped above
            yield from () if is_object else (held,)
