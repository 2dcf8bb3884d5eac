"""Every box adds up after any history, and holds what an independent account says it should."""

import random
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import ledger_oracle as oracle
import pytest
from conftest import write_csv

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.report.facts import Facts
from tartui.review.live import Review
from tartui.review.systematic.full_text import REVIEWS
from tartui.review.systematic.studies import link_reports
from tartui.store.groups import grouping
from tartui.store.project import Project

SEARCHES = {"PubMed": "database", "Embase": "database", "ICTRP": "register", "Citations": "other"}
REASONS = ["Design", "Population"]
PEOPLE = ["ann", "bob"]


class History:
    """Does things to a project and keeps its own account. Only the groups are read back."""

    def __init__(self, seed):
        self.random, self.votes = random.Random(seed), 1 + seed % 2
        self.sources, self.source_of, self.links = [], [], []
        self.acts = {stage: [] for stage in Stage}
        self.add("PubMed")
        self.project = Project(Path("p.tartui"))
        Review(self.project).agree(votes=self.votes, reasons=REASONS)
        self.add()

    def add(self, name=None, later=False):
        name = name or self.random.choice(list(SEARCHES))
        number = max((s["round"] for s in self.sources if s["present"]), default=1) + later
        papers = self.random.sample(range(16 + 4 * number), 6)
        rows = [(f"Paper {n}", f"Text {n}", f"10.1000/p{n}", len(self.sources)) for n in papers]
        path = write_csv(f"{len(self.sources)}.csv", [("title", "abstract", "doi", "x"), *rows])
        api.add("p", path, database=name, kind=SEARCHES[name], round=number)
        self.sources.append({"name": name, "round": number, "present": True})
        self.source_of += self.sources[-1:] * len(rows)

    def update(self):
        self.add(later=True)

    def withdraw(self):
        number = self.random.randrange(1, len(self.sources))
        source = self.sources[number]
        (api.withdraw if source["present"] else api.restore)("p", number + 1)
        source["present"] = not source["present"]

    def groups(self):
        """By head."""
        heads, groups = self.project.heads(len(self.source_of)), {}
        for row in range(len(self.source_of)):
            groups.setdefault(heads.get(row, row), []).append(row)
        return {head: rows for head, rows in groups.items() if self.source_of[head]["present"]}

    def some(self, count=1, among=None):
        return self.random.sample(list(self.groups() if among is None else among), count)

    def review(self, person, stage=Stage.SCREENING, project=None):
        return REVIEWS[stage](project or self.project, reviewer=person, round=None)

    def label(self, stage, kind, head, people, project=None):
        third = stage.decisions[2]
        for person in people:
            if person == people[0] or self.random.random() < 0.2:
                decision = self.random.choice(["relevant"] * 4 + ["irrelevant"] * 2 + [third])
                reason = self.random.choice(REASONS) if decision == "irrelevant" else ""
            origin = Origin.RESOLVED if kind == "settle" else None
            review = self.review(person, stage, project)
            review.decide_many({head: Decision(decision)}, origin, reason)
            act = oracle.Act(kind, person, head, (decision, reason))
            oracle.inform(act, oracle.standing(self.acts[stage], self.groups()[head]), person)
            act.first = False
            self.acts[stage].append(act)

    def screen(self, project=None):
        people = self.some(self.random.choice([1, 2, 2, 2]), PEOPLE)
        self.label(Stage.SCREENING, "vote", *self.some(), people, project)

    def assess(self, kind="vote"):
        passed = [h for h, rows in self.groups().items() if self.fate(rows)[0] == "sought"]
        if passed:
            people = PEOPLE[: 1 if kind == "settle" else self.random.choice([1, 2, 2, 2])]
            self.label(Stage.FULL_TEXT, kind, *self.some(1, passed), people)

    def settle(self):
        self.label(Stage.SCREENING, "settle", *self.some(), ["cy"])
        self.assess("settle")

    def undo(self):
        (stage,), (person,) = self.some(1, Stage), self.some(1, PEOPLE)
        acts = self.acts[stage]
        held = oracle.standing(acts, [row for rows in self.groups().values() for row in rows])
        if own := [act for act in held if act.who == person]:
            self.review(person, stage).undo()
            acts.append(oracle.Act("undo", person, own[-1].row, undoes=own[-1]))

    def classify(self):
        (decision,) = self.some(1, [Decision.RELEVANT, Decision.IRRELEVANT])
        self.review("dee").decide_many(dict.fromkeys(self.some(), decision), Origin.MACHINE)

    def limit(self):
        self.review("dee").set_scope(self.random.choice([None, self.some(3)]), "some")

    def join(self):
        grouping.merge(self.project, *self.some(2))

    def part(self):
        if copies := [row for rows in self.groups().values() if rows[1:] for row in rows]:
            grouping.split(self.project, *self.some(1, copies))

    def link(self):
        """Two reports, since with more the links depend on the groups of the moment."""
        linked = {row for pair in self.links for row in pair}
        free = [
            head
            for head, rows in self.groups().items()
            if self.fate(rows)[1:] == ("included",) and linked.isdisjoint(rows)
        ]
        if len(free) > 1:
            self.links.append(self.some(2, free))
            link_reports(self.project, self.links[-1])

    def work_in_a_copy(self):
        self.project.database.disconnect()
        shutil.copy("p.tartui", "copy.tartui")
        with Project(Path("copy.tartui")) as copy:
            self.screen(copy)
        api.merge("p", "copy.tartui")

    def step(self):
        usual = [self.screen] * 12 + [self.assess] * 10 + [self.link, self.undo] * 2
        rare = [self.add, self.update, self.withdraw, self.settle, self.classify, self.limit]
        rare += [self.join, self.part, self.work_in_a_copy]
        with suppress(TartuiError):
            self.random.choice(usual + rare)()

    def said(self, stage, rows):
        """The team's labels, if they decide."""
        held = oracle.standing(self.acts[stage], rows)
        labels = oracle.labels(held)
        voters = {act.who for act in oracle.last(oracle.of_kind(held, "vote"))}
        enough = len(voters) >= self.votes or oracle.of_kind(labels, "settle")
        return {act.label for act in labels} if enough else set()

    def fate(self, rows):
        screened = {decision for decision, _ in self.said(Stage.SCREENING, rows)}
        if len(screened) != 1:
            return ("not_screened",)
        if screened == {"irrelevant"}:
            return ("excluded",)
        if len(assessed := self.said(Stage.FULL_TEXT, rows)) != 1:
            return "sought", "reports_pending"
        ((decision, reason),) = assessed
        return "sought", {"relevant": "included", "unavailable": "not_retrieved"}.get(
            decision, reason
        )

    def expected(self, number=None, other=None):
        def place(source):
            return source["round"], SEARCHES[source["name"]] == "other"

        def counts(here):
            return number in (None, here[0]) and other in (None, here[1])

        found = Counter(s["name"] for s in self.source_of if s["present"] and counts(place(s)))
        groups, fates, included = self.groups(), Counter(), []
        for rows in groups.values():
            sources = [self.source_of[row] for row in rows]
            if counts(min(place(source) for source in sources if source["present"])):
                fates.update(self.fate(rows))
                included += [set(rows)] * ("included" in self.fate(rows))
        studies = [set(rows) for rows in groups.values()]
        for pair in self.links:
            joined = [study for study in studies if study & set(pair)]
            studies = [study for study in studies if study not in joined] + [set().union(*joined)]
        distinct = fates["not_screened"] + fates["excluded"] + fates["sought"]
        plain = ("not_screened", "excluded", "sought", "not_retrieved", "reports_pending")
        return {name: fates[name] for name in plain} | {
            "identified": found,
            "duplicates": found.total() - distinct,
            "screened": fates["excluded"] + fates["sought"],
            "assessed": sum(fates[name] for name in ("included", *REASONS)),
            "reports_excluded": {reason: fates[reason] for reason in REASONS if fates[reason]},
            "reports_included": fates["included"],
            "studies_included": sum(any(s & rows for rows in included) for s in studies),
        }


