"""The steps of a validation that come before and after the answers on the screen."""

from pathlib import Path
from typing import Any

from tartui.model.text import Tell, counted
from tartui.store.topics import Topic
from tartui.validate.design import Request
from tartui.validate.results import describe
from tartui.validate.sheet import check_sheet, read_sheet, write_sheet
from tartui.validate.validation import Validation, foresee, open_validation, validations
from tartui.workspace.workspace import Workspace


def prepare_validation(
    workspace: Workspace,
    request: Request,
    topic: str,
    validator: str,
    tell: Tell,
    answers: Path | None = None,
    sheet: Path | None = None,
) -> Validation:
    """Find or draw the sample, take in a sheet of `answers`, and write the rest to a `sheet`."""
    if sheet:
        check_sheet(workspace.project, sheet)  # before the draw, as every sample stays on record
    validation = open_validation(workspace.project, request, topic, validator, tell)
    if answers:
        taken = read_sheet(validation, answers, request.reading, tell)
        tell(f"Took {counted(taken, 'answer')} from {answers}")
    if sheet and validation.waiting:
        written = write_sheet(validation, sheet)
        tell(
            f"Wrote {counted(written, 'document')} to {sheet}. Put yes, no or unsure under "
            f"'label', then use --answers {sheet}"
        )
    elif sheet:
        tell(f"The sample is finished, so {sheet} was not written. --new draws another")
    return validation


def foresee_validation(
    workspace: Workspace, request: Request, topic: str, tell: Tell
) -> dict[str, Any]:
    """What a new sample would hold and could show, without drawing it."""
    return foresee(workspace.project, request, topic, tell)


def foreseen_words(foreseen: dict[str, Any]) -> str:
    whole = counted(foreseen["documents"], "document")
    return f"The sample would hold {foreseen['sample']:,} of {whole}. {foreseen['reach']}"


def newest_validation(workspace: Workspace, topic: Topic) -> dict[str, Any] | None:
    """As `tartui validate --json` describes it, but without ever drawing one."""
    drawn = validations(workspace.project, topic)
    return describe(drawn[-1]) if drawn else None
