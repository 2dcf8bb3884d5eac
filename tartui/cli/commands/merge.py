"""`tartui merge`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell


def merge(
    project: options.ProjectArgument,
    other: Annotated[Path, Argument(help="Another copy, which is only read.")],
    default_as: Annotated[
        str,
        Option(
            "--as", metavar="REVIEWER", help="A name for whoever labelled OTHER without --reviewer."
        ),
    ] = "",
    json: options.Json = False,
) -> None:
    """Bring in the labels, notes and topics of another copy.

    It is safe to repeat.
    """
    from tartui.workspace.adding import merge_copy

    with progress_bar("Merging"):
        account = merge_copy(project, other, default_as)
    tell(*account.lines())
    if json:
        print_json(asdict(account))
