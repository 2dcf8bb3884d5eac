"""The options that a source was read with, which hold until the user gives others."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from tartui.model.read_options import ReadOptions
from tartui.model.source import Source
from tartui.store.topics import DEFAULT

_TEXT = ("id_column", "title_column", "text_column", "score_column", "encoding", "tables")
_LABELS = ("label_column", "relevant", "all_relevant")


@dataclass(frozen=True)
class ChosenOptions:
    """The options that were given for a file's text, and for its labels in one topic."""

    text: dict[str, Any]
    labels: dict[str, Any]
    topic: str

    @classmethod
    def of(cls, options: ReadOptions, topic: str) -> Self:
        given = vars(options) | {"relevant": list(options.relevant)}
        text, labels = ({n: given[n] for n in names if given[n]} for names in (_TEXT, _LABELS))
        return cls(text, labels, topic)

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        return replace(options, **self.text, **self.labels) if self.text or self.labels else options


@dataclass
class SavedOptions:
    """What `Source.options` holds. A password never is among it."""

    text: dict[str, Any] | None = None  # None until this release has read the file
    labels: dict[str, dict[str, Any]] = field(default_factory=dict)  # by topic, the latest last
    label_times: list[str] = field(default_factory=list)  # of the entries that it gave the ledger
    underway: dict[str, Any] | None = None  # the options of an unfinished import
    min_pages: int = 0  # the limit by which it is set aside

    @classmethod
    def of(cls, source: Source) -> Self:
        return cls(**source.options)

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value or name == "text"}

    def completed(self, given: ChosenOptions) -> ChosenOptions:
        """The given options, and the remembered ones for all that they leave open."""
        text, by_topic = self.text or {}, dict(self.labels)
        if self.underway:
            begun = ChosenOptions(**self.underway)
            by_topic.pop(begun.topic.casefold(), None)
            text, by_topic[begun.topic.casefold()] = begun.text, begun.labels
        topic = given.topic
        if topic == DEFAULT and not given.labels and topic not in by_topic:
            topic = next(reversed(by_topic), topic)
        earlier = by_topic.get(topic.casefold(), {})
        labels = given.labels or earlier
        if labels.keys() == {"relevant"} and "label_column" in earlier:
            labels = labels | {"label_column": earlier["label_column"]}
        return ChosenOptions(text | given.text, labels, topic)

    def changes_text(self, chosen: ChosenOptions) -> bool:
        return chosen.text != (self.text or {})

    def changes_labels(self, chosen: ChosenOptions) -> bool:
        topic = chosen.topic.casefold()
        if topic in self.labels:
            return chosen.labels != self.labels[topic]
        return bool(chosen.labels) or topic != DEFAULT
