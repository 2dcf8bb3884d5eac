"""Which feeds are failing, why, and since when."""

from typing import NamedTuple

from tartui.model.clock import now
from tartui.store import feeds as store
from tartui.store.database import Database
from tartui.store.events import Action, Event, save_events
from tartui.store.feeds import Feed
from tartui.web.urls import without_password


class FeedState(NamedTuple):
    feed: Feed
    failing_since: str  # the first of an unbroken run of failures, or ""

    @property
    def name(self) -> str:
        return self.feed.name or without_password(self.feed.url).partition("//")[2]


def _first_failures(database: Database) -> dict[str, str]:
    events = store.events_of(database, Action.FEED_FAILED)
    return {event.details["url"]: event.time for event in events}


def feed_states(database: Database) -> list[FeedState]:
    since = _first_failures(database)
    return [
        FeedState(feed, feed.problem and since.get(without_password(feed.url), feed.fetched))
        for feed in store.load_feeds(database)
    ]


def record_answer(database: Database, feed: Feed, problem: str) -> None:
    """The log gets the first failure of each run of them."""
    url = without_password(feed.url)
    with database.writing():
        asked, earlier_problem = store.last_answer(database, feed)
        if problem and not (earlier_problem and url in _first_failures(database)):
            details = {"summary": f"{feed.name or url} began to fail: {problem}", "url": url}
            began = asked if earlier_problem else now()  # earlier releases logged no failures
            save_events(database, [Event(Action.FEED_FAILED, details, time=began)])
        store.record_answer(database, feed, problem)
