"""How far a review has come, and whether it can stop."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from tartui.model.arrays import Ints
from tartui.model.stage import RecallOf
from tartui.model.text import counted
from tartui.review.blind_spots import wording
from tartui.review.blind_spots.assessment import BlindSpot
from tartui.review.blind_spots.reading import FOLLOW_UP, ReadSoFar
from tartui.review.blind_spots.survey import Lookout, with_blind_spots
from tartui.review.protocols.base import History
from tartui.review.protocols.registry import PROTOCOLS, rules_for
from tartui.review.strategy import Strategy
from tartui.review.systematic.team_work import TeamWork
from tartui.review.tally import IRRELEVANT, MAYBE, RELEVANT, UNREAD, Tally
from tartui.stopping.base import Indicator, percent
from tartui.stopping.default import INCLUDED, DefaultRule
from tartui.stopping.default_model import Unfound, estimate_unfound
from tartui.stopping.forecast import Forecast
from tartui.stopping.knee import Knee, knee_of
from tartui.stopping.record import record_for
from tartui.stopping.registry import RULES
from tartui.store.sources import unfinished_warning


@dataclass(frozen=True)
class OtherAim:
    """What would differ if the review aimed at the other kind of recall."""

    indicator: Indicator
    blind_spots: list[BlindSpot]
    team: TeamWork | None = None


@dataclass(frozen=True)
class Progress:
    """Under a `scope`, every figure concerns that part of the collection only."""

    documents: int
    read: int
    relevant: int
    irrelevant: int
    maybe: int
    hits: Ints  # the 1-based places of the relevant among all that were read
    knee: int  # such a place, or 0
    batches: list[tuple[int, int]]  # found and read in each
    indicators: dict[str, Indicator]
    rule: str  # the one that gives the verdict
    recall: float  # the target
    recall_of: RecallOf
    other_aim: OtherAim | None  # where there is a full-text stage
    as_measured: bool  # whether ranker and order are those of the default rule's record
    unfound: Unfound | None
    unreadable: int  # unread documents without text
    unfinished: Sequence[str]  # files of which the project holds only a part
    arrived: int  # documents added meanwhile, which no figure here takes in
    outdated: bool  # whether texts or sources have changed meanwhile
    machine_relevant: int  # unread documents that the model has classified
    machine_irrelevant: int
    follow_up: int  # how many to read in any case, because of `follow_up_cause`
    follow_up_cause: str
    blind_spots: list[BlindSpot]
    phase: str
    scope: str
    team: TeamWork | None = field(default=None, kw_only=True)  # if the topic asks for votes
    passed_maybes: int = field(default=0, kw_only=True)  # they go on to the full-text stage

    @property
    def other(self) -> "Progress | None":
        """By the other kind of recall."""
        if not (aim := self.other_aim):
            return None
        return replace(
            self,
            recall_of=self.recall_of.other,
            other_aim=None,
            indicators={self.rule: aim.indicator},
            blind_spots=aim.blind_spots,
            team=aim.team,
        )

    @property
    def aim(self) -> str:
        """The target in words."""
        included = self.recall_of is RecallOf.INCLUDED
        return f"{percent(self.recall)} {f'of {INCLUDED}' if included else 'recall'}"

    @property
    def maybes_to_settle(self) -> int:
        return self.maybe - self.passed_maybes

    @property
    def awaited(self) -> str:
        """The votes or settlements that a stop waits for, in a few words."""
        return self.team.next_step if self.team else ""

    @property
    def unread(self) -> int:
        return self.documents - self.read

    @property
    def unread_by_all(self) -> int:
        """In a team, the records with no vote: `unread` is what this reviewer has not read."""
        return (self.team or self).unread

    @property
    def sampling(self) -> bool:
        return bool(RULES[self.rule].protocol)

    @property
    def to_sample(self) -> int:
        """How many documents of blind spots stand between the rule, once met, and a stop."""
        needed = sum(spot.needed for spot in self.blind_spots)
        return needed if needed and self.indicators[self.rule].met else 0

    @property
    def enough_read(self) -> bool:
        if self.team:
            return self.team.enough_read
        met = self.indicators[self.rule].met
        return not self.unread or (met and not self.follow_up and not self.to_sample)

    @property
    def can_stop(self) -> bool:
        pending = self.maybes_to_settle or self.unfinished or self.arrived or self.outdated
        return self.enough_read and not (pending or self.awaited)

    @property
    def needed(self) -> int | None:
        """The reading still needed if nothing more is found; None if the rule cannot tell."""
        if self.team and self.enough_read:
            return 0
        more = self.indicators[self.rule].more
        return (
            None if more is None else min(max(more, self.follow_up) + self.to_sample, self.unread)
        )

    @property
    def verdict(self) -> str:
        if self.unfinished:
            return "Finish the import first"
        if not self.enough_read:
            return "Keep going"
        if self.arrived:
            return f"Reopen to read {counted(self.arrived, 'new document')}"
        if self.outdated:
            return "Reopen, as documents have changed"
        if self.awaited:
            return f"Enough is read. {self.awaited}" if self.unread_by_all else self.awaited
        check = f"check {counted(self.unreadable, 'unreadable document')}"
        if self.maybes_to_settle:
            also = f" and {check}" if self.unreadable else ""
            return f"Settle {counted(self.maybes_to_settle, 'maybe')}{also}, then stop"
        if self.unreadable:
            return f"You can stop, but {check}"
        return "You can stop" if self.unread_by_all else "Everything is read"

    @property
    def outlook(self) -> list[str]:
        """The grounds for the verdict, in sentences."""
        if not self.unread_by_all:
            return []
        if self.team and self.enough_read and self.awaited:
            return ["No more records need a first vote, unless a new find turns up."]
        if self.team and not self.enough_read and self.needed == 0:
            return ["The team reads on, because of votes that you cannot see yet."]
        indicator, sentences = self.indicators[self.rule], []
        aim = f"For {self.aim}" if self.rule == "default" else "By this rule"
        if self.enough_read or self.sampling:
            sentences.append(indicator.meaning)
        if unfound := self.unfound:
            span = f"{unfound.low:,} to {unfound.high:,}"
            likely = f"About {unfound.likely:,} relevant" if unfound.likely else "Probably none"
            late = self.recall_of is RecallOf.INCLUDED and self.enough_read and unfound.likely
            fate = ", but late finds are seldom included" if late else ""
            sentences.append(f"{likely} unfound (90% range: {span}){fate}.")
        if self.to_sample:
            sentences.append(wording.still_to_sample(self.blind_spots))
        elif indicator.met and self.follow_up:
            sentences.append(f"Read {self.follow_up:,} more, as {self.follow_up_cause}.")
        elif self.needed == self.unread and not self.sampling:
            sentences.append(f"{aim}, read all {self.unread:,} that are left.")
        elif self.needed and not self.sampling:
            sentences.append(f"{aim}, read {self.needed:,} more without a find.")
        elif indicator.missing:
            sentences.append(indicator.missing)
        if self.enough_read:
            sentences.append(wording.at_the_stop(self.blind_spots))
        elif not indicator.met and any(spot.needed for spot in self.blind_spots):
            sentences.append(wording.AHEAD)
        return sentences

    @property
    def warnings(self) -> list[str]:
        """What any advice to stop must name."""
        sentences = [self.caveat] if self.scope else []
        if self.unfinished:
            sentences.append(unfinished_warning(self.unfinished))
        if self.maybes_to_settle:
            sentences.append(f"{counted(self.maybes_to_settle, 'maybe')} to settle.")
        if self.team:
            sentences += self.team.waiting()
        if self.unreadable:
            sentences.append(
                f"{counted(self.unreadable, 'unread document has', 'unread documents have')} no "
                "text that the ranker can trust: check by eye, or put scans through OCR."
            )
        return sentences

    @property
    def record(self) -> str:
        """How far the verdict can be trusted."""
        if self.rule != "default":
            return f"The verdict follows the {self.rule} rule, which can stop too early."
        target, missed, reviews = record_for(self.recall_of, self.recall)
        of = f" of {INCLUDED}" if self.recall_of is RecallOf.INCLUDED else " recall"
        sentence = (
            f"This rule missed a target of {percent(target)}{of} in {missed} of {reviews} reviews "
            "that it was not fitted on"
        )
        if target != self.recall:
            sentence += f"; at {percent(self.recall)} it is unmeasured"
        elif not self.as_measured:
            sentence += ", with the default ranker and order"
        return f"{sentence}. It is no guarantee."

    @property
    def other_verdict(self) -> str:
        """That by the other kind of recall, with its own record."""
        if not (other := self.other) or not self.unread_by_all:
            return ""
        state = f"read {other.needed:,} more without a find" if other.needed else "keep going"
        if other.enough_read:
            state = "enough is read"
        elif other.to_sample:
            state = f"only {other.to_sample:,} from blind spots are left to read"
        target, missed, reviews = record_for(other.recall_of, self.recall)
        at = "" if target == self.recall else f" at {percent(target)}"
        of = " at screening" if other.recall_of is RecallOf.SCREENED else ""
        return f"For {other.aim}{of}, {state} (missed{at} in {missed} of {reviews} reviews)."

    @property
    def advice(self) -> list[str]:
        """All that goes with the verdict."""
        last = [self.record if self.unread else "", self.other_verdict]
        warnings = (each for each in self.warnings if each != f"{self.verdict}.")
        return [*self.outlook, *warnings, *filter(None, last)]

    @property
    def caveat(self) -> str:
        return self.scope and f"Recall concerns only what is within the limit: {self.scope}"


@dataclass(frozen=True)
class Snapshot:
    """A review's state, for any thread to measure."""

    tally: Tally
    strategy: Strategy
    lookout: Lookout | None
    history: History
    forecasts: Sequence[Forecast]
    last_before_additions: int
    unreadable: Ints
    unfinished: Sequence[str]
    arrived: int
    outdated: bool
    phase: str
    scope: str
    has_stages: bool
    steered_batches: Sequence[int]


