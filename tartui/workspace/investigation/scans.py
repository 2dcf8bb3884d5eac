"""OCR of a project's scans: after files are added, and whenever a user asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tartui.ingest.file_result import ALREADY_ADDED, FileResult
from tartui.ingest.ocr.account import OcrAccount
from tartui.ingest.ocr.languages import is_off, require_ocr, why_no_ocr
from tartui.ingest.ocr.pool import OcrUnusable
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.watching import OnStep, unwatched
from tartui.store.documents.scans import StoredScan, possible_scans, scans_read, waiting_scans
from tartui.store.lock import turn_to_add
from tartui.store.project import Project
from tartui.store.project_path import project_path
from tartui.workspace.investigation.ocr_languages import AskToFetch, fetch_if_agreed

if TYPE_CHECKING:  # adding files needs no review
    from tartui.workspace.workspace import Workspace

__all__ = ["OcrAccount", "count_waiting", "prepared_for_ocr", "read_added_scans", "read_scans"]


def read_scans(
    path: Path,
    options: ReadOptions,
    again: bool = False,
    on_step: OnStep = unwatched,
    jobs: int = 1,
    ask: AskToFetch | None = None,
) -> OcrAccount:
    """All that wait, attached full texts too. `again` adds those that OCR has read before."""
    from tartui.review.systematic.scanned_pdfs import finish_full_texts

    with Project(project_path(path)) as project:
        fetch_if_agreed(options.ocr_language, ask, on_step)
        require_ocr(options)
        database = project.database
        with turn_to_add(project, partial(on_step, "Waiting for an import", 0, 1)):
            scans = possible_scans(database) | waiting_scans(database)
            scans |= scans_read(database) if again else {}
            accounts = _update(project, scans, options, on_step, jobs)
            of_pdfs = finish_full_texts(project, options, again, on_step, jobs)
        return OcrAccount.total([*accounts.values(), of_pdfs])


def count_waiting(workspace: "Workspace") -> int:
    return len(waiting_scans(workspace.project.database))


def read_added_scans(
    path: Path,
    files: Sequence[FileResult],
    options: ReadOptions,
    on_step: OnStep,
    jobs: int,
    ask: AskToFetch | None,
) -> OcrAccount:
    """Those of these files, also if they were added before. Each file's account is told."""
    with Project(path) as project:
        if not (waiting := waiting_scans(project.database)):
            return OcrAccount()
        by_digest = {file.digest: file for file in reversed(files) if file.digest}
        sources = project.sources.all().items()
        given = {n: by_digest[each.digest] for n, each in sources if each.digest in by_digest}
        scans = {row: scan for row, scan in waiting.items() if scan.source in given}
        accounts: dict[int, OcrAccount] = {}
        if not any(given[scan.source].contents for scan in scans.values()):
            ask = None  # it was asked when these files came
        if not (cause := _obstacle(options, ask, on_step)):
            try:
                with turn_to_add(project, partial(on_step, "Waiting for another import", 0, 1)):
                    accounts = _update(project, scans, options, on_step, jobs)
            except OcrUnusable as error:  # the files are in, and their account must be given
                cause = str(error)
        for scan in scans.values() if cause else ():
            accounts.setdefault(scan.source, OcrAccount()).left[scan.id] = cause
    for number, account in accounts.items():
        _note(given[number], account)
    return OcrAccount.total(accounts.values())


def prepared_for_ocr(options: ReadOptions) -> ReadOptions:
    """A wrong language is refused before anything is added. Typed passwords are remembered, as
    OCR opens a locked PDF once more."""
    if options.ocr_language:
        require_ocr(options)
    if not (ask := options.ask_password):
        return options
    typed: list[str] = []

    def ask_and_keep(path: Path, was_wrong: bool) -> str | None:
        if answer := ask(path, was_wrong):
            typed.append(answer)
        return answer

    return replace(options, ask_password=ask_and_keep, typed_passwords=typed)


def _obstacle(options: ReadOptions, ask: AskToFetch | None, on_step: OnStep) -> str:
    try:
        fetch_if_agreed(options.ocr_language, None if is_off(options) else ask, on_step)
    except TartuiError as error:
        return str(error)
    return why_no_ocr(options)


def _update(
    project: Project,
    scans: Mapping[int, StoredScan],
    options: ReadOptions,
    on_step: OnStep,
    jobs: int,
) -> dict[int, OcrAccount]:
    from tartui.duplicates.detect import find_duplicates
    from tartui.ingest.ocr.page_reader import PageReader
    from tartui.ingest.ocr.updating import ScanUpdate

    if not scans:
        return {}
    reader = PageReader(project.cache_folder, options, jobs)
    accounts = ScanUpdate(project, reader, options, on_step).run(scans)
    if any(account.read for account in accounts.values()):
        find_duplicates(project, partial(on_step, "Finding duplicates"))
    return accounts


def _note(file: FileResult, account: OcrAccount) -> None:
    if file.contents and file.counts:
        file.contents.notes += account.remarks()
        file.counts.without_text = max(file.counts.without_text - account.gained, 0)
    elif account.read and file.skipped == ALREADY_ADDED:
        file.skipped += f"; {account.summary()}"
