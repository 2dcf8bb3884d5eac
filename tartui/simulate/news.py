"""What the two monitoring experiments share: the topics and the Universum."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.rankers.semi_supervised.three_class_svm import UNIVERSUM, holding, marked
from tartui.simulate.dataset import Dataset


@dataclass(frozen=True)
class Question:
    """One topic of a collection. No relevant article is in the Universum."""

    topic: str
    truth: Mask
    universum: Mask
    phrases: str

    def column(self, dataset: Dataset, name: str) -> list[str]:
        if name == UNIVERSUM:
            return ["yes" if inside else "" for inside in self.universum.tolist()]
        return dataset.column(name)


def questions(
    dataset: Dataset,
    topics: Sequence[str],
    label_column: str | None,
    far: Sequence[str],
    queries: Sequence[str],
) -> list[Question]:
    """One for each topic, or else one from the collection's own labels.

    `far` names the Universum's topics or sections. A topic's phrases are its query, else its name.
    """
    if queries and len(queries) != max(len(topics), 1):
        raise TartuiError("give one --query for each --relevant, in the same order")
    universum = marked([document.value(UNIVERSUM) for document in dataset.documents])
    for value in far:
        universum |= _holders(dataset, value, [label_column, "section"] if label_column else [])
    truths = {t: _holders(dataset, t, [label_column] if label_column else []) for t in topics}
    asked, given = [], dict(zip(topics or [""], queries, strict=False))
    for topic, truth in (truths or {"": dataset.truth()}).items():
        found = int(truth.sum())
        if min(found, int(np.sum(~truth & ~universum))) < 2:
            raise TartuiError(
                f"{dataset.name}: {counted(found, 'relevant article')} of {len(truth):,}. "
                "It takes at least two relevant ones, and two others outside the Universum"
            )
        phrases = given.get(topic, "" if topic.isdigit() else topic)
        asked.append(Question(topic or dataset.name, truth, universum & ~truth, phrases))
    return asked


def _holders(dataset: Dataset, value: str, columns: Sequence[str]) -> Mask:
    """The documents that list the value, in whichever of the columns has it most often."""
    columns = columns or list(dict.fromkeys([*dataset.columns, "section"]))
    candidates = (holding(dataset.column(name), [value]) for name in columns)
    best = max(candidates, key=lambda holders: int(holders.sum()))
    if not best.any():
        raise TartuiError(f"{dataset.name}: no article has '{value}' in {', '.join(columns)}")
    return best
