"""Fetching every source's new articles into a project."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from datetime import date
from functools import partial
from time import monotonic
from typing import TypeVar
from urllib.parse import urlsplit

from tartui.ingest.ids import Ids
from tartui.ingest.text.feed import Listing
from tartui.model.clock import now
from tartui.model.errors import TartuiError
from tartui.model.source import Source
from tartui.model.text import counted
from tartui.model.watching import OnProgress
from tartui.news.articles import Followed, Follower, complete, list_items, needs_only_text
from tartui.news.corrections import Known, corrected
from tartui.news.failures import record_answer
from tartui.news.subscriptions import choose_feeds
from tartui.news.tasks import FetchResult, Task, plain_link, recognise, sighting, tasks_from
from tartui.store import feeds as store
from tartui.store.events import Action, record
from tartui.store.project import Project
from tartui.store.versions import revise
from tartui.web.client import Limits, Web, mixed_by_host
from tartui.web.urls import WebError, without_password

_T = TypeVar("_T")

_THREADS = 8
_REPORT_EVERY = 0.25  # seconds
_SAVE_EVERY = 10.0  # seconds: what an interruption costs at most


class _ArticleWriter:
    """Stores articles together with the keys that they are known by."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._waiting: list[tuple[Task, str]] = []
        self._strays: set[str] = set()
        self._ids = Ids()
        self._saved = monotonic()

    def take(self, task: Task, followed: Followed | None) -> None:
        document, feed = task.item.document, task.result.feed
        cause = "other items have the same link" if task.item.link else ""
        if followed:
            cause = complete(task.item, followed, task.from_page, self._strays)
        if followed and followed.passing:
            feed.validators = {}
            if not task.corrects and (task.from_page or document.unreadable):
                task.result.skipped[f"{cause} (left for the next fetch)"] += 1
                return
            # The feed's own words show at once, and the next fetch asks for the page again.
            task.version = task.version._replace(title="")
            cause += " (the next fetch tries again)"
        document.source = document.file = feed.name
        document.section, document.date = feed.section, document.date or date.today().isoformat()
        document.details |= {name: v for name, v in store.feed_details(feed).items() if v}
        if task.item.link:
            document.details["url"] = document.fields["url"] = without_password(task.item.link)
        self._waiting.append((task, cause))
        if monotonic() - self._saved > _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        waiting, self._waiting = self._waiting, []
        with self._project.database.writing():
            self._add([(task, cause) for task, cause in waiting if not task.corrects])
            for task, cause in waiting:
                if task.corrects:
                    self._correct(task, task.corrects, cause)
        self._saved = monotonic()

    def _add(self, waiting: list[tuple[Task, str]]) -> None:
        project, database, number = self._project, self._project.database, 0
        if waiting and len(self._ids) != project.count():
            self._ids = Ids(project.ids())
        added = Counter[str]()
        for task, cause in waiting:
            if seen := sighting(database, task):  # through another feed, or another process
                recognise(database, task, *seen[1:])
                continue
            result, document, row = task.result, task.item.document, None
            if cause and (task.from_page or document.unreadable):
                result.skipped[cause] += 1
            else:
                source = Source("feeds", "", f"fetched {now()}", ["url"], "text")
                number = number or project.sources.add(source)
                self._ids.assign([document], {})
                (row,) = project.append(number, [document])
                store.save_version(database, result.feed, row, task.version)
                result.added += 1
                added[result.feed.name] += 1
                if cause:
                    result.summary_only[cause] += 1
            store.remember(database, result.feed, task.keys.values(), row)
        if added:
            sources = counted(len(added), "source")
            summary = f"Fetched {counted(added.total(), 'new article')} from {sources}"
            record(database, Action.FETCHED, summary, added=added.total(), sources=dict(added))

    def _correct(self, task: Task, known: Known, cause: str) -> None:
        project, result = self._project, task.result
        has_page = task.own_link and not cause
        document = corrected(project.document(known.row), task.item.document, known, has_page)
        store.save_version(project.database, result.feed, known.row, task.version)
        if revise(project, {known.row: document}):
            result.corrected += 1
            if cause and document.text == task.item.document.text:
                result.summary_only[cause] += 1
            # A page that was out of reach may have come with no change in the feed.
            is_late = not known.before.title and known.before.summary == known.now.summary
            verb = "gave the full text of" if is_late else "corrected"
            summary = f"{result.feed.name} {verb} article {document.id}: {document.title}"
            record(project.database, Action.CORRECTED, summary, id=document.id)


def _list(web: Web, result: FetchResult) -> Listing | None:
    feed = result.feed
    try:
        listing, feed.validators = list_items(web, feed)
    except TartuiError as error:
        result.problem = error.cause if isinstance(error, WebError) else str(error)
        return None
    result.unchanged = listing is None
    if listing:
        feed.name = feed.name or listing.title[:80] or urlsplit(feed.url).hostname or ""
        result.notes = listing.notes
    return listing


@contextmanager
def _following(
    web: Web, pool: ThreadPoolExecutor, tasks: Sequence[Task]
) -> Iterator[dict[str, Future[Followed]]]:
    """The pages by plain link: one that several feeds carry is followed once."""
    by_link = defaultdict(list)
    for task in tasks:
        if task.own_link:
            by_link[plain_link(task.item.link)].append(task)
    with closing(Follower(web, len(by_link))) as follower:
        pages = {}
        for link, sharing in by_link.items():
            only_text = all(needs_only_text(task.item, task.from_page) for task in sharing)
            pages[link] = pool.submit(follower.follow, sharing[0].item.link, only_text)
        yield pages


def _awaited(future: Future[_T], report: Callable[[], object]) -> _T:
    """`report` is called meanwhile, and may raise to end the fetch."""
    while not wait([future], _REPORT_EVERY).done:
        report()
    return future.result()


def fetch_feeds(
    project: Project, only: Sequence[str], limits: Limits | None, on_progress: OnProgress
) -> list[FetchResult]:
    """Store what is new in every source, or in those named. A failing one is only reported."""
    database, feeds = project.database, store.load_feeds(project.database)
    if not feeds:
        raise TartuiError(f"{project.path}: has no feeds yet. Use `tartui feed add`")
    results = [FetchResult(feed) for feed in (choose_feeds(project, only) if only else feeds)]
    web = Web([feed.url for feed in feeds], limits, store.load_pauses(database))
    pool, writer = ThreadPoolExecutor(_THREADS), _ArticleWriter(project)
    with web, ExitStack() as ending:  # the last of these comes first
        ending.callback(pool.shutdown, wait=False, cancel_futures=True)
        ending.callback(lambda: store.save_pauses(database, web.pauses))
        tasks: list[Task] = []
        listings = [pool.submit(_list, web, result) for result in results]
        for result, asked in zip(results, listings, strict=True):
            listing = _awaited(asked, partial(on_progress, 0, 0))
            with database.writing():
                record_answer(database, result.feed, result.problem)
                tasks += tasks_from(project, result, listing) if listing else ()
        tasks = mixed_by_host(tasks, lambda task: task.item.link)
        pages = ending.enter_context(_following(web, pool, tasks))
        ending.callback(writer.save)
        for done, task in enumerate(tasks):
            report = partial(on_progress, done, len(tasks))
            report()
            page = pages[plain_link(task.item.link)] if task.own_link else None
            writer.take(task, _awaited(page, report) if page else None)
    with database.writing():
        for result in results:  # only now may a source answer "unchanged" next time
            store.save_validators(database, result.feed)
    return results
