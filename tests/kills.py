"""Kills each writing job at random moments, and checks the outcome against an undisturbed run.

python tests/kills.py [KILLS_A_JOB [SEED]]   It forks, so as to load the libraries only once.
"""

import csv
import json
import os
import random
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

HERE = Path(__file__).resolve().parent
with (HERE.parent / "samples" / "screening.csv").open(encoding="utf-8-sig", newline="") as file:
    RECORDS = list(csv.DictReader(file))[:60]
TRUTH = {record["id"]: record["label"] == "1" for record in RECORDS}
COMPARED = ("id", "title", "decision", "note", "tags", "origin", "duplicate_of")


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


def review(acknowledge):
    with api.open_review("p") as opened:
        while batch := opened.next_batch():
            for document in batch:
                opened.label(document.id, TRUTH[document.id])
                acknowledge(document.id)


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
    "upgrade": ("old", lambda _: api.open_review("old").close()),
}


def start(job):
    """Run it in a child; returns its id, and a pipe with a line for each acknowledged label."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        return child, os.fdopen(reading)
    try:
        job(lambda line: os.write(writing, f"{line}\n".encode()))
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
    names = sorted(str(path) for path in Path().rglob("*"))
    return state, query(project, "SELECT count(*) FROM decisions"), names


def check(name, kills, rng, scratch):
    """Returns how many kills struck before the job's end."""
    project, job = JOBS[name]
    expected, seconds, struck = None, 0.0, 0
    for number in range(kills + 1):
        with chdir(shutil.copytree(scratch / "start", scratch / "work")):
            began, (child, lines) = time.monotonic(), start(job)
            if number:
                time.sleep(rng.uniform(0, seconds))
                os.kill(child, signal.SIGKILL)
            with lines:
                acknowledged = set(lines.read().split())
            status = os.waitpid(child, 0)[1]
            assert os.WIFSIGNALED(status) or not status
            struck += os.WIFSIGNALED(status)
            if not number:
                seconds, expected = time.monotonic() - began, outcome(project)
            else:
                if acknowledged:
                    assert acknowledged <= {r["id"] for r in records(project) if r["decision"]}
                workbook = Path("out.xlsx").read_bytes()  # a whole archive ends in its directory
                assert workbook == b"an earlier export" or workbook[-22:-18] == b"PK\x05\x06"
                job(lambda _: None)
                assert (found := outcome(project)) == expected, (name, number, found[1:])
        shutil.rmtree(scratch / "work")
    return struck


def main(kills=3, seed=0):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        (scratch / "start").mkdir()
        with chdir(scratch / "start"):
            prepare()
        for _, job in JOBS.values():  # so that no child spends its life on imports
            with chdir(shutil.copytree(scratch / "start", scratch / "work")):
                job(lambda _: None)
            shutil.rmtree(scratch / "work")
        rng = random.Random(seed)
        print(json.dumps({name: check(name, kills, rng, scratch) for name in JOBS}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
