"""Ledger, history, merge and report at 50,000 labels, beside SQLite reading the same rows."""

import asyncio
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

from common import SCRATCH, report

from tartui.duplicates.detect import find_duplicates
from tartui.model.batch import Batch
from tartui.model.document import Decision, Document, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.source import Source
from tartui.report.writing import write_report
from tartui.review.live import Review
from tartui.store.batches import save_batch
from tartui.store.ledger import append_entries, load_ledger
from tartui.store.project import Project
from tartui.store.topics import load_topic
from tartui.team.merge.projects import merge_projects
from tartui.ui.app import TartuiApp
from tartui.ui.screens.review.history import HistoryScreen
from tartui.workspace.workspace import Workspace

LABELS = int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdigit() else 50_000
OURS, THEIRS = SCRATCH / "ours.tartui", SCRATCH / "theirs.tartui"


def timed(job):
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def read_table(path, table):
    with closing(sqlite3.connect(path)) as connection:
        return timed(lambda: connection.execute(f"SELECT * FROM {table}").fetchall())


def decision(row):
    """Synthetic: finds thin out as the review goes on."""
    return Decision.IRRELEVANT if row % (2 + 400 * row**2 // LABELS**2) else Decision.RELEVANT


def label(project):
    database, start = project.database, datetime(2026, 1, 1, tzinfo=UTC)
    topic = load_topic(database, "default")
    with database.writing():
        for first in range(0, LABELS, 10):
            members = dict.fromkeys(range(first, first + 10), Origin.RANKED)
            batch = save_batch(database, topic, "default", Batch(members, ranker="default"))
            entries = [
                Entry(
                    row, "default", decision(row), Origin.RANKED,
                    batch=batch.number, ranker="default",
                    time=(start + timedelta(seconds=20 * row)).isoformat(timespec="milliseconds"),
                )
                for row in members
            ]  # fmt: skip
            append_entries(database, topic.id, entries)


async def history(review):
    workspace = Workspace(review.project)
    workspace.enter(review)
    app = TartuiApp(workspace, first=(screen := HistoryScreen()))
    async with app.run_test():
        return timed(screen.refill)


with Project(OURS, create=True) as project:
    documents = [
        Document(str(n), f"Synthetic record {n} on subject {n * 7919}", f"word{n % 997} " * 150)
        for n in range(2 * LABELS)
    ]
    number = project.sources.add(Source("synthetic.csv", "", "synthetic", [], "text"))
    project.append(number, documents)
    find_duplicates(project)
shutil.copy(OURS, THEIRS)
with Project(THEIRS) as project:
    label(project)
    ledger = read_table(THEIRS, "decisions")
    report("load the ledger", timed(lambda: load_ledger(project, 1)), ledger, "s")
    report("open the review, without training", timed(lambda: Review(project)), ledger, "s")
    report("list the history", asyncio.run(history(Review(project))), ledger, "s")
    report(
        "write the report",
        timed(lambda: write_report(Review(project, reviewer=None), SCRATCH / "r.html")),
        ledger,
        "s",
    )
print(f"the report has {(SCRATCH / 'r.html').stat().st_size / 1e6:.1f} MB")
everything = ledger + 2 * read_table(THEIRS, "documents")
for what in ("merge all the labels", "merge again"):
    report(what, timed(lambda: merge_projects(OURS, THEIRS)), everything, "s")
