"""All the real reviews as one table, or every nth record of it.

python joined.py DATA N FILE [label]
"""

import csv
import sys
from itertools import islice
from pathlib import Path

csv.field_size_limit(10**8)


def records(data, columns):
    for path in sorted((data / "screening").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            yield from ([row[name] for name in columns] for row in csv.DictReader(file))


if __name__ == "__main__":
    data, step, path = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    columns = ["title", "abstract", *sys.argv[4:]]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *columns])
        chosen = islice(records(data, columns), 0, None, step)
        writer.writerows((number, *record) for number, record in enumerate(chosen, 1))
