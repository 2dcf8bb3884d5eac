"""Showing a PDF or a picture in the system's own viewer, and a link in its browser."""

import os
import subprocess
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

from tartui.ingest.full_texts.locating import locate
from tartui.model.errors import TartuiError
from tartui.store.full_texts import attached_to, load_pdf
from tartui.store.pages import find_pdf, page_source
from tartui.workspace.workspace import Workspace

NO_PAGE = "This document is not a page of a PDF"
_unpacked: list[object] = []  # a viewer needs these temporary files until the program ends
_FOR_TERMINALS = ("www-browser", "links", "elinks", "lynx", "w3m")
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
    if not (pdf := load_pdf(workspace.project.database, digest)):
        raise TartuiError("Another file has taken that PDF's place")

    def show() -> None:
        file = locate(workspace.project, pdf)
        if file.packed:
            _unpacked.append(file)
        open_file(file.path)

    workspace.jobs.submit("Opening the PDF", show)
    return f"Opening {pdf.name}"


def open_file(path: Path) -> None:
    place = str(path.resolve())  # an absolute path cannot pass for an option
    if sys.platform == "win32":
        with suppress(OSError):
            return os.startfile(place)
    elif _starts(["open" if sys.platform == "darwin" else "xdg-open", place]):
        return
    raise TartuiError(f"no viewer starts here. The file is {place}")


def open_link(link: str) -> None:
    try:
        browser = webbrowser.get()
    except webbrowser.Error:
        browser = None
    if type(browser) is webbrowser.GenericBrowser:  # `open` would lend it the screen, and wait
        command = [browser.name, *(word.replace("%s", link) for word in browser.args)]
        opened = Path(browser.name).name not in _FOR_TERMINALS and _starts(command)
    else:
        opened = webbrowser.open(link)
    if not opened:
        raise TartuiError(f"no browser starts here. The address is {link}")


def _starts(command: list[str]) -> bool:
    quiet = subprocess.DEVNULL
    try:
        program = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        return program.wait(_FAILS_WITHIN) == 0
    except subprocess.TimeoutExpired:
        return True
    except OSError:
        return False
