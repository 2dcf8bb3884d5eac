"""What a team does with its labels, as whole processes beside the scripts of `bare.py`.

`tenth` and `all` are real abstracts, on which two people each gave 5,000 or 50,000 synthetic
votes. The peer of a job that only reads fetches every vote and id from the project file. `mail`
produces the mails that one search finds among 5,000, and withholds those of another.
"""

import shutil
import sys
from pathlib import Path

from common import SCRATCH, TARTUI, arguments, collection, measure, report
from importing import mails

given = arguments(__doc__, parts=["tenth", "all", "mail"])
HERE = Path(__file__).absolute().parent
SIZES = {"tenth": (10, 5_000), "all": (1, 50_000)}  # every nth record, and votes a person
IN_PYTHON = """
import sys
from tartui import api
with api.open_review(sys.argv[1], reviewer="ada") as review:
    review.votes(), review.agreement(), review.conflicts()
"""


def bare(job, *paths):
    return measure(sys.executable, HERE / "bare.py", job, *paths)[0]


def run(job, peer, *arguments, program=TARTUI):
    seconds, memory, _ = measure(*program, *arguments)
    report(f"{part}: {job}, in {memory:,.0f} MB", seconds, peer, "s")


def team_jobs(step, votes):
    table, ours, theirs = folder / "joined.csv", folder / "ada.tartui", folder / "per.tartui"
    measure(sys.executable, HERE / "joined.py", given.data, step, table)
    measure(sys.executable, HERE / "team_project.py", table, votes, folder)
    merging = bare("merge", theirs, shutil.copy(ours, folder / "merged.sqlite"))
    run("merge", merging, "merge", ours, theirs)
    run("merge again", merging, "merge", ours, theirs)

    bare("add", table, folder / "bare.sqlite")
    writing, out = bare("export", folder / "bare.csv", folder / "bare.sqlite"), folder / "out"
    relevant = ("export", ours, "--only", "relevant", "-o")
    run("export the relevant, with no cache", writing, *relevant, f"{out}-first.csv")
    run("export the relevant", writing, *relevant, f"{out}-again.csv")
    for suffix in ("csv", "ris", "xlsx"):
        run(f"export as .{suffix}", writing, "export", ours, "-o", f"{out}.{suffix}")

    reading = bare("read", ours, ours)
    run("first status", reading, "status", ours)
    for command in ("status", "searches", "studies"):
        run(command, reading, command, ours)
    python = (sys.executable, "-c", IN_PYTHON)
    run("votes and conflicts in Python", reading, ours, program=python)
    for suffix in ("html", "docx", "svg"):
        run(f"report as .{suffix}", reading, "report", ours, "-o", f"{out}.{suffix}")
    run("draw a validation sample", reading, "validate", ours, "--seed", 1, "-o", f"{out}.tsv")
    for change in ("withdraw", "restore"):
        run(f"{change} a search", reading, "sources", ours, f"--{change}", "Scopus.csv")


def production():
    originals, project = mails(collection(given.data, 5_000)), folder / "mail.tartui"
    measure(*TARTUI, "add", project, originals)
    copying = measure(
        sys.executable, "-c", "import shutil, sys; shutil.copytree(*sys.argv[1:])",
        originals, folder / "copies",
    )[0]  # fmt: skip
    chosen = ("--query", "the", "--withhold-query", "children")
    run("produce, beside copying", copying, "produce", project, *chosen, "-o", folder / "volume")


for part in given.only:
    (folder := SCRATCH / part).mkdir()
    if part == "mail":
        production()
    else:
        team_jobs(*SIZES[part])
    shutil.rmtree(folder)
