"""Finding pages in real catalogs: reading needed, classifying a new file, and the phases."""

import argparse
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
from common import read_rows

from tartui.features.collection import Features
from tartui.features.corpus import tokenise
from tartui.ingest.pdf.pool import read_pdfs
from tartui.review.classify import Outcomes, accepted_by
from tartui.review.loop import Loop
from tartui.review.protocols.phases import Phases
from tartui.review.strategy import Strategy
from tartui.simulate.methods import read_in_phases
from tartui.simulate.metrics import needed
from tartui.simulate.replay import Replay

QUERY = "general education requirements core curriculum"
# Model-labelled from each page's headings and the passages around keyword matches.
# A file goes by the first three letters of its name.
OTHER_SUBJECTS = {
    "academic integrity honesty policy": "alm 8; bet 29; den 14; des 27 28; "
    "gra 51 52 53 146 147 148; not 39 45",
    "tuition refund policy": "alm 14 15; bet 66 67; den 192 193; des 39 43 46; "
    "gra 28 29 139 140; not 21 22",
    "academic probation and dismissal": "alm 8; bet 36; den 16; des 22 23 26; "
    "gra 50 51 146; not 42",
    "privacy of student records": "alm 6; bet 29 30 31 32 33; des 20; gra 3 44 45 142 143",
    "transfer credit policy": "alm 11; bet 27 40 41; den 14; des 24 33; gra 21 22 137; not 13 40",
}
THRESHOLDS = [
    {}, {"window": 5}, {"window": 20}, {"keyword_false_alarms": 0.2}, {"keyword_false_alarms": 0.8},
    {"model_hits": 0.5}, {"model_hits": 1.1}, {"likely_false_alarms": 0.7}, {"quiet": 5},
    {"quiet": 20},
]  # fmt: skip


class Catalogs:
    def __init__(self, pages):
        self.keys = [(page.file[:3], page.page) for page in pages]
        numbers = [page.page for page in pages]
        self.features = Features(lambda: tokenise((p.title, p.text) for p in pages), numbers)

    def truth(self, relevant):
        return np.array([key in relevant for key in self.keys])

    def loop(self, **strategy):
        return Loop(self.features, Strategy(**strategy), None)

    def order(self, query, relevant, **strategy):
        """Up to the last relevant page."""
        truth = self.truth(relevant)
        replay = Replay(self.loop(**strategy), truth, (), query, {})
        replay.read_on(truth)
        return replay.order

    def read_for_95(self, query, relevant, **strategy):
        hits = np.flatnonzero(self.truth(relevant)[self.order(query, relevant, **strategy)]) + 1
        return int(hits[needed(len(hits), 95) - 1])


def classify_each_as_new(whole, others, query, relevant):
    """Review the other catalogs up to their last find, then classify the one left out."""
    truth, accepted = whole.truth(relevant), np.zeros(len(whole.keys), bool)
    for left_out, rest in others.items():
        rows = np.array([whole.keys.index(rest.keys[row]) for row in rest.order(query, relevant)])
        loop, unread = whole.loop(), np.setdiff1d(np.arange(len(truth)), rows)
        evidence = loop.evidence(rows, truth[rows], np.zeros_like(rows), unread, query)
        accepted |= accepted_by(loop, evidence)[0] & [key[0] == left_out for key in whole.keys]
    return Outcomes.of(accepted, truth)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    folder = parser.parse_args().data / "catalogs"
    if not folder.is_dir():
        sys.exit(f"Skipped: there is no {folder}.")
    files = {
        path.name[:3]: outcome.contents.documents
        for paths in [sorted(folder.glob("*.pdf"))]
        for path, outcome in zip(paths, read_pdfs(paths), strict=True)
    }
    subjects = {QUERY: {(r["file"][:3], int(r["page"])) for r in read_rows(folder / "labels.csv")}}
    for query, listed in OTHER_SUBJECTS.items():
        parts = map(str.split, listed.split(";"))
        subjects[query] = {(name, int(page)) for name, *pages in parts for page in pages}

    def of(names):
        return Catalogs([page for name in names for page in files[name]])

    whole, triples = of(files), [of(names) for names in combinations(files, 3)]
    others = {left_out: of(n for n in files if n != left_out) for left_out in files}
    for query, relevant in subjects.items():
        print(f"{query}: {len(relevant)} relevant. Pages read for 95%:")
        for ranker in ("default", "default:pages=0", "pairs-nb"):
            print(f"  {ranker:24}{whole.read_for_95(query, relevant, ranker=ranker)}")
        for name, group in (("five catalogs", others.values()), ("three catalogs", triples)):
            reads = [catalogs.read_for_95(query, relevant) for catalogs in group]
            print(f"  {name:24}{min(reads)} to {max(reads)}, median {np.median(reads):g}")
        print(f"  each as a new file: {classify_each_as_new(whole, others, query, relevant)}")

    print("The phases, on all subjects, with all catalogs and with each left out:")
    for changed in THRESHOLDS:
        totals = np.zeros(3, int)
        for catalogs in (whole, *others.values()):
            for query, relevant in subjects.items():
                loop, truth = catalogs.loop(protocol="phases"), catalogs.truth(relevant)
                loop.protocol = Phases(**changed)
                put_forward, read = read_in_phases(loop, truth, query)
                totals += truth.sum(), (truth & put_forward).sum(), read
        total, hits, read = totals
        print(f"  {changed or 'as set'!s:32} {hits} of {total}, {read / total:.2f} read for each")


if __name__ == "__main__":
    main()
