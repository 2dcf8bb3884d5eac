"""`tartui add`, `sources`, `duplicates` and `merge`: what a project holds."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.search import SearchChange

_Names = list[str] | None
_Pair = tuple[str, str] | None
_Database = Annotated[
    str | None, Option(metavar="NAME", help="The database, register or method that was searched.")
]
_Kind = Annotated[
    str | None,
    Option("--kind", metavar="KIND", help="database, register, or other, as for citation chasing."),
]
_Date = Annotated[
    str | None, Option("--search-date", "--date", metavar="DAY", help="When it was searched.")
]
_String = Annotated[
    str | None, Option("--search-string", "--search", metavar="TEXT", help="What was searched for.")
]
_StringFile = Annotated[
    Path | None, Option(metavar="FILE", help="A text or Word file that holds the search string.")
]
_Round = Annotated[int | None, Option(min=1, metavar="N", help="Put the files in this round.")]


@options.reads_files
def add(
    reading: ReadOptions,
    project: options.ProjectArgument,
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT", help="Files, folders, URLs, or a file that lists URLs."),
    ],
    database: _Database = None,
    kind: _Kind = None,
    search_date: _Date = None,
    search_string: _String = None,
    search_file: _StringFile = None,
    round: _Round = None,
    update: Annotated[
        bool, Option("--update", help="New searches: open a round that offers only new records.")
    ] = False,
    topic: options.Topic = "default",
    all_relevant: Annotated[
        bool, Option("--all-relevant", help="Label every document relevant, as for known includes.")
    ] = False,
    score_column: options.ScoreColumn = None,
    custodian: Annotated[
        str | None,
        Option(metavar="NAME", help="Who held the files; else the first folder below the INPUT."),
    ] = None,
    no_ocr: options.NoOcr = False,
    ocr_language: options.OcrLanguage = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Add documents to a project, creating it if need be.

    It reads CSV, TSV, Excel, JSON Lines, RIS, PubMed, Web of Science, EndNote, RefWorks, BibTeX,
    ProQuest, Scopus, Ovid, EBSCO, Zotero, CNKI, NoteExpress, trial registries, ASReview projects,
    PDF, Word, PowerPoint, RTF, OpenDocument, HTML, Markdown, text, .eml, mbox,
    .msg, .pst, load files (.dat), saved feeds, pictures and ZIP.

    Adding a file again with other options applies them, and keeps the reviewers' labels.
    """
    from tartui.parallel import JOBS
    from tartui.workspace.investigation.head_start import head_start

    search = SearchChange(database, kind, search_date, search_string, round, update)
    reading = replace(reading, scheduler=scheduler, all_relevant=all_relevant)
    reading = replace(reading, score_column=score_column)
    reading = replace(reading, ocr=not no_ocr, ocr_language=ocr_language, custodian=custodian)
    with head_start(project, inputs, reading, jobs or JOBS):
        from tartui.cli.importing import add_to
        from tartui.workspace.adding import with_string_from

        search = with_string_from(search_file, search)
        addition = add_to(project, inputs, reading, topic, jobs, search)
    if json:
        print_json(addition.describe())
    if addition.account.failures:
        raise Exit(1)


def sources(
    project: options.ProjectArgument,
    named: Annotated[
        _Names, Argument(metavar="SOURCE", help="Sources to show in full, or to correct.")
    ] = None,
    database: _Database = None,
    kind: _Kind = None,
    search_date: _Date = None,
    search_string: _String = None,
    search_file: _StringFile = None,
    round: _Round = None,
    undo_update: Annotated[
        bool, Option("--undo-update", help="The latest round's files join the round before.")
    ] = False,
    withdraw: Annotated[
        _Names,
        Option(metavar="SOURCE", help="Take its documents out of the review; labels are kept."),
    ] = None,
    restore: Annotated[
        _Names, Option(metavar="SOURCE", help="Bring a withdrawn source back, with its labels.")
    ] = None,
    json: options.Json = False,
) -> None:
    """List the files that were added; correct their searches, or withdraw or restore one.

    A SOURCE is a number in the list, a file's name or path, or a folder for all files in it.
    --withdraw and --restore are repeatable.
    """
    from tartui.output.searches_text import sources_table
    from tartui.workspace.adding import with_string_from
    from tartui.workspace.sources import change_sources, edit_searches, sources_called
    from tartui.workspace.systematic.rounds import undo_round
    from tartui.workspace.workspace import Workspace

    search = SearchChange(database, kind, search_date, search_string, round)
    with Workspace.open(project) as workspace:
        changes = edit_searches(workspace, named or (), with_string_from(search_file, search))
        tell(*changes)
        tell(*change_sources(workspace, withdraw or (), restore or ()))
        tell(*undo_round(workspace) if undo_update else ())
        listed = sources_called(workspace, named or ())
    if json:
        print_json({"sources": [asdict(source) for source in listed]})
    elif not (changes or withdraw or restore or undo_update):
        console().print(sources_table(listed, in_full=bool(named)))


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
