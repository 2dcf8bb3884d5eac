"""`tartui search`: the documents that answer a search, or a report on a list of terms."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.query.orders import HitOrder
from tartui.model.text import counted

if TYPE_CHECKING:
    from tartui.workspace.searching.results import SearchResults
    from tartui.workspace.searching.terms import TermsReport


def search(
    project: options.ProjectArgument,
    query: Annotated[
        str | None, Argument(help='Such as: (coffee OR cocoa) w/5 "export quota" year:1987')
    ] = None,
    terms: Annotated[
        Path | None, Option(metavar="FILE", help="Count the hits of each line of this file.")
    ] = None,
    sort: Annotated[
        HitOrder, Option(metavar="ORDER", case_sensitive=False, help=f"{', '.join(HitOrder)}.")
    ] = HitOrder.BEST,
    top: Annotated[int, Option(min=0, metavar="N", help="How many hits to show.")] = 20,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Export the hits, or the report on terms, as OUT.xlsx."),
    ] = None,
    tag: Annotated[str | None, Option(help="Give every hit this tag.")] = None,
    untag: Annotated[
        str | None, Option(metavar="TAG", help="Take this tag from every hit.")
    ] = None,
    limit: Annotated[bool, Option("--limit", help="Limit the review to the hits.")] = False,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    json: options.Json = False,
) -> None:
    """Find documents by words, phrases, distances and fields.

    It takes AND, OR, NOT, brackets, "exact words", prefix*, a w/5 b, and fields such as title:,
    from:, to:, date:2019..2021, file:, doi:, id:, tag: and label:.
    """
    from tartui.workspace.searching.results import SearchResults
    from tartui.workspace.searching.rows import tagging_review
    from tartui.workspace.searching.terms import TermsReport
    from tartui.workspace.workspace import Workspace

    tags = [(name, remove) for name, remove in ((tag, False), (untag, True)) if name is not None]
    if (query is None) == (terms is None):
        raise TartuiError("give either a search or --terms FILE")
    if terms and (tags or limit):
        raise TartuiError("--tag, --untag and --limit take a search, not --terms")
    with Workspace.open(project) as workspace:
        review = (
            tagging_review(workspace, topic, reviewer)
            if tags
            else workspace.open_labels(topic, reviewer)
        )
        if terms:
            with progress_bar("Searching"):
                report = TermsReport(review, terms)
            if output:
                report.write(output)
                tell(f"Wrote {counted(len(report.terms), 'term')} to {output}")
            return print_json(report.describe()) if json else _show_terms(report)
        with progress_bar("Searching"):
            results = SearchResults(review, (query or "").strip())
        tell(*(results.tag(*change) for change in tags))
        if limit:
            tell(results.limit_review())
        if output:
            with progress_bar("Exporting"):
                exported = results.exporting(output)()
            tell(*exported.lines)
        return print_json(results.describe(sort)) if json else _show_hits(results, sort, top)


def _show_hits(results: "SearchResults", order: HitOrder, top: int) -> None:
    from rich.text import Text

    out, hits = console(), len(results.rows)
    for row in results.ordered(order)[:top]:
        line = results.line(row)
        about = " · ".join(filter(None, [line.id, line.date, line.sender[:30]]))
        snippet = Text(line.snippet)
        for span in results.marks(line.snippet):
            snippet.stylize("bold yellow", *span)
        heading = Text.assemble((about, "cyan"), "  ", (line.title, "bold"))
        lines = [heading, Text("    ") + snippet] if snippet else [heading]
        out.print(*lines, sep="\n", no_wrap=True, overflow="ellipsis")
    more = (
        f"; these are the first {top:,}. --top, --json and -o give more" if 0 < top < hits else ""
    )
    out.print(counted(hits, "hit") + more)


def _show_terms(report: "TermsReport") -> None:
    from rich.text import Text

    from tartui.model.text import clean
    from tartui.output.tables import plain_table
    from tartui.workspace.searching.terms import HEADINGS

    table = plain_table(f"Among {counted(report.documents, 'document')}", [*HEADINGS.values()])
    for each in (*report.terms, report.total):
        style = "bold" if each is report.total else ""
        table.add_row(Text(clean(each.term)), *(f"{count:,}" for count in each[1:]), style=style)
    console().print(table)
    if report.without_text:
        tell(f"No term can find the {counted(report.without_text, 'document')} without text")
