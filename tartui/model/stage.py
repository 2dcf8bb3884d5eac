"""The two stages of a systematic review, and the decisions that each allows."""

import re
from enum import StrEnum

from tartui.model.document import Decision
from tartui.model.errors import TartuiError


class Stage(StrEnum):
    SCREENING = "screening"
    FULL_TEXT = "full-text"

    @property
    def decisions(self) -> tuple[Decision, ...]:
        third = Decision.MAYBE if self is Stage.SCREENING else Decision.UNAVAILABLE
        return Decision.RELEVANT, Decision.IRRELEVANT, third


class RecallOf(StrEnum):
    """What a recall target concerns: the records that pass screening, or both stages."""

    SCREENED = "screened"
    INCLUDED = "included"

    @property
    def other(self) -> "RecallOf":
        return RecallOf.INCLUDED if self is RecallOf.SCREENED else RecallOf.SCREENED


def recall_of_named(typed: str) -> RecallOf:
    if (word := str(typed).strip().casefold()) not in tuple(RecallOf):
        raise TartuiError(f"no recall of '{typed}'. Choose from: {', '.join(RecallOf)}")
    return RecallOf(word)


def stage_named(typed: str) -> Stage:
    """In any letter case, and with a hyphen, a space or neither."""
    letters = re.sub(r"[\W_]", "", typed).casefold()
    for stage in Stage:
        if letters == stage.replace("-", ""):
            return stage
    raise TartuiError(f"no stage '{typed}'. Choose from: {', '.join(Stage)}")


def check_decision(stage: Stage, decision: Decision, reason: str) -> None:
    if decision not in stage.decisions:
        allowed = ", ".join(stage.decisions)
        raise TartuiError(f"'{decision}' is no decision of the {stage} stage. Give {allowed}")
    if reason and decision is not Decision.IRRELEVANT:
        raise TartuiError("only an exclusion has a reason. Use a note for anything else")
    if not reason and decision is Decision.IRRELEVANT and stage is Stage.FULL_TEXT:
        raise TartuiError("a full text is excluded with a reason, which PRISMA asks for")
