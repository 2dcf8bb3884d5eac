"""Opening an attachment, or any other native, in the program that the system has for it."""

import io
import sys
import zipfile
from contextlib import suppress
from pathlib import Path, PurePath

from tartui.ingest.containers.natives import NativeFile, native_files
from tartui.ingest.ocr.pictures import PICTURE_START, picture_suffix
from tartui.ingest.scratch import Scratch
from tartui.model.errors import TartuiError, cause_of
from tartui.model.scans import EMBEDDED_SCANS, SCANNED_PAGES
from tartui.store.custody.places import holdings_of
from tartui.store.documents.scans import scan_at
from tartui.store.project import Project
from tartui.workspace import viewer
from tartui.workspace.workspace import Workspace

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Only these are opened, if they start as such files do. Web pages and SVG can hold scripts.
_STARTS = {
    ".pdf": (b"%PDF-",),
    ".png": (b"\x89PNG",),
    ".gif": (b"GIF8",),
    ".bmp": (b"BM",),
    ".webp": (b"RIFF",),
    ".rtf": (b"{\\rtf",),
    **dict.fromkeys([".jpg", ".jpeg"], (b"\xff\xd8\xff",)),
    **dict.fromkeys([".tif", ".tiff"], (b"II*\0", b"MM\0*")),
    **dict.fromkeys([".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp"], (_ZIP,)),
    ".doc": (_COMPOUND, b"{\\rtf"),
    **dict.fromkeys([".xls", ".ppt", ".msg"], (_COMPOUND,)),
}
_TEXTS = (".txt", ".csv", ".tsv", ".eml")
# Some desktops choose a program by the content.
_SCRIPT_STARTS = (b"#!", b"[desktop entry", b"[internetshortcut", b"<")
_INSTALLER = bytes.fromhex("84100c0000000000c000000000000046")  # the class id of an .msi file
_MACROS = "_VBA_PROJECT".encode("utf-16-le")
_FROM_ELSEWHERE = "[ZoneTransfer]\r\nZoneId=3\r\n"  # Office then opens it in Protected View
_folders: list[Scratch] = []  # they are removed when the program ends


def show_native(workspace: Workspace, row: int) -> str:
    """Starts its program without waiting for it, and returns what to tell the user."""
    project = workspace.project
    workspace.jobs.submit("Opening the file", lambda: _open(project, row))
    return f"Opening {project.heading(row)[:60]}"


def open_native(workspace: Workspace, id: str) -> Path:
    """Returns the temporary copy, which lasts until this process ends."""
    return _open(workspace.project, workspace.project.require_row(id))


def _open(project: Project, row: int) -> Path:
    details = project.document(row).details
    is_scan = SCANNED_PAGES in details and EMBEDDED_SCANS not in details
    native = _scan_of(project, row) if is_scan else _native_of(project, row)
    name = harmless_name(native)
    try:
        _folders.append(Scratch())
        (path := _folders[-1].path / name).write_bytes(native.content)
        if sys.platform == "win32":
            with suppress(OSError):  # only NTFS has such streams
                Path(f"{path}:Zone.Identifier").write_text(_FROM_ELSEWHERE, newline="")
        path.chmod(0o400)
    except OSError as error:
        raise TartuiError(f"no temporary copy can be written: {cause_of(error)}") from error
    viewer.open_file(path)
    return path


def _scan_of(project: Project, row: int) -> NativeFile:
    """Wherever OCR would find it. Its bytes name it, as scanners and senders name files anyhow."""
    from tartui.ingest.ocr.originals import originals

    [(_, _, content)] = originals(project, scan_at(project.database, row))
    if isinstance(content, TartuiError):
        raise content
    suffix = picture_suffix(content) if PICTURE_START.match(content) else ".pdf"
    return NativeFile(f"scan{suffix}", content)


def _native_of(project: Project, row: int) -> NativeFile:
    """From the first of its places that still has it unchanged."""
    holdings = holdings_of(project.database, [row])[row]
    problem = TartuiError("the project does not know its original. Add its file again")
    for holding in (each for each in holdings if each.digest):
        [(_, native)] = native_files([(holding.path, holding.digest)])
        if not isinstance(native, TartuiError):
            return native
        problem = native
    raise problem


def harmless_name(native: NativeFile) -> str:
    """Raises TartuiError unless both its name and its content are those of a mere document."""
    name, content = PurePath(native.name), native.content
    by_content = (
        suffix for suffix in (".pdf", ".png", ".jpg") if content.startswith(_STARTS[suffix])
    )
    suffix = name.suffix.lower() or next(by_content, "")
    if suffix in _TEXTS:
        why = "" if _is_plain_text(content) else "it holds more than plain text"
    elif suffix not in _STARTS:
        why = "only documents, pictures and mails are, as other types may run code"
    elif not content.startswith(_STARTS[suffix]):
        why = "its content is not what its name says"
    else:
        why = "it holds a program or macros" if _holds_code(content) else ""
    if why:
        raise TartuiError(f"{native.name} is not opened: {why}")
    return name.stem + suffix


def _is_plain_text(content: bytes) -> bool:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = content[:4096].decode("utf-16", "ignore").encode()
    start = content[:4096].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return (
        b"\0" not in start
        and not start.startswith(_SCRIPT_STARTS)
        and _SCRIPT_STARTS[1] not in start
    )


def _holds_code(content: bytes) -> bool:
    if content.startswith(_COMPOUND):
        return _INSTALLER in content or _MACROS in content
    if not content.startswith(_ZIP):
        return False
    try:
        names = [name.lower() for name in zipfile.ZipFile(io.BytesIO(content)).namelist()]
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True
    is_office = "[content_types].xml" in names or "mimetype" in names
    return not is_office or any(
        name.endswith(("vbaproject.bin", ".class"))
        or name.startswith(("basic/", "scripts/", "xl/macrosheets/"))
        for name in names
    )
