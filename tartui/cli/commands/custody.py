"""`tartui custody`, `exceptions` and `produce`: what came in, and what goes out."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.terminal import print_json, step_bar, tell
from tartui.model.text import clean, counted

_Tags = list[str] | None


def custody(
    project: options.ProjectArgument,
    ids: Annotated[list[str] | None, Argument(metavar="ID", help="Documents to show.")] = None,
    json: options.Json = False,
) -> None:
    """Show documents' custodians, paths and hashes, or the sum of all files."""
    from tartui.workspace.investigation.custody import custody_by_id, reckoning_of, status_lines
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        if not ids:
            total = reckoning_of(workspace)
            print_json(total.describe()) if json else print(*status_lines(total), sep="\n")
            return
        documents = custody_by_id(workspace, ids)
    if json:
        print_json({"documents": documents})
        return
    for each in documents:
        names, digest = "; ".join(each["custodians"]) or "none", each["sha256"] or "unknown"
        lines = [each["id"], f"Custodians: {names}", f"SHA-256: {digest}", *each["paths"]]
        print(*map(clean, lines), sep="\n  ")


def exceptions(
    project: options.ProjectArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a .csv, .tsv, .xlsx or .jsonl file.")
    ] = None,
    json: options.Json = False,
) -> None:
    """List the files that were skipped, refused or left without text."""
    from tartui.workspace.investigation.custody import reckoning_of, write_exceptions
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        total = reckoning_of(workspace)
        if output:
            written = write_exceptions(workspace, total, output)
            tell(f"Wrote {counted(written, 'exception')} to {output}")
    if json:
        print_json(total.describe())
    elif not output:
        for each in total.exceptions:
            print(clean(f"{each.path}: {each.cause}"))
    tell(total.line())


def produce(
    project: options.ProjectArgument,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="A new folder for this volume.")
    ],
    prefix: Annotated[
        str | None, Option(metavar="TEXT", help="Of the Bates numbers; else the last one, or PROD.")
    ] = None,
    start: Annotated[
        int | None, Option(min=1, metavar="N", help="The first number; else the next free one.")
    ] = None,
    tag: Annotated[
        _Tags, Option("--tag", metavar="TAG", help="Choose by tag, not by label. Repeatable.")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="SEARCH", help="Choose by a search, not by label.")
    ] = None,
    withhold: Annotated[
        _Tags, Option(metavar="TAG", help="Withhold this tag besides privileged. Repeatable.")
    ] = None,
    withhold_query: Annotated[
        str | None, Option(metavar="SEARCH", help="Also withhold what this search finds.")
    ] = None,
    release_privileged: Annotated[
        bool, Option("--release-privileged", help="Produce what is tagged privileged too.")
    ] = False,
    only_new: Annotated[
        bool, Option("--only-new", help="Leave out the families of earlier volumes.")
    ] = False,
    reuse_numbers: Annotated[
        bool, Option("--reuse-numbers", help="Let --start take used numbers, to redo a volume.")
    ] = False,
    allow_missing: Annotated[
        bool,
        Option("--allow-missing", help="Produce text alone if an original is gone or changed."),
    ] = False,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Of what was withheld; else FOLDER-withheld.csv.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what would go out, and write nothing.")
    ] = False,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Write natives, text and a load file with Bates numbers, to hand over.

    It produces the relevant documents with their families, and withholds those that anybody has
    tagged privileged, and whatever would give them away.
    """
    from tartui.workspace.investigation import producing
    from tartui.workspace.workspace import Workspace

    chosen = producing.ProductionOptions(
        prefix=prefix, start=start, log=log, only_new=only_new, reuse_numbers=reuse_numbers,
        allow_missing=allow_missing, dry_run=dry_run,
        tags=tag or (), query=query, withhold=withhold or (), withhold_query=withhold_query,
        release_privileged=release_privileged,
    )  # fmt: skip
    with Workspace.open(project) as workspace, step_bar("Producing") as on_step:
        production = producing.produce(workspace.open_labels(topic), output, chosen, on_step)
    if json:
        print_json(production.describe())
    tell(*production.lines())
