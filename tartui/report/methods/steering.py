"""What the methods paragraph says of outside scores that steered the order."""

from collections.abc import Iterator

from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods.phrases import joined


def steering_sentences(facts: Facts) -> Iterator[str]:
    if facts.steered:
        each = (f"the {name} for {counted(n, facts.unit)}" for name, n in facts.steered.items())
        yield (
            f"Scores from outside the ranker steered the reading order ({joined(each)}), with a "
            "weight that was learnt from the labels. They decided nothing, and were not counted "
            "as evidence for stopping."
        )
