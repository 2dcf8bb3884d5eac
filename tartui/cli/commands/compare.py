"""`tartui compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.screen import open_comparison, seat_for
from tartui.cli.terminal import console, interactive, print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted


@options.reads_files
def compare(
    reading: ReadOptions,
    source: Annotated[Path, Argument(help="A project, or a file or folder to read.")],
    ids: Annotated[
        list[str] | None, Argument(metavar="ID", help="The documents to find matches for.")
    ] = None,
    text: Annotated[str | None, Option(help="Find matches for this text.")] = None,
    file: Annotated[Path | None, Option(help="Find matches for this text or PDF file.")] = None,
    clusters: Annotated[
        str | None, Option(help="auto, all, or numbers such as 3,7. Skips the screen.")
    ] = None,
    among: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="Find matches only in this added file, or with 'others' in all but the query's.",
        ),
    ] = None,
    measure: Annotated[str, Option(help="default, simple or advanced.")] = "default",
    top: Annotated[
        int | None, Option(min=1, help="List this many, in place of the measure's cut-off.")
    ] = None,
    k: options.ClusterCount = None,
    by: options.ClusterColumn = None,
    list_clusters: Annotated[bool, Option("--list-clusters", help="Print the clusters.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the matches as .csv, .tsv or .jsonl.")
    ] = None,
    topic: options.AskedTopic = None,
    reviewer: options.AskedReviewer = None,
    project: options.ProjectOption = None,
    json: options.Json = False,
) -> None:
    """Choose clusters, then find the documents most like one."""
    from tartui.cli.importing import project_for
    from tartui.compare.clusters import basis_from
    from tartui.compare.comparison import QueryDocument
    from tartui.compare.measures import measure_named
    from tartui.output.matches import describe_clusters
    from tartui.workspace.comparing import Comparer, open_comparer, query_from_file

    measure_named(measure)  # refuse a typo before a long import
    basis = basis_from(k, by)
    outside = [QueryDocument.from_text(text)] if text is not None else []
    outside += [query_from_file(file, reading)] if file else []
    count = len(ids or []) + len(outside)
    scripted = clusters is not None or json or output or top or list_clusters or count > 1
    headless = scripted or not interactive()
    if headless and not count and not list_clusters:
        raise TartuiError("name what to compare: an id, --text or --file (or --list-clusters)")
    path, notices = project_for([source], project, reading, topic or "default")

    def queries_for(comparer: Comparer) -> list[QueryDocument]:
        comparer.measure, comparer.reading = measure, reading
        comparer.limit_matches(among)
        return [*comparer.queries_by_id(ids or []), *outside]

    if not headless:
        from tartui.workspace.workspace import Workspace

        reviewer, topic = seat_for(path, reviewer, topic)
        with Workspace.open(path) as workspace:
            workspace.open_review(topic, reviewer)
            open_comparison(
                workspace, notices, next(iter(queries_for(workspace.comparer)), None), basis
            )
        return
    with open_comparer(path) as comparer:
        queries = queries_for(comparer)
        if output:
            comparer.check_destination(output, file)
        choice = "auto" if clusters is None else clusters
        with progress_bar("Comparing"):
            clustering = comparer.load(basis)
            results = comparer.matches(clustering, queries, choice, top)
            listing = describe_clusters(clustering) if list_clusters or json else []
            if output:
                written = comparer.export(results, clustering, output)
                tell(f"Wrote {counted(written, 'match', 'matches')} to {output}")
        if not comparer.remembered:
            tell(
                "The project cannot be written, so repeat --by or --k to get these clusters again."
            )
    if json:
        print_json({"queries": results, "measure": measure, "clusters": listing})
    else:
        _print(listing, [] if output else results)


def _print(clusters: Sequence[dict[str, Any]], results: Sequence[dict[str, Any]]) -> None:
    out = console()

    def line(text: str, style: str = "") -> None:
        if out.is_terminal:
            out.print(text, style=style, no_wrap=True, overflow="ellipsis")
        else:
            print(text)

    for cluster in clusters:
        line(f"{cluster['number']:>3}  {cluster['label']} ({cluster['size']:,})", "bold")
        line(f"     {'; '.join(cluster['typical'])}")
    for result in results:
        line(f"{result['id']}  {result['title']}", "bold")
        line(
            f"Compared with {result['compared']:,} ({result['filtered']:.0%} filtered out) "
            f"in clusters {','.join(map(str, result['clusters']))}",
            "dim",
        )
        width = max((len(match["id"]) for match in result["matches"]), default=0)
        for match in result["matches"]:
            twin = f"(duplicate of {match['duplicate_of']}) " if match["duplicate_of"] else ""
            line(f"  {match['score']:.2f}  {match['id']:{width}}  {twin}{match['heading']}")
        if not result["matches"]:
            line("  No strong match. --top 10 lists the nearest anyway.")
        if left_out := result["strong_match_left_out_in"]:
            line(
                f"A strong match probably lies in cluster {', '.join(map(str, left_out))}.",
                "yellow",
            )
        line("")
