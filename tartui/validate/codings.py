"""What a review made of each document: the team's, one reviewer's, or another tool's."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tartui.ingest.contents import FileContents
from tartui.ingest.discovery import find_files
from tartui.ingest.reading import read_files
from tartui.model.arrays import Ints
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.stage import Stage
from tartui.model.text import Tell, counted, one_line
from tartui.review.systematic.outcomes import Standing, TeamOutcomes
from tartui.store.ledger import load_ledger
from tartui.store.project import Project
from tartui.store.project_path import is_project, project_path
from tartui.store.topics import (
    DEFAULT,
    Topic,
    has_begun,
    load_topic,
    reviewer_names,
    spelled,
    topic_names,
)
from tartui.team.merge.matching import (
    SAME_CONTENT,
    SAME_TITLE,
    fingerprint,
    fingerprints,
    match,
    match_projects,
)
from tartui.team.own_labels import Labels, OwnLabels
from tartui.validate.strata import Code

WHOLE_REVIEW = "the review"
_BY_PERSON = {
    None: Code.UNREAD,
    Decision.RELEVANT: Code.RELEVANT,
    Decision.IRRELEVANT: Code.IRRELEVANT,
    Decision.MAYBE: Code.UNSETTLED,
}


@dataclass(frozen=True)
class Coding:
    """`codes` has a `Code` for every row; a duplicate has its group's."""

    name: str
    codes: Ints
    reviewer: str | None = None
    topic: str | None = None  # None for a review that was made outside the project
    awaiting: int = 0  # records that have fewer votes than they need
    staged: bool = False


def distinct_rows(project: Project, size: int) -> Ints:
    """The documents that count: a group of duplicates once, and none that was withdrawn."""
    counts = np.ones(size, bool)
    counts[[*project.heads(size), *project.withdrawn(size)]] = False
    return np.flatnonzero(counts)


def codes_in(ledger: Labels, size: int) -> Ints:
    """A `Code` for each of the first `size` rows; duplicates count as unread."""
    decided = {row: _BY_PERSON[ledger.decision(row)] for row in ledger.rows()}
    for row in ledger.machine_rows():
        relevant = ledger.machine_decision(row) is Decision.RELEVANT
        decided[row] = Code.MACHINE_RELEVANT if relevant else Code.MACHINE_IRRELEVANT
    decided = {row: code for row, code in decided.items() if row < size}  # an import may be on
    codes = np.full(size, Code.UNREAD, np.int8)
    codes[list(decided)] = list(decided.values())
    return codes


def coding_of(
    project: Project,
    topic: Topic,
    reviewer: str | None = None,
    until: str | None = None,
    staged: bool | None = None,
) -> Coding:
    """`staged` is whether it counts what screening passes on, which the topic tells by default."""
    if staged is None:
        begun = has_begun(project.database, topic, Stage.FULL_TEXT)
        staged = not reviewer and bool(topic.plan.votes or begun)
    size, ledger = project.count(), load_ledger(project, topic.id, reviewer, until)
    codes = codes_in(OwnLabels(ledger, reviewer) if reviewer else ledger, size)
    awaiting: list[int] = []
    if staged:
        outcomes = TeamOutcomes(ledger, topic.plan)
        codes[[row for row in outcomes.passed() if row < size]] = Code.RELEVANT  # maybes too
        rows = set(ledger.rows()).difference(project.withdrawn(size))
        awaiting = [r for r in rows if r < size and outcomes.of(r).standing is Standing.AWAITING]
        codes[awaiting] = Code.UNSETTLED
    heads = project.heads(size)
    codes[list(heads)] = codes[list(heads.values())]
    codes[project.withdrawn(size)] = Code.UNREAD
    name = f"reviewer {reviewer}" if reviewer else f"topic {topic.name}"
    return Coding(name, codes, reviewer, topic.name, len(awaiting), staged)


