"""`tartui newsletter`."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.text import counted

if TYPE_CHECKING:
    from tartui.news.selection import Lineup

_LAST_ISSUE = ("last", "last-issue", "last issue")


def newsletter(
    project: options.ProjectArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", help="OUT.html, .md or .eml; else print Markdown.")
    ] = None,
    since: Annotated[
        str | None,
        Option(metavar="DATE|last", help="The first day, or last for all since the last issue."),
    ] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help="The last day; else the newest find's.")
    ] = None,
    days: Annotated[int | None, Option(min=1, help="A number of days; else 7.")] = None,
    issue: Annotated[
        int | None, Option(min=1, metavar="NUMBER", help="Write an earlier issue again.")
    ] = None,
    redo: Annotated[
        bool, Option("--redo", help="Replace the last issue, adding what was ticked since.")
    ] = False,
    record: Annotated[
        bool | None, Option(help="Count it as an issue; else only if it goes to a file.")
    ] = None,
    title: Annotated[str | None, Option(help="The heading, and the mail's subject.")] = None,
    summary: Annotated[
        list[str] | None,
        Option(metavar="ID=TEXT", help="Your summary of an article. Repeatable."),
    ] = None,
    theme: Annotated[
        list[str] | None,
        Option(metavar="ID=NAME", help="An article's theme. Repeatable."),
    ] = None,
    sender: Annotated[str, Option(metavar="ADDRESS", help="The From header.")] = "",
    recipient: Annotated[
        list[str] | None,
        Option(metavar="ADDRESS", help="For the To header. Repeatable."),
    ] = None,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    json: options.Json = False,
) -> None:
    """Write a period's relevant articles, summarised and grouped by theme."""
    from tartui.model.dates import typed_day
    from tartui.news import newsletter_formats as formats
    from tartui.news.newsletter import draft, edit_stories, edited
    from tartui.news.selection import WEEK, NothingNew, Period, issuing, select
    from tartui.workspace.workspace import Workspace

    if since and until and days:
        raise TartuiError("give two of --since, --until and --days at most")
    if issue and (since or until or days or redo):
        raise TartuiError("--issue takes no other period, and no --redo")
    if since and since.strip().lower() in _LAST_ISSUE:
        if until or days:
            raise TartuiError("--since last takes no other period")
        since = None
    elif not (since or until or days or issue or redo):
        days = WEEK
    first, last = (typed_day(day) if day else None for day in (since, until))
    summaries, themes = _texts_by_id("summary", summary), _texts_by_id("theme", theme)
    recorded = bool(output) if record is None else record
    with Workspace.open(project) as workspace:
        with progress_bar("Summarising"):
            review = workspace.open_labels(topic, reviewer)
            if output:
                formats.check_newsletter_path(review, output)
            edit_stories(
                review,
                {review.row_of(name): text for name, text in themes.items()},
                {review.row_of(name): text for name, text in summaries.items()},
            )
            try:
                selection = select(review, Period(first, last, days, issue, redo))
            except NothingNew as error:
                raise TartuiError(f"{error}. --issue NUMBER writes an issue again") from error
            letter = edited(review, draft(review, selection, title))
        with issuing(review, selection, letter.title) if recorded else nullcontext():
            if output:
                formats.write_newsletter(letter, output, sender, recipient or ())
            elif not json:
                print(formats.as_markdown(letter), end="", flush=True)
    if output:
        tell(f"Wrote {counted(len(letter.stories), 'article')} of {letter.period} to {output}")
    tell(*_remarks(selection, recorded))
    if json:
        described = asdict(letter)
        for story in described["stories"]:
            del story["row"]
        counts = recorded or not selection.is_new
        print_json(described | {"issue": selection.number if counts else None})


def _remarks(selection: "Lineup", recorded: bool) -> Iterator[str]:
    number = selection.number
    if selection.is_new and recorded:
        yield f"This is issue {number}. --redo replaces it, and --since last begins the next"
    elif selection.is_new:
        yield f"This is a preview. With --record it counts as issue {number}"
    elif number:
        yield f"This is issue {number} again"
    if selection.repeated:
        yield f"An earlier issue has had {selection.repeated:,} of these articles"
    if selection.outside:
        left_out = counted(selection.outside, "relevant article")
        yield f"Left out {left_out} of other days. --since last takes all that no issue has had"


def _texts_by_id(option: str, typed: list[str] | None) -> dict[str, str]:
    texts: dict[str, str] = {}
    for document_id, equals, text in (each.partition("=") for each in typed or ()):
        if not equals:
            raise TartuiError(f"--{option} takes ID=TEXT; --json lists the ids")
        if texts.setdefault(document_id, text) != text:
            raise TartuiError(f"--{option} was given two texts for {document_id}")
    return texts
