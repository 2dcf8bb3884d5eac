"""Every command and the screen at three sizes. The peer is the same job at a tenth of the size."""

import sys

from common import SCRATCH, TARTUI, arguments, collection, measure, relevant_ids, report
from terminal import Terminal, key_times

given = arguments(__doc__, parts=["10000", "100000", "1000000"])
LABELLING = """
import json, sys
from pathlib import Path
from tartui.model.document import Decision
from tartui.review.live import Review
from tartui.store.project import Project

relevant, count = set(json.loads(Path(sys.argv[2]).read_text())), int(sys.argv[3])
with Project(Path(sys.argv[1])) as project:
    review, ids = Review(project), project.ids()
    review.configure(batch=count // 20)
    while review.tally.read < count:
        review.ranking()
        rows = review.unread_in(review.open_batch())
        review.decide_many({
            row: Decision.RELEVANT if ids[row] in relevant else Decision.IRRELEVANT for row in rows
        })
    review.configure(batch=None)
"""
earlier = {}


def show(job, value, unit):
    report(f"{size:,}: {job}", value, earlier.get(job, value), unit)
    earlier[job] = value


def run(job, *arguments, **how):
    seconds, memory, _ = measure(*TARTUI, *arguments, **how)
    show(job, seconds, "s")
    show(f"{job}, peak memory", memory, "MB")


for size in map(int, given.only):
    source, project = collection(given.data, size), SCRATCH / f"{size}.tartui"
    relevant = relevant_ids(source)
    run("import", "review", source, "--project", project, "--query", "depression", may_fail=True)
    terminal = Terminal(*TARTUI, "review", project)
    show("first open", terminal.wait_for_next_document(), "s")
    show("key p95 while features are built", key_times(terminal, relevant, 100, 0.05), "ms")
    terminal.quit()
    run("remaining features", "export", project, "-o", SCRATCH / "few.csv", "--only", "relevant")

    (SCRATCH / "relevant.json").write_text(str(sorted(relevant)).replace("'", '"'))
    measure(sys.executable, "-c", LABELLING, project, SCRATCH / "relevant.json", size // 20)
    for visit in ("open after other labels", "reopen"):
        terminal = Terminal(*TARTUI, "review", project)
        show(visit, terminal.wait_for_next_document(), "s")
        show(f"{visit}, key p95", key_times(terminal, relevant, 200, 0.05), "ms")
        if visit == "reopen":
            show("history", terminal.wait_for("h", "Filter|filter"), "s")
            terminal.wait_for("\x1b", "Batch")
            show("stopping screen", terminal.wait_for("g", "explains"), "s")
            terminal.wait_for("\x1b", "Batch")
            terminal.wait_for("/", "Type a search")
            show("search", terminal.wait_for("treatment\r", r"[\d,]+ results"), "s")
            terminal.wait_for("\x1b", "Batch")
        show(f"{visit}, peak memory", terminal.quit(), "MB")
    run("status", "status", project)
    run("export", "export", project, "-o", SCRATCH / "all.csv")
    run("report", "report", project, "-o", SCRATCH / "report.html")
    run("first compare", "compare", project, "1", "--json")
    run("compare", "compare", project, "2", "--json")
