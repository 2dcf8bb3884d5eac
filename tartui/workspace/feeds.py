"""Following feeds, and fetching their articles."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tartui.model.text import one_line
from tartui.model.watching import OnProgress
from tartui.news.failures import feed_states
from tartui.news.fetch import fetch_feeds
from tartui.news.subscriptions import choose_feeds, describe_feed, feeds_named
from tartui.news.tasks import FetchResult
from tartui.store.feeds import article_counts, delete_feed, load_feeds, save_feed
from tartui.store.project import Project
from tartui.store.project_path import project_path
from tartui.web.client import Limits
from tartui.workspace.duplicates import Duplicates
from tartui.workspace.jobs import Callback
from tartui.workspace.workspace import Workspace

FETCHING = "Fetching"


def add_feeds(
    project: Path,
    sources: Sequence[str],
    name: str | None = None,
    source_type: str | None = None,
    section: str | None = None,
    universum: bool | None = None,
) -> dict[str, Any]:
    """Follow URLs and the feeds of OPML files; one already followed takes on what is given.

    The result's `problems` are the entries of OPML files that were left out.
    """
    found, problems = feeds_named(sources)
    words = {"name": name, "source_type": source_type, "section": section}
    given: dict[str, Any] = {key: one_line(v) for key, v in words.items() if v is not None}
    if universum is not None:
        given["universum"] = universum
    with Project(project_path(project), create=True) as opened, opened.database.writing():
        known = {feed.url: feed for feed in load_feeds(opened.database)}
        feeds = {feed.url: replace(known.get(feed.url, feed), **given) for feed in found}
        for feed in feeds.values():
            save_feed(opened.database, feed)
    listed = [describe_feed(feed) for feed in feeds.values()]
    return {"project": str(opened.path), "feeds": listed, "problems": problems}


def list_feeds(workspace: Workspace) -> list[dict[str, Any]]:
    database = workspace.project.database
    counts = article_counts(database)
    return [
        describe_feed(feed)
        | {"articles": counts.get(feed.id, 0)}
        | {"fetched": feed.fetched or None, "error": feed.problem or None}
        | {"failing_since": since or None}
        for feed, since in feed_states(database)
    ]


def remove_feeds(workspace: Workspace, wanted: Sequence[str]) -> list[dict[str, Any]]:
    """Their articles and labels stay."""
    project = workspace.project
    with project.database.writing():
        feeds = choose_feeds(project, wanted)
        for feed in feeds:
            delete_feed(project.database, feed)
    return [describe_feed(feed) for feed in feeds]


class Fetched(NamedTuple):
    results: list[FetchResult]
    notices: list[str]
    documents: int  # in the project afterwards


def fetch(
    workspace: Workspace,
    on_progress: OnProgress,
    only: Sequence[str] = (),
    limits: Limits | None = None,
) -> Fetched:
    """Store the new articles and group them into stories, on any thread."""
    results = fetch_feeds(workspace.project, only, limits, on_progress)
    notices = Duplicates(workspace).examine()
    return Fetched(results, notices, workspace.project.count())


def fetch_in_background(
    workspace: Workspace,
    on_progress: OnProgress,
    on_done: Callable[[Fetched], None],
    on_failure: Callback,
) -> None:
    def finish(fetched: Fetched) -> None:
        workspace.review.reload()
        on_done(fetched)

    workspace.jobs.submit(FETCHING, partial(fetch, workspace, on_progress), finish, on_failure)
