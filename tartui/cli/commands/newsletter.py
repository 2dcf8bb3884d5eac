"""`tartui newsletter`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.text import counted

_EDITING, _MAIL = "Editing (kept in the project)", "Mail"


def newsletter(
    project: options.ProjectArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", help="OUT.html, .md or .eml; else print Markdown.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="The first day, as year-month-day.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help="The last day; else the newest find's.")
    ] = None,
    days: Annotated[int | None, Option(min=1, help="The period's length; else 7.")] = None,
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
    from tartui.news.newsletter import compose, edit_stories
    from tartui.workspace.workspace import Workspace

    if since and until and days:
        raise TartuiError("give two of --since, --until and --days at most")
    first, last = (typed_day(day) if day else None for day in (since, until))
    summaries, themes = _texts_by_id("summary", summary), _texts_by_id("theme", theme)
    with Workspace.open(project) as workspace, progress_bar("Summarising"):
        review = workspace.open_labels(topic, reviewer)
        if output:
            formats.check_newsletter_path(review, output)
        edit_stories(
            review,
            {review.row_of(name): text for name, text in themes.items()},
            {review.row_of(name): text for name, text in summaries.items()},
        )
        letter = compose(review, first, last, days, title)
    if output:
        formats.write_newsletter(letter, output, sender, recipient or ())
        tell(f"Wrote {counted(len(letter.stories), 'article')} of {letter.period} to {output}")
    elif not json:
        print(formats.as_markdown(letter), end="")
    if letter.outside:
        tell(f"Left out {counted(letter.outside, 'relevant article')} of other days; see --since")
    if json:
        described = asdict(letter)
        for story in described["stories"]:
            del story["row"]
        print_json(described)


def _texts_by_id(option: str, typed: list[str] | None) -> dict[str, str]:
    texts: dict[str, str] = {}
    for document_id, equals, text in (each.partition("=") for each in typed or ()):
        if not equals:
            raise TartuiError(f"--{option} takes ID=TEXT; --json lists the ids")
        if texts.setdefault(document_id, text) != text:
            raise TartuiError(f"--{option} was given two texts for {document_id}")
    return texts
