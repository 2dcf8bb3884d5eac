"""Which of a feed's items are new, known or corrected."""

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import urlsplit

from tartui.ingest.text.feed import Item, Listing
from tartui.model.text import counted
from tartui.news.articles import tells_the_story
from tartui.news.corrections import Known, changed_among, version_of
from tartui.store import feeds as store
from tartui.store.database import Database
from tartui.store.feeds import Feed, Version
from tartui.store.project import Project
from tartui.web.urls import without_password

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|mc_[ce]id|at_(medium|campaign)|cmp|ocid)=", re.I)


@dataclass
class FetchResult:
    """One source's fetch. `summary_only` and `skipped` count items by cause."""

    feed: Feed
    added: int = 0
    known: int = 0
    corrected: int = 0  # among the known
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
        if self.corrected:
            parts.append(f"{self.corrected:,} corrected")
        parts += [f"{n:,} with the summary only: {why}" for why, n in self.summary_only.items()]
        parts += [f"{counted(n, 'link')} skipped: {why}" for why, n in self.skipped.items()]
        return f"{self.feed.name or url}: {'; '.join([*parts, *self.notes])}"


@dataclass
class Task:
    result: FetchResult
    item: Item
    from_page: bool
    own_link: bool  # False if other items of the feed have the same
    version: Version
    corrects: Known | None = None

    @cached_property
    def keys(self) -> dict[str, str]:
        """Digests of what it can be known by, as the feed gave it."""
        item, feed, document = self.item, self.result.feed, self.item.document
        link = plain_link(item.link)
        names = {
            "guid": item.guid and f"{feed.url} {item.guid}",
            "whole": f"{link or feed.url} {document.title} {document.date} {document.text}",
            "headline": link and f"{link} {document.title}",
            "link": link if self.own_link else "",
        }
        return {
            kind: hashlib.sha256(f"{kind} {name}".encode()).hexdigest()[:24]
            for kind, name in names.items()
            if name
        }


def plain_link(link: str) -> str:
    """The same for the spellings of one address, with or without tracking."""
    parts = urlsplit(link)
    query = sorted(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    host = parts.netloc.lower().removeprefix("www.")
    return link and f"{host}{parts.path.rstrip('/')}?{'&'.join(query)}"


def sighting(database: Database, task: Task) -> tuple[str, int, int | None] | None:
    """By which kind of key it is known, the feed that first had that key, and its article's row."""
    feed, guid = task.result.feed, task.item.guid
    for kind, key in task.keys.items():
        if not (seen := store.sighting(database, key)):
            continue
        # A feed that gives a known link a new id and a new title has something new to say.
        if not (kind == "link" and seen[0] == feed.id and guid and not guid.startswith("http")):
            return kind, *seen
    return None


def recognise(database: Database, task: Task, first_feed: int, row: int | None) -> None:
    feed = task.result.feed
    if first_feed != feed.id and row is not None and not feed.universum:
        store.leave_universum(database, feed, row)
    store.remember(database, feed, task.keys.values(), row)
    if row is not None and not store.load_version(database, feed, row):
        store.save_version(database, feed, row, task.version)
    task.result.known += 1


def tasks_from(project: Project, result: FetchResult, listing: Listing) -> list[Task]:
    """One for each item that is new or has been corrected."""
    database, titles = project.database, defaultdict(set)
    for item in listing.items:
        for name in (plain_link(item.link), item.guid):
            titles[name].add(item.document.title or item.document.text)
    tasks, known = [], dict[Known, Task]()
    for item in listing.items:
        own_link = bool(item.link) and len(titles[plain_link(item.link)]) == 1
        item = item if len(titles[item.guid]) == 1 else replace(item, guid="")
        task = Task(result, item, listing.is_page, own_link, version_of(item))
        seen = sighting(database, task)
        if seen and seen[0] == "guid" and _is_another_story(project, task, seen[2]):
            task = replace(task, item=replace(item, guid=""))
            seen = sighting(database, task)
        if not seen:
            tasks.append(task)
            continue
        kind, first_feed, row = seen
        if row is not None and not listing.is_page:
            before = store.load_version(database, result.feed, row)
            # Projects of earlier formats have only the key of the whole item.
            if not before and kind == "guid" and not store.sighting(database, task.keys["whole"]):
                store.save_version(database, result.feed, row, before := Version())
            known[Known(row, before or task.version, task.version)] = task
        recognise(database, task, first_feed, row)
    changes = changed_among(list(known))
    for change in changes:
        known[change].corrects = change
        tasks.append(known[change])
    rows = {change.row for change in changes}
    for each in known:
        if each.row not in rows and each.before != each.now and not each.is_reworded:
            store.save_version(database, result.feed, each.row, each.now)  # only its stamp is new
    return tasks


def _is_another_story(project: Project, task: Task, row: int | None) -> bool:
    """Some feeds give an old id to a new article, which must not take the old one's labels."""
    if row is None or not task.item.link:
        return False
    stored, offered = project.document(row), task.item.document
    moved = plain_link(stored.value("url")) != plain_link(without_password(task.item.link))
    return moved and not tells_the_story(
        replace(stored, text=f"{stored.title} {stored.text}"), offered
    )
