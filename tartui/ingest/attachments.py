"""The text of files that come inside a mail, or inside a ZIP file in one."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from tartui.errors import TartuiError
from tartui.ingest.archive import member_bytes, open_archive
from tartui.ingest.formats import ZIP, recognise
from tartui.ingest.reading import ReadOptions
from tartui.ingest.whole_text import whole_text
from tartui.text import one_line


def attached_files(
    name: str, content: bytes, options: ReadOptions, in_archive: bool = False
) -> Iterator[tuple[str, str | bytes | TartuiError]]:
    """Each file's name with its text, its bytes if it is a mail, or why it cannot be read."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".eml":
        yield name, content
        return
    with tempfile.TemporaryDirectory() as folder:
        # The sender chose the name, so no more of it than a plain suffix reaches the disk.
        path = Path(folder, "attachment" + suffix * (suffix[1:].isalnum() and len(suffix) < 10))
        path.write_bytes(content)
        options = replace(options, encoding=None, on_bytes_read=None)
        try:
            if recognise(path, options, as_text=True)[0] != ZIP:
                yield name, whole_text(path, options)
            elif in_archive:  # the limit on expansion would hold for each layer only
                raise TartuiError("an archive inside an archive")
            else:
                with open_archive(path) as archive:
                    for member in archive.infolist():
                        if not member.is_dir() and not member.filename.startswith("__MACOSX/"):
                            inner = f"{name}/{one_line(member.filename)}"
                            packed = member_bytes(archive, member.filename)
                            yield from attached_files(inner, packed, options, True)
        except TartuiError as error:
            yield name, error
