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
