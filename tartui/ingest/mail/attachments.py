"""The text of files that come inside a mail, or inside a ZIP file in one."""

import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from tartui.ingest.archive import Member, unpack
from tartui.ingest.recognition import Format, recognise
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

# `whole_text` is handed in, because mail is among the formats that it reads.
WholeText = Callable[[Path, ReadOptions], str]
Content = str | bytes | TartuiError  # a file's text, its bytes if it is a mail, or why it has none


def attached_files(
    name: str, content: bytes, options: ReadOptions, whole_text: WholeText
) -> Iterator[tuple[str, Content]]:
    """The attachment with its name or, if it is an archive, each of its files."""
    options = replace(options, encoding=None, on_bytes_read=None)
    # The sender chose the name, so no more of it than a plain suffix reaches the disk.
    suffix = PurePosixPath(name).suffix
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"file{suffix}" if re.fullmatch(r"\.\w{1,8}", suffix) else "file")
        path.write_bytes(content)
        try:
            if (whole := _content(path, options, whole_text)) is not None:
                yield name, whole
                return
            for member in unpack(path, Path(folder)):
                yield f"{name}/{member.name}", _member_content(member, options, whole_text)
        except TartuiError as error:
            yield name, error


def _content(path: Path, options: ReadOptions, whole_text: WholeText) -> str | bytes | None:
    """None for an archive."""
    if path.suffix.lower() == ".eml":
        return path.read_bytes()
    if recognise(path, options, as_text=True)[0] is Format.ZIP:
        return None
    return whole_text(path, options)


def _member_content(member: Member, options: ReadOptions, whole_text: WholeText) -> Content:
    if member.problem:
        return TartuiError(member.problem)
    try:
        content = _content(member.path, options, whole_text)
    except TartuiError as error:
        return error
    # The limit on expansion would hold for each layer only.
    return TartuiError("an archive inside an archive") if content is None else content
