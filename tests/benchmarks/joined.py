"""All the real reviews as one table, or every nth record of it."""

import csv
import sys
from itertools import islice
from pathlib import Path

csv.field_size_limit(10**8)


def records(data):
    for path in sorted((data / "screening").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            yield from ((row["title"], row["abstract"]) for row in csv.DictReader(file))


if __name__ == "__main__":
    data, step, path = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "title", "abstract"])
        chosen = islice(records(data), 0, None, step)
        writer.writerows((number, *record) for number, record in enumerate(chosen, 1))
