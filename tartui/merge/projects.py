"""Merging another copy's work into a project."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tartui.documents import Origin
from tartui.errors import TartuiError
from tartui.ingest.duplicates.detect import find_duplicates
from tartui.merge.documents import add_missing, copy_arrangements, replay_verdicts
from tartui.merge.entries import People
from tartui.merge.matching import match_projects
from tartui.merge.topic import TopicMerge
from tartui.store.ledger import Entry, load_ledger, standing
from tartui.store.project import Project
from tartui.store.topics import load_topic, topic_names
from tartui.store.turns import turn_to_add
from tartui.text import counted, one_line
from tartui.validate.agreement import conflicts


@dataclass
class TopicAccount:
    """`entries` counts the copied ones by reviewer. `revised` are documents on which the other
    copy changed or undid a label that both held."""

    name: str
    created: bool
    entries: dict[str, int]
    revised: int
    conflicts: int = 0

    def describe(self) -> str:
        parts = [f"{counted(n, 'entry', 'entries')} by {name}" for name, n in self.entries.items()]
        parts = [", ".join(parts) or "nothing new"]
        if self.revised:
            parts.append(f"{counted(self.revised, 'earlier label')} changed or undone there")
        if self.conflicts:
            parts.append(f"{counted(self.conflicts, 'conflict')} to settle: press C in the review")
        return f"Topic {self.name}{' (new)' * self.created}: {'; '.join(parts)}"


@dataclass
class MergeAccount:
    matched: int
    added: int = 0
    topics: list[TopicAccount] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        documents = f"{counted(self.matched, 'document')} in both, {self.added:,} added"
        return [documents, *(topic.describe() for topic in self.topics), *self.notes]


def merge_projects(path: Path, other_path: Path, default_as: str = "") -> MergeAccount:
    """Copy what only the other project holds, all or nothing. The other is never changed.

    `default_as` names whoever labelled there without a name.
    """
    with Project(path) as project:
        if other_path.exists() and path.samefile(other_path):
            raise TartuiError(f"{other_path}: that is the project itself. Name another copy")
        with Project(other_path, untouched=True) as other, turn_to_add(project):
            size = project.count()
            rows = match_projects(other, project)
            if size and not rows:
                raise TartuiError(
                    f"{other_path}: shares no document with {path}. If the two belong together, "
                    "first add its files with `tartui add`"
                )
            with project.database.writing():
                if project.count() != size:  # by a feed
                    rows = match_projects(other, project)
                account = MergeAccount(len(rows))
                account.added = add_missing(project, other, rows)
                copy = _name_of_copy(path, other_path)
                _merge_topics(project, other, rows, copy, one_line(default_as), account)
                account.notes += copy_arrangements(project, other, rows)
            find_duplicates(project)
            account.notes += replay_verdicts(project, other, rows)
        for merged in account.topics:
            topic = load_topic(project.database, merged.name)
            merged.conflicts = len(conflicts(load_ledger(project, topic.id)))
    return account


def _name_of_copy(path: Path, other: Path) -> str:
    return one_line(other.stem if other.stem != path.stem else other.resolve().parent.name)


def _merge_topics(
    project: Project,
    other: Project,
    rows: dict[int, int],
    copy: str,
    default_as: str,
    account: MergeAccount,
) -> None:
    ours, theirs = project.database, other.database
    merges = [TopicMerge(ours, theirs, name, rows) for name in topic_names(theirs)]
    people = People([merge.comparison for merge in merges], copy, default_as)
    heads = project.heads(project.count())
    renamed: dict[tuple[str, str], None] = {}
    for merge in merges:
        topic, before = merge.topic, merge.comparison
        for what in merge.copy_wording():
            account.notes.append(f"Topic {topic.name}: the {what} differ; this project's are kept")
        copied = merge.copy_entries(people, heads)
        account.notes += [
            f"Topic {topic.name}: the {protocol} protocol's labels came along, but its sample "
            "cannot go on here, so its rule does not count them"
            for protocol in sorted(merge.broken_protocols)
        ]
        by_name = Counter(entry.reviewer for entry in copied)
        revised = _revised(before.ours, copied)
        account.topics.append(TopicAccount(topic.name, merge.is_new, dict(by_name), revised))
        for original, entry in zip(before.new, copied, strict=True):
            if original.reviewer.casefold() != entry.reviewer.casefold():
                renamed[original.reviewer, entry.reviewer] = None
    account.notes += [
        f"Labels by '{old}' in the other copy are kept apart from this one's, as '{new}'"
        for old, new in renamed
    ]


def _revised(ours: Sequence[Entry], copied: list[Entry]) -> int:
    def labels(entries: Sequence[Entry]) -> dict[tuple[int, str], object]:
        by_people = (e for e in standing(entries) if e.origin is not Origin.MACHINE)
        return {(e.row, e.reviewer): e.decision for e in by_people if e.decision}

    after = labels([*ours, *copied])
    return len({key[0] for key, decision in labels(ours).items() if after.get(key) != decision})
