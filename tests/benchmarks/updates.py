"""The default stop in an update, whose ranker starts out trained.

    python tests/benchmarks/updates.py [--drift] REVIEW.csv...

Each review is cut at random into an earlier and a later part. The earlier part is screened until
it may stop, then the later part as an update, and for comparison as a review of its own. With
--drift, one theme of the relevant records occurs only in the later part.
"""

import csv
import random
import sys
import tempfile
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from tartui import api
from tartui.model.document import Decision
from tartui.model.read_options import ReadOptions
from tartui.simulate.dataset import load_datasets
from tartui.workspace.workspace import Workspace

LATER, TARGET = 0.3, 0.95
NAMES = ("the earlier part", "the update", "the later part alone")


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "title", "abstract"), *rows])
    return path


def screen(project, truth):
    """Returns the records of the present round, those read, the relevant and those found."""
    with Workspace.open(project) as workspace:
        review = workspace.open_review()
        relevant = [truth[name] for name in review.ids()]
        while not review.progress().can_stop:
            rows = review.unread_in(review.open_batch())
            words = (Decision.RELEVANT if relevant[row] else Decision.IRRELEVANT for row in rows)
            review.decide_many(dict(zip(rows, words, strict=True)))
        progress = review.progress()
        total = sum(relevant[row] for row in review.tally.in_scope.nonzero()[0])
        return progress.documents, progress.read, total, progress.relevant


def new_theme(data):
    """The smallest of three clusters among the relevant records."""
    rows = [n for n, label in enumerate(data.labels) if label is Decision.RELEVANT]
    texts = [f"{data.documents[n].title} {data.documents[n].text}" for n in rows]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    clusters = KMeans(3, n_init=5, random_state=0).fit_predict(vectors)
    smallest = min(range(3), key=clusters.tolist().count)
    return {n for n, cluster in zip(rows, clusters, strict=True) if cluster == smallest}


def update(path, folder, drift):
    (data,) = load_datasets([path], ReadOptions())
    order = list(range(len(data.documents)))
    random.Random(0).shuffle(order)
    if drift:
        order.sort(key=new_theme(data).__contains__)
    rows = [(f"r{n}", data.documents[n].title, data.documents[n].text) for n in order]
    truth = {f"r{n}": data.labels[n] is Decision.RELEVANT for n in order}
    cut, project = round(len(rows) * (1 - LATER)), folder / "review"
    later = write(folder / "later.csv", sorted(rows[cut:]))
    api.add(project, write(folder / "earlier.csv", rows[:cut]))
    first = screen(project, truth)
    api.add(project, later, update=True)
    second = screen(project, truth)
    with api.open_review(project, round=1) as earlier:
        if not earlier.progress().can_stop:
            print(path.stem, "lost the first round's stop")
    api.add(folder / "alone", later)
    return first, second, screen(folder / "alone", truth)


def main():
    print("review, then for each of", NAMES, ": records, read, relevant, found")
    results, drift = [], "--drift" in sys.argv
    for path in (Path(word) for word in sys.argv[1:] if word != "--drift"):
        with tempfile.TemporaryDirectory() as folder:
            results.append(update(path, Path(folder), drift))
        print(path.stem, *results[-1], flush=True)
    for name, runs in zip(NAMES, zip(*results, strict=True), strict=True):
        unread = sum(1 - read / size for size, read, _, _ in runs) / len(runs)
        misses = sum(found < TARGET * total for _, _, total, found in runs)
        print(f"{name}: {unread:.0%} unread on average, {misses} of {len(runs)} missed the target")


if __name__ == "__main__":
    main()
