"""`tartui sources`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, tell

if TYPE_CHECKING:
    from tartui.model.source import ListedSource

_Names = list[str] | None


def sources(
    project: options.ProjectArgument,
    withdraw: Annotated[
        _Names,
        Option(metavar="SOURCE", help="Take its documents out of the review; labels are kept."),
    ] = None,
    restore: Annotated[
        _Names, Option(metavar="SOURCE", help="Bring a withdrawn source back, with its labels.")
    ] = None,
    json: options.Json = False,
) -> None:
    """List the files that were added, or withdraw or restore one.

    A SOURCE is a number in the list, a file's name or path, or a folder for all files in it.
    Both options are repeatable.
    """
    from tartui.workspace.sources import change_sources, sources_of
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        tell(*change_sources(workspace, withdraw or (), restore or ()))
        listed = sources_of(workspace)
    if json:
        print_json({"sources": [asdict(source) for source in listed]})
    elif not (withdraw or restore):
        _print(listed)


def _print(listed: "list[ListedSource]") -> None:
    from rich.text import Text

    from tartui.output.tables import plain_table

    table = plain_table("Sources", ["No.", "Source", "Added", "State", "Documents"], words=4)
    for source in listed:
        places = [source.path, *(f"a copy: {copy}" for copy in source.copies)]
        name = Text("\n").join([Text(source.label), *(Text(p, "dim") for p in places if p)])
        table.add_row(str(source.number), name, source.day, source.state, f"{source.records:,}")
    console().print(table)
