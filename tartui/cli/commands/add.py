"""`tartui add`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import print_json
from tartui.model.read_options import ReadOptions

if TYPE_CHECKING:
    from tartui.ingest.discovery import FileResult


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
    from tartui.cli.importing import import_with_progress, tell_account
    from tartui.store.project import project_path

    path = project_path(project)
    reading = replace(reading, scheduler=scheduler, all_relevant=all_relevant)
    account = import_with_progress(path, inputs, reading, topic, jobs)
    tell_account(account, path)
    if json:
        print_json(
            {
                "project": str(path),
                "added": account.added,
                "merged": account.merged,
                "doubtful_pairs": account.doubtful,
                "documents": account.total,
                "files": [_described(result) for result in account.files],
            }
        )
    if account.failures:
        raise Exit(1)


def _described(result: "FileResult") -> dict[str, Any]:
    from tartui.ingest.counts import Counts

    reading, counts = result.reading, result.counts or Counts()
    return {
        "file": result.shown,
        "read": counts.read - counts.attachments,
        "attachments": counts.attachments,
        "without_text": counts.without_text,
        "added": counts.added,
        "read_again": counts.revised,
        "merged": counts.merged,
        "labels": counts.labels,
        "labels_taken_back": counts.taken_back,
        "error": result.problem or None,
        "skipped": result.skipped or None,
        "skipped_lines": [skip._asdict() for skip in sorted(reading.skips)] if reading else [],
        "notes": reading.remarks() if reading else [],
    }
