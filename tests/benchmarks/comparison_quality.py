"""How good the matches are: on each half of the catalogues' queries, and in a large collection.

`halves` also scores without the discount for boilerplate. `large` joins all the real reviews, and
also scores a shortlist ten times as long.
"""

import sys
import zlib
from pathlib import Path
from unittest.mock import patch

import numpy as np
import scipy
from common import SCRATCH, arguments, measure, read_rows

from tartui import api
from tartui.compare import comparison, likeness
from tartui.compare.clusters import Clustering
from tartui.compare.index import Index
from tartui.model.read_options import ReadOptions
from tartui.simulate.compare import ranked_precision, true_matches
from tartui.simulate.dataset import load_datasets

QUERIES_A_REVIEW = 4


def halves_of(dataset, truth):
    """0 for the half that was tuned on. Courses that are linked by overlaps stay together."""
    links = scipy.sparse.lil_matrix((len(dataset.ids),) * 2)
    for row, matches in truth.items():
        links[row, matches] = 1
    groups = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    firsts = np.unique(groups, return_index=True)[1]
    return np.array([zlib.crc32(dataset.ids[firsts[groups[row]]].encode()) % 2 for row in truth])


def no_boilerplate(query, others):
    return np.ones(len(query.tokens), np.float32), np.zeros(len(others), bool)


def halves(path):
    (dataset,) = load_datasets([path], ReadOptions())
    truth = true_matches(dataset, None, print)
    clustering = Clustering.by_k_means(Index.of(dataset.features, dataset.documents), 1)

    def precisions():
        queries = (comparison.QueryDocument(dataset.documents[row], row) for row in truth)
        ranked = (comparison.Comparison(clustering, query).ranking({0}).rows for query in queries)
        return np.array(list(map(ranked_precision, ranked, truth.values())))

    ours, half = precisions(), halves_of(dataset, truth)
    with patch.object(likeness, "worth_of_stems", no_boilerplate):
        plain = precisions()
    for number, name in enumerate(("tuned on", "set aside")):
        own, gains = ours[half == number], (ours - plain)[half == number]
        print(
            f"{dataset.name}, {name}: {len(own)} queries, MAP {own.mean():.3f}, of which the "
            f"discount gives {gains.mean():.3f} ± {gains.std() / len(own) ** 0.5:.3f}"
        )


def large(data):
    source, project = SCRATCH / "joined.csv", SCRATCH / "joined.tartui"
    measure(sys.executable, Path(__file__).with_name("joined.py"), data, 1, source)
    api.add(project, source)
    paths = sorted((data / "screening").glob("*.csv"))
    reviews, relevant, has_text = np.array(
        [
            (number, row["label"] == "1", len(row["abstract"]) > 200)
            for number, path in enumerate(paths)
            for row in read_rows(path)
        ]
    ).T
    rng = np.random.default_rng(0)
    usable = (np.flatnonzero((reviews == n) & (relevant & has_text > 0)) for n in range(len(paths)))
    queries = np.concatenate([rng.permutation(rows)[:QUERIES_A_REVIEW] for rows in usable])

    def matches(top=None):
        results = review.compare(*map(str, queries + 1), clusters="all", top=top)
        return [np.array([int(m["id"]) - 1 for m in each["matches"]], int) for each in results]

    with api.open_review(project) as review:
        best, listed = np.array(matches(10)), matches()
        with patch.object(comparison, "_SHORTLIST", 10 * comparison._SHORTLIST):
            longer = matches()
    same = reviews[best] == reviews[queries, None]
    kept = np.concatenate(list(map(np.isin, longer, listed))).mean()
    print(f"{len(queries)} queries among {len(reviews):,} records")
    print(f"Of the ten best, {same.mean():.1%} are of the query's review")
    print(f"and {(same & (relevant[best] > 0)).mean():.1%} are relevant there too")
    print(f"The shortlist finds {kept:.1%} of the matches that one ten times as long lists")


given = arguments(__doc__, parts=["halves", "large"])
if "halves" in given.only:
    for name in ("nus", "toronto"):
        halves(given.data / "courses" / f"{name}.csv")
if "large" in given.only:
    large(given.data)
