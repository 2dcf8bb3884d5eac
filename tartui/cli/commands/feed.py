"""`tartui feed`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.opening import open_project
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted

if TYPE_CHECKING:
    from tartui.store.feeds import Feed


def _described(source: "Feed") -> dict[str, Any]:
    from tartui.web.urls import without_password

    return {
        "id": source.id,
        "url": without_password(source.url),
        "name": source.name or None,
        "source_type": source.source_type or None,
        "section": source.section or None,
        "universum": source.universum,
    }


def add(
    project: options.ProjectArgument,
    sources: Annotated[
        list[str],
        Argument(metavar="URL", help="RSS or Atom feeds, section pages of sites, or OPML files."),
    ],
    name: Annotated[str | None, Option(help="The source's name; else the feed's title.")] = None,
    source_type: Annotated[
        str | None, Option("--source-type", "--type", help="Such as government, media or trade.")
    ] = None,
    section: Annotated[str | None, Option(help="Such as health; else its OPML folder.")] = None,
    universum: Annotated[
        bool | None, Option(help="The section is off the subject altogether, such as sport.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Follow sources, or describe one anew, creating the project if need be."""
    from tartui.news.subscriptions import add_feeds
    from tartui.store.project_path import project_path

    path = project_path(project)
    with progress_bar("Adding"):
        feeds, problems = add_feeds(path, sources, name, source_type, section, universum)
    listed = list(map(_described, feeds))
    for line in [*(f"Following {source['url']}" for source in listed), *problems]:
        tell(line)
    if feeds:
        tell(f"Next: tartui feed fetch {path}")
    if json:
        print_json({"project": str(path), "feeds": listed, "problems": problems})
    if problems:
        raise Exit(1)


def list_feeds(project: options.ProjectArgument, json: options.Json = False) -> None:
    """Show the sources, and how their last fetch went."""
    from rich.text import Text

    from tartui.output.tables import plain_table
    from tartui.store.feeds import article_counts, load_feeds

    with open_project(project) as opened:
        feeds, counts = load_feeds(opened.database), article_counts(opened.database)
    listed = [
        _described(source)
        | {"articles": counts.get(source.id, 0)}
        | {"fetched": source.fetched or None, "error": source.problem or None}
        for source in feeds
    ]
    if json:
        print_json({"feeds": listed})
    elif not feeds:
        tell(f"No feeds yet. Add one with: tartui feed add {project} URL")
    else:
        table = plain_table("", ["No.", "Source", "Type", "Section", "Fetched, UTC", "Articles"], 5)
        for source, row in zip(feeds, listed, strict=True):
            lines = [(source.name, "bold"), (str(row["url"]), ""), (source.problem, "red")]
            table.add_row(
                str(source.id),
                Text("\n").join(Text(*line) for line in lines if line[0]),
                Text(source.source_type),
                Text(f"{source.section} {'(Universum)' * source.universum}".strip()),
                "failed" if source.problem else source.fetched[:16].replace("T", " ") or "not yet",
                f"{row['articles']:,}",
            )
        console().print(table)


def remove(
    project: options.ProjectArgument,
    sources: Annotated[
        list[str], Argument(metavar="SOURCE", help="URLs, names, or numbers from `feed list`.")
    ],
    json: options.Json = False,
) -> None:
    """Stop following sources. Their articles and your labels stay."""
    from tartui.news.subscriptions import remove_feeds

    with open_project(project) as opened:
        removed = list(map(_described, remove_feeds(opened, sources)))
    for source in removed:
        tell(f"Removed {source['url']}; its articles stay")
    if json:
        print_json({"removed": removed})


def fetch(
    project: options.ProjectArgument,
    sources: Annotated[
        list[str] | None, Argument(metavar="SOURCE", help="Only these; else all.")
    ] = None,
    delay: Annotated[
        float,
        Option(min=0, max=3600, metavar="SECONDS", help="Seconds between two requests to a host."),
    ] = 1.0,
    timeout: Annotated[
        float,
        Option(min=0.1, max=3600, metavar="SECONDS", help="Seconds that one request may take."),
    ] = 30.0,
    max_size: Annotated[
        float,
        Option(min=0.001, max=2000, metavar="MB", help="Megabytes that one feed or page may have."),
    ] = 20.0,
    quiet: Annotated[bool, Option("--quiet", help="Report failing sources only.")] = False,
    json: options.Json = False,
) -> None:
    """Get the new articles.

    Exits with 1 if a source failed; the others are stored all the same.
    """
    from tartui.news.fetch import fetch_feeds
    from tartui.web.client import Limits

    limits = Limits(timeout, round(max_size * 1e6), delay=delay)
    with open_project(project) as opened, progress_bar("Fetching") as on_progress:
        reports = fetch_feeds(opened, sources or (), limits, on_progress)
        path, total = opened.path, opened.count()
    added = sum(report.added for report in reports)
    for report in reports:
        if report.problem or not quiet:
            tell(report.describe())
    if not quiet:
        read = f". Read them with: tartui review {path}" * bool(added)
        tell(f"{path}: added {added:,}, now {counted(total, 'document')}{read}")
    if json:
        feeds = [
            _described(r.feed)
            | {"added": r.added, "known": r.known, "corrected": r.corrected}
            | {"summary_only": r.summary_only, "skipped": r.skipped}
            | {"unchanged": r.unchanged, "notes": r.notes, "error": r.problem or None}
            for r in reports
        ]
        print_json({"project": str(path), "added": added, "documents": total, "feeds": feeds})
    if any(report.problem for report in reports):
        raise Exit(1)


@options.reads_files
def examples(
    reading: ReadOptions,
    project: options.ProjectArgument,
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT", help="Old newsletters, articles or tables of them.")
    ],
    whole: Annotated[
        bool, Option("--whole", help="A file is one article, not a newsletter of many.")
    ] = False,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Teach the inbox with relevant examples alone."""
    from tartui.news.examples import add_examples
    from tartui.store.project_path import project_path

    path = project_path(project)
    with progress_bar("Reading"):
        files = add_examples(path, inputs, reading, topic, whole)
    for file in files:
        tell(file.describe())
    if json:
        added = sum(file.counts.added for file in files if file.counts)
        print_json({"project": str(path), "added": added})
