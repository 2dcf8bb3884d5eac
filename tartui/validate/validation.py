"""A validation: one blind sample, and the answers to it."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry, standing
from tartui.model.text import Tell, counted, one_line
from tartui.store.ledger import append_entries, read_entries
from tartui.store.project import Project
from tartui.store.samples import Sample, last_entry_time, load_samples, save_sample
from tartui.store.topics import DEFAULT, Topic, load_topic
from tartui.validate.codings import Coding, coding_of, codings_for, distinct_rows
from tartui.validate.design import VALIDATOR, Method, Request
from tartui.validate.reach import reach
from tartui.validate.strata import Code, Stratum, draw


class Validation:
    """The answers go into the ledger, where no review sees them."""

    heading = "Blind validation"

    def __init__(
        self, project: Project, topic: Topic, sample: Sample, validator: str = VALIDATOR
    ) -> None:
        self.project, self.topic, self.sample, self.validator = project, topic, sample, validator
        self.method = Method(sample.design["test"])
        self.rows = [row for row, _ in sample.members]
        self.strata = [
            Stratum(tuple(map(Code, stratum["codes"])), stratum["size"], stratum["sampled"])
            for stratum in sample.design["strata"]
        ]
        self.answers: dict[int, Entry] = {}
        self._entries: list[Entry] = []
        self._revision = 0
        self._sync()

    def _sync(self) -> None:
        database = self.project.database
        if fresh := read_entries(database, self.topic.id, self._revision, Origin.VALIDATION):
            self._revision = fresh[-1].id
            self._entries += [entry for entry in fresh if entry.batch == self.sample.id]
            # Of two answers, as from merged copies, the first stands: results may have been seen.
            newest_first = sorted(standing(self._entries), key=lambda e: e.time, reverse=True)
            self.answers = {entry.row: entry for entry in newest_first}

    @property
    def waiting(self) -> list[int]:
        return [row for row in self.rows if row not in self.answers]

    @property
    def total(self) -> int:
        return len(self.rows)

    def answer(self, decisions: Mapping[int, Decision | None], undoes: int | None = None) -> None:
        entries = [
            Entry(row, self.validator, said, Origin.VALIDATION, batch=self.sample.id, undoes=undoes)
            for row, said in decisions.items()
        ]
        append_entries(self.project.database, self.topic.id, entries)
        self._sync()

    def undo(self) -> int | None:
        """Take back the validator's last answer, and return its row."""
        name = self.validator.casefold()
        own = [entry for entry in standing(self._entries) if entry.reviewer.casefold() == name]
        if not own:
            return None
        self.answer({own[-1].row: None}, undoes=own[-1].id)
        return own[-1].row

    def closing_words(self) -> list[str]:
        return [
            "Press q to see the results. Your answers are final from then on.",
            "Press u to change the last one.",
        ]

    def outdated(self) -> bool:
        """Whether the collection, or a review under test, has moved on since the draw."""
        design = self.sample.design
        reviews = [(self.topic, design["of"])]
        if rival := design.get("rival"):
            reviews.append((load_topic(self.project.database, rival["topic"]), rival["reviewer"]))
        moved = (self._has_moved(place, *review) for place, review in enumerate(reviews))
        return self.withdrawn(self.rows) > 0 or any(moved)

    def _has_moved(self, place: int, topic: Topic, reviewer: str | None) -> bool:
        """The counts show new documents and merged labels; the replay, changes that cancel out."""
        counts = np.zeros(len(Code), int)
        for stratum in self.strata:
            counts[stratum.codes[place]] += stratum.size
        time = self.sample.design.get("last_entry", self.sample.time)
        staged = place in self.sample.design.get("staged", ())
        now = coding_of(self.project, topic, reviewer, staged=staged).codes
        rows = distinct_rows(self.project, len(now))
        if not np.array_equal(counts, np.bincount(now[rows], minlength=len(Code))):
            return True
        if time == last_entry_time(self.project.database):
            return False
        then = coding_of(self.project, topic, reviewer, time, staged).codes
        return not np.array_equal(now[rows], then[rows])

    def withdrawn(self, rows: Sequence[int]) -> int:
        """How many of these have left the review since."""
        return len(set(self.project.withdrawn(self.project.count())).intersection(rows))


