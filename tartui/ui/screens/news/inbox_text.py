"""What the inbox screen says about its page, its view and the sources."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from rich.text import Text

from tartui.model.dates import iso_day
from tartui.model.document import Decision
from tartui.model.text import counted, one_line
from tartui.news.failures import FeedState
from tartui.news.inbox import EVERYTHING, Inbox, InboxView
from tartui.ui.styling import KEYWORD, MARKS
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import spread

_FEEDS_SHOWN = 40
_STYLES: dict[Decision | None, str] = {Decision.RELEVANT: "bold", Decision.IRRELEVANT: "dim"}


def list_line(inbox: Inbox, row: int, width: int) -> Text:
    review, roomy = inbox.review, width >= 96
    document, decision = review.document(row), review.ledger.decision(row)
    left = Text.assemble(
        "[", MARKS[decision], "] ", (review.heading(row), _STYLES.get(decision, ""))
    )
    source = Text(document.source, "dim")
    source.truncate(26 if roomy else 13, overflow="ellipsis", pad=True)
    day = iso_day(int(inbox.days[row]))
    copies = f"+{inbox.copies[row]} " if inbox.copies[row] else ""
    right = Text.assemble(
        (copies, "cyan"), source, (f" {day:10} " if roomy else f" {day[5:]:5}", "dim")
    )
    return spread(left, right, width)


def title(inbox: Inbox) -> str:
    view = inbox.view
    days = [
        f"{word} {iso_day(day)}" for word, day in (("from", view.since), ("to", view.until)) if day
    ]
    period = "new" if view.new else " ".join(days) or "all days"
    if view.after_issue:
        period = "since the last issue"
    parts = [
        "Hidden" if view.hidden else "Inbox",
        period,
        view.label.value,
        *(name or "(none)" for name in (view.source, view.source_type) if name is not None),
        view.search and f"“{one_line(view.search)}”",
        "by date" if view.by_date else "by rank",
    ]
    return " · ".join(filter(None, parts))


def position(inbox: Inbox) -> str:
    page = inbox.page
    last = page.start + len(page.rows)
    return f"{page.start + 1:,}–{last:,} of {page.listed:,}" if page.rows else ""


def also_in(inbox: Inbox, row: int | None) -> str:
    if row is None or not inbox.copies[row]:
        return ""
    sources = dict.fromkeys(source or "another copy" for source in inbox.other_sources(row))
    return f"Also in {', '.join(sources)}"


def status(inbox: Inbox, message: Text, width: int) -> Text:
    hidden = inbox.page.hidden
    if not message and inbox.review.size and inbox.page.ranker == "diverse":
        message = Text("Not ranked yet: tick one, or press e", "dim")
    keys = [("/", "search"), ("f", "filter"), ("d", "days")]
    if hidden or inbox.view.hidden:
        keys.insert(0, ("v", "inbox" if inbox.view.hidden else f"{hidden:,} hidden"))
    if width >= 96:
        keys += [("s", "sort"), ("←→", "pages"), (", .", "scroll"), ("o", "open")]
    hints = [key_hint(name, what) for name, what in keys]
    while hints and Text("  ").join([message, *hints]).cell_len > width:  # the message comes first
        hints.pop()
    return spread(message, Text("  ").join(hints), width)


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def failure(state: FeedState) -> str:
    return f"failing since {local_time(state.failing_since)}: {state.feed.problem}"


def failures(inbox: Inbox, width: int) -> list[Text]:
    """Two lines above the list, for as long as a feed is failing."""
    if not (failing := inbox.failing):
        return []
    first, name = failing[0], Text(failing[0].name)
    name.truncate(width - 52, overflow="ellipsis")
    since = f" has been failing since {local_time(first.failing_since)}:"
    more = f"lists {len(failing):,} failing" if len(failing) > 1 else "feeds"
    return [
        Text.assemble("✗ ", name, since, style="bold red"),
        spread(Text(f"  {first.feed.problem}", "red"), key_hint("F", more), width),
    ]


def when_empty(inbox: Inbox) -> str:
    view = inbox.view
    if not inbox.review.size:
        return "No articles yet. Press g to fetch the feeds, or F to add or remove one."
    if view.hidden:
        return "Nothing is hidden here. Press v to go back to the inbox."
    if hidden := inbox.page.hidden:
        first = f"Nothing more here, but {counted(hidden, 'article')} hidden: press v."
    elif replace(view, new=True, after_issue=False, by_date=False) != InboxView():
        first = "No article matches. Press esc to lift the search and the filters."
    elif inbox.failing:
        first = f"You have read all that came, but {counted(len(inbox.failing), 'feed')} failed."
    else:
        first = "You are up to date."
    others = int(inbox.matching(replace(EVERYTHING, search=view.search)).sum())
    noun = " matches" if view.search else ""
    show_all = f"a for all {others:,}{noun}, " if others else ""
    return f"{first}\n\nPress {show_all}g to fetch the feeds, or w to write the newsletter."


def desk(inbox: Inbox, width: int) -> list[Text]:
    """The side panel: what is being looked for, the last days, and how the sources are doing."""
    topic = inbox.review.topic
    wanted = [Text(topic.criteria[:600]), Text.assemble((topic.keywords[:600], KEYWORD))]
    lines = [part for part in wanted if part] or [
        Text("Press e to say what you are looking for.", "dim")
    ]
    if recent := inbox.recent_days():
        days = [(f"{date.fromordinal(day):%d %b}", *counts) for day, *counts in recent]
        lines += [Text(), *_table(("Day", "stories", "unread", "found"), days, width)]
    if feeds := inbox.feeds:
        last = max(state.feed.fetched for state in feeds)
        fetched = f"Fetched {local_time(last)}" if last else "Not fetched yet"
        lines += [Text(), Text(counted(len(feeds), "feed"), "bold"), Text(fetched, "dim")]
        for state in sorted(feeds, key=lambda state: not state.failing_since)[:_FEEDS_SHOWN]:
            kind = "Universum" if state.feed.universum else state.feed.source_type
            note = Text("✗ failing", "red") if state.failing_since else Text(kind[:12], "dim")
            lines.append(spread(Text(state.name), note, width))
    return lines


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]], width: int) -> list[Text]:
    """Its columns close up to fit, and a row never wraps."""
    cells = [headings, *([f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    gap = " " * max(1, min(3, (width - sum(widths)) // (len(widths) - 1)))
    lines = [
        Text(gap.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))
        for first, *rest in cells
    ]
    lines[0].stylize("bold")
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return lines
