"""`tartui add`, `sources`, `duplicates` and `merge`: what a project holds."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions

_Names = list[str] | None
_Pair = tuple[str, str] | None


@options.reads_files
def add(
    reading: ReadOptions,
    project: options.ProjectArgument,
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT", help="Files, folders, URLs, or a file that lists URLs."),
    ],
    topic: options.Topic = "default",
    all_relevant: Annotated[
        bool, Option("--all-relevant", help="Label every document relevant, as for known includes.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Add documents to a project, creating it if need be.

    It reads CSV, TSV, Excel, JSON Lines, RIS, PubMed, Web of Science, EndNote, RefWorks, BibTeX,
    ProQuest, Scopus, Ovid, EBSCO, Zotero, CNKI, NoteExpress, trial registries, ASReview projects,
    PDF, Word, HTML, Markdown, text, .eml, mbox, saved feeds and ZIP.

    Adding a file again with other options applies them, and keeps the reviewers' labels.
    """
    from tartui.cli.importing import add_to

    reading = replace(reading, scheduler=scheduler, all_relevant=all_relevant)
    addition = add_to(project, inputs, reading, topic, jobs)
    if json:
        print_json(addition.describe())
    if addition.account.failures:
        raise Exit(1)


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
    from rich.text import Text

    from tartui.output.tables import plain_table
    from tartui.workspace.sources import change_sources, sources_of
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        tell(*change_sources(workspace, withdraw or (), restore or ()))
        listed = sources_of(workspace)
    if json:
        print_json({"sources": [asdict(source) for source in listed]})
    elif not (withdraw or restore):
        table = plain_table("Sources", ["No.", "Source", "Added", "State", "Documents"], words=4)
        for source in listed:
            places = [source.path, *(f"a copy: {copy}" for copy in source.copies)]
            name = Text("\n").join([Text(source.label), *(Text(p, "dim") for p in places if p)])
            table.add_row(str(source.number), name, source.day, source.state, f"{source.records:,}")
        console().print(table)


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
    from tartui.team.merge.projects import merge_projects

    with progress_bar("Merging"):
        account = merge_projects(project, other, default_as)
    tell(*account.lines())
    if json:
        print_json(asdict(account))
