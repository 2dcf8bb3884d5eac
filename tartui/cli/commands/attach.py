"""`tartui attach`: the full texts of a project's records."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import ask_password, print_json, step_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

_NEXT = "Settle each with `tartui attach PROJECT PDF --to ID`, or press a at the full-text stage."


def attach(
    project: options.ProjectArgument,
    pdfs: Annotated[
        list[Path] | None, Argument(metavar="PDF", help="PDFs, or folders or ZIP files of them.")
    ] = None,
    to: Annotated[
        str | None,
        Option(metavar="ID", help="Attach the one PDF to this record, in place of any it has."),
    ] = None,
    detach: Annotated[
        list[str] | None, Option(metavar="ID", help="Take this record's PDF off it. Repeatable.")
    ] = None,
    missing: Annotated[
        Path | None,
        Option(metavar="FILE", help="List the passed records without a PDF: .csv, .xlsx or .ris."),
    ] = None,
    password: Annotated[
        str | None, Option(envvar=options.PASSWORD_VARIABLE, help="For locked PDFs.")
    ] = None,
    topic: options.Topic = "default",
    reviewer: Annotated[str, Option(help="Whose name goes into the audit log.")] = "",
    no_ocr: options.NoOcr = False,
    ocr_language: options.OcrLanguage = None,
    jobs: options.Jobs = None,
    json: options.Json = False,
) -> None:
    """Match full-text PDFs to their records, by DOI or else by title.

    It lists the unsure and the unmatched for you to settle. Without a PDF, it lists those that
    still wait. Attached PDFs are no new records, and it is safe to repeat.
    """
    from tartui.workspace.systematic.attaching import FullTexts, account_lines, account_summary
    from tartui.workspace.workspace import Workspace

    # A folder of articles must not stop at a question.
    reading = ReadOptions(password=password, ask_password=ask_password if to else None)
    reading = replace(reading, ocr=not no_ocr, ocr_language=ocr_language)
    with Workspace.open(project) as workspace, step_bar("Attaching") as on_step:
        full_texts = FullTexts(workspace, topic, reviewer, reading, on_step, jobs)
        account = full_texts.attach(pdfs or (), to, detach or (), missing)
    if json:
        print_json(account)
    elif pdfs or not (detach or missing):
        for line in account_lines(account):
            print(clean(line), flush=True)
    tell(account_summary(account), *([f"Wrote {missing}"] if missing else []))
    if account["unsure"] or account["unmatched"]:
        tell(_NEXT)
    if any(Path(error["file"]) in (pdfs or ()) for error in account["errors"]):
        raise Exit(1)
