"""Adding files to a project as they are read, with an account of each."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tartui.documents import Document
from tartui.errors import TartuiError
from tartui.ingest.files import (
    ALREADY_ADDED,
    OWN_OUTPUT,
    FileResult,
    OnStage,
    read_in_turn,
    unwatched,
)
from tartui.ingest.links import find_inputs
from tartui.ingest.reading import ReadOptions
from tartui.ingest.spool import BATCH_WEIGHT, Spool, weight
from tartui.ingest.storing import Storing, place_of
from tartui.store.project import Input, Project
from tartui.store.topics import DEFAULT
from tartui.store.turns import turn_to_add
from tartui.text import one_line

AFRESH = (
    "Every record came labelled, which would leave nothing to read, so the review starts afresh. "
    "Those labels stay as a field and do not train the ranker."
)
_WAIT_SECONDS = 5.0  # an interruption loses no more reading than this


@dataclass
class Account:
    """What an import did, file by file."""

    files: list[FileResult]
    total: int = 0
    afresh: bool = False
    merged: int = 0
    doubtful: int = 0  # pairs that may be duplicates

    @property
    def added(self) -> int:
        return sum(result.added for result in self.files)

    @property
    def failures(self) -> list[FileResult]:
        """Files that the user named and that could not be read."""
        return [result for result in self.files if result.named and result.problem]


def import_files(
    path: Path,
    inputs: Sequence[Path | str],
    options: ReadOptions,
    topic: str = DEFAULT,
    *,
    for_review: bool = False,
    must_be_related: bool = False,
    on_stage: OnStage = unwatched,
    jobs: int = 1,
) -> Account:
    """Add what can be read; the project is created only if there is something.

    `for_review` withholds labels that cover every record, and adds nothing unless every named
    file can be read. `must_be_related` refuses a project that holds none of the inputs.
    """
    account = Account(find_inputs(path, inputs, on_stage))
    with ExitStack() as stack:
        project = stack.enter_context(Project(path, create=True)) if path.exists() else None
        known = list(project.inputs().values()) if project else []
        if must_be_related and known and not account.failures:
            _require_related(path, account.files, known)
        _skip_known(account.files, known)
        account.afresh = for_review and all(origin.labels_withheld for origin in known)
        queue, storing = _Queue(), None

        def store_waiting() -> None:
            nonlocal project, storing
            project = project or stack.enter_context(Project(path, create=True))
            if storing is None:
                waiting = partial(on_stage, "Waiting for another import", 0, 1)
                stack.enter_context(turn_to_add(project, waiting))
                storing = Storing(project, topic, account.afresh, on_stage)
            queue.empty_into(storing, on_stage)

        # Until it is known whether to add anything, and with or without labels, files wait.
        unsure = for_review * sum(r.named and not r.skipped for r in account.files)
        readings = stack.enter_context(
            closing(read_in_turn(account.files, options, jobs, on_stage))
        )
        for result in readings:
            unsure -= for_review and result.named and not result.problem
            if result.reading and result.reading.is_export and not result.named:
                result.reading = None
                result.skipped = OWN_OUTPUT
            if result.reading:
                account.afresh = account.afresh and all(result.reading.labels)
                queue.put(result)
            if queue.is_due and not unsure and not account.afresh:
                store_waiting()
        if for_review and account.failures:
            raise TartuiError("\n".join(result.describe() for result in account.failures))
        account.afresh = account.afresh and bool(queue.files)
        if queue.files:
            store_waiting()
        account.total = project.count() if project else 0
        if project is None or not account.total:
            raise TartuiError("\n".join(result.describe() for result in account.files))
        _merge_duplicates(project, account, on_stage)
    return account


class _Queue:
    """Files that are read and not yet stored. The small ones share a spool, and transactions."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.files: list[tuple[FileResult, slice | None, int]] = []
        self._spool, self._weight, self._since = Spool(), 0, time.monotonic()

    @property
    def is_due(self) -> bool:
        late = time.monotonic() - self._since > _WAIT_SECONDS
        return bool(self.files) and (late or self._weight > BATCH_WEIGHT // 8)

    def put(self, result: FileResult) -> None:
        assert result.reading is not None
        documents, start = result.reading.documents, len(self._spool)
        if isinstance(documents, Spool) and documents.is_on_disk:
            self.files.append((result, None, BATCH_WEIGHT))
        else:
            for document in documents:
                self._spool.append(document)
            result.reading.documents = []
            self.files.append((result, slice(start, len(self._spool)), sum(map(weight, documents))))
        self._weight += self.files[-1][2]

    def empty_into(self, storing: Storing, on_stage: OnStage) -> None:
        together: list[tuple[FileResult, Sequence[Document]]] = []
        size = 0
        for done, (result, part, file_weight) in enumerate(self.files):
            assert result.reading is not None
            if together and size + file_weight > BATCH_WEIGHT:
                on_stage("Storing", done, len(self.files))
                storing.store_together(together)
                together, size = [], 0
            documents = self._spool[part] if part else result.reading.documents
            if file_weight >= BATCH_WEIGHT:
                storing.store(result, documents)
            else:
                together.append((result, documents))
                size += file_weight
        storing.store_together(together)
        self._clear()


def _merge_duplicates(project: Project, account: Account, on_stage: OnStage) -> None:
    """Also when nothing was added, as an earlier import may have been stopped at this step."""
    if {result.reading.unit for result in account.files if result.reading} == {"page"}:
        return  # pages are never duplicates
    from tartui.ingest.duplicates.detect import find_duplicates

    found = find_duplicates(project, partial(on_stage, "Finding duplicates"))
    copies = sorted(found.copies)
    account.merged, account.doubtful = len(copies), found.doubtful
    for result in account.files:
        result.merged = sum(
            bisect_left(copies, rows.stop) - bisect_left(copies, rows.start) for rows in result.rows
        )


def _require_related(path: Path, files: Sequence[FileResult], known: Sequence[Input]) -> None:
    digests, places = {origin.digest for origin in known} - {""}, {origin.path for origin in known}
    if not any(f.digest in digests or place_of(f.path) in places for f in files):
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
