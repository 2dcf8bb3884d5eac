"""`tartui feed`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted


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
    from tartui.workspace.feeds import add_feeds

    with progress_bar("Adding"):
        added = add_feeds(project, sources, name, source_type, section, universum)
    tell(*(f"Following {feed['url']}" for feed in added["feeds"]), *added["problems"])
    tell(f"Next: tartui review {added['project']}, and press g there to fetch the articles")
    if json:
        print_json(added)
    if added["problems"]:
        raise Exit(1)


def list_feeds(project: options.ProjectArgument, json: options.Json = False) -> None:
    """Show the sources, and how their last fetch went."""
    from rich.text import Text

    from tartui.output.tables import plain_table
    from tartui.workspace import feeds
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        listed = feeds.list_feeds(workspace)
    if json:
        print_json({"feeds": listed})
    elif not listed:
        tell(f"No feeds yet. Add one with: tartui feed add {project} URL")
    else:
        table = plain_table("", ["No.", "Source", "Type", "Section", "Fetched, UTC", "Articles"], 5)
        for feed in listed:
            since = (feed["failing_since"] or "")[:16].replace("T", " ")
            failure = since and f"Failing since {since}: {feed['error']}"
            lines = [(feed["name"], "bold"), (feed["url"], ""), (failure, "red")]
            section = [feed["section"], "(Universum)" if feed["universum"] else ""]
            fetched = feed["fetched"][:16].replace("T", " ") if feed["fetched"] else "not yet"
            table.add_row(
                str(feed["id"]),
                Text("\n").join(Text(words, style) for words, style in lines if words),
                Text(feed["source_type"] or ""),
                Text(" ".join(filter(None, section))),
                "failed" if feed["error"] else fetched,
                f"{feed['articles']:,}",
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
    from tartui.workspace.feeds import remove_feeds
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        removed = remove_feeds(workspace, sources)
    tell(*(f"Removed {feed['url']}; its articles stay" for feed in removed))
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
    from tartui.news.subscriptions import describe_feed
    from tartui.web.client import Limits
    from tartui.workspace import feeds
    from tartui.workspace.workspace import Workspace

    limits = Limits(timeout, round(max_size * 1e6), delay=delay)
    with Workspace.open(project) as workspace, progress_bar("Fetching") as on_progress:
        results, notices, total = feeds.fetch(workspace, on_progress, sources or (), limits)
    path, added = workspace.path, sum(result.added for result in results)
    tell(*(result.describe() for result in results if result.problem or not quiet), *notices)
    if not quiet:
        read = f". Read them with: tartui review {path}" if added else ""
        tell(f"{path}: added {added:,}, now {counted(total, 'document')}{read}")
    if json:
        listed = [
            describe_feed(r.feed)
            | {"added": r.added, "known": r.known, "corrected": r.corrected}
            | {"summary_only": r.summary_only, "skipped": r.skipped}
            | {"unchanged": r.unchanged, "notes": r.notes, "error": r.problem or None}
            for r in results
        ]
        print_json({"project": str(path), "added": added, "documents": total, "feeds": listed})
    if any(result.problem for result in results):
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
    from tartui.workspace.examples import add_examples

    with progress_bar("Reading"):
        lines, totals = add_examples(project, inputs, reading, topic, whole)
    tell(*lines)
    if json:
        print_json(totals)
