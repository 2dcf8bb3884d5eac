"""Two reviewers' real votes, played to the team's stop in three ways. Not timed.

Conflicts are settled by the review's own screening label whenever nobody is offered anything.
"""

import csv
import json
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from common import arguments

from tartui import api

REVIEWS = ("Campbell_friends", "Dimitrov_2024", "Sutel_2021", "Yu_2019_test_prioritization")
PEOPLE = ("reviewer_1", "reviewer_2")
# How many records of a batch, and how many batches, one judges before it is the other's turn.
WAYS = {"by batch": (None, 1), "by record": (1, 1), "one after the other": (None, 10**6)}


def take_turn(review, name, records, most, batches):
    judged = []
    while batches and (batch := review.next_batch(past_stop=False)[:most]):
        for document in batch:
            review.label(document.id, records[document.id][name] == "1")
        judged, batches = judged + [document.id for document in batch], batches - 1
    return judged


def play(records, folder, way):
    table, project = folder / "search.csv", folder / "team.tartui"
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["id", "title", "abstract"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(records.values())
    api.add(project, table)
    with ExitStack() as stack:
        team = {
            n: stack.enter_context(api.open_review(project, reviewer=n, votes=2)) for n in PEOPLE
        }
        lead, read = team[PEOPLE[0]], set()
        while not all(review.progress().can_stop for review in team.values()):
            while judged := [i for n, r in team.items() for i in take_turn(r, n, records, *way)]:
                read.update(judged)
            for conflict in lead.conflicts():
                lead.settle(conflict["id"], records[conflict["id"]]["label"] == "1")
        by_votes = lead.votes()["by_votes"]
        lead.export(exported := folder / "labels.jsonl")
    heads = {
        record["id"]: record["duplicate_of"] or record["id"]
        for record in map(json.loads, exported.read_bytes().splitlines())
    }
    relevant = {heads[id] for id, record in records.items() if record["label"] == "1"}
    return by_votes, len(relevant & read), len(relevant)


csv.field_size_limit(10**8)
data = arguments(__doc__).data / "screening"
for name in REVIEWS:
    with (data / f"{name}.csv").open(newline="", encoding="utf-8-sig") as file:
        records = {record["id"]: record for record in csv.DictReader(file)}
    for way, turns in WAYS.items():
        with TemporaryDirectory() as folder:
            by_votes, found, relevant = play(records, Path(folder), turns)
        read = by_votes[2] / sum(by_votes)
        print(
            f"{name}, {way}: votes {by_votes}, {read:.0%} read, {found} of {relevant} relevant",
            flush=True,
        )
