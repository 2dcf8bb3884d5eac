"""What the methods paragraph says of language models."""

from collections.abc import Iterator

from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods.phrases import person, some_of
from tartui.suggest.usage import ModelUse


def suggestion_sentences(facts: Facts) -> Iterator[str]:
    if not facts.models:
        return
    yield from (_use(model, facts.unit) for model in facts.models)
    seen = "Each was hidden on screen until the reviewer had decided, and could prompt a recheck."
    if names := [person(name) for name in facts.early_viewers]:
        seen = (
            f"For some or all of the screening, {some_of(names)} saw suggestions before deciding."
        )
    yield (
        "No suggestion was taken as a decision or counted as evidence for stopping, and the audit "
        f"log has the prompt. {seen}"
    )


def _use(use: ModelUse, unit: str) -> str:
    first, last = use.first[:10], use.last[:10]
    when = f"on {first}" if first == last else f"from {first} to {last}"
    where = "run locally" if use.local else "on a remote server"
    notes = [f"{use.stale:,} by criteria or text that changed later"] if use.stale else []
    notes += [f"it gave no usable answer on {use.failed:,} more"] if use.failed else []
    return (
        f"The language model {use.model}, {where}, scored {counted(use.scored + use.stale, unit)} "
        f"against the criteria {when}" + (f" ({'; '.join(notes)})." if notes else ".")
    )
