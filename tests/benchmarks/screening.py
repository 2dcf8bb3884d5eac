"""Reading needed by a ranker, beside ASReview's default model from the same priors."""

import csv
import json
import random
from pathlib import Path

import numpy as np
from common import SCRATCH, arguments, measure, read_for, read_rows, relevant_ids
from reviews import listed_reviews

from tartui.api import simulate

PARTS = ["reviews", "criteria", "news", "shortlist", "semantic"]
TOPICS = (
    "corn soybean oilseed dlr barley wheat yen cotton rice tin zinc silver gas pet-chem carcass"
)
given = arguments(__doc__, asreview=True, parts=PARTS, set_aside=True)
listed = listed_reviews(given.data, given.set_aside)


def needed(order, relevant):
    return [read_for(order, relevant, percent) for percent in (80, 95)]


def ours(source, priors, ranker="default", batch=1, query=""):
    (run,) = simulate(source, rankers=[ranker], priors=priors, batch=batch, query=query)
    return needed(run["order"], relevant_ids(source))


def show(title, pairs):
    ratios = np.array([np.divide(*pair) for pair in pairs])
    at_80, at_95 = np.exp(np.log(ratios).mean(axis=0))
    less = np.count_nonzero(ratios[:, 1] < 1)
    print(f"{title}: {at_80:.3f} at 80% recall, {at_95:.3f} at 95%, less in {less} of {len(pairs)}")


def beside_peer(review, ranker="default", query=""):
    priors = [review["prior_relevant"], review["prior_irrelevant"]]
    peer = [int(review["read_to_80"]), int(review["read_to_95"])]
    return ours(review["path"], priors, ranker, 10, query), peer


def reviews(ranker="default"):
    pairs = [beside_peer(review, ranker) for review in listed]
    shares = []
    for review, (own, peer) in zip(listed, pairs, strict=True):
        print(f"  {review['dataset']:32} {own} against {peer}")
        shares.append(np.divide([own[1], peer[1]], int(review["documents"])))
    show(ranker, pairs)
    newer = [pair for pair, r in zip(pairs, listed, strict=True) if r["tuned_on"] == "no"]
    show("  those not marked tuned_on", newer)
    print("mean share read for 95% recall {:.1%}, peer {:.1%}".format(*np.mean(shares, axis=0)))


def criteria():
    stated = [review for review in listed if review["question"]]
    show("reviews with a question, without it", [beside_peer(review) for review in stated])
    pairs = [beside_peer(r, query=f"{r['question']}\n{r['criteria']}") for r in stated]
    show("with the question and any criteria", pairs)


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
    """Many reviews in one collection, so that the shortlist is a small part of it."""
    joined = listed[::2]
    records = [
        (f"{review['dataset']} {row['id']}", row["title"], row["abstract"])
        for review in joined
        for row in read_rows(review["path"])
    ]
    pairs = []
    for review in joined[1::4]:
        name = review["dataset"]
        relevant = {f"{name} {n}" for n in relevant_ids(review["path"])}
        priors = [f"{name} {review['prior_relevant']}", f"{name} {review['prior_irrelevant']}"]
        source = written(records, relevant)
        pairs.append([ours(source, priors, f"default:shortlist={x}") for x in (True, False)])
    show(f"shortlist against full fits, {len(records):,} documents", pairs)


def semantic():
    reviews("semantic")


for part in (reviews, criteria, news, shortlist, semantic):
    if part.__name__ in given.only:
        part()
