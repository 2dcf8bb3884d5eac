"""Adding files to a project, all in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tartui.documents import Decision, Document, Origin
from tartui.errors import TartuiError
from tartui.ingest.files import (
    ALREADY_ADDED,
    FileResult,
    OnProgress,
    assign_ids,
    find_files,
    read_files,
)
from tartui.ingest.reading import Reading, ReadOptions
from tartui.store.ledger import Entry, Ledger, append_entries
from tartui.store.project import Input, Project
from tartui.store.topics import DEFAULT, load_topic
from tartui.text import clean, counted, one_line

_EXPORT_COLUMNS = {"duplicate_of", "decision", "origin", "rank", "score"}
AFRESH = (
    "Every record came labelled, which would leave nothing to read, so the review starts afresh. "
    "Those labels stay as a field and do not train the ranker."
)


@dataclass
class Account:
    """What an import did, file by file."""

    files: list[FileResult]
    total: int = 0
    afresh: bool = False

    @property
    def added(self) -> int:
        return sum(result.added for result in self.files)

    @property
    def failures(self) -> list[FileResult]:
        """Files that the user named and that could not be read."""
        return [result for result in self.files if result.named and result.problem]


def import_files(
    path: Path,
    inputs: Sequence[Path],
    options: ReadOptions,
    topic: str = DEFAULT,
    *,
    for_review: bool = False,
    must_be_related: bool = False,
    on_progress: OnProgress | None = None,
    jobs: int = 1,
) -> Account:
    """Add what can be read; the project is created only if there is something.

    `for_review` withholds labels that cover every record, and adds nothing unless every named
    file can be read. `must_be_related` refuses a project that holds none of the inputs.
    """
    account = Account(find_files(inputs))
    known: list[Input] = []
    if path.exists():
        with Project(path, create=True) as project:
            known, account.total = list(project.inputs().values()), project.count()
    if must_be_related and known and not account.failures:
        _require_related(path, account.files, known)
    _skip_known(account.files, known)
    read_files(account.files, options, on_progress, jobs)
    for result in account.files:
        if not result.named and result.reading and set(result.reading.columns) >= _EXPORT_COLUMNS:
            result.reading, result.skipped = None, "skipped: a tartui export (name it to add it)"

    readings = [(result, result.reading) for result in account.files if result.reading]
    if for_review and account.failures:
        raise TartuiError("\n".join(result.describe() for result in account.failures))
    if not readings:
        if not account.total:
            raise TartuiError("\n".join(result.describe() for result in account.files))
        return account
    account.afresh = (
        for_review
        and all(all(reading.labels) for _, reading in readings)
        and all(origin.labels_withheld for origin in known)
    )
    with Project(path, create=True) as project, project.database.writing():
        _store(project, readings, topic, account.afresh)
        account.total = project.count()
    return account


def _place(path: Path) -> str:
    return clean(str(path.resolve()))


def _is_earlier_version(origin: Input, path: Path) -> bool:
    """Same name, and at the same place unless the earlier file has gone from its place."""
    return origin.name == one_line(path.name) and (
        origin.path == _place(path) or not Path(origin.path).exists()
    )


def _require_related(path: Path, files: Sequence[FileResult], known: Sequence[Input]) -> None:
    digests, places = {origin.digest for origin in known}, {origin.path for origin in known}
    if not any(f.digest in digests or _place(f.path) in places for f in files):
        raise TartuiError(
            f"{path} was made from other files ({known[0].path}). Name a new project with "
            f"--project, or add to this one with --project {path}"
        )


def _skip_known(files: Sequence[FileResult], known: Sequence[Input]) -> None:
    names = {origin.digest: origin.name for origin in known}
    for result in files:
        if result.pending and result.digest in names:
            same = names[result.digest] == one_line(result.path.name)
            result.skipped = ALREADY_ADDED if same else f"a copy of {names[result.digest]}"
        elif result.pending:
            names[result.digest] = one_line(result.path.name)


def _store(
    project: Project, readings: Sequence[tuple[FileResult, Reading]], topic: str, withhold: bool
) -> None:
    topic_id = load_topic(project.database, topic, create=True).id
    ledger = Ledger(project.database, topic_id)
    ledger.sync()
    taken, earlier = set(project.ids()), project.inputs()
    for result, reading in readings:
        versions = [n for n, origin in earlier.items() if _is_earlier_version(origin, result.path)]
        rows = _rows_already_there(project, versions, reading.documents)
        fresh = [d for d, row in zip(reading.documents, rows, strict=True) if row is None]
        assign_ids(fresh, taken)
        origin = Input(
            one_line(result.path.name), _place(result.path), result.digest,
            reading.columns, reading.text_column, withhold,
        )  # fmt: skip
        new_rows = iter(project.add(origin, fresh))
        result.added = len(fresh)
        placed = [next(new_rows) if row is None else row for row in rows]
        if not withhold:
            labels = {row: x for row, x in zip(placed, reading.labels, strict=True) if x}
            if any(earlier[version].labels_withheld for version in versions):
                labels = {
                    row: labels[row] for row in sorted(labels.keys() - rows)
                }  # those stay withheld
            result.labels = _store_labels(project, topic_id, ledger, labels, reading.notes)


def _store_labels(
    project: Project, topic: int, ledger: Ledger, labels: dict[int, Decision], notes: list[str]
) -> int:
    """A file's label fills a gap or corrects an imported one; it never overrules a reviewer."""
    entries, overruled = [], 0
    for row, label in labels.items():
        present = ledger.latest(row) or Entry(row, DEFAULT, None, Origin.IMPORTED)
        if present.decision is None or (
            present.decision != label and present.origin is Origin.IMPORTED
        ):
            entries.append(Entry(row, DEFAULT, label, Origin.IMPORTED, present.note, present.tags))
        else:
            overruled += present.decision != label
    if overruled:
        notes.append(f"{counted(overruled, 'label')} unused: the reviewer decided otherwise")
    append_entries(project.database, topic, entries)
    return len(entries)


def _rows_already_there(
    project: Project, versions: Sequence[int], documents: Sequence[Document]
) -> list[int | None]:
    """For each document, its row if an earlier version of the file held it."""
    rows: defaultdict[tuple[str, str, int | None], list[int]] = defaultdict(list)
    for version in reversed(versions):
        for row, document in reversed(project.documents_from(version).items()):
            rows[document.title, document.text, document.page].append(row)
    return [
        same.pop() if (same := rows.get((d.title, d.text, d.page))) else None for d in documents
    ]
