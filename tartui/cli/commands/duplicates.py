"""`tartui duplicates`."""

from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.opening import open_project
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.model.errors import TartuiError

_Pair = tuple[str, str] | None


def duplicates(
    project: options.ProjectArgument,
    merge: Annotated[_Pair, Option(metavar="ID ID", help="Merge these records' groups.")] = None,
    apart: Annotated[_Pair, Option(metavar="ID ID", help="Keep these records apart.")] = None,
    split: Annotated[str | None, Option(metavar="ID", help="Take it out of its group.")] = None,
    json: options.Json = False,
) -> None:
    """List the groups of duplicates and the doubtful pairs, or change them."""
    from tartui.duplicates.detect import find_duplicates
    from tartui.duplicates.listing import list_duplicates, listing_lines, summary
    from tartui.duplicates.parting import parted_notice
    from tartui.store.groups import grouping
    from tartui.store.groups.links import members

    with open_project(project) as opened:
        with progress_bar("Finding duplicates") as report:
            found = find_duplicates(opened, report)
        if found.parted:
            tell(parted_notice(found.parted))
        with opened.database.writing():
            if split is not None:
                if len(members(opened.database, row := opened.require_row(split))) == 1:
                    raise TartuiError(f"{opened.path}: '{split}' is in no group")
                grouping.split(opened, row)
            if apart:
                one, other = map(opened.require_row, apart)
                grouping.keep_apart(opened, one, other)
            if merge:
                one, other = map(opened.require_row, merge)
                grouping.merge(opened, one, other)
        listing = list_duplicates(opened)
    if json:
        print_json(listing)
    elif not (merge or apart or split):
        for line in listing_lines(listing):
            print(line)
    tell(summary(listing))
