"""`tartui duplicates`."""

from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell

_Pair = tuple[str, str] | None


def duplicates(
    project: options.ProjectArgument,
    merge: Annotated[_Pair, Option(metavar="ID ID", help="Merge these records' groups.")] = None,
    apart: Annotated[_Pair, Option(metavar="ID ID", help="Keep these records apart.")] = None,
    split: Annotated[str | None, Option(metavar="ID", help="Take it out of its group.")] = None,
    json: options.Json = False,
) -> None:
    """List the groups of duplicates and the doubtful pairs, or change them."""
    from tartui.duplicates.listing import listing_lines, summary
    from tartui.workspace.duplicates import Duplicates
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        groups = Duplicates(workspace)
        with progress_bar("Finding duplicates") as on_progress:
            notices = groups.examine(on_progress)
        tell(*notices)
        groups.change_by_id(split, apart, merge)
        listing = groups.listing()
    if json:
        print_json(listing)
    elif not (merge or apart or split):
        for line in listing_lines(listing):
            print(line)
    tell(summary(listing))
