"""`tartui export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.opening import labels_of, open_project, unfinished_notices
from tartui.cli.passwords import ask_password
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.model.text import counted


class Only(StrEnum):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"
    MAYBE = "maybe"
    UNREAD = "unread"
    MACHINE_RELEVANT = "machine-relevant"
    MACHINE_IRRELEVANT = "machine-irrelevant"


def export(
    project: options.ProjectArgument,
    output: Annotated[
        Path, Option("--output", "-o", help="OUT.csv, .tsv, .xlsx, .jsonl, .ris or .pdf.")
    ],
    only: Annotated[
        list[Only] | None,
        Option(
            metavar="KIND",
            case_sensitive=False,
            help=f"Leave the other records out. Repeatable; each is one of {', '.join(Only)}.",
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
    from tartui.output.export import export_review

    notes: list[str] = []
    with open_project(project) as opened, progress_bar("Exporting") as report:
        review = labels_of(opened, topic, reviewer)
        count = export_review(
            review, output, only or None,
            duplicates=duplicates, ranges=ranges, password=password, on_progress=report,
            tell=notes.append, ask_password=ask_password,
        )  # fmt: skip
        notes += [review.progress().caveat] if review.scope else []
        notes += unfinished_notices(opened)
    unit = "page" if ranges or output.suffix.lower() == ".pdf" else "record"
    tell(f"Wrote {counted(count, unit)} to {output}")
    if unit == "record" and duplicates and review.ledger.copies:
        tell("Every copy of a duplicate is a record here; --no-duplicates writes one a group")
    for note in filter(None, notes):
        tell(note)
    if json:
        print_json({"output": str(output), "records": count})
