"""Adding, exporting and comparing on real abstracts, beside the scripts of `bare.py`.

`all` is every real review in one file, and `tenth` every tenth record of it. `tenfold` has ten
times as many records, recombined from their sentences. Only `labelled`, which is `all` with the
reviews' labels, has any.
"""

import csv
import shutil
import sys
from pathlib import Path

from common import SCRATCH, TARTUI, arguments, collection, measure, report

given = arguments(__doc__, parts=["tenth", "all", "labelled", "tenfold"])
HERE = Path(__file__).absolute().parent


def joined(step, *more_columns):
    path = SCRATCH / f"every-{step}.csv"
    measure(sys.executable, HERE / "joined.py", given.data, step, path, *more_columns)
    return path


def unlabelled(source):
    path = SCRATCH / "unlabelled.csv"
    with (
        source.open(encoding="utf-8", newline="") as file,
        path.open("w", encoding="utf-8", newline="") as copy,
    ):
        csv.writer(copy).writerows(row[:3] for row in csv.reader(file))
    source.unlink()
    return path


def table(part):
    if part == "labelled":
        return joined(1, "label")
    if part != "tenfold":
        return joined(10 if part == "tenth" else 1)
    with joined(1).open(encoding="utf-8", newline="") as file:
        return unlabelled(collection(given.data, 10 * (sum(1 for _ in csv.reader(file)) - 1)))


def run(job, peer, *arguments):
    seconds, memory, _ = measure(*TARTUI, *arguments)
    report(f"{part}: {job}, in {memory:,.0f} MB", seconds, peer, "s")


def megabytes(*paths):
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


for part in given.only:
    source, folder = table(part), SCRATCH / part
    folder.mkdir()
    project, bare = folder / "joined.tartui", folder / "bare.sqlite"
    bare_add = measure(sys.executable, HERE / "bare.py", "add", source, bare)[0]
    bare_export = measure(sys.executable, HERE / "bare.py", "export", folder / "out.csv", bare)[0]
    run("add", bare_add, "add", project, source)
    run("first search", bare_add, "search", project, "reminder w/5 appointment*")
    for suffix in ("csv", "jsonl", "ris", "xlsx"):
        run(f"export as .{suffix}", bare_export, "export", project, "-o", folder / f"all.{suffix}")
    run("first compare", bare_add, "compare", project, "1", "--json")
    run("compare again", bare_add, "compare", project, "2", "--json")
    cached = [path for cache in folder.iterdir() if cache.is_dir() for path in cache.rglob("*")]
    report(f"{part}: cache, beside the input", megabytes(*cached), megabytes(source), "MB")
    shutil.rmtree(folder)
