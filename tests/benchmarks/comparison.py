"""Indexing and querying, beside scikit-learn's TF-IDF, k-means and cosine."""

import sys
import time
from pathlib import Path

import numpy as np
from common import SCRATCH, TARTUI, arguments, collection, measure, read_rows, report


def median_ms(query):
    times = []
    for number in range(1, 101):
        started = time.perf_counter()
        query(number)
        times.append(1000 * (time.perf_counter() - started))
    return np.median(times)


def peer(source):
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [f"{row['title']} {row['abstract']}" for row in read_rows(source)]
    vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    matrix = vectoriser.fit_transform(texts)
    KMeans(10, random_state=0).fit(matrix)
    started = time.perf_counter()
    query = median_ms(lambda n: np.argsort(matrix @ vectoriser.transform([texts[n]]).toarray()[0]))
    print(query, time.perf_counter() - started)


if sys.argv[1:2] == ["--peer"]:
    peer(Path(sys.argv[2]))
    sys.exit()

given = arguments(__doc__)
for size in (6_000, 100_000):
    source, path = collection(given.data, size), SCRATCH / f"{size}.tartui"
    peer_seconds, peer_memory, output = measure(sys.executable, __file__, "--peer", source)
    peer_query, peer_querying = map(float, output.split())
    seconds, memory, _ = measure(*TARTUI, "compare", source, "1", "--project", path)
    report(f"{size:,}: import, index and cluster", seconds, peer_seconds - peer_querying, "s")
    report(f"{size:,}: peak memory", memory, peer_memory, "MB")
    seconds = measure(*TARTUI, "compare", path, "2")[0]
    report(
        f"{size:,}: the command again (peer: no cache)", seconds, peer_seconds - peer_querying, "s"
    )

    from tartui.api import open_review

    with open_review(path) as review:
        report(
            f"{size:,}: one query in Python",
            median_ms(lambda n: review.compare(str(n))),
            peer_query,
            "ms",
        )
