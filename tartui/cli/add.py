"""`tartui add`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit

from tartui.cli import options
from tartui.cli.terminal import print_json
from tartui.ingest.reading import ReadOptions

if TYPE_CHECKING:
    from tartui.ingest.files import FileResult


@options.reads_files
def add(
    reading: ReadOptions,
    project: options.ProjectArgument,
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT", help="Files, folders, URLs, or a file that lists URLs."),
    ],
    topic: options.Topic = "default",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Add documents to a project, creating it if need be.

    It reads CSV, TSV, Excel, JSON Lines, RIS, PubMed, Web of Science, EndNote, RefWorks, BibTeX,
    ASReview projects, PDF, Word, HTML, Markdown, text, .eml, mbox and saved feeds.
    """
    from tartui.cli.importing import import_with_progress, tell_account
    from tartui.store.project import project_path

    path = project_path(project)
    account = import_with_progress(path, inputs, replace(reading, scheduler=scheduler), topic, jobs)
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
    reading = result.reading
    return {
        "file": result.url or str(result.path),
        "read": result.read - result.attachments,
        "attachments": result.attachments,
        "without_text": result.without_text,
        "added": result.added,
        "merged": result.merged,
        "labels": result.labels,
        "error": result.problem or None,
        "skipped": result.skipped or None,
        "skipped_lines": [skip._asdict() for skip in sorted(reading.skips)] if reading else [],
        "notes": reading.remarks() if reading else [],
    }
