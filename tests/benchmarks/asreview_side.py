"""Run by ASReview's own Python, with its default model. Prints JSON."""

import json
import resource
import sys
import time

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config

job, source, *rest = sys.argv[1:]
frame = pd.read_csv(source, dtype={"id": str}).fillna("")
cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
started = time.perf_counter()
matrix = cycle.transform(frame[["title", "abstract"]])
result = {"features": time.perf_counter() - started}
result["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
places = {name: row for row, name in enumerate(frame["id"])}

if job == "steps":  # with the labels of the other side's reading order
    order, labels = [places[name] for name in json.loads(rest[0])], frame["label"].to_numpy(int)
    for count in map(int, rest[1:]):
        times = []
        for rows in (order[: count + more] for more in range(5)):
            started = time.perf_counter()
            cycle.fit(matrix[rows], labels[rows])
            cycle.rank(matrix[np.setdiff1d(np.arange(len(frame)), rows)])
            times.append(time.perf_counter() - started)
        result[str(count)] = float(np.median(times))
elif job == "orders":  # for each task of priors and relevant ids, up to 95% recall
    result["orders"] = []
    for priors, relevant in json.loads(rest[0]):
        labels, rows = frame["id"].isin(relevant).to_numpy(int), [places[name] for name in priors]
        while labels[rows].sum() < 0.95 * len(relevant):
            cycle.fit(matrix[rows], labels[rows])
            unread = np.setdiff1d(np.arange(len(frame)), rows)
            rows.append(int(unread[cycle.rank(matrix[unread])[0]]))
        result["orders"].append(frame["id"][rows].tolist())
print(json.dumps(result))
