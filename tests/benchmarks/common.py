"""What the benchmarks share: arguments, large collections, and measuring a process."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
csv.field_size_limit(10**8)

TARTUI = [sys.executable, "-m", "tartui"]
_SCRATCH = tempfile.TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)


def arguments(description, asreview=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of real data")
    if asreview:
        parser.add_argument("asreview", type=Path, help="a virtual environment with ASReview")
    parsed = parser.parse_args()
    if not (parsed.data / "screening").is_dir():
        print(f"Skipped: {parsed.data} has no screening folder.")
        sys.exit()
    return parsed


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def collection(data, size):
    """A synthetic collection: each abstract joins the halves of two real ones from one review."""
    rng, path = random.Random(0), SCRATCH / f"synthetic-{size}.csv"
    reviews = [read_rows(file) for file in sorted((data / "screening").glob("*.csv"))]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "title", "abstract", "source", "label"])
        for number in range(size):
            source = rng.randrange(len(reviews))
            first, second = rng.sample(reviews[source], 2)
            head, tail = first["abstract"].split(), second["abstract"].split()
            text = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])
            label = int(source < 3 and first["label"] == "1")
            writer.writerow([number + 1, first["title"], text, source, label])
    return path


def measure(*command):
    """Seconds, peak memory in MB, and the output."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, output.decode()


def report(what, ours, peer, unit):
    print(
        f"{what:52} {ours:9.2f} {unit:3} peer {peer:9.2f} {unit:3} ratio {ours / peer:6.3f}",
        flush=True,
    )
