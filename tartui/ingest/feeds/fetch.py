"""Fetching every source's new articles into a project."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from time import monotonic
from urllib.parse import urlsplit

from tartui.errors import TartuiError
from tartui.ingest.duplicates.detect import find_duplicates
from tartui.ingest.feeds.articles import Followed, complete, follow, list_items
from tartui.ingest.feeds.items import Item, Listing
from tartui.ingest.feeds.subscriptions import choose_feeds
from tartui.ingest.ids import Ids
from tartui.ingest.web import Limits, Web, WebError, hosts_in_turn, without_password
from tartui.store import feeds as store
from tartui.store.database import Database, now
from tartui.store.feeds import Feed
from tartui.store.project import Input, Project
from tartui.text import counted

_THREADS = 8
_SAVE_EVERY = 10.0  # seconds: what an interruption costs at most
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|mc_[ce]id|at_(medium|campaign)|cmp|ocid)=", re.I)


@dataclass
class Report:
    """One source's fetch. `summary_only` and `skipped` count items by cause."""

    feed: Feed
    added: int = 0
    known: int = 0
    unchanged: bool = False
    problem: str = ""
    summary_only: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def describe(self) -> str:
        url = without_password(self.feed.url)
        if self.problem:
            return f"{url}: failed: {self.problem}"
        parts = ["unchanged" if self.unchanged else counted(self.added, "new article")]
        parts += [f"{n:,} with the summary only: {why}" for why, n in self.summary_only.items()]
        parts += [f"{counted(n, 'link')} skipped: {why}" for why, n in self.skipped.items()]
        return f"{self.feed.name or url}: {'; '.join([*parts, *self.notes])}"


@dataclass
class _Task:
    report: Report
    item: Item
    from_page: bool
    own_link: bool  # False if other items of the feed have the same

    @cached_property
    def keys(self) -> dict[str, str]:
        """Digests of what it can be known by, as the feed gave it."""
        item, feed, document = self.item, self.report.feed, self.item.document
        link = _plain_link(item.link)
        names = {
            "guid": item.guid and f"{feed.url} {item.guid}",
            "whole": f"{link or feed.url} {document.title} {document.date} {document.text}",
            "headline": f"{link} {document.title}" * bool(link),
            "link": link * self.own_link,
        }
        return {
            kind: hashlib.sha256(f"{kind} {name}".encode()).hexdigest()[:24]
            for kind, name in names.items()
            if name
        }


def _plain_link(link: str) -> str:
    """The same for the spellings of one address, with or without tracking."""
    parts = urlsplit(link)
    query = sorted(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    host = parts.netloc.lower().removeprefix("www.")
    return link and f"{host}{parts.path.rstrip('/')}?{'&'.join(query)}"


def _is_known(database: Database, task: _Task) -> bool:
    """A feed that gives a known link a new id and a new title has something new to say."""
    feed, guid = task.report.feed, task.item.guid
    for kind, key in task.keys.items():
        if not (seen := store.sighting(database, key)):
            continue
        first_feed, row = seen
        if kind == "link" and first_feed == feed.id and guid and not guid.startswith("http"):
            continue
        if first_feed != feed.id and row is not None and not feed.universum:
            store.leave_universum(database, feed, row)
        store.remember(database, feed, task.keys.values(), row)
        task.report.known += 1
        return True
    return False


def _new_tasks(database: Database, report: Report, listing: Listing) -> Iterator[_Task]:
    titles = defaultdict(set)
    for item in listing.items:
        titles[_plain_link(item.link)].add(item.document.title or item.document.text)
    for item in listing.items:
        own_link = bool(item.link) and len(titles[_plain_link(item.link)]) == 1
        task = _Task(report, item, listing.is_page, own_link)
        if not _is_known(database, task):
            yield task


class _Shelf:
    """Stores articles together with the keys that they are known by."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._waiting: list[tuple[_Task, str]] = []
        self._strays: set[str] = set()
        self._ids = Ids()
        self._saved = monotonic()

    def take(self, task: _Task, followed: Followed | None) -> None:
        document, feed = task.item.document, task.report.feed
        cause = "other items have the same link" * bool(task.item.link)
        if followed:
            cause = complete(task.item, followed, task.from_page, self._strays)
        if followed and followed.passing and (task.from_page or document.unreadable):
            task.report.skipped[f"{cause} (left for the next fetch)"] += 1
            feed.validators = {}
            return
        document.source = document.file = feed.name
        document.section, document.date = feed.section, document.date or date.today().isoformat()
        document.details |= {name: v for name, v in store.feed_details(feed).items() if v}
        if task.item.link:
            document.details["url"] = document.fields["url"] = without_password(task.item.link)
        self._waiting.append((task, cause))
        if monotonic() - self._saved > _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        project, database, number = self._project, self._project.database, 0
        waiting, self._waiting = self._waiting, []
        with database.writing():
            if waiting and len(self._ids) != project.count():
                self._ids = Ids(project.ids())
            for task, cause in waiting:
                if _is_known(database, task):  # through another feed, or another process
                    continue
                report, document, row = task.report, task.item.document, None
                if cause and (task.from_page or document.unreadable):
                    report.skipped[cause] += 1
                else:
                    origin = Input("feeds", "", f"fetched {now()}", ["url"], "text")
                    number = number or project.add_input(origin)
                    self._ids.assign([document], {})
                    (row,) = project.append(number, [document])
                    report.added += 1
                    report.summary_only.update([cause] * bool(cause))
                store.remember(database, report.feed, task.keys.values(), row)
        self._saved = monotonic()


def _list(web: Web, report: Report) -> Listing | None:
    feed = report.feed
    try:
        listing, feed.validators = list_items(web, feed)
    except TartuiError as error:
        report.problem = error.cause if isinstance(error, WebError) else str(error)
        return None
    report.unchanged = listing is None
    if listing:
        feed.name = feed.name or listing.title[:80] or urlsplit(feed.url).hostname or ""
        report.notes = listing.notes
    return listing


def fetch_feeds(
    project: Project,
    only: Sequence[str] = (),
    limits: Limits | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    connect: Callable[..., Web] = Web,
) -> list[Report]:
    """Store what is new in every source, or in those named. A failing one is only reported."""
    database, feeds = project.database, store.load_feeds(project.database)
    if not feeds:
        raise TartuiError(f"{project.path}: has no feeds yet. Use `tartui feed add`")
    reports = [Report(feed) for feed in (choose_feeds(project, only) if only else feeds)]
    web = connect([feed.url for feed in feeds], limits, store.load_pauses(database))
    pool, shelf = ThreadPoolExecutor(_THREADS), _Shelf(project)
    try:
        with web:
            tasks: list[_Task] = []
            listings = pool.map(partial(_list, web), reports)
            for report, listing in zip(reports, listings, strict=True):
                with database.writing():
                    tasks += _new_tasks(database, report, listing) if listing else ()
            tasks = hosts_in_turn(tasks, lambda task: task.item.link)
            pages = {}  # a link that several feeds carry is followed once
            for task in tasks:
                if task.own_link and (link := _plain_link(task.item.link)) not in pages:
                    pages[link] = pool.submit(follow, web, task.item)
            for done, task in enumerate(tasks):
                on_progress(done, len(tasks))
                page = pages[_plain_link(task.item.link)] if task.own_link else None
                shelf.take(task, page.result() if page else None)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        shelf.save()
        store.save_pauses(database, web.pauses)
    for report in reports:  # only now may a source answer "unchanged" next time
        report.feed.problem = report.problem
        store.record_fetch(database, report.feed)
    find_duplicates(project)
    return reports
