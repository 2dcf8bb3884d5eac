"""Inputs that are URLs, or lists of them, as files beside the project."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tartui.ingest.download import download_all, is_url, listed_urls
from tartui.ingest.files import FileResult, OnStage, find_files


def find_inputs(project: Path, inputs: Sequence[Path | str], on_stage: OnStage) -> list[FileResult]:
    """Like `find_files`. A URL from a list may fail, as a file in a folder may."""
    paths, typed, listed = [], [], []
    for given in inputs:
        if isinstance(given, str) and is_url(given):
            typed.append(given)
        elif urls := listed_urls(Path(given)):
            listed += urls
        else:
            paths.append(Path(given))
    found = find_files(paths, on_stage)
    folder = project.with_name(project.name + ".downloads")
    for urls, named in ((typed, True), (listed, False)):
        downloads = download_all(urls, folder, partial(on_stage, "Downloading")) if urls else []
        for download in downloads:
            result = FileResult(folder, named, problem=download.problem)
            if download.path:
                (result,) = find_files([download.path])
            result.named, result.url = named, download.url
            found.append(result)
    return found
