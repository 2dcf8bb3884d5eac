"""Each ranker's slowest retraining and peak memory, beside ASReview's default model."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from common import SCRATCH, TARTUI, arguments, collection, measure, read_rows, report

from tartui.rankers.base import Evidence
from tartui.rankers.registry import RANKERS
from tartui.review.live import Review
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.store.project import Project


def slowest_retraining(project, ranker):
    review, path = Review(project), project.path
    loop = Loop(review.features, Strategy(ranker), lambda name: project.column(name, review.size))
    truth, seconds = np.load(path.with_suffix(".npy")), []
    turns = np.random.default_rng(0).random(len(truth)) * np.where(truth, 0.1, 1)
    turns[np.argmax(truth)] = 0  # without a relevant one, the first call would train nothing
    order = np.argsort(turns)
    for count in (20, 20, 200, 1_000, 3_000, 5_000):
        rows, started = order[:count], time.perf_counter()
        loop.rank(
            Evidence(
                rows,
                truth[rows],
                np.arange(count) // 10,
                np.sort(order[count:]),
                keywords="depression",
            )
        )
        seconds.append(time.perf_counter() - started)
    return max(seconds[1:])  # the first call also builds the features


if sys.argv[1:2] == ["--one"]:
    with Project(Path(sys.argv[2])) as project:
        print(slowest_retraining(project, sys.argv[3]))
    sys.exit()

given = arguments(__doc__, asreview=True)
for size in (6_000, 100_000):
    source, path = collection(given.data, size), SCRATCH / f"{size}.tartui"
    measure(*TARTUI, "add", path, source)
    np.save(path.with_suffix(".npy"), [row["label"] == "1" for row in read_rows(source)])
    peer = [given.asreview / "bin" / "python", Path(__file__).with_name("asreview_side.py")]
    order = json.dumps([str(number) for number in range(1, 1_010)])
    _, peer_memory, output = measure(*peer, "steps", source, order, 1_000)
    for ranker in [*(name for name in RANKERS if name != "semantic"), "label-spreading:kernel=rbf"]:
        _, memory, seconds = measure(
            sys.executable, Path(__file__).absolute(), "--one", path, ranker
        )
        report(
            f"{size:,}: {ranker}", 1000 * float(seconds), 1000 * json.loads(output)["1000"], "ms"
        )
        if size == 100_000:
            report(f"{size:,}: {ranker}, peak memory", memory, peer_memory, "MB")
