"""tartui beside ASReview 3.0.8, on the same files and priors, one process at a time."""

import json
import sqlite3
import sys
import zipfile
from pathlib import Path

import numpy as np
from common import (
    SCRATCH,
    TARTUI,
    arguments,
    collection,
    measure,
    read_for,
    read_rows,
    relevant_ids,
    report,
)
from terminal import Terminal, key_times

given = arguments(__doc__, asreview=True, parts=["help", "simulate", "large"])
HERE, ASREVIEW = Path(__file__).parent, given.asreview / "bin" / "asreview"
LABEL_COUNTS = (200, 1_000, 5_000)


def time_help():
    ours, peer = (
        np.median([measure(*command, "--help")[0] for _ in range(5)])
        for command in (TARTUI, [ASREVIEW])
    )
    report("--help, median of 5", ours, peer, "s")


def order_in(project):
    with zipfile.ZipFile(project) as archive:
        database = archive.extract("results.db", SCRATCH / project.stem)
    sql = "SELECT record_id FROM results ORDER BY rowid"
    return [row for (row,) in sqlite3.connect(database).execute(sql)]


def time_simulations():
    """ASReview gets no model flag, as any would replace its tuned default."""
    for row in read_rows(given.data / "screening_baseline.csv"):
        if row["seed"] != "0" or int(row["documents"]) <= 1_500:
            continue
        name, priors = row["dataset"], (row["prior_relevant"], row["prior_irrelevant"])
        source, project = given.data / "screening" / f"{name}.csv", SCRATCH / f"{name}.asreview"
        ids, relevant = [record["id"] for record in read_rows(source)], relevant_ids(source)
        peer_seconds, peer_memory, _ = measure(
            ASREVIEW, "simulate", source, "-o", project, "--prior-idx", *map(ids.index, priors)
        )
        command = [*TARTUI, "simulate", "review", source, "--batch", 1, "--json"]
        seconds, memory, output = measure(*command, "--prior", priors[0], "--prior", priors[1])
        orders = json.loads(output)["runs"][0]["order"], [ids[row] for row in order_in(project)]
        report(f"{name}: simulation", seconds, peer_seconds, "s")
        report("  peak memory", memory, peer_memory, "MB")
        report("  read for 95% recall", *(read_for(o, relevant, 95) for o in orders), "")


def time_large():
    """The first ranking is from one relevant and one irrelevant label, as ASReview's is."""
    source, project = collection(given.data, 100_000), SCRATCH / "large.tartui"
    relevant = relevant_ids(source)
    measure(*TARTUI, "review", source, "--project", project, may_fail=True)  # imports it only
    other = next(str(number) for number in range(1, 100) if str(number) not in relevant)
    labelling = f"""from tartui.api import open_review
with open_review({str(project)!r}) as review:
    review.label({min(relevant)!r}, True), review.label({other!r}, False)"""
    measure(sys.executable, "-c", labelling)
    terminal = Terminal(*TARTUI, "review", project)
    opening = terminal.wait_for_next_document()
    keys = key_times(terminal, relevant, 250, 0.05)  # the neighbours are built meanwhile
    memory = terminal.quit()

    steps = measure(sys.executable, HERE / "own_steps.py", project, source, LABEL_COUNTS[-1] + 100)
    ours = json.loads(steps[2])
    command = [given.asreview / "bin" / "python", HERE / "asreview_side.py", "steps", source]
    peer = json.loads(measure(*command, json.dumps(ours["order"]), *LABEL_COUNTS)[2])
    report("100,000: to the first document (peer: features)", opening, peer["features"], "s")
    report("  peak memory", memory, peer["memory"], "MB")
    report("  key, 95th percentile (peer: a step)", keys, 1000 * peer["200"], "ms")
    for count in LABEL_COUNTS:
        times, step = 1000 * np.array(ours["times"][count - 100 : count + 100]), peer[str(count)]
        for name, summary in (("mean", np.mean), ("median", np.median), ("slowest", np.max)):
            report(f"  label to ranking at {count:,}, {name}", summary(times), 1000 * step, "ms")


for part in given.only:
    {"help": time_help, "simulate": time_simulations, "large": time_large}[part]()