def total(wording):
    """What a box counts: its outermost numbers, each of which is the sum of any parts it lists."""
    numbered = [statement for statement in wording if statement.n is not None]
    outermost = []
    while numbered:
        whole, parts = numbered.pop(0), []
        while numbered and numbered[0].depth > whole.depth:
            parts.append(numbered.pop(0))
        if parts and not parts[0].words.startswith("Of these"):
            assert total(parts) == whole.n
        outermost.append(whole.n)
    return sum(outermost)


def check_diagram(diagram, expected):
    reports = 0
    for lane in diagram.lanes:
        sieves = list(filter(None, lane.sieves))
        left = total(sieves[0].main)
        for sieve in sieves:
            assert total(sieve.main) == left
            left -= sum(map(total, paragraphs_of(sieve.aside)))
        reports += left
    assert reports == total(diagram.included[1:])
    studies, reports = diagram.included[0].n, total(diagram.included[1:])
    if diagram.previous:
        studies, reports = studies + diagram.previous[0].n, reports + diagram.previous[1].n
        assert [statement.n for statement in diagram.total] == [studies, reports]
    assert (studies, reports) == (expected["studies_included"], expected["reports_included"])


def paragraphs_of(wording):
    starts = [place for place, statement in enumerate(wording) if statement.depth == 0]
    return [wording[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def check(history):
    facts = Facts(Review(history.project, reviewer=None, round=None), {})
    prisma = facts.summary()["prisma"]
    for part in (prisma, *prisma["rounds"]):
        arms = {None: part, False: part["arms"]["databases"], True: part["arms"]["other_methods"]}
        for other, counts in arms.items():
            expected = history.expected(part.get("round"), other)
            assert {name: counts[name] for name in expected} == expected
            assert sum(counts["not_screened_because"].values()) == counts["not_screened"]
    check_diagram(facts.diagram, history.expected())
    facts.systematic = False
    (lane,) = (plain := facts.diagram).lanes
    assert total(lane.sieves[0].main) - total(lane.sieves[0].aside) == total(lane.sieves[1].main)
    assert total(lane.sieves[1].main) - total(lane.sieves[1].aside) == total(plain.included)


@pytest.mark.parametrize("seed", range(8))
def test_every_box_adds_up_in_any_history(seed):
    history = History(seed)
    with history.project:
        for _ in range(5):
            for _ in range(16):
                history.step()
            check(history)
