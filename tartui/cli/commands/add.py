"""`tartui add`."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import print_json
from tartui.model.read_options import ReadOptions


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
