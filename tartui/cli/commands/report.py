"""`tartui report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell


def report(
    project: options.ProjectArgument,
    output: Annotated[Path, Option("--output", "-o", help="OUT.html.")],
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
    """Write one HTML file on how the review was done.

    It runs from the flow of records to the audit log.
    """
    from tartui.report.effort import parse_rates
    from tartui.report.page import write_report
    from tartui.workspace.workspace import Workspace

    rates = parse_rates(rate or [])
    with Workspace.open(project) as workspace, progress_bar("Writing the report"):
        summary = write_report(workspace.open_labels(topic), output, rates, currency, audit)
    tell(f"Wrote {output} and {audit}" if audit else f"Wrote {output}")
    if json:
        print_json(summary)
