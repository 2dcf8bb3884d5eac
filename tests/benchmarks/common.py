"""What the benchmarks share: arguments, large collections, and measuring a process."""

import argparse
import compileall
import csv
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
csv.field_size_limit(10**8)
# As pip has done for the peers. A checkout that writes no bytecode compiles at every start.
compileall.compile_dir(Path(find_spec("tartui").origin).parent, quiet=2)

TARTUI = [sys.executable, "-m", "tartui"]
_SCRATCH = tempfile.TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)


def _absolute(name):
    """Commands run in the scratch folder, as ASReview leaves a cache file where it runs."""
    return Path(name).absolute()


def arguments(description, asreview=False, parts=(), set_aside=False, made=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=_absolute, help="the folder of real data")
    if asreview:
        parser.add_argument("asreview", type=_absolute, help="a virtual environment with ASReview")
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    if set_aside:
        parser.add_argument("--set-aside", action="store_true", help="the reviews never tuned on")
    if made:
        parser.add_argument("--made", type=_absolute, help="synthetic.py's file for the one size")
    parsed = parser.parse_args()
    if not (parsed.data / "screening").is_dir():
        print(f"Skipped: {parsed.data} has no screening folder.")
        sys.exit()
    return parsed


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def collection(data, size):
    """Written by another process, so that this one stays small: its children inherit its peak."""
    path = SCRATCH / f"synthetic-{size}.csv"
    if not path.exists():
        measure(sys.executable, Path(__file__).with_name("synthetic.py"), data, size, path)
    return path


def read_for(order, relevant, percent):
    """How many of the ids in `order` it takes to reach that recall. It scores both tools."""
    places = [place for place, name in enumerate(order, 1) if name in relevant]
    return places[-(-percent * len(relevant) // 100) - 1]


def measure(*command, may_fail=False):
    """Seconds, peak memory in MB, and the output."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=SCRATCH
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status and not may_fail:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, output.decode()


def report(what, ours, peer, unit):
    print(
        f"{what:52} {ours:9.2f} {unit:3} peer {peer:9.2f} {unit:3} ratio {ours / peer:6.3f}",
        flush=True,
    )


def relevant_ids(path):
    with path.open(encoding="utf-8") as file:
        return {row["id"] for row in csv.DictReader(file) if row["label"] == "1"}
