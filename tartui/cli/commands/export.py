"""`tartui export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.passwords import ask_password
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.output.record_kinds import RecordKind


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
    duplicates: Annotated[bool, Option(help="Write every copy, or one record a group.")] = True,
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

    A record also has its note, tags, rank and score.
    """
    from tartui.workspace.exporting import export_review
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace, progress_bar("Exporting") as on_progress:
        exported = export_review(
            workspace.open_labels(topic, reviewer),
            output,
            only or None,
            duplicates=duplicates,
            ranges=ranges,
            password=password,
            on_progress=on_progress,
            ask_password=ask_password,
        )
    tell(*exported.lines)
    if json:
        print_json({"output": str(output), "records": exported.written})
