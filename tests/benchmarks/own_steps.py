"""Reads a project by the default ranker, timing each step from a label to the new ranking."""

import json
import sys
import time
from pathlib import Path

from common import relevant_ids

from tartui.model.document import Decision
from tartui.review.live import Review
from tartui.store.project import Project

with Project(Path(sys.argv[1])) as project:
    review, ids = Review(project, "steps", create_topic=True), project.ids()
    relevant = relevant_ids(Path(sys.argv[2]))
    review.configure(batch=1)
    review.describe(keywords="depression")
    order, times = [], []
    while len(order) < int(sys.argv[3]):
        (row,) = review.open_batch().members
        order.append(ids[row])
        review.decide(row, Decision.RELEVANT if ids[row] in relevant else Decision.IRRELEVANT)
        started = time.perf_counter()
        review.ranking()
        times.append(time.perf_counter() - started)
print(json.dumps({"order": order, "times": times}))
