"""What the inbox screen says about its page, its view and the sources."""

from dataclasses import replace

from rich.text import Text

from tartui.model.dates import iso_day
from tartui.model.document import Decision
from tartui.model.text import counted, one_line
from tartui.news.inbox import EVERYTHING, Inbox, InboxView
from tartui.ui.styling import KEYWORD, MARKS
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import spread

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
    parts = [
        "Hidden" if view.hidden else "Inbox",
        "new" if view.new else " ".join(days) or "all days",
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
    if not message and inbox.page.ranker == "diverse":
        message = Text("Not ranked yet: tick one, or press e", "dim")
    keys = [("f", "filter"), ("d", "days")]
    if hidden or inbox.view.hidden:
        keys.insert(0, ("v", "inbox" if inbox.view.hidden else f"{hidden:,} hidden"))
    if width >= 96:
        keys += [("s", "sort"), ("←→", "pages"), (", .", "scroll"), ("o", "open")]
    hints = (key_hint(name, what) for name, what in keys)
    return spread(message, Text("  ").join(hints), width)


def when_empty(inbox: Inbox) -> str:
    view = inbox.view
    if view.hidden:
        return "Nothing is hidden here. Press v to go back to the inbox."
    if hidden := inbox.page.hidden:
        first = f"Nothing more here, but {counted(hidden, 'article')} hidden: press v."
    elif replace(view, new=True, by_date=False) != InboxView():
        first = "No article matches. Press esc to lift the search and the filters."
    else:
        first = "You are up to date."
    others = int(inbox.matching(replace(EVERYTHING, search=view.search)).sum())
    noun = " matches" if view.search else ""
    show_all = f"a for all {others:,}{noun}, " if others else ""
    return f"{first}\n\nPress {show_all}g to fetch the feeds, or w to write the newsletter."


def desk(inbox: Inbox) -> list[Text]:
    """The side panel: what is being looked for, the last days, and how the sources are doing."""
    topic = inbox.review.topic
    wanted = [Text(topic.criteria[:600]), Text.assemble((topic.keywords[:600], KEYWORD))]
    lines = [part for part in wanted if part] or [
        Text("Press e to say what you are looking for.", "dim")
    ]
    if recent := inbox.recent_days():
        lines += [Text(), Text(f"{'Day':10}{'stories':>9}{'unread':>8}{'found':>7}", "bold")]
        lines += [Text(f"{iso_day(d)}{n:9,}{left:8,}{found:7,}") for d, n, left, found in recent]
    if feeds := inbox.feeds():
        last = max(feed.fetched for feed in feeds)[:16].replace("T", " ")
        fetched = f"fetched {last} UTC" if last else "not fetched yet"
        lines += [Text(), Text(f"{counted(len(feeds), 'feed')}, {fetched}", "bold")]
        for feed in sorted(feeds, key=lambda feed: not feed.problem)[:40]:
            kind = "Universum" if feed.universum else feed.source_type
            note = (f"✗ {feed.problem}", "red") if feed.problem else (kind, "dim")
            lines.append(Text.assemble(feed.name or f"feed {feed.id}", "  ", note))
    return lines
