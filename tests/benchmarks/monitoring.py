"""Fetching 1,000 articles from a local server, and ranking 1,000 new ones among 100,000."""

import argparse
import csv
import json
import random
import sys
import time
from html import escape
from pathlib import Path

from common import SCRATCH, TARTUI, measure, read_rows, report

sys.path.insert(0, str(Path(__file__).parent.parent))
from servers import serving

OPEN = """
import sys, time
from tartui.news.inbox import Inbox
from tartui.review.strategy import NEWS_RANKER
from tartui.workspace.workspace import Workspace
started = time.perf_counter()
review = Workspace.open(sys.argv[1]).open_review(keywords="coffee", ranker=NEWS_RANKER)
review.ranking()
Inbox(review)
print(time.perf_counter() - started)
"""


def articles(real, count, rng):
    """Synthetic: each joins the halves of two real articles."""
    for _ in range(count):
        first, second = rng.sample(real, 2)
        head, tail = first["text"].split(), second["text"].split()
        yield first, " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])


def frame_of(saved):
    """A real page, with a mark in the place of its paragraphs among its menus and scripts."""
    from lxml import html

    page = html.fromstring(saved.read_text(encoding="utf-8"))
    first, *others = max((list(e.iterchildren("p")) for e in page.iter()), key=len)
    for element in (first, *others):
        element.clear()
    first.text = "ARTICLE-TEXT"
    return html.tostring(page, encoding="unicode")


def publish(site, fresh, frames, details):
    """`details` is what the feed says of each item besides its title and link."""
    items = []
    for number, (source, text) in enumerate(fresh):
        page = frames[number % len(frames)].replace("ARTICLE-TEXT", escape(text))
        site.pages[f"/{number}"] = page.encode()
        title = escape(source["title"])
        items.append(f"<item><title>{title}</title><link>/{number}</link>{details}</item>")
    site.pages["/rss"] = f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>"


def plain_fetch(site, count):
    """The peer: httpx and trafilatura in a loop, seeking no date or author, storing nothing."""
    import httpx
    import trafilatura

    started = time.perf_counter()
    with httpx.Client(trust_env=False) as client:
        for number in range(count):
            trafilatura.extract(client.get(f"{site.url}/{number}").text)
    return time.perf_counter() - started


def fetch(what, fresh, details=""):
    frames = [frame_of(page) for page in sorted((given.data / "formats" / "html").glob("*.html"))]
    with serving() as site:
        publish(site, fresh, frames, details)
        feed = f"{site.url}/rss"
        measure(*TARTUI, "feed", "add", project, feed)
        command = ("feed", "fetch", project, feed, "--delay", 0, "--json")
        seconds, _, output = measure(*TARTUI, *command)
        assert json.loads(output)["added"] == len(fresh), output
        report(f"fetch {len(fresh):,} pages, {what}", seconds, plain_fetch(site, len(fresh)), "s")


def rebuild(texts, labels):
    """The peer: scikit-learn's TF-IDF and SVM, from scratch."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    started = time.perf_counter()
    matrix = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    LinearSVC().fit(matrix[: len(labels)], labels).decision_function(matrix)
    return time.perf_counter() - started


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder of real data")
parser.add_argument("--size", type=int, default=100_000, help="a hundredth as many are new")
given = parser.parse_args()
if not (given.data / "news").is_dir():
    print(f"Skipped: {given.data} has no news folder.")
    sys.exit()
real, rng = read_rows(given.data / "news" / "reuters.csv"), random.Random(0)
old, new = (list(articles(real, count, rng)) for count in (given.size, given.size // 100))
labels = [int("coffee" in source["topics"]) for source, _ in old[:2_000]]
table, project = SCRATCH / "old.csv", SCRATCH / "news.tartui"
with table.open("w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file)
    writer.writerow(["title", "text", "date", "source", "label"])
    for row, (source, text) in enumerate(old):
        label = labels[row] if row < len(labels) else ""
        writer.writerow([source["title"], text, source["date"], source["source"], label])
measure(*TARTUI, "add", project, table)
measure(sys.executable, "-c", OPEN, project)

fetch("seeking their dates and authors", new)
whole, _, output = measure(sys.executable, "-c", OPEN, project)
peer = rebuild([text for _, text in old + new], labels)
report(f"rank {len(new):,} new among {len(old):,}", float(output), peer, "s")
report("the same, with starting Python", whole, peer, "s")
details = "<pubDate>Mon, 03 Mar 2025 10:00:00 GMT</pubDate><author>A. Writer</author>"
fetch("whose feed has dates and authors", list(articles(real, len(new), rng)), details)
