"""The default stop with and without its check of blind spots, on reviews with 12% changed."""

import csv
import random
import re
import string
import zlib
from typing import NamedTuple

import numpy as np
from common import SCRATCH, arguments, read_rows
from reviews import listed_reviews

from tartui import api
from tartui.features.collection import Features
from tartui.features.corpus import tokenise
from tartui.review.blind_spots.survey import Lookout
from tartui.review.loop import Loop
from tartui.review.protocols.registry import verdict_rule
from tartui.review.strategy import Strategy
from tartui.simulate.replay import Replay
from tartui.stopping.base import GainCurve

SHARE = 0.12
LARGEST, LARGEST_PROJECT = 3_500, 1_500  # records; a project commits every label
STRATEGY = Strategy(batch=10)
CYRILLIC = str.maketrans(string.ascii_lowercase, "абцдефгхийклмнопщрстувшжыз")
LATIN = str.maketrans(string.ascii_lowercase, "ecdfighjoklmnpuqrstvawxzyb")
FORM = (
    "Registry entry. Recruitment status: completed. Sponsor and collaborators: see the contact "
    "details. Brief summary: {} Enrolment, arms, eligibility and locations: not provided. Last "
    "update posted by the responsible party. No results posted."
)


class Record(NamedTuple):
    title: str
    text: str
    relevant: bool
    kind: str = "article"
    changed: bool = False


def in_latin_cipher(text):
    """Three in ten of the longer words stay, as languages share technical terms."""

    def word(match):
        shared = len(match[0]) > 4 and zlib.crc32(match[0].encode()) % 10 < 3
        return match[0] if shared else match[0].translate(LATIN)

    return re.sub("[a-z]+", word, text.lower())


CHANGES = {
    "script": lambda r: [part.lower().translate(CYRILLIC) for part in r[:2]],
    "latin": lambda r: [in_latin_cipher(part) for part in r[:2]],
    "no-abstract": lambda r: [r.title, ""],
    "kind": lambda r: [r.title, FORM.format(" ".join(r.text.split()[:15]))],
}
CASES = [
    "unchanged",
    "unchanged+criteria",
    *(f"{name}{only}" for name in CHANGES for only in ("", "+relevant")),
    "subject",
    "subject+criteria",
    "late",
]


def changed(records, name, only_relevant, rng):
    records = list(records)
    for label in (True,) if only_relevant else (True, False):
        rows = [row for row, record in enumerate(records) if record.relevant == label]
        for row in rng.sample(rows, round(SHARE * len(rows))):
            kind = "registry entry" if name == "kind" else "article"
            records[row] = Record(*CHANGES[name](records[row]), label, kind, True)
    return records


def second_subject(name, reviews, questions, rng):
    """Records of another review, to make up 12% of each class; and that review's question."""

    def of(review, label):
        return [record for record in reviews[review] if record.relevant == label]

    wanted = {label: round(len(of(name, label)) * SHARE / (1 - SHARE)) for label in (True, False)}
    others = [other for other in reviews if other != name and questions[other]]
    other = rng.choice([o for o in others if all(len(of(o, k)) >= n for k, n in wanted.items())])
    drawn = [record for k, n in wanted.items() for record in rng.sample(of(other, k), n)]
    return [record._replace(changed=True) for record in drawn], questions[other]


def simulated(records, query, rng):
    """The recall and the share read, at the bare rule's stop and at the advised one."""
    truth = np.array([record.relevant for record in records])
    features = Features(lambda: tokenise(record[:2] for record in records), [0] * len(records))
    usual = [row for row, record in enumerate(records) if not record.changed]
    priors = [rng.choice([row for row in usual if truth[row] == label]) for label in (True, False)]
    lookout = Lookout(features, lambda: [r.kind for r in records], STRATEGY.recall, query)
    loop, rule = Loop(features, STRATEGY, {}.__getitem__, int(truth.sum())), verdict_rule(STRATEGY)
    replay = Replay(loop, truth, priors, query, {"default": rule}, lookout)
    replay.read_on(np.zeros_like(truth))
    hits = np.flatnonzero(truth[replay.order]) + 1
    bare = rule.first_stop(GainCurve(hits, replay.read, len(truth)))  # no sample comes before it
    for stop in (bare, replay.stops()["default"]):
        yield from (np.count_nonzero(hits <= stop) / truth.sum(), stop / len(truth))


def added_late(name, first, later):
    """The same in a project, which gets the later records when a fifth of the first are read."""
    records, project, bare = [*first, *later], SCRATCH / name, None
    total = sum(record.relevant for record in records)

    def add(start, end):
        with (path := SCRATCH / f"{name}-{start}.csv").open("w", encoding="utf-8") as file:
            rows = ((row, *records[row][:2]) for row in range(start, end))
            csv.writer(file, lineterminator="\n").writerows([("id", "title", "abstract"), *rows])
        api.add(project, path)

    def read_batch():
        for document in review.next_batch():
            review.label(document.id, records[int(document.id)].relevant)

    add(0, len(first))
    with api.open_review(project, batch=10) as review:
        review.label(str(next(row for row, r in enumerate(first) if r.relevant)), True)
        while review.progress().read < len(first) / 5:
            read_batch()
        add(len(first), len(records))
        while True:
            progress = review.progress()
            state = progress.relevant / total, progress.read / progress.documents
            if progress.indicators["default"].met and not progress.follow_up:
                bare = bare or state
            if progress.enough_read:
                return *(bare or state), *state
            read_batch()


def run(case, name, reviews, questions):
    change, _, option = case.partition("+")
    rng, records = random.Random(f"{name} {change}"), reviews[name]
    query = questions[name] if option == "criteria" else ""
    if change in ("subject", "late"):
        more, question = second_subject(name, reviews, questions, rng)
        if change == "late":
            return added_late(name, records, more)
        records, query = [*records, *more], query and f"{query}\n{question}"
    elif change in CHANGES:
        records = changed(records, change, option == "relevant", rng)
    return tuple(simulated(records, query, rng))


def main():
    asked = arguments(__doc__, parts=CASES)
    listed = [row for row in listed_reviews(asked.data) if int(row["documents"]) <= LARGEST]
    questions = {row["dataset"]: row["question"] for row in listed}
    reviews = {
        row["dataset"]: [
            Record(r["title"], r["abstract"], r["label"] == "1") for r in read_rows(row["path"])
        ]
        for row in listed
    }
    print("| Case | Runs | Misses without | Misses with | Read without | Read with |")
    for case in asked.only:
        names = [name for name in reviews if questions[name] or not case.endswith("criteria")]
        if case == "late":
            names = [name for name in names if len(reviews[name]) <= LARGEST_PROJECT]
        results = np.array([run(case, name, reviews, questions) for name in names])
        misses, read = (
            (results[:, ::2] < STRATEGY.recall).sum(axis=0),
            results[:, 1::2].mean(axis=0),
        )
        cells = [case, len(names), *misses, *(f"{share:.1%}" for share in read)]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
