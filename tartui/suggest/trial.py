"""Whether a model is worth running: how it agrees with the labels, and what a run would take."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from tartui.model.arrays import Floats
from tartui.model.text import counted
from tartui.rankers.outside import agreement
from tartui.suggest.stored import LIKELY

FEWEST = 3  # labels of each kind
ENOUGH = 20
_USEFUL, _HOPELESS = 0.7, 0.55  # rules of thumb for the agreement
_Z = 1.645  # for a bound that holds 19 times in 20


class Worth(StrEnum):
    UNTESTED = "untested"
    NO = "not worth running"
    UNCLEAR = "unclear"
    YES = "worth running"


_VERDICTS = {
    Worth.UNTESTED: "There are too few labels to test this model.",
    Worth.NO: "This model is not worth running: it agrees too little with your labels.",
    Worth.UNCLEAR: "It is unclear whether this model is worth running. More labels would tell.",
    Worth.YES: "This model looks worth running.",
}


def worth_of(share: float, relevant: int, irrelevant: int) -> Worth:
    """It must reach the rule of thumb, and beat chance by a one-sided Mann-Whitney test."""
    margin = _Z * math.sqrt((relevant + irrelevant + 1) / (12 * relevant * irrelevant))
    if share >= _USEFUL and share - margin > 0.5:
        return Worth.YES
    settled = min(relevant, irrelevant) >= ENOUGH
    return Worth.NO if settled or share < _HOPELESS else Worth.UNCLEAR


@dataclass(frozen=True)
class RunCost:
    """Of the records that have no answer yet. `seconds` is None until some have been timed."""

    records: int
    tokens_in: int
    tokens_out: int
    seconds: float | None = None

    def sentence(self) -> str:
        if not self.records:
            return "No record is left to ask about."
        tokens = (self.tokens_in + self.tokens_out, self.tokens_in, self.tokens_out)
        total, sent, written = map(roughly, tokens)
        pace = "" if self.seconds is None else f", and {_duration(self.seconds)} at this pace"
        return (
            f"A whole run, on {counted(self.records, 'more record')}, would take about {total} "
            f"tokens ({sent} in, {written} out){pace}. Tokens are pieces of words; hosted models "
            "charge by them."
        )


@dataclass(frozen=True)
class ModelTrial:
    """The counts are of labelled records that have a score, and `*_passed` of those with 50 up."""

    verdict: Worth
    agreement: float | None
    relevant: int
    relevant_passed: int
    irrelevant: int
    irrelevant_passed: int
    whole_run: RunCost

    @classmethod
    def of(cls, relevant: Floats, irrelevant: Floats, whole_run: RunCost) -> "ModelTrial":
        """From the scores of the records with either label, among which may be NaN."""
        found, rejected = (scores[~np.isnan(scores)] for scores in (relevant, irrelevant))
        share = agreement(found, rejected) if min(len(found), len(rejected)) >= FEWEST else None
        verdict = Worth.UNTESTED if share is None else worth_of(share, len(found), len(rejected))
        passed = [int((scores >= LIKELY).sum()) for scores in (found, rejected)]
        return cls(verdict, share, len(found), passed[0], len(rejected), passed[1], whole_run)

    def describe(self) -> dict[str, Any]:
        return asdict(self)

    def lines(self) -> Iterator[str]:
        yield _VERDICTS[self.verdict]
        if self.agreement is None:
            yield (
                f"A trial needs answers on {FEWEST} relevant and {FEWEST} rejected records, and "
                f"has {self.relevant:,} and {self.irrelevant:,}. Ten of each make a fair test."
            )
        else:
            yield (
                f"Of one record that you found relevant and one that you rejected, it scores the "
                f"relevant one higher {self.agreement * 100:.0f} times in 100. A coin would get 50."
            )
            yield (
                f"It would keep {self.relevant_passed:,} of your {self.relevant:,} relevant "
                f"records, and {self.irrelevant_passed:,} of {self.irrelevant:,} rejected ones."
            )
        yield self.whole_run.sentence()


def roughly(number: float) -> str:
    """To two digits."""
    return f"{float(f'{number:.2g}'):,.0f}"


def _duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    minutes = round(seconds / 60)
    return counted(minutes, "minute") if minutes < 100 else counted(round(minutes / 60), "hour")
