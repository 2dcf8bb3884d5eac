"""Showing a PDF in the system's own viewer."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tartui.ingest.full_texts.locating import locate
from tartui.model.errors import TartuiError
from tartui.store.full_texts import attached_to, load_pdf
from tartui.store.pages import find_pdf, page_source
from tartui.workspace.workspace import Workspace

NO_PAGE = "This document is not a page of a PDF"
_unpacked: list[object] = []  # a viewer needs these temporary files until the program ends
_FAILS_WITHIN = 1.5  # seconds; some openers run for as long as the viewer does


def show_in_viewer(workspace: Workspace, row: int) -> str:
    """Starts the viewer without waiting for it, and returns what to tell the user."""
    project = workspace.project
    if not (page := project.document(row).page):
        raise TartuiError(NO_PAGE)
    source = page_source(project, row)
    workspace.jobs.submit("Opening the PDF", lambda: open_file(find_pdf(project, source)))
    return f"Go to page {page} of {source.file}"


def show_full_text(workspace: Workspace, row: int) -> str:
    if not (digests := attached_to(workspace.project.database, row)):
        raise TartuiError("This record has no PDF")
    return show_pdf(workspace, digests[-1])


def show_pdf(workspace: Workspace, digest: str) -> str:
    """One that was offered as a full text, whether or not it is attached."""
    pdf = load_pdf(workspace.project.database, digest)
    assert pdf

    def show() -> None:
        file = locate(workspace.project, pdf)
        if file.packed:
            _unpacked.append(file)
        open_file(file.path)

    workspace.jobs.submit("Opening the PDF", show)
    return f"Opening {pdf.name}"


def open_file(path: Path) -> None:
    place, failed = str(path.resolve()), False  # an absolute path cannot pass for an option
    try:
        if sys.platform == "win32":
            os.startfile(place)
        else:
            quiet = subprocess.DEVNULL
            opener = subprocess.Popen(
                ["open" if sys.platform == "darwin" else "xdg-open", place],
                stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True,
            )  # fmt: skip
            with suppress(subprocess.TimeoutExpired):
                failed = opener.wait(_FAILS_WITHIN) != 0
    except OSError:
        failed = True
    if failed:
        raise TartuiError(f"no viewer starts here. The file is {place}")
