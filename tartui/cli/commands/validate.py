"""`tartui validate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.screen import open_screen
from tartui.cli.terminal import console, interactive, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.validate.design import (
    ELUSION_SAMPLE,
    READ_SAMPLE,
    UNREAD_SAMPLE,
    VALIDATOR,
    Method,
    Request,
)


@options.reads_files
def validate(
    reading: ReadOptions,
    project: options.ProjectArgument,
    test: Annotated[
        Method | None, Option(help="Which test; else confusion, as elusion tends to flatter.")
    ] = None,
    of: Annotated[
        str | None, Option(metavar="REVIEWER", help="Test this reviewer's labels, not the team's.")
    ] = None,
    against: Annotated[
        str | None,
        Option(
            metavar="OTHER", help="Compare with a reviewer, a topic, a project or a labelled file."
        ),
    ] = None,
    sample: Annotated[
        int | None,
        Option(
            min=1,
            help=f"Documents from each labelled stratum; else a quarter, up to {READ_SAMPLE}.",
        ),
    ] = None,
    unread: Annotated[
        int | None,
        Option(
            min=1,
            help=f"Unread documents; else a quarter, up to {UNREAD_SAMPLE}, or {ELUSION_SAMPLE} "
            "for elusion.",
        ),
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, help="Decides the sample; else a random one, which is recorded.")
    ] = None,
    new: Annotated[bool, Option("--new", help="Draw another; the last is kept.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what a new sample could show, and draw none.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the sample as a blind sheet to fill in.")
    ] = None,
    answers: Annotated[Path | None, Option(help="Take the answers in such a sheet.")] = None,
    reviewer: Annotated[str, Option(help="The validator's name.")] = VALIDATOR,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Estimate a review's recall and precision from a blind sample."""
    from tartui.validate.printout import printout
    from tartui.validate.reach import reach
    from tartui.validate.results import describe
    from tartui.workspace.validating import foresee_validation, foreseen_words, prepare_validation
    from tartui.workspace.workspace import Workspace

    request = Request(test, of, against, sample, unread, seed, new, bool(answers), reading)
    with Workspace.open(project) as workspace:
        if dry_run:
            foreseen = foresee_validation(workspace, request, topic, tell)
            if json:
                print_json(foreseen)
            else:
                console().print(foreseen_words(foreseen))
            return
        with progress_bar("Preparing the sample"):
            validation = prepare_validation(
                workspace, request, topic, reviewer, tell, answers, output
            )
        asking = validation.waiting and not (json or answers or output)
        if asking and interactive():
            from tartui.ui.screens.team.blind import BlindScreen

            outdated = "The review has changed since this sample was drawn. --new draws another."
            notices = [outdated] if validation.outdated() else []
            if not validation.answers:
                size = f"The sample holds {validation.total:,}."
                notices.append(f"{size} {reach(validation.strata, validation.method)}")
            workspace.open_review(validation.topic.name, validation.validator)
            open_screen(workspace, notices, lambda: BlindScreen(validation), sum_up=False)
        elif asking:
            tell("Answering needs a terminal, or a sheet: see --output")
        described = describe(validation)
    if json:
        print_json(described)
    else:
        console().print(*printout(described, "--new"), sep="\n")
