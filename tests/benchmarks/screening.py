"""Reading needed by a ranker, beside ASReview's default model from the same priors."""

import csv
import json
import random
from pathlib import Path

import numpy as np
from common import SCRATCH, arguments, measure, read_for, read_rows, relevant_ids

from tartui.api import simulate

PARTS = ["reviews", "news", "shortlist", "semantic"]
TOPICS = (
    "corn soybean oilseed dlr barley wheat yen cotton rice tin zinc silver gas pet-chem carcass"
)
given = arguments(__doc__, asreview=True, parts=PARTS)
baseline = read_rows(given.data / "screening_baseline.csv")
names = sorted({row["dataset"] for row in baseline})


def needed(order, relevant):
    return [read_for(order, relevant, percent) for percent in (80, 95)]


def ours(source, priors, ranker="default"):
    (run,) = simulate(source, rankers=[ranker], priors=priors, batch=1)
    return needed(run["order"], relevant_ids(source))


def show(title, pairs):
    ratios = np.array([np.divide(*pair) for pair in pairs])
    at_80, at_95 = np.exp(np.log(ratios).mean(axis=0))
    print(f"{title}, {len(ratios)} runs: ratio {at_80:.3f} at 80% recall, {at_95:.3f} at 95%")


def reviews(ranker):
    runs, shares = {name: [] for name in names}, []
    for row in baseline:
        source = given.data / "screening" / f"{row['dataset']}.csv"
        own = ours(source, [row["prior_relevant"], row["prior_irrelevant"]], ranker)
        peer = [int(row["read_to_80"]), int(row["read_to_95"])]
        runs[row["dataset"]].append((own, peer))
        shares.append(np.divide([own[1], peer[1]], int(row["documents"])))
    for name in names:
        show(f"  {name}", runs[name])
    for title, chosen in (("odd", names[::2]), ("even", names[1::2]), ("all", names)):
        show(f"{ranker}, {title} reviews", [pair for name in chosen for pair in runs[name]])
    print("mean share read for 95% recall {:.1%}, peer {:.1%}".format(*np.mean(shares, axis=0)))


def written(records, relevant):
    with (path := SCRATCH / "task.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((*record, int(record[0] in relevant)) for record in records)
        csv.writer(file).writerows([("id", "title", "abstract", "label"), *rows])
    return path


def news():
    rows, rng, tasks = read_rows(given.data / "news" / "reuters.csv"), random.Random(0), []
    records = [(row["id"], row["title"], row["text"]) for row in rows]
    for topic in TOPICS.split():  # none of them was tuned on
        relevant = [row["id"] for row in rows if topic in row["topics"].split()]
        others = sorted({row["id"] for row in rows} - set(relevant))
        tasks.append(([rng.choice(relevant), rng.choice(others)], relevant))
    command = [given.asreview / "bin" / "python", Path(__file__).with_name("asreview_side.py")]
    output = measure(*command, "orders", written(records, ()), json.dumps(tasks))[2]
    pairs = [
        (ours(written(records, set(relevant)), priors), needed(order, set(relevant)))
        for (priors, relevant), order in zip(tasks, json.loads(output)["orders"], strict=True)
    ]
    show("Reuters topics", pairs)


def shortlist():
    """All reviews in one collection, so that the shortlist is a small part of it."""
    records = [
        (f"{name} {row['id']}", row["title"], row["abstract"])
        for name in names
        for row in read_rows(given.data / "screening" / f"{name}.csv")
    ]
    pairs = []
    for row in (row for row in baseline if row["seed"] == "0" and row["dataset"] in names[1::4]):
        name = row["dataset"]
        relevant = {f"{name} {n}" for n in relevant_ids(given.data / "screening" / f"{name}.csv")}
        priors = [f"{name} {row['prior_relevant']}", f"{name} {row['prior_irrelevant']}"]
        source = written(records, relevant)
        pairs.append([ours(source, priors, f"default:shortlist={x}") for x in (True, False)])
    show(f"shortlist against full fits, {len(records):,} documents", pairs)


for part in given.only:
    if part in ("reviews", "semantic"):
        reviews("default" if part == "reviews" else part)
    else:
        {"news": news, "shortlist": shortlist}[part]()