def measure_progress(snapshot: Snapshot) -> Progress:
    tally, strategy = snapshot.tally, snapshot.strategy
    curve, curve_rows = tally.curve()
    unread, relevant = tally.unread, tally.having(RELEVANT)
    sample = PROTOCOLS[strategy.protocol].sample(
        snapshot.history, relevant, unread, strategy.recall
    )
    curve = replace(curve, forecasts=snapshot.forecasts, sample=sample)
    chosen, rules = rules_for(strategy)
    unfound, follow_up, cause, spots, other_aim = None, 0, "", [], None
    if not rules[chosen].protocol:
        read = tally.read_so_far(snapshot.steered_batches)
        follow_up, cause = _follow_up(snapshot, read, curve_rows)
        spots_if = cache(lambda met: snapshot.lookout.spots(read, met) if snapshot.lookout else [])
        spots = spots_if(rules[chosen].met(curve))
        if chosen == "default" and (snapshot.has_stages or strategy.recall_of is RecallOf.INCLUDED):
            other = DefaultRule(strategy.recall, strategy.recall_of.other).indicator(curve)
            other_aim = OtherAim(other, spots_if(other.met))
        if unfound := estimate_unfound(curve):
            unfound = with_blind_spots(unfound, spots, curve.unread)
    rules.setdefault("knee", Knee())
    order = tally.in_reading_order((tally.codes != UNREAD) & tally.in_scope)
    by_default_ranker = strategy.ranker == "default" and tally.only_default_ranker
    knee, ratio = knee_of(curve)
    return Progress(
        documents=tally.size,
        read=len(order),
        relevant=curve.found,
        irrelevant=tally.count(IRRELEVANT),
        maybe=tally.count(MAYBE),
        hits=np.flatnonzero(relevant[order]) + 1,
        knee=int((order == curve_rows[knee - 1]).argmax()) + 1 if ratio > 1 else 0,
        batches=tally.batch_yields(),
        indicators={name: each.indicator(curve) for name, each in rules.items()},
        rule=chosen,
        recall=strategy.recall,
        recall_of=strategy.recall_of,
        other_aim=other_aim,
        as_measured=by_default_ranker and strategy.best_first,
        unfound=unfound,
        unreadable=int(np.count_nonzero(unread[snapshot.unreadable])),
        unfinished=snapshot.unfinished,
        arrived=snapshot.arrived,
        outdated=snapshot.outdated,
        machine_relevant=tally.count_by_machine(RELEVANT),
        machine_irrelevant=tally.count_by_machine(IRRELEVANT),
        follow_up=min(follow_up, curve.unread),
        follow_up_cause=cause,
        blind_spots=spots,
        phase="" if snapshot.lookout else snapshot.phase,  # the advice tells of blind spots
        scope=snapshot.scope,
    )


def _follow_up(snapshot: Snapshot, read: ReadSoFar, curve_rows: Ints) -> tuple[int, str]:
    """A dry run says nothing of documents added since, or of the likes of a find by search."""
    read_since = {"": FOLLOW_UP}
    if (count := read.since_find_elsewhere()) is not None:
        read_since["a find from outside the ranking may lead to others"] = count
    if number := snapshot.last_before_additions:
        read_since["documents were added"] = snapshot.tally.read_after_batch(curve_rows, number)
    cause = min(read_since, key=read_since.__getitem__)
    return FOLLOW_UP - read_since[cause], cause
