"""`tartui ocr`: text for the scans that a project holds."""

from typing import Annotated

from typer import Exit, Option

from tartui.cli import options
from tartui.cli.terminal import print_json, tell
from tartui.model.read_options import ReadOptions


def ocr(
    project: options.ProjectArgument,
    ocr_language: options.OcrLanguage = None,
    again: Annotated[
        bool, Option("--again", help="Also read those that OCR has read, as in another language.")
    ] = False,
    password: Annotated[
        str | None, Option(envvar=options.PASSWORD_VARIABLE, help="For locked PDFs.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Read the project's scanned pages and pictures that have no text yet.

    They keep their ids and labels. It needs the extra `ocr` and the files that were added, and
    goes on where it was interrupted.
    """
    from tartui.cli.importing import resumable
    from tartui.parallel import JOBS
    from tartui.workspace.investigation.scans import read_scans

    reading = ReadOptions(password=password, ocr_language=ocr_language, scheduler=scheduler)
    with resumable() as on_step:
        account = read_scans(project, reading, again, on_step, jobs or JOBS)
    if json:
        print_json(account.describe())
    tell(account.summary())
    if account.left:
        raise Exit(1)
