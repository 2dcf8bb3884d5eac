"""Run by ASReview's own Python: times its default model's features, and one retrain and rank."""

import json
import sys
import time

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

frame = pd.read_csv(sys.argv[1]).fillna("")
cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
started = time.perf_counter()
matrix = cycle.transform(frame)
features, labels, steps = time.perf_counter() - started, frame["label"].to_numpy(int), []
for count in range(1000, 1005):
    started = time.perf_counter()
    cycle.fit(matrix[:count], labels[:count])
    cycle.rank(matrix[count:])
    steps.append(time.perf_counter() - started)
print(json.dumps({"features": features, "step": float(np.median(steps))}))
