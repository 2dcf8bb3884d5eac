"""`tartui validate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tartui.cli import options
from tartui.cli.opening import open_project
from tartui.cli.process import collect_often
from tartui.cli.terminal import console, interactive, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted
from tartui.validate.design import (
    ELUSION_SAMPLE,
    READ_SAMPLE,
    UNREAD_SAMPLE,
    VALIDATOR,
    Method,
    Request,
)

if TYPE_CHECKING:
    from tartui.validate.validation import Validation


def _drawing(meaning: str, least: int | None = None, metavar: str | None = None) -> Any:
    return Option(help=meaning, min=least, metavar=metavar)


@options.reads_files
def validate(
    reading: ReadOptions,
    project: options.ProjectArgument,
    test: Annotated[
        Method | None, _drawing("Which test; else confusion, as elusion tends to flatter.")
    ] = None,
    of: Annotated[
        str | None, _drawing("Test this reviewer's labels, not the team's.", metavar="REVIEWER")
    ] = None,
    against: Annotated[
        str | None,
        _drawing(
            "Compare with a reviewer, a topic, a project or a labelled file.", metavar="OTHER"
        ),
    ] = None,
    sample: Annotated[
        int | None, _drawing(f"Documents from each labelled stratum; else {READ_SAMPLE}.", 1)
    ] = None,
    unread: Annotated[
        int | None,
        _drawing(f"Unread documents; else {UNREAD_SAMPLE}, or {ELUSION_SAMPLE} for elusion.", 1),
    ] = None,
    seed: Annotated[
        int | None, _drawing("Decides the sample; else a random one, which is recorded.", 0)
    ] = None,
    new: Annotated[bool, Option("--new", help="Draw another; the last is kept.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the sample as a blind sheet to fill in.")
    ] = None,
    answers: Annotated[Path | None, Option(help="Take the answers in such a sheet.")] = None,
    reviewer: Annotated[str, Option(help="The validator's name.")] = VALIDATOR,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Estimate a review's recall and precision from a blind sample."""
    request = Request(test, of, against, sample, unread, seed, new, bool(answers), reading)
    with open_project(project) as opened:
        with progress_bar("Preparing the sample"):
            from tartui.validate.results import describe
            from tartui.validate.sheet import check_sheet, read_sheet, write_sheet
            from tartui.validate.validation import open_validation

            if output:
                check_sheet(opened, output)  # before the draw, as every sample stays on record
            validation = open_validation(opened, request, topic, reviewer, tell)
        if answers:
            taken = read_sheet(validation, answers, reading, tell)
            tell(f"Took {counted(taken, 'answer')} from {answers}")
        if output and validation.waiting:
            written = write_sheet(validation, output)
            tell(
                f"Wrote {counted(written, 'document')} to {output}. Put yes, no or unsure under "
                f"'label', then use --answers {output}"
            )
        elif output:
            tell(f"The sample is finished, so {output} was not written. --new draws another")
        elif validation.waiting and not (json or answers):
            _open_screen(validation)
        described = describe(validation)
    if json:
        print_json(described)
    else:
        _print(described)


def _open_screen(validation: "Validation") -> None:
    if not interactive():
        tell("Answering needs a terminal, or a sheet: see --output")
        return
    from tartui.ui.app import TartuiApp
    from tartui.ui.screens.team.blind import BlindScreen
    from tartui.workspace.workspace import Workspace

    outdated = "The review has changed since this sample was drawn. --new draws another."
    workspace = Workspace(validation.project)
    workspace.open_review(validation.topic.name, validation.validator)
    app = TartuiApp(
        workspace, [outdated] if validation.outdated() else [], first=BlindScreen(validation)
    )
    collect_often()
    app.open()
    if app.return_code:
        raise SystemExit(app.return_code)


def _print(described: dict[str, Any]) -> None:
    from tartui.output.tables import plain_table
    from tartui.validate import wording as text

    out = console()
    out.print(text.headline(described), "", sep="\n")
    if described["outdated"]:
        out.print(f"{text.OUTDATED} --new draws another.", "", sep="\n")
    if described["results"]:
        parts = [
            ("Sample", *text.strata_table(described), len(described["reviews"])),
            ("Weighted by stratum", *text.estimates_table(described), 1),
        ]
        for title, headings, rows, words in parts:
            if rows:
                table = plain_table(title, headings, words)
                for row in rows:
                    table.add_row(*row)
                out.print(table, "")
    out.print(*text.remarks(described), sep="\n")
