"""Duplicates: accuracy and time beside bib-dedupe, and time on a large synthetic collection."""

import argparse
import json
import random
import time
from itertools import islice
from pathlib import Path

from common import SCRATCH, measure, read_rows, report

from tartui.duplicates.detect import find_duplicates
from tartui.model.document import Document
from tartui.model.source import Source
from tartui.store.groups import links as duplicates
from tartui.store.project import Project

SETS = ("stroke", "cytology_screening", "digital_work")
DETAILS = {"doi": "doi", "year": "year", "volume": "volume", "issue": "number", "pages": "pages"}


def document_of(row):
    return Document(
        row["ID"], row["title"], row.get("abstract", ""), authors=row["author"], date=row["year"],
        source=row["journal"] or row.get("booktitle", ""),
        details={name: row[column] for name, column in DETAILS.items() if row.get(column)},
    )  # fmt: skip


def add(project, documents):
    documents = iter(documents)
    while batch := list(islice(documents, 20_000)):
        project.append(project.sources.add(Source("synthetic", "", "synthetic", [], "")), batch)


def timed(project):
    started = time.perf_counter()
    found = find_duplicates(project)
    return time.perf_counter() - started, found


def score(groups, truth):
    """Surplus copies rightly merged, of how many, and wrong merges."""
    true_group = {name: number for number, group in enumerate(truth) for name in group}
    parts = [len({true_group.get(name, name) for name in group}) for group in groups]
    right = sum(map(len, groups)) - sum(parts)
    surplus = sum(map(len, truth)) - len(truth)
    return f"{right} of {surplus} found, {sum(parts) - len(groups)} wrong"


def real_set(data, name, peer):
    records = data / "duplicates" / f"{name}_records.csv"
    truth = read_rows(records.with_name(f"{name}_groups.csv"))
    truth = [row["merged_ids"].split(";") for row in truth]
    with Project(SCRATCH / f"{name}.tartui", create=True) as project:
        add(project, map(document_of, read_rows(records)))
        seconds, found = timed(project)
        ids, groups = project.ids(), duplicates.groups(project.database)
    groups = [[ids[row] for row in (head, *copies)] for head, copies in groups.items()]
    print(f"{name}: {score(groups, truth)}, {found.doubtful} doubtful pairs, {seconds:.2f} s")
    if peer:
        script = Path(__file__).with_name("bib_dedupe_run.py")
        theirs = json.loads(measure(peer / "bin" / "python", script, records)[2])
        print(f"  bib-dedupe: {score(theirs['groups'], truth)}")
        report("  time", seconds, theirs["seconds"], "s")


def synthetic(data, size):
    """References spliced from real ones. Every fourth repeats a recent one in another style."""
    rng, recent = random.Random(0), []
    texts = [row for file in sorted((data / "screening").glob("*.csv")) for row in read_rows(file)]
    real = read_rows(data / "duplicates" / "digital_work_records.csv")
    for number in range(size):
        if number % 4 == 3:
            row = dict(recent.pop(rng.randrange(len(recent))), ID=str(number), doi="")
            yield document_of(row | {"title": f"{row['title'].upper()}. [Review]"})
            continue
        first, second = rng.sample(texts, 2)
        head, tail, page = first["title"].split(), second["title"].split(), rng.randrange(1, 3000)
        row = rng.choice(real) | {
            "ID": str(number),
            "title": " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :]),
            "abstract": first["abstract"][:600] + second["abstract"][600:],
            "volume": str(rng.randrange(1, 150)),
            "pages": f"{page}-{page + rng.randrange(12)}",
            "doi": f"10.1000/{number}",
        }
        recent.append(row)
        del recent[:-50_000]
        yield document_of(row)


def large(data, size):
    documents = synthetic(data, size + 1000)
    with Project(SCRATCH / "large.tartui", create=True) as project:
        add(project, islice(documents, size))
        seconds, found = timed(project)
        print(f"{size:,} records: {len(found.copies):,} of {size // 4:,} copies, {seconds:.1f} s")
        add(project, documents)
        more, found = timed(project)
    print(f"1,000 more: {len(found.copies)} of 250 copies")
    report("  time, beside the whole collection's", more, seconds, "s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("peer", type=Path, nargs="?", help="a virtual environment with bib-dedupe")
    parser.add_argument("--sets", nargs="*", default=SETS, choices=SETS)
    parser.add_argument("--size", type=int, default=100_000, help="synthetic records; 0 for none")
    options = parser.parse_args()
    if not (options.data / "duplicates").is_dir():
        parser.exit(message=f"Skipped: {options.data} has no duplicates folder.\n")
    for name in options.sets:
        real_set(options.data, name, options.peer)
    if options.size:
        large(options.data, options.size)
