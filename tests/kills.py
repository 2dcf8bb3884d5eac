"""Kills each writing job at random moments, and lets its writes fail at random sizes.

The job is then repeated, and must end as an undisturbed run does.

python tests/kills.py [TRIALS_A_JOB [SEED [JOB...]]]   It forks, to load the libraries only once.
"""

import csv
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from contextlib import chdir, closing
from pathlib import Path

from tartui import api
from tartui.model.errors import TartuiError

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parent / "samples"
REFUSED = 3  # the exit code of a job that ends on a message
with (SAMPLES / "screening.csv").open(encoding="utf-8-sig", newline="") as file:
    RECORDS = list(csv.DictReader(file))[:60]
TRUTH = {record["id"]: record["label"] == "1" for record in RECORDS}
COMPARED = ("id", "title", "text", "decision", "note", "tags", "origin", "duplicate_of")
OF_SOURCES = ("name", "records", "withdrawn", "unfinished", "database", "round")
COUNTED = ("decisions", "full_texts", "full_text_pages", "natives", "relations")


def write_records(name, records, labelled=0):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "title", "abstract", "label"])
        for n, r in enumerate(records):
            table.writerow([r["id"], r["title"], r["abstract"], r["label"] * (n < labelled)])


def prepare():
    """Two overlapping files, two copies of a project that went on apart, and an old project."""
    write_records("a.csv", RECORDS[:40], labelled=3)
    write_records("b.csv", RECORDS[30:], labelled=20)
    api.add("p", "a.csv")
    shutil.copy("p.tartui", "other.tartui")
    api.add("other", "b.csv")
    for name, ids in (("p", list(TRUTH)[3:9]), ("other", list(TRUTH)[6:14])):
        with api.open_review(name) as review:
            for document_id in ids:
                review.label(document_id, TRUTH[document_id] == (name == "p"), f"seen in {name}")
    shutil.copy(HERE / "fixtures" / "format-1-team.sqlite", "old.tartui")
    Path("out.xlsx").write_text("an earlier export")
    api.add("team", SAMPLES / "systematic" / "medical.ris")
    with api.open_review("team", reviewer="ann", votes=2) as review:
        for document in review.next_batch():
            review.label(document.id, True)
    api.add("matter", SAMPLES / "investigation")


def review(acknowledge):
    with api.open_review("p") as opened:
        while batch := opened.next_batch():
            for document in batch:
                opened.label(document.id, TRUTH[document.id])
                acknowledge(document.id)


def compare(_):
    with api.open_review("p") as opened:
        assert opened.compare("1")[0]["matches"]


def tag_hits(_):
    with api.open_review("matter") as opened:
        opened.tag_hits("price*", "hot")


def export(_):
    with api.open_review("p") as opened:
        opened.export("out.xlsx")


JOBS = {
    "create": ("new", lambda _: api.add("new", "a.csv", "b.csv")),
    "add": ("p", lambda _: api.add("p", "b.csv")),
    "review": ("p", review),
    "merge": ("p", lambda _: api.merge("p", "other")),
    "export": ("p", export),
    "report": ("p", lambda _: api.report("p", "out.html")),
    "manuscript": ("team", lambda _: api.report("team", "out.docx")),
    "read again": ("p", lambda _: api.add("p", "a.csv", text_column="title")),
    "withdraw": ("other", lambda _: api.withdraw("other", "a.csv")),
    "update": ("p", lambda _: api.add("p", "b.csv", update=True, database="Index")),
    "attach": ("team", lambda _: api.attach("team", SAMPLES / "systematic" / "pdfs", jobs=1)),
    "add mail": ("mail", lambda _: api.add("mail", SAMPLES / "investigation")),
    "tag hits": ("matter", tag_hits),
    "compare": ("p", compare),
    "upgrade": ("old", lambda _: api.open_review("old").close()),
}


def start(job, largest=resource.RLIM_INFINITY):
    """Run it in a child; returns its id, and a pipe with a line for each acknowledged label."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        return child, os.fdopen(reading)
    try:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, resource.RLIM_INFINITY))
        job(lambda line: os.write(writing, f"{line}\n".encode()))
    except TartuiError:
        os._exit(REFUSED)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def query(project, sql):
    with closing(sqlite3.connect(f"{project}.tartui")) as connection:
        return connection.execute(sql).fetchall()


def records(project):
    with api.open_review(project) as opened, tempfile.TemporaryDirectory() as folder:
        opened.export(path := Path(folder, "all.jsonl"))
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def outcome(project):
    state = [[record[key] for key in COMPARED] for record in records(project)]
    assert query(project, "PRAGMA integrity_check") == [("ok",)]
    names = sorted(str(path) for path in Path().rglob("*") if "search" not in path.parts[:-1])
    counts = [query(project, f"SELECT count(*) FROM {table}") for table in COUNTED]
    sources = [[each[key] for key in OF_SOURCES] for each in api.sources(project)]
    return state, counts, sources, names, api.search(project, "price* OR remind*", sort="added")


def check(name, trials, rng, scratch):
    """Returns how many kills struck before the job's end, and how often it found no room."""
    project, job = JOBS[name]
    expected, seconds, struck, refused, largest = None, 0.0, 0, 0, 0
    for number in range(2 * trials + 1):
        with chdir(shutil.copytree(scratch / "start", scratch / "work")):
            limit = [int(largest ** rng.uniform(0.6, 1.01))] if number > trials else []
            began, (child, lines) = time.monotonic(), start(job, *limit)
            if number and not limit:
                time.sleep(rng.uniform(0, seconds))
                os.kill(child, signal.SIGKILL)
            with lines:
                acknowledged = set(lines.read().split())
            status = os.waitpid(child, 0)[1]
            ending = os.waitstatus_to_exitcode(status)
            assert ending in (0, REFUSED if limit else -signal.SIGKILL), (name, limit, ending)
            struck, refused = struck + (ending < 0), refused + (ending == REFUSED)
            if not number:
                seconds, expected = time.monotonic() - began, outcome(project)
                largest = Path(f"{project}.tartui").stat().st_size
            else:
                if acknowledged:
                    assert acknowledged <= {r["id"] for r in records(project) if r["decision"]}
                workbook = Path("out.xlsx").read_bytes()  # a whole archive ends in its directory
                assert workbook == b"an earlier export" or workbook[-22:-18] == b"PK\x05\x06"
                job(lambda _: None)
                assert (found := outcome(project)) == expected, (name, number, found[1:])
        shutil.rmtree(scratch / "work")
    return struck, refused


def main(trials=3, seed=0, *names):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        (scratch / "start").mkdir()
        with chdir(scratch / "start"):
            prepare()
        for _, job in map(JOBS.get, names or JOBS):  # so that no child spends its life on imports
            with chdir(shutil.copytree(scratch / "start", scratch / "work")):
                job(lambda _: None)
            shutil.rmtree(scratch / "work")
        rng = random.Random(int(seed))
        print(json.dumps({name: check(name, int(trials), rng, scratch) for name in names or JOBS}))


if __name__ == "__main__":
    main(*sys.argv[1:])
