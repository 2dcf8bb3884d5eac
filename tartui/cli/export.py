"""`tartui export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.text import counted


class Only(StrEnum):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"
    MAYBE = "maybe"
    UNREAD = "unread"


def export(
    project: options.ProjectArgument,
    output: Annotated[Path, Option("--output", "-o", help="OUT.csv, .tsv or .jsonl.")],
    only: Annotated[Only | None, Option(help="Leave the other records out.")] = None,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Write every record with its label, note, tags, rank and score."""
    from tartui.output.export import export_review
    from tartui.review.live import Review
    from tartui.store.project import Project, project_path

    with Project(project_path(project)) as opened, progress_bar("Exporting"):
        review = Review(opened, topic, None)
        count = export_review(review, output, only)
        caveat = review.scope and review.progress().caveat
    tell(f"Wrote {counted(count, 'record')} to {output}")
    if caveat:
        tell(caveat)
    if json:
        print_json({"output": str(output), "records": count})
