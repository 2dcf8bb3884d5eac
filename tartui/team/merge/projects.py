"""Merging another copy's work into a project."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from tartui.duplicates.detect import find_duplicates
from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry, standing
from tartui.model.text import counted, one_line
from tartui.store import ledger
from tartui.store.database import Database
from tartui.store.documents.relations import copy_relations
from tartui.store.events import Action, load_events, record, save_events
from tartui.store.full_texts import copy_full_texts
from tartui.store.groups.grouping import regroup
from tartui.store.lock import turn_to_add
from tartui.store.project import Project
from tartui.store.project_path import project_path
from tartui.store.topics import load_topic, topic_names
from tartui.team.agreement import conflicts
from tartui.team.merge.custody import copy_custody, part_other_custodians
from tartui.team.merge.documents import add_missing, copy_arrangements
from tartui.team.merge.duplicates import copy_links
from tartui.team.merge.entries import Filed, unite
from tartui.team.merge.matching import match_projects
from tartui.team.merge.people import People
from tartui.team.merge.topic import TopicMerge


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
        name = f"{self.name} (new)" if self.created else self.name
        return f"Topic {name}: {'; '.join(parts)}"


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

    `default_as` names whoever labelled there without a name. Either path may lack its suffix.
    """
    path, other_path = project_path(path), project_path(other_path)
    with Project(path) as project:
        if other_path.exists() and path.samefile(other_path):
            raise TartuiError(f"{other_path}: that is the project itself. Name another copy")
        with Project(other_path, untouched=True) as other, turn_to_add(project):
            try:
                account = _merge(project, other, one_line(default_as))
            except _ChangedError:
                other.database.switch_to_copy()  # not at once, as it may hold gigabytes of text
                account = _merge(project, other, one_line(default_as))
            if find_duplicates(project).copies:
                regroup(project)
        for merged in account.topics:
            topic = load_topic(project.database, merged.name)
            merged.conflicts = len(conflicts(ledger.load_ledger(project, topic.id)))
    return account


class _ChangedError(Exception):
    """Somebody wrote to the other project while it was being read."""


def _merge(project: Project, other: Project, default_as: str) -> MergeAccount:
    size, state = project.count(), other.database.changes_by_others()
    try:
        rows = match_projects(other, project)
        if size and not rows:
            raise TartuiError(
                f"{other.path}: shares no document with {project.path}. If the two belong "
                "together, first add its files with `tartui add`"
            )
        with project.database.writing():
            if project.count() != size:  # by a feed
                rows = match_projects(other, project)
            account = copy_work(project, other, rows, default_as)
            if other.database.changes_by_others() != state:
                raise _ChangedError
    except Exception as error:  # parts of two states fit together in no foreseeable way
        if other.database.changes_by_others() != state:
            raise _ChangedError from error
        raise
    return account


def copy_work(
    project: Project, other: Project, rows: dict[int, int], default_as: str
) -> MergeAccount:
    """`rows` gives our row for each of theirs that has one. Call it inside a transaction."""
    part_other_custodians(project, other, rows)
    account = MergeAccount(len(rows))
    known = {event.key for event in load_events(project.database)}
    new_events = [event for event in load_events(other.database) if event.key not in known]
    save_events(project.database, new_events)
    account.added = add_missing(project, other, rows)
    copy_custody(project, other, rows)
    _merge_topics(project, other, rows, default_as, account)
    copy_relations(other.database, project.database, rows)
    if pdfs := copy_full_texts(other.database, project.database, rows):
        account.notes.append(f"Full texts: {counted(pdfs, 'PDF')} attached or changed")
    account.notes += copy_arrangements(project, other, rows)
    links, notes = copy_links(project, other, rows)
    account.notes += notes
    regroup(project)
    entries = sum(sum(topic.entries.values()) for topic in account.topics)
    # A record of a merge is no news, or merging would never end.
    events = len([event for event in new_events if event.action is not Action.COPY_MERGED])
    amounts = [
        (account.added, counted(account.added, "document")),
        (entries, counted(entries, "entry", "entries")),
        (links, f"{counted(links, 'link')} between duplicates"),
        (pdfs, counted(pdfs, "PDF")),
        (events, counted(events, "logged event")),
    ]
    if copied := ", ".join(words for amount, words in amounts if amount):
        summary = f"Merged {other.path.name}, which brought {copied}"
        record(project.database, Action.COPY_MERGED, summary, file=other.path.name)
    return account


