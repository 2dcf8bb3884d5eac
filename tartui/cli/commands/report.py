"""`tartui report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.opening import open_project
from tartui.cli.terminal import print_json, progress_bar, tell


def report(
    project: options.ProjectArgument,
    output: Annotated[Path, Option("--output", "-o", help="OUT.html.")],
    rate: Annotated[
        list[str] | None, Option(help="An hourly rate, for everyone or as REVIEWER=RATE.")
    ] = None,
    currency: Annotated[str, Option(help="Shown after each cost, such as EUR.")] = "",
    audit: Annotated[
        Path | None, Option(help="Also write the audit log as a table, such as LOG.csv.")
    ] = None,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Write one HTML file on how the review was done.

    It runs from the flow of records to the audit log.
    """
    with progress_bar("Writing the report"), open_project(project) as opened:
        from tartui.report.effort import parse_rates
        from tartui.report.page import write_report

        summary = write_report(opened, output, topic, parse_rates(rate or []), currency, audit)
    tell(f"Wrote {output}" + (f" and {audit}" if audit else ""))
    if json:
        print_json(summary)
