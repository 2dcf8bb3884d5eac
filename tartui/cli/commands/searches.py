"""`tartui searches`."""

from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell


def searches(
    project: options.ProjectArgument,
    known: Annotated[
        list[str] | None,
        Option(
            metavar="PAPER",
            help="A paper that the searches should find: a DOI, PMID, id or title, or a file of "
            "such, as RIS or a list. Repeatable.",
        ),
    ] = None,
    forget: Annotated[
        list[str] | None,
        Option(metavar="PAPER", help="Drop a known paper, also by its number. Repeatable."),
    ] = None,
    round: Annotated[
        int | None, Option(min=1, metavar="N", help="Only this round's searches; else all.")
    ] = None,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Show the overlap between databases, and which known papers each one found.

    Known papers are remembered. They are no new records and no labels.
    """
    from rich.text import Text

    from tartui.output.searches_text import OVERLAP_LEGEND, overlap_tables
    from tartui.output.tables import plain_table
    from tartui.workspace.systematic.searches import Searches, change_known
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, round=round)
        tell(*change_known(review, known or (), forget or ()))
        with progress_bar("Counting"):
            judged = Searches(review, round)
    if json:
        print_json(judged.describe())
        return
    out = console()
    for table in overlap_tables(judged.overlap):
        out.print(table, "")
    out.print(OVERLAP_LEGEND, style="dim")
    if judged.known:
        table = plain_table(judged.known_summary, ["No.", "Paper", "Found by"], words=3)
        for each in judged.known:
            paper = Text("\n").join([Text(each.paper), *(Text(r, "dim") for r in each.remarks)])
            finders = Text(", ".join(each.found_by)) or Text("none", "bold red")
            table.add_row(str(each.number), paper, finders)
        out.print("", table)
