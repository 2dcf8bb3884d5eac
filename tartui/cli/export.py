"""`tartui export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.passwords import ask_password
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.errors import TartuiError
from tartui.text import counted, one_line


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
    only: Annotated[Only | None, Option(help="Leave the other records out.")] = None,
    duplicates: Annotated[bool, Option(help="Write every copy, or one record a group.")] = True,
    ranges: Annotated[
        bool, Option("--ranges", help="Write a table of page ranges, file by file.")
    ] = False,
    password: Annotated[str | None, Option(help="Opens the source PDFs, for OUT.pdf.")] = None,
    topic: options.Topic = "default",
    reviewer: Annotated[
        str | None, Option(help="One reviewer's labels in place of the team's.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Write every record with its label, note, tags, rank and score, or the relevant pages."""
    from tartui.output.export import export_review
    from tartui.review.live import Review
    from tartui.store.project import Project, project_path

    notes: list[str] = []
    with Project(project_path(project)) as opened, progress_bar("Exporting") as report:
        names = [name for (name,) in opened.database.read("SELECT name FROM reviewers")]
        if reviewer is not None and one_line(reviewer).casefold() not in map(str.casefold, names):
            known = f"Its reviewers: {', '.join(names)}" if names else "Nobody has labelled yet"
            raise TartuiError(f"{opened.path}: no reviewer '{reviewer}'. {known}")
        review = Review(opened, topic, reviewer)
        count = export_review(
            review, output, only,
            duplicates=duplicates, ranges=ranges, password=password, on_progress=report,
            tell=notes.append, ask_password=ask_password,
        )  # fmt: skip
        notes += [review.progress().caveat] if review.scope else []
    unit = "page" if ranges or output.suffix.lower() == ".pdf" else "record"
    tell(f"Wrote {counted(count, unit)} to {output}")
    for note in filter(None, notes):
        tell(note)
    if json:
        print_json({"output": str(output), "records": count})