def validations(project: Project, topic: Topic, validator: str = VALIDATOR) -> list[Validation]:
    """All that were ever drawn, oldest first."""
    samples = load_samples(project.database, topic.id)
    return [Validation(project, topic, sample, validator) for sample in samples]


def open_validation(
    project: Project,
    request: Request,
    topic: str = DEFAULT,
    validator: str = VALIDATOR,
    tell: Tell = lambda message: None,
) -> Validation:
    """The newest sample that fits the request. One is drawn if there is none or `new` asks."""
    question, validator = load_topic(project.database, topic), one_line(validator) or VALIDATOR
    earlier, asked = validations(project, question, validator), request.options()
    if earlier and not request.new:
        for validation in reversed(earlier):
            design = validation.sample.design
            drawn_with = {**design["options"], "test": design["test"], "seed": str(design["seed"])}
            if all(drawn_with.get(k, "").casefold() == v.casefold() for k, v in asked.items()):
                if gone := validation.withdrawn(validation.waiting):
                    raise TartuiError(
                        f"{project.path}: the sample cannot be finished, as it holds "
                        f"{counted(gone, 'withdrawn document')}. Add --new to draw another"
                    )
                return validation
        if left := len(earlier[-1].waiting):
            raise TartuiError(
                f"{project.path}: a sample drawn with other options has "
                f"{counted(left, 'document')} to go. "
                "Leave the options out to resume it, or add --new to draw another"
            )
    if request.must_exist:
        raise TartuiError(f"{project.path}: no such sample to answer. Draw one with --output")
    sample = _draw_sample(project, question, request, tell)
    tell(f"Drew {counted(len(sample.members), 'document')} with seed {sample.design['seed']}")
    validation = Validation(project, question, sample, validator)
    tell(reach(validation.strata, validation.method))
    return validation


def foresee(project: Project, request: Request, topic: str, tell: Tell) -> dict[str, Any]:
    """The size and reach of the sample that would be drawn. Nothing is recorded."""
    question = load_topic(project.database, topic)
    _, strata, members = _draw(project, question, request, 0, tell)
    return {
        "documents": sum(stratum.size for stratum in strata),
        "sample": len(members),
        "reach": reach(strata, Method(request.test or Method.CONFUSION)),
    }


def _draw(
    project: Project, topic: Topic, request: Request, seed: int, tell: Tell
) -> tuple[list[Coding], list[Stratum], list[tuple[int, int]]]:
    """The reviews under test, their strata, and the sample as pairs of row and stratum."""
    codings = codings_for(project, topic, request.of, request.against, request.reading, tell)
    rows = distinct_rows(project, min(len(coding.codes) for coding in codings))
    for coding in codings:
        if (coding.codes[rows] == Code.UNREAD).all():
            raise TartuiError(
                f"{project.path}: {coding.name} has no labels to validate. Use `tartui review`"
            )
        if coding.awaiting:
            raise TartuiError(
                f"{counted(coding.awaiting, 'record awaits', 'records await')} another vote, which "
                "would outdate the sample. Draw it when the votes are in, or test one person's "
                "labels with `tartui validate --of NAME`"
            )
    strata, members = draw([coding.codes[rows] for coding in codings], request.sample_of, seed)
    if not members:
        raise TartuiError(f"{project.path}: nothing is unread. Use the confusion test instead")
    return codings, strata, [(int(rows[position]), stratum) for position, stratum in members]


def _draw_sample(project: Project, topic: Topic, request: Request, tell: Tell) -> Sample:
    seed = secrets.randbelow(10**9) if request.seed is None else request.seed
    codings, strata, members = _draw(project, topic, request, seed, tell)
    design = {
        "test": request.test or Method.CONFUSION,
        "seed": seed,
        "options": request.options(),
        "reviews": [coding.name for coding in codings],
        "of": codings[0].reviewer,
        "staged": [place for place, coding in enumerate(codings) if coding.staged],
        "strata": [asdict(stratum) for stratum in strata],
        "criteria": topic.criteria,
        "last_entry": last_entry_time(project.database),
    }
    if len(codings) > 1 and codings[1].topic:
        design["rival"] = {"topic": codings[1].topic, "reviewer": codings[1].reviewer}
    return save_sample(project.database, topic.id, design, members)
