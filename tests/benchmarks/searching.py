"""Searches, with the row of every hit, beside SQLite's FTS5 on the same titles and texts.

The real abstracts are repeated up to the size, each time with a new word. The peer does not stem.
"""

import argparse
import sqlite3
import statistics
import time
from itertools import cycle, islice
from pathlib import Path

from common import SCRATCH, read_rows, report

from tartui.model.document import Document
from tartui.model.source import Source
from tartui.store.project import Project

SEARCHES = {
    "fluoride": "fluoride",
    "patients": "patients OR patient",
    '"the"': "the",
    "random*": "random*",
    '"breast cancer"': '"breast cancer"',
    '"of the"': '"of the"',
    "(aspirin AND stroke) OR (copd AND gene)": "(aspirin AND stroke) OR (copd AND gene)",
    "risk w/5 cancer": "NEAR(risk cancer, 4)",
    "patient* w/5 treat*": "NEAR(patient* treat*, 4)",
    '"blood pressure" w/10 reduc*': 'NEAR("blood pressure" reduc*, 9)',
    "title:trial NOT placebo": "title:trial NOT placebo",
}


def timed(work, repeats=1):
    times = []
    for _ in range(repeats):
        started = CLOCK()
        work()
        times.append(CLOCK() - started)
    return statistics.median(times)


def main(data, size):
    files = sorted((data / "screening").glob("*.csv"))
    real = [(row["title"], row["abstract"]) for file in files for row in read_rows(file)]

    def texts():
        return ((t, f"{a} x{n:x}") for n, (t, a) in enumerate(islice(cycle(real), size)))

    peer = sqlite3.connect(SCRATCH / "peer.sqlite")
    peer.execute("CREATE VIRTUAL TABLE search USING fts5 (title, text, content = '')")
    with Project(SCRATCH / "p.tartui", create=True) as project, peer:
        source = project.sources.add(Source("abstracts", "", "digest", [], "abstract"))
        documents = (Document(str(n), *cells) for n, cells in enumerate(texts()))
        while batch := list(islice(documents, 50_000)):
            project.append(source, batch)
        ours = timed(project.search_engine.index.current)
        theirs = timed(lambda: peer.executemany("INSERT INTO search VALUES (?, ?)", texts()))
        report(f"index {size:,} documents", ours, theirs, "s")
        peer.commit()
        held = sum(path.stat().st_size for path in project.cache_folder.rglob("*"))
        report("its size", held / 1e6, (SCRATCH / "peer.sqlite").stat().st_size / 1e6, "MB")
        sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rank"
        for typed, match in SEARCHES.items():
            ours = timed(lambda typed=typed: project.search(typed, size), 3)
            theirs = timed(lambda match=match: peer.execute(sql, (match,)).fetchall())
            hits = len(project.search(typed, size))
            report(f"{typed} ({hits:,})", 1000 * ours, 1000 * theirs, "ms")
    peer.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    given = parser.parse_args()
    CLOCK = time.process_time if given.cpu else time.perf_counter
    if (given.data / "screening").is_dir():
        main(given.data, given.records)
    else:
        print(f"Skipped: {given.data} has no screening folder.")
