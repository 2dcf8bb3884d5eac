"""Time and memory of `tartui export` on a synthetic collection, beside adding that collection."""

import os

from common import SCRATCH, TARTUI, arguments, collection, measure, report

size = int(os.environ.get("SIZE", 100_000))
project, options = SCRATCH / "large.tartui", arguments(__doc__)
adding = measure(*TARTUI, "add", project, collection(options.data, size))[0]
measure(
    *TARTUI, "export", project, "-o", SCRATCH / "warm.csv", "--only", "maybe"
)  # fills the cache
for suffix in ("jsonl", "csv", "ris", "xlsx"):
    seconds, memory, _ = measure(*TARTUI, "export", project, "-o", SCRATCH / f"out.{suffix}")
    report(f"{size:,} records to .{suffix} in {memory:.0f} MB; peer: add", seconds, adding, "s")
