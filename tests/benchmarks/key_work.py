"""What a label costs on the screen's own thread, deep into a large review, by protocol.

    python tests/benchmarks/key_work.py [DOCUMENTS [LABELS]]

The peer is a bare commit of one decision. Training runs on another thread, so the random ranker
stands in and the documents need no text. "Measure" is that other thread's work for the stop panel.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tartui.model.document import Decision, Document, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.source import Source
from tartui.review.live import Review
from tartui.review.protocols.registry import PROTOCOLS
from tartui.store.ledger import append_entries
from tartui.store.project import Project

KEYS = 120


def milliseconds(work):
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def fill(project, documents, labels):
    number = project.sources.add(Source("made", "", "made", [], ""))
    for start in range(0, documents, 50_000):
        rows = range(start, min(start + 50_000, documents))
        project.append(number, [Document(str(row), "t", "") for row in rows])
    rng = np.random.default_rng(0)
    finds = rng.random(labels) < 0.8 * np.exp(-4 * np.arange(labels) / labels)
    words = [Decision.RELEVANT if found else Decision.IRRELEVANT for found in finds]
    rows = rng.permutation(documents)[:labels].tolist()
    entries = (
        Entry(row, "default", word, Origin.RANKED, batch=1 + place // 10)
        for place, (row, word) in enumerate(zip(rows, words, strict=True))
    )
    append_entries(project.database, 1, entries)


def press_keys(review):
    """The times of each key, and of measuring progress after the last."""

    def press(word):
        review.decide(review.unread_in(review.open_batch())[0], word)
        review.open_batch()
        return review.tally.read, review.training(), review.measuring()

    review.ranking()
    review.open_batch()
    words = [Decision.IRRELEVANT if n % 7 else Decision.RELEVANT for n in range(KEYS)]
    keys = [milliseconds(lambda word=word: press(word)) for word in words]
    return keys, milliseconds(review.measuring())


def main(documents=1_000_000, labels=50_000):
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(Path(folder) / "p.tartui", create=True) as project,
    ):
        fill(project, documents, labels)
        note = [Entry(0, "other", None, Origin.SEARCHED)]
        commits = [
            milliseconds(lambda: append_entries(project.database, 1, note)) for _ in range(30)
        ]
        peer = np.median(commits)
        print(f"{documents:,} documents, {labels:,} labels; a bare commit takes {peer:.1f} ms")
        print(f"{'Protocol':10}{'Median':>10}{'Ratio':>7}{'95th':>10}{'Measure':>10}")
        review = Review(project)
        for protocol in PROTOCOLS:
            review.configure(ranker="random", protocol=protocol)
            keys, measuring = press_keys(review)
            median, slow = np.percentile(keys, [50, 95])
            print(
                f"{protocol:10}{median:7.1f} ms{median / peer:7.1f}"
                f"{slow:7.1f} ms{measuring:7.0f} ms"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
