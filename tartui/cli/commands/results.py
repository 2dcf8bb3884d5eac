"""`tartui status`, `export` and `report`: what a review has found."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import ask_password, console, print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.output.record_kinds import RecordKind


def status(
    project: options.ProjectArgument,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    recall: options.Recall = None,
    recall_of: options.RecallOf = None,
    stage: options.StageOption = "screening",
    round: options.Round = None,
    rules: Annotated[
        bool, Option("--rules", help="Also show how far each of the other stopping rules is.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Show how far a review has come, and whether it can stop."""
    from tartui.output.progress_text import (
        advice_paragraphs,
        gain_lines,
        rule_line,
        stop_paragraphs,
    )
    from tartui.workspace.status import Status
    from tartui.workspace.systematic.overview import Overview
    from tartui.workspace.workspace import Workspace, named_round

    with Workspace.open(project) as workspace, progress_bar("Counting"):
        review = workspace.open_labels(topic, reviewer, stage, round=named_round(round))
        measured = Status(review, recall, recall_of)
        overview = Overview(review, reuse=True) if review.has_stages else None
    if json:
        print_json(measured.describe() | {"overview": overview and overview.describe()})
        return
    out, progress = console(), measured.progress
    out.print(*measured.lines(), "", sep="\n")
    if overview:
        out.print(*overview.lines(project), "", sep="\n")
    if not progress.indicators:  # the full-text stage has no curve and no rules
        out.print(progress.verdict, *progress.advice, sep="\n")
        return
    if progress.read:
        out.print(*gain_lines(progress, min(out.width, 72), 10), "", sep="\n")
    if not progress.unread:  # no rule has anything left to say
        out.print(*advice_paragraphs(progress), sep="\n")
        return
    out.print(*stop_paragraphs(progress), sep="\n")
    if rules:
        others = (each for rule, each in progress.indicators.items() if rule != "knee")
        out.print("", *(rule_line(each, out.width) for each in others), sep="\n")


def export(
    project: options.ProjectArgument,
    output: Annotated[
        Path, Option("--output", "-o", help="OUT.csv, .tsv, .xlsx, .jsonl, .ris or .pdf.")
    ],
    only: Annotated[
        list[RecordKind] | None,
        Option(
            metavar="KIND",
            case_sensitive=False,
            help=f"Only one kind of record: {', '.join(RecordKind)}. Repeatable.",
        ),
    ] = None,
    tags: options.Tags = None,
    query: options.Query = None,
    families: options.Families = False,
    stage: options.StageOption = "screening",
    duplicates: Annotated[
        bool | None,
        Option(
            help="Write every copy, as screening does, or one record a group, as full text does."
        ),
    ] = None,
    ranges: Annotated[
        bool, Option("--ranges", help="Write a table of page ranges, file by file.")
    ] = False,
    password: Annotated[
        str | None,
        Option(envvar=options.PASSWORD_VARIABLE, help="For locked PDFs, to write OUT.pdf."),
    ] = None,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    json: options.Json = False,
) -> None:
    """Write the records with their labels, or the relevant pages.

    A record also has its reason, each reviewer's vote, and its note, tags, rank and score.
    """
    from tartui.workspace.exporting import export_review
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace, progress_bar("Exporting") as on_progress:
        exported = export_review(
            workspace.open_labels(topic, reviewer, stage),
            output,
            only or None,
            tags=tags or (),
            query=query,
            families=families,
            duplicates=duplicates,
            ranges=ranges,
            password=password,
            on_progress=on_progress,
            ask_password=ask_password,
        )
    tell(*exported.lines)
    if json:
        print_json({"output": str(output), "records": exported.written})


def report(
    project: options.ProjectArgument,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="OUT.html, OUT.docx, or OUT.svg for the diagram alone."),
    ] = None,
    rate: Annotated[
        list[str] | None,
        Option(help="An hourly rate, for everyone or as REVIEWER=RATE. Repeatable."),
    ] = None,
    currency: Annotated[str, Option(help="Shown after each cost, such as EUR.")] = "",
    audit: Annotated[
        Path | None, Option(help="Also write the audit log as a table, such as LOG.csv.")
    ] = None,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Write up the review, with its PRISMA 2020 diagram and a methods paragraph.

    The Word file is for a manuscript. The HTML page also has charts, costs and the audit log.
    """
    from tartui.report.effort import parse_rates
    from tartui.report.writing import write_report
    from tartui.workspace.workspace import Workspace

    if not (output or audit or json):
        raise TartuiError("name the report with -o: OUT.html, OUT.docx or OUT.svg")
    rates = parse_rates(rate or [])
    with Workspace.open(project) as workspace, progress_bar("Writing the report"):
        summary = write_report(workspace.open_labels(topic), output, rates, currency, audit)
    if written := [str(path) for path in (output, audit) if path]:
        tell(f"Wrote {' and '.join(written)}")
    if json:
        print_json(summary)
