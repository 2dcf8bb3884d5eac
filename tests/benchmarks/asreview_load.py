"""Run in ASReview's own environment: prints what it reads from each file, as JSON."""

import json
import sys

from asreview.data.loader import load_records


def read(path):
    try:
        records = load_records(path, dataset_id="a")
        return [[r.title or "", r.abstract or "", r.included] for r in records]
    except Exception as error:
        return repr(error)


print(json.dumps({path: read(path) for path in sys.argv[1:]}))
