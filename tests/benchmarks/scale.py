"""Every command and screen at three sizes. The peer is the same job at the size before.

`--only 1000000 screens` is one size without the commands. `--made FILE` saves writing its CSV.
"""

import sys
import time

from common import SCRATCH, TARTUI, arguments, collection, measure, relevant_ids, report
from terminal import Terminal, key_times
from tour import tour

SIZES, PARTS = ["10000", "100000", "1000000"], ["screens", "commands"]
given = arguments(__doc__, parts=SIZES + PARTS, made=True)
sizes, parts = ([each for each in kind if each in given.only] or kind for kind in (SIZES, PARTS))
LABELLING = """
import json, sys
from pathlib import Path
from tartui.model.document import Decision, Origin
from tartui.review.live import Review
from tartui.store.project import Project

relevant, count = set(json.loads(Path(sys.argv[2]).read_text())), int(sys.argv[3])
with Project(Path(sys.argv[1])) as project:
    review, ids = Review(project), project.ids()
    for share in (0.02, 0.08, 0.3, 0.6):
        order = review.ranking().order
        rows = order[review.tally.unread[order]][: int(share * count)].tolist()
        with project.database.writing():
            for start in range(0, len(rows), 10):
                review.offer(dict.fromkeys(rows[start : start + 10], Origin.RANKED), "default")
            review.decide_many({
                row: Decision.RELEVANT if ids[row] in relevant else Decision.IRRELEVANT
                for row in rows
            })
    checked = review.tally.in_reading_order(review.tally.codes > 0)[::10].tolist()
    Review(project, reviewer="checker").decide_many(dict.fromkeys(checked, Decision.RELEVANT))
"""
earlier = {}


def show(job, value, unit):
    report(f"{size:,}: {job}", value, earlier.get(job, value), unit)
    earlier[job] = value


def run(job, *arguments, **how):
    seconds, memory, _ = measure(*TARTUI, *arguments, **how)
    show(job, seconds, "s")
    show(f"{job}, peak memory", memory, "MB")


def review(*arguments):
    return Terminal(*TARTUI, "review", *arguments, "--reviewer", "default")


def visit(name, terminal, keys):
    show(name, terminal.wait_for_next_document(), "s")
    show(f"{name}, key p95", key_times(terminal, relevant, keys, 0.05), "ms")


def leave(name, terminal):
    started = time.perf_counter()
    show(f"{name}, peak memory", terminal.quit(), "MB")
    show(f"{name}, quitting", time.perf_counter() - started, "s")


def screens():
    for name in ("open after other labels", "reopen"):
        visit(name, terminal := review(project), 60)
        if name == "reopen":
            for figure in tour(terminal):
                show(*figure)
        leave(name, terminal)
    visit("open with two votes", terminal := review(project, "--votes", 2), 40)
    terminal.quit()


def commands():
    run("status", "status", project)
    run("search", "search", project, "patients")
    run("export", "export", project, "-o", SCRATCH / "all.csv")
    run("report", "report", project, "-o", SCRATCH / "report.html")
    run("first compare", "compare", project, "1", "--json")
    run("compare", "compare", project, "2", "--json")


for size in map(int, sizes):
    source, project = given.made or collection(given.data, size), SCRATCH / f"{size}.tartui"
    relevant = relevant_ids(source)
    first = review(source, "--project", project, "--query", "depression")
    visit("file to first document", first, 100)  # the neighbours are built meanwhile
    leave("first visit", first)
    (SCRATCH / "relevant.json").write_text(str(sorted(relevant)).replace("'", '"'))
    measure(sys.executable, "-c", LABELLING, project, SCRATCH / "relevant.json", size // 20)
    run("first search, which builds the index", "search", project, "fluoride")
    if "screens" in parts:
        screens()
    if "commands" in parts:
        commands()
