"""Random work in several copies, merged in any order, ends in the state that an oracle expects."""

import random
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import ledger_oracle as oracle
import pytest
from conftest import write_csv
from ledger_oracle import NAMELESS, Act

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.lineage import Fork
from tartui.model.ledger.view import LedgerView
from tartui.model.stage import Stage
from tartui.review.labelling import Labelling
from tartui.store import ledger
from tartui.store.events import load_events
from tartui.store.groups import grouping
from tartui.store.project import Project
from tartui.store.topics import load_topic
from tartui.team.agreement import agreements
from tartui.team.merge.entries import unite
from tartui.team.merge.people import People
from tartui.team.merge.projects import copy_work

ROWS = range(4)
NAMES = ["ann", "bob"]
ORIGINS = {
    "vote": Origin.SEARCHED,
    "settle": Origin.RESOLVED,
    "import": Origin.IMPORTED,
    "note": Origin.NOTED,
}


class Copy:
    """The oracle's account of a copy: its acts by key, and the line of its own nameless person."""

    def __init__(self, name, rng):
        self.name, self.rng = name, rng
        self.acts, self.line = {}, ()
        self.edits, self.choices = [], {}
        self.clock = rng.choice([0, 0, 10, 50])

    def become(self, other):
        self.acts, self.line = dict(other.acts), other.line
        self.edits, self.choices = list(other.edits), dict(other.choices)

    def now(self):
        """Clocks differ between copies, stand still and even go back."""
        self.clock = (self.clock + self.rng.choice([0, 0, 1, -1])) % 60
        return f"2030-01-01T00:00:{self.clock:02}.000+00:00"

    def groups(self):
        heads = self.heads()
        members = {}
        for row in ROWS:
            members.setdefault(heads.get(row, row), []).append(row)
        return list(members.values())

    def group_of(self, row):
        return next(group for group in self.groups() if row in group)

    def nameless(self):
        own = (e.reviewer for e in self.entries() if e.origin is not Origin.IMPORTED)
        return {name for name in own if name.startswith(NAMELESS)}


class Entries(Copy):
    """A ledger without a project file."""

    def __init__(self, name, rng):
        super().__init__(name, rng)
        self.held, self.forks, self.grouped = [], [], {}

    def become(self, other):
        super().become(other)
        self.held, self.forks = list(other.held), list(other.forks)

    def heads(self):
        return self.grouped

    def entries(self):
        return self.held

    def view(self, person=None):
        view = LedgerView(person, self.grouped, self.forks)
        view.take(self.held)
        return view

    def perform(self, act):
        entry = Entry(act.row, act.who, act.label, ORIGINS.get(act.kind), act.note, act.tags)
        if act.kind == "vote" and self.view(act.who).decision(act.row):
            entry.origin = Origin.RECHECKED
        if act.kind == "undo":
            for undone in self.view(act.who).last_action(act.who):
                entry = replace(entry, row=undone.row, origin=undone.origin, undoes=undone.id)
        if entry.origin:
            entry.id, entry.key, entry.time = len(self.held) + 1, self.rng.random(), self.now()
            self.view().relate(entry)
            self.held.append(entry)

    def regroup(self):
        self.grouped = self.rng.choice([{}, {1: 0}, {0: 1, 2: 1}, {2: 1, 3: 0}])

    def merge(self, other):
        people = People(self.held, other.forks, other.name)
        ours, theirs = ([(1, entry) for entry in copy.held] for copy in (self, other))
        union = unite(ours, theirs, people, len(self.held) + 1)
        self.held += [twin for _, (_, twin) in union.new]
        for entry in union.amended:
            self.held[entry.id - 1] = entry
        self.forks += [Fork(h, self.held[n - 1].reviewer, n) for h, n in people.forks.items()]
        return union.new or union.amended


