"""The issues of a newsletter that have been written, and which articles each of them held."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from tartui.model.document import Document
from tartui.model.text import counted
from tartui.review.live import Review
from tartui.store.events import Action, record
from tartui.store.feeds import events_of


@dataclass(frozen=True)
class Issue:
    number: int
    written: datetime
    marks: frozenset[str]
    key: str  # of the event that first recorded it
    title: str


def mark_of(article: Document) -> str:
    """What an issue knows an article by. Its id would change when two projects are merged."""
    words = "\0".join((article.title, article.text, article.source, article.date))
    return hashlib.sha256(words.encode()).hexdigest()[:16]


def load_issues(review: Review) -> list[Issue]:
    """The topic's, oldest first. One that was written anew keeps its number."""
    issues: dict[str, Issue] = {}
    for event in events_of(review.project.database, Action.NEWSLETTER_ISSUED):
        if event.topic.casefold() == review.topic.name.casefold():
            key = event.details["replaces"] or event.key
            number = issues[key].number if key in issues else len(issues) + 1
            written = datetime.fromisoformat(event.time)
            marks = frozenset(event.details["articles"])
            issues[key] = Issue(number, written, marks, key, event.details["title"])
    return list(issues.values())


def record_issue(
    review: Review, number: int, title: str, marks: Iterable[str], replaced: Issue | None
) -> None:
    articles = sorted(marks)
    anew = " anew" if replaced else ""
    record(
        review.project.database,
        Action.NEWSLETTER_ISSUED,
        f"Wrote issue {number} of the newsletter{anew}, with {counted(len(articles), 'article')}",
        review.topic.name,
        title=title,
        articles=articles,
        replaces=replaced.key if replaced else "",
    )
