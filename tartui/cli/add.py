"""`tartui add`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar
from tartui.ingest.reading import ReadOptions


@options.reads_files
def add(
    reading: ReadOptions,
    project: options.ProjectArgument,
    inputs: Annotated[list[Path], Argument(help="CSV, TSV or PDF files, or folders of them.")],
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Add documents to a project, creating it if need be."""
    from tartui.cli.sources import JOBS, tell_account
    from tartui.ingest.importer import import_files
    from tartui.store.project import project_path

    path = project_path(project)
    with progress_bar("Reading") as on_progress:
        account = import_files(path, inputs, reading, topic, on_progress=on_progress, jobs=JOBS)
    tell_account(account, path)
    if json:
        files = [
            {
                "file": str(result.path),
                "added": result.added,
                "labels": result.labels,
                "error": result.problem or None,
                "skipped": result.skipped or None,
                "notes": result.reading.notes if result.reading else [],
            }
            for result in account.files
        ]
        print_json(
            {
                "project": str(path),
                "added": account.added,
                "documents": account.total,
                "files": files,
            }
        )
    if account.failures:
        raise Exit(1)