class File(Copy):
    """A real project, in a private database that is never flushed to disk."""

    def __init__(self, name, rng, stack, monkeypatch):
        super().__init__(name, rng)
        self.project = stack.enter_context(Project(Path("p.tartui"), untouched=True))
        self.project.path, self.database = Path(f"{name}.tartui"), self.project.database
        self.database.switch_to_copy()
        self.database._refusal = ""
        self.monkeypatch = monkeypatch

    def become(self, other):
        super().become(other)
        other.database._connection.backup(self.database._connection)

    def heads(self):
        return self.project.heads(len(ROWS))

    def entries(self):
        return ledger.read_entries(self.database, 1)

    def view(self, person=None):
        return ledger.load_ledger(self.project, 1, person)

    def criteria(self):
        return load_topic(self.database, "default").criteria

    def perform(self, act):
        self.monkeypatch.setattr(ledger, "now", self.now)
        review = Labelling(self.project, reviewer=act.who)
        if act.kind == "undo":
            review.undo()
        elif act.kind == "note":
            review.annotate(act.row, act.note, act.tags)
        elif act.kind == "import":
            entry = Entry(act.row, act.who, act.label, Origin.IMPORTED, act.note)
            ledger.append_entries(self.database, 1, [entry])
        else:
            review.decide_many(
                {act.row: act.label}, Origin.RESOLVED if act.kind == "settle" else None
            )

    def edit(self):
        text = self.rng.choice(["", "adults", "trials", "trials in adults"])
        if text != self.criteria():
            self.edits.append((object(), text, {edit for edit, _, _ in self.edits}))
        Labelling(self.project).describe(criteria=text)

    def regroup(self):
        one, other = self.rng.sample(ROWS, 2)
        before, logged = self.groups(), len(load_events(self.database))
        restore = grouping.restorer(self.project, [one, other])
        if other in self.group_of(one) or self.rng.random() < 0.2:
            grouping.keep_apart(self.project, one, other)
            assert other not in self.group_of(one)
        else:
            joined = sorted(self.group_of(one) + self.group_of(other))
            with suppress(grouping.NotMergedError):
                grouping.merge(self.project, one, other)
                assert self.group_of(one) == joined
        if self.rng.random() < 0.2:
            restore()
            assert self.groups() == before
        if len(load_events(self.database)) > logged:
            self.choices[object()] = set(self.choices), self.groups()

    def merge(self, other):
        logged = len(load_events(self.database))
        with self.database.writing():
            copy_work(self.project, other.project, {row: row for row in ROWS}, "")
        known = {event.key for event in load_events(other.database)}
        return [event for event in load_events(self.database)[logged:] if event.key not in known]


def act_in(copy, rng):
    kind = rng.choice(["vote"] * 5 + ["note", "note", "undo", "undo", "settle", "import"])
    who = NAMELESS if kind == "import" else rng.choice([*NAMES, NAMELESS, NAMELESS])
    act = Act(kind, who, rng.choice([0, 0, 1, *ROWS]))
    if kind in ("vote", "settle", "import"):
        act.label = rng.choice([Decision.RELEVANT, Decision.IRRELEVANT, *Stage.SCREENING.decisions])
    if kind in ("note", "import"):
        act.note = rng.choice(["", "dose", "low dose", "age"])
    if kind == "note":
        act.tags = tuple(rng.sample("xyz", rng.randrange(2)))
    copy.perform(act)
    entries = copy.entries()
    if len(entries) == len(copy.acts):
        return
    person = copy.line if who == NAMELESS else who
    if kind == "undo":
        act.undoes = copy.acts[entries[entries[-1].undoes - 1].key]
        assert oracle.is_by(person, act.undoes)
    else:
        oracle.inform(act, oracle.standing(copy.acts.values(), copy.group_of(act.row)), person)
    if who == NAMELESS and kind != "import":
        act.past, copy.line = copy.line, (*copy.line, act)
    copy.acts[entries[-1].key] = act


def merge(copy, other):
    """Returns whether anything was copied."""
    copied = copy.merge(other)
    copy.acts |= other.acts
    copy.choices |= other.choices
    copy.edits += [edit for edit in other.edits if edit not in copy.edits]
    own = (e for e in copy.entries() if e.reviewer == NAMELESS and e.origin is not Origin.IMPORTED)
    before, copy.line = copy.line, tuple(copy.acts[entry.key] for entry in own)
    assert copy.line[: len(before)] == before
    assert not copy.line or copy.line in oracle.nameless_people(copy.acts.values())
    if other.line[: len(before)] == before:  # only the other went on, so it is one person
        assert copy.line[: len(other.line)] == other.line
    return bool(copied)


