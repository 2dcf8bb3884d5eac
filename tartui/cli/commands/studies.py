"""`tartui studies`."""

from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import print_json, tell


def studies(
    project: options.ProjectArgument,
    link: Annotated[
        tuple[str, str] | None,
        Option(metavar="ID ID", help="These reports, and those linked to them, are one study."),
    ] = None,
    unlink: Annotated[
        str | None, Option(metavar="ID", help="Take this report out of its study.")
    ] = None,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """List the reports that are of one study, or link them.

    It also suggests likely pairs among the reports that screening has passed.
    """
    from tartui.workspace.systematic.studies import Studies, study_lines
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        linking = Studies(workspace.open_labels(topic))
        linking.change_by_id(link or (), () if unlink is None else [unlink])
        described = linking.describe()
    *lines, summary = study_lines(described)
    if json:
        print_json(described)
    elif lines and not (link or unlink):
        print(*lines, sep="\n")
    tell(summary)
