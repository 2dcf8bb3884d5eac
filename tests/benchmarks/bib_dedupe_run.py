"""Run in bib-dedupe's own environment: prints its groups and the seconds that they took."""

import json
import sys
import time
from contextlib import redirect_stdout

import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep

if __name__ == "__main__":
    records = pd.read_csv(sys.argv[1])
    started = time.perf_counter()
    with redirect_stdout(sys.stderr):
        groups = cluster(match(block(prep(records, cpu=1), cpu=1), cpu=1))
    print(json.dumps({"seconds": time.perf_counter() - started, "groups": groups}))