def _all_entries(database: Database) -> list[Filed]:
    filed = (
        (topic, entry)
        for topic, stage in ledger.ledgers_held(database)
        for entry in ledger.read_entries(database, topic, stage=stage)
    )
    return sorted(filed, key=lambda pair: pair[1].id)


def _merge_topics(
    project: Project,
    other: Project,
    rows: Mapping[int, int],
    default_as: str,
    account: MergeAccount,
) -> None:
    database = project.database
    names = topic_names(other.database)
    merges = [TopicMerge(database, other.database, name, rows) for name in names]
    our_topic = {merge.its_topic.id: merge.topic.id for merge in merges}
    ours = _all_entries(database)
    theirs = [(our_topic[topic], entry) for topic, entry in _all_entries(other.database)]
    for _, entry in theirs:
        entry.row = rows[entry.row]
    named_alike = other.path.stem == project.path.stem
    copy = one_line(other.path.resolve().parent.name if named_alike else other.path.stem)
    first = ledger.next_entry_id(database)
    people = People([e for _, e in ours], ledger.read_forks(other.database), copy, default_as)
    union = unite(ours, theirs, people, first)
    for merge in merges:
        name, number = merge.topic.name, merge.topic.id
        held = [entry for topic, entry in ours if topic == number]
        twins = [(entry, union.twins[entry.id]) for topic, entry in theirs if topic == number]
        new = [pair for pair in twins if pair[1].id >= first]
        notes = merge.copy_wording(under_way=bool(held))
        merge.renumber([pair for pair in twins if pair[1].id < first], new, people)
        notes += [
            f"the {protocol} protocol's labels came along, but its sample cannot go on here, so "
            "its rule does not count them"
            for protocol in sorted(merge.broken_protocols)
        ]
        account.notes += [f"Topic {name}: {note}" for note in notes]
        copied = [entry for _, entry in new]
        by_name = dict(Counter(entry.reviewer for entry in copied))
        account.topics.append(TopicAccount(name, merge.is_new, by_name, _revised(held, copied)))
    for topic, run in groupby((filed for _, filed in union.new), itemgetter(0)):
        ledger.insert_entries(database, topic, [entry for _, entry in run])
    ledger.save_replacements(database, union.amended)
    for heir, last in people.forks.items():
        ledger.save_fork(database, heir, last)
    renamed = {(entry.reviewer, twin.reviewer): None for entry, (_, twin) in union.new}
    account.notes += [
        f"Labels by '{old}' in the other copy are kept apart from this one's, as '{new}'"
        for old, new in renamed
        if old.casefold() != new.casefold()
    ]


def _revised(held: list[Entry], copied: list[Entry]) -> int:
    """On how many documents the copied entries changed or undid one of our labels."""
    undone = {entry.undoes for entry in copied}
    arrived = [entry for entry in standing(copied) if entry.origin is not Origin.RESOLVED]
    became: dict[int, Decision | None] = {}
    for entry in reversed(arrived):  # follow a run of changes to its end
        became |= dict.fromkeys(entry.replaces, became.get(entry.id, entry.decision))
    return len({
        entry.row
        for entry in standing(held)
        if entry.decision and entry.origin is not Origin.MACHINE
        and (entry.id in undone or became.get(entry.id) not in (None, entry.decision))
    })  # fmt: skip
