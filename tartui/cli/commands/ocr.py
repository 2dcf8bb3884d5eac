"""`tartui ocr`: text for the scans that a project holds."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import agrees, print_json, step_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions


def ocr(
    project: Annotated[Path | None, Argument(help="The project file, NAME.tartui.")] = None,
    get_language: Annotated[
        str | None,
        Option(
            metavar="CODE",
            help="Download a language, such as eng, from Tesseract's repository, or take it from a "
            "file or folder. Needs no project.",
        ),
    ] = None,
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
    from tartui.workspace.investigation.ocr_languages import get_languages
    from tartui.workspace.investigation.scans import read_scans

    if get_language is not None:
        with step_bar("Getting languages") as on_step:
            got = get_languages(get_language, on_step)
        tell(*(f"OCR now reads {code}: {file}" for code, file in got.items()))
        if project is None:
            if json:
                print_json({"languages": {code: str(file) for code, file in got.items()}})
            return
        if not (ocr_language or Path(get_language).expanduser().is_dir()):
            ocr_language = "+".join(got)
    if project is None:
        raise TartuiError("name a project, or a language with --get-language")
    reading = ReadOptions(password=password, ocr_language=ocr_language, scheduler=scheduler)
    with resumable() as on_step:
        account = read_scans(project, reading, again, on_step, jobs or JOBS, agrees)
    if json:
        print_json(account.describe())
    tell(account.summary())
    if account.left:
        raise Exit(1)
