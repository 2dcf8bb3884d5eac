"""How well PDFs are matched: synthetic articles made from real records, with traps.

python tests/benchmarks/attaching.py EXPORT... [--pdfs 500] [--seed 0] [--font FILE.ttf]

A tenth of the records is kept out of the project, to stand for other papers. Records without a
DOI are given one. Without a font, only records in Latin-1 are printed.
"""

import argparse
import csv
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from articles import FOREIGN, OWN, Paper, write_article

from tartui import api
from tartui.store.project import Project


def distinct_papers(exports, folder):
    api.add(folder / "all.tartui", *exports)
    with Project(folder / "all.tartui") as project:
        copies = project.heads(project.count())
        return [
            Paper(
                d.title, d.details.get("doi", f"10.1000/j.made.{row:05}"), d.text, d.authors[:200]
            )
            for row, d in enumerate(project.documents())
            if row not in copies and 0 < len(d.title) < 400
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", nargs="+", type=Path)
    parser.add_argument("--pdfs", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--font")
    parser.add_argument("--keep", type=Path, help="a new folder for the project and the PDFs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        measure(given, folder)


def measure(given, folder):
    papers = distinct_papers(given.exports, folder)
    random.Random(given.seed).shuffle(papers)
    outside, records = papers[: len(papers) // 10], papers[len(papers) // 10 :]
    with (folder / "records.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "title", "doi", "abstract", "authors"])
        table.writerows([f"r{n}", *vars(paper).values()] for n, paper in enumerate(records))
    api.add(folder / "review.tartui", folder / "records.csv")

    def printable(paper):
        return given.font or max("".join(vars(paper).values())) <= "\xff"

    usable = [(f"r{n}", paper) for n, paper in enumerate(records) if printable(paper)]
    cases = cycle([*OWN.items(), *OWN.items(), *FOREIGN.items()])
    others, strangers = reversed(usable), cycle(filter(printable, outside))
    truth = {}
    for number, (name, paper) in enumerate(usable[: given.pdfs]):
        case, make = next(cases)
        arguments = make(paper, next(others)[1], next(strangers))
        path = folder / "pdfs" / f"download-{number}.pdf"
        truth[str(write_article(path, **arguments, pages=10, font=given.font))] = case, name

    for run in ("Attaching", "Again"):
        start = time.perf_counter()
        account = api.attach(folder / "review.tartui", folder / "pdfs", jobs=2)
        print(f"{run}: {len(truth)} PDFs, {len(records):,} records,", end=" ")
        print(f"{time.perf_counter() - start:.1f} s")
    results = defaultdict(Counter)
    for state in ("attached", "unsure", "unmatched"):
        for pdf in account[state]:
            case, name = truth[pdf["file"]]
            result = state
            if state == "attached":
                result = "right" if case in OWN and pdf["id"] == name else "WRONG"
            if result == "WRONG" or (case in OWN and result != "right"):
                print(result, Path(pdf["file"]).name, case, pdf.get("why"), sep=" | ")
            results[case][result] += 1
            results["ALL OWN" if case in OWN else "ALL FOREIGN"][result] += 1
    for case in (*OWN, "ALL OWN", *FOREIGN, "ALL FOREIGN"):
        print(f"{case:40}", dict(results[case]))


if __name__ == "__main__":
    main()