def codings_for(
    project: Project,
    topic: Topic,
    of: str | None,
    against: str | None,
    reading: ReadOptions,
    tell: Tell,
) -> list[Coding]:
    """The review under test, and any that it is compared with."""
    reviewers = reviewer_names(project.database, topic.id)
    listed = f"Its reviewers: {', '.join(reviewers) or 'none yet'}"
    first = spelled(of, reviewers) if of else None
    if of and not first:
        raise TartuiError(f"{project.path}: no reviewer '{of}' in topic {topic.name}. {listed}")
    if not against:
        coding = coding_of(project, topic, first)
        return [coding if first else replace(coding, name=WHOLE_REVIEW)]

    path, topics = Path(against), topic_names(project.database)
    if rival := spelled(against, reviewers):
        others = [name for name in reviewers if name != rival]
        if first == rival or (not first and len(others) != 1):
            raise TartuiError(f"name the reviewer to compare {rival} with: --of NAME. {listed}")
        first, second = first or others[0], coding_of(project, topic, rival)
    elif (name := spelled(against.removeprefix("topic:"), topics)) and name != topic.name:
        second = coding_of(project, load_topic(project.database, name))
    elif is_project(path):
        second = _from_project(project, topic, project_path(path), tell)
    elif path.exists():
        second = _from_table(project, path, reading, tell)
    else:
        raise TartuiError(
            f"{project.path}: '{against}' is no reviewer, other topic or file. {listed}. "
            f"Its topics: {', '.join(topics)}"
        )
    return [coding_of(project, topic, first), second]


def read_labelled(path: Path, options: ReadOptions, tell: Tell) -> FileContents:
    """One file's records, of which some must have a label."""
    if path.is_dir():
        raise TartuiError(f"{path}: a folder, not a file of labels")
    (file,) = find_files([path])
    read_files([file], options)
    if file.contents is None:
        raise TartuiError(file.describe())
    for note in file.contents.remarks():
        tell(f"{path}: {note}")
    if not any(file.contents.labels):
        raise TartuiError(
            f"{path}: no labels found. Fill them in, or name their column with --label-column"
        )
    return file.contents


def _from_project(project: Project, topic: Topic, path: Path, tell: Tell) -> Coding:
    with Project(path, untouched=True) as other:
        other.database.switch_to_copy()  # they may be labelling
        name = spelled(topic.name, topic_names(other.database)) or DEFAULT
        theirs = coding_of(other, load_topic(other.database, name)).codes
        rows = match_projects(other, project)
    return _translated(project, path, theirs, rows, tell)


def _from_table(project: Project, path: Path, options: ReadOptions, tell: Tell) -> Coding:
    contents = read_labelled(path, options, tell)
    prints = [fingerprint(document, "") for document in contents.documents]
    rows = match(prints, fingerprints(project), [*SAME_CONTENT, *SAME_TITLE])
    theirs = np.array([_BY_PERSON[label] for label in contents.labels])
    return _translated(project, path, theirs, rows, tell)


def _translated(
    project: Project, path: Path, theirs: Ints, rows: dict[int, int], tell: Tell
) -> Coding:
    """Duplicates that the other review coded differently count as in conflict."""
    size, coded = project.count(), np.flatnonzero(theirs != Code.UNREAD).tolist()
    heads, codes = project.heads(size), np.full(size, Code.UNREAD, np.int8)
    known = [position for position in coded if position in rows]
    if not known:
        raise TartuiError(f"{path}: has no label on any document of {project.path}")
    if strangers := len(coded) - len(known):
        tell(f"{path}: left out {counted(strangers, 'label')} on documents not in the project")
    for position in known:
        head = heads.get(rows[position], rows[position])
        agrees = codes[head] in (Code.UNREAD, theirs[position])
        codes[head] = theirs[position] if agrees else Code.UNSETTLED
    codes[list(heads)] = codes[list(heads.values())]
    return Coding(one_line(path.name), codes)
