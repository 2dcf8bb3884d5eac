"""Inputs that are URLs, or lists of them, as files beside the project."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tartui.ingest.discovery import find_files
from tartui.ingest.file_result import FileResult
from tartui.ingest.text.encodings import decode
from tartui.model.errors import TartuiError
from tartui.model.text import is_url
from tartui.model.watching import OnStep

_LIST_SUFFIXES = {".txt", ".csv", ".tsv", ".urls", ".list", ""}
_LIST_BYTES = 10_000_000


def listed_urls(path: Path) -> list[str] | None:
    """The lines of a file that is a list of URLs; None for any other file.

    Blank lines, # comments and a heading are passed over. A mistyped line stays, to be reported.
    A table with further columns holds records, whose links nobody asked to have followed.
    """
    try:
        if path.suffix.lower() not in _LIST_SUFFIXES or not path.is_file():
            return None
        text = decode(path) if path.stat().st_size < _LIST_BYTES else ""
    except (TartuiError, OSError):
        return None
    cells = (line.strip().rstrip(",;").strip('"') for line in text.splitlines())
    lines = [cell for cell in cells if cell and not cell.startswith("#")]
    if lines and "/" not in lines[0] and re.search("[,;\t|]", lines.pop(0)):
        return None
    links = [url for url in filter(is_url, lines) if " " not in url or url.lower().endswith(".pdf")]
    return lines if 2 * len(links) > len(lines) and "\t" not in "".join(lines) else None


def find_inputs(project: Path, inputs: Sequence[Path | str], on_step: OnStep) -> list[FileResult]:
    """Like `find_files`. A URL from a list may fail, as a file in a folder may."""
    paths, typed, listed = [], [], []
    for given in inputs:
        if isinstance(given, str) and is_url(given):
            typed.append(given)
        elif urls := listed_urls(Path(given)):
            listed += urls
        else:
            paths.append(Path(given))
    found = find_files(paths, on_step, with_hidden=True)
    if not (typed or listed):
        return found
    from tartui.web.download import download_all

    folder = project.with_name(project.name + ".downloads")
    for urls, named in ((typed, True), (listed, False)):
        downloads = download_all(urls, folder, partial(on_step, "Downloading")) if urls else []
        for download in downloads:
            failure = FileResult(folder, named, problem=download.problem)
            for result in find_files([download.path]) if download.path else [failure]:
                result.named, result.url = named and not result.packed, download.url
                found.append(result)
    return found