def seen_in(view, groups):
    found = []
    for row, *_ in groups:
        entry = view.latest(row) or Entry(row, "", None, Origin.NOTED)
        texts = sorted(text.rpartition(": ")[2] for text in entry.note.split("; ") if text)
        found.append((entry.decision or "", bool(view.conflict(row)), texts, sorted(entry.tags)))
    return found


def state_of(copy):
    """Nameless people are known by what they see, as each copy calls its own "default"."""
    groups, team = copy.groups(), copy.view()
    pairs = [
        (a.documents, a.agreed, 9 if a.kappa is None else round(a.kappa, 6))
        for a in agreements(team)
    ]
    return {
        "team": seen_in(team, groups),
        "named": [seen_in(copy.view(name), groups) for name in NAMES],
        "nameless": sorted(seen_in(copy.view(name), groups) for name in copy.nameless()),
        "agreement": sorted(pairs),
    }


def expected_of(copy):
    acts, groups = list(copy.acts.values()), copy.groups()
    lines = oracle.nameless_people(acts)
    return {
        "team": oracle.view(acts, groups),
        "named": [oracle.view(acts, groups, name) for name in NAMES],
        "nameless": sorted(oracle.view(acts, groups, line) for line in lines),
        "agreement": oracle.agreement(acts, groups, [*NAMES, *lines]),
    }


def play(copies, rng, extras):
    """The copies part after a common past, and work and merge at random."""
    for _ in range(rng.randrange(5)):
        act_in(copies[0], rng)
    for copy in copies[1:]:
        copy.become(copies[0])
    for _ in range(rng.randrange(6, 30)):
        copy, other = rng.sample(copies, 2)
        chance = rng.random()
        if chance < 0.25:
            merge(copy, other)
        elif chance < 0.45:
            getattr(copy, rng.choice(extras))()
        else:
            act_in(copy, rng)


def merge_all(copies, rng):
    """There and back again is enough, whatever the order; after that nothing is copied."""
    order = rng.sample(copies, len(copies))
    steps = list(zip(order[1:], order, strict=False))
    for copy, other in steps + [step[::-1] for step in reversed(steps)]:
        merge(copy, other)
    for copy, other in rng.sample(list(permutations(copies, 2)), 2):
        assert not merge(copy, other)


@pytest.mark.parametrize("part", range(3))
def test_thousands_of_ledgers_converge(part):
    for seed in range(1000 * part, 1000 * (part + 1)):
        rng = random.Random(seed)
        copies = [Entries(name, rng) for name in "abcd"[: rng.randint(2, 4)]]
        play(copies, rng, ["regroup"])
        assert state_of(copies[0]) == expected_of(copies[0]), seed
        merge_all(copies, rng)
        expected = expected_of(copies[0])
        for copy in copies:
            copy.grouped = copies[0].grouped
            assert state_of(copy) == expected, seed


def test_hundreds_of_projects_converge_in_any_order(monkeypatch):
    api.add(
        "p", write_csv("a.csv", [("title",), ("apple",), ("bridge",), ("candle",), ("desert",)])
    )
    for seed in range(200):
        rng = random.Random(seed)
        with ExitStack() as stack:
            names = "abcd"[: rng.randint(2, 4)]
            copies, again = ([File(n, rng, stack, monkeypatch) for n in names] for _ in range(2))
            play(copies, rng, ["regroup", "regroup", "edit"])
            for twin, copy in zip(again, copies, strict=True):
                twin.become(copy)
            merge_all(copies, rng)
            first, *others = rng.sample(again, len(again))
            for other in others:
                merge(first, other)
            replaced = {edit for _, _, saw in first.edits for edit in saw}
            texts = [text for edit, text, _ in first.edits if edit not in replaced]
            criteria = max(texts, key=lambda text: (len(text), text), default="")
            expected = expected_of(first), first.groups(), criteria
            for copy in (first, *copies):
                assert (state_of(copy), copy.groups(), copy.criteria()) == expected, seed
            for saw, groups in first.choices.values():
                if len(saw) == len(first.choices) - 1:  # it was made in sight of all the others
                    assert first.groups() == groups, seed
