"""Reading the files that were found, here or in other processes."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tartui.ingest.containers.readers import add_pdf_attachments
from tartui.ingest.contents import FileContents, is_pdf
from tartui.ingest.file_result import FileResult
from tartui.ingest.formats import read_file, whole_document
from tartui.ingest.guard.ahead import read_ahead
from tartui.ingest.tables.choice import company_of
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import Company, ReadOptions
from tartui.model.text import one_line
from tartui.model.watching import OnStep, unwatched

_MEGABYTE = 1024**2
_LARGE_BYTES = 10 * _MEGABYTE  # such a file takes long enough to show its own progress


class _Asked(NamedTuple):
    """A file that another process may read."""

    path: str
    size: int
    options: ReadOptions


def read_files(results: Sequence[FileResult], options: ReadOptions) -> None:
    """Fill in the contents or a problem for each pending file."""
    list(read_in_turn(results, options, jobs=1))


def read_in_turn(
    results: Sequence[FileResult], options: ReadOptions, jobs: int, on_step: OnStep = unwatched
) -> Generator[FileResult, None, None]:
    """Each pending file once it has been read, so that the caller can store and forget it."""
    pending = [result for result in results if result.pending]
    company = company_of(r.path for r in results if r.is_input)
    pdfs = dict.fromkeys(result for result in pending if is_pdf(result.path))
    small = dict.fromkeys(r for r in pending if r not in pdfs and _is_small_document(r, company))
    with (
        closing(_read_pdfs(list(pdfs), options, jobs)) as read_pdfs,
        closing(_read_small(list(small), options, company, jobs)) as read_small,
    ):
        for done, result in enumerate(pending):
            on_step("Reading", done, len(pending))
            skipped = result.skipped  # since, as another import has added it
            if result in pdfs or result in small:
                next(read_pdfs if result in pdfs else read_small)
            elif not skipped:
                own = _options_for(result.options or options, result.named, company, jobs)
                _read_here(result, own, on_step)
            if skipped:
                result.contents, result.problem, result.skipped = None, "", skipped
            else:
                yield result


def _is_small_document(result: FileResult, company: Company) -> bool:
    among_documents = company in (Company.MAIL, Company.DOCUMENTS)
    return among_documents and result.size <= _LARGE_BYTES and not result.neighbours


def _options_for(given: ReadOptions, is_named: bool, company: Company, jobs: int) -> ReadOptions:
    return replace(given, company=given.company if is_named else company, jobs=jobs)


def _read_pdfs(
    results: list[FileResult], options: ReadOptions, jobs: int
) -> Generator[FileResult, None, None]:
    from tartui.ingest.pdf.pool import read_pdfs

    outcomes = read_pdfs(
        [result.path for result in results],
        password=options.password,
        min_pages=options.min_pages,
        jobs=jobs,
        scheduler=options.scheduler,
        ask_password=options.ask_password,
        replacing={result.path for result in results if result.is_known},
    )
    with closing(outcomes):
        for result, outcome in zip(results, outcomes, strict=True):
            result.contents = outcome.contents
            result.problem, result.skipped = outcome.problem, outcome.skipped
            if result.contents:
                unlocking = replace(options, typed_passwords=outcome.passwords)
                add_pdf_attachments(result.contents, whole_document, result.path, unlocking)
            yield result


def _read_small(
    results: list[FileResult], options: ReadOptions, company: Company, jobs: int
) -> Generator[FileResult, None, None]:
    def asked() -> Iterator[_Asked]:
        for (given, is_named), alike in groupby(results, lambda r: (r.options or options, r.named)):
            own = _options_for(given, is_named, company, jobs).for_another_process()
            yield from (_Asked(str(result.path), result.size, own) for result in alike)

    with closing(read_ahead(_read_asked, asked(), lambda file: file.size, jobs)) as outcomes:
        for result, outcome in zip(results, outcomes, strict=True):
            result.contents, result.problem = outcome
            yield result


def _read_asked(file: _Asked) -> tuple[FileContents | None, str]:
    contents, problem = _read(Path(file.path), file.options)
    if contents:
        contents.documents = list(contents.documents)  # a spool cannot leave its process
    return contents, problem


def _read_here(result: FileResult, options: ReadOptions, on_step: OnStep) -> None:
    options = replace(options, neighbours=result.neighbours)
    if result.size > _LARGE_BYTES:
        options = replace(options, on_bytes_read=partial(_report_bytes, result, on_step))
    result.contents, result.problem = _read(result.path, options)


def _read(path: Path, options: ReadOptions) -> tuple[FileContents | None, str]:
    """Its contents, or else the problem."""
    try:
        return read_file(path, options), ""
    except TartuiError as error:
        return None, str(error)
    except OSError as error:
        return None, cause_of(error)


def _report_bytes(result: FileResult, on_step: OnStep, done: int) -> None:
    step = f"Reading {one_line(result.path.name)}, MB"
    on_step(step, done // _MEGABYTE, result.size // _MEGABYTE)
