"""`tartui threads` and `open`."""

import sys
from typing import Annotated

from typer import Argument

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell


def threads(
    project: options.ProjectArgument,
    id: Annotated[
        str | None,
        Argument(metavar="ID", help="Only this document's, with how its near-duplicates differ."),
    ] = None,
    json: options.Json = False,
) -> None:
    """List mail threads, families and near-duplicates.

    A thread's inclusive mails hold all of its text and attachments between them.
    """
    from tartui.workspace.investigation.threads import describe_ties, tie_lines, tie_summary
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace, progress_bar("Finding threads"):
        described = describe_ties(workspace, id)
    if json:
        print_json(described)
    else:
        for line in tie_lines(described):
            print(line)
    tell(tie_summary(described))


def open_original(
    project: options.ProjectArgument,
    id: Annotated[str, Argument(metavar="ID", help="A mail, an attachment or a file.")],
) -> None:
    """Open a document's original in its own program, unless it could run code."""
    from tartui.workspace.investigation.opening import open_native
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        copy = open_native(workspace, id)
    tell(f"Opened {copy.name}. Press enter when you are done, to remove the temporary copy")
    sys.stdin.readline()
