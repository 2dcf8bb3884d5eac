"""Adding files to a project as they are read, with an account of each."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tartui.ingest.adding.intake import Intake
from tartui.ingest.adding.storing import Storing
from tartui.ingest.contents import is_pdf
from tartui.ingest.discovery import ALREADY_ADDED, OWN_OUTPUT, FileResult, read_files, read_in_turn
from tartui.ingest.links import find_inputs
from tartui.ingest.spool import BATCH_WEIGHT, Spool, weight
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.source import Source
from tartui.model.watching import OnStep, unwatched
from tartui.store.lock import turn_to_add
from tartui.store.project import Project
from tartui.store.topics import DEFAULT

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
    parted: int = 0  # groups in which an earlier release had merged different documents

    @property
    def added(self) -> int:
        return sum(result.counts.added for result in self.files if result.counts)

    @property
    def changed(self) -> bool:
        """Whether any document or label is new or different."""
        stored = (result.counts for result in self.files if result.counts)
        return any(c.added or c.revised or c.labels or c.taken_back for c in stored)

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
    on_step: OnStep = unwatched,
    jobs: int = 1,
) -> Account:
    """Add what can be read; the project is created only if there is something.

    `for_review` withholds labels that cover every record, and adds nothing unless every named
    file can be read. `must_be_related` refuses a project that holds none of the inputs.
    """
    files = find_inputs(path, inputs, on_step)
    _skip_repeats(files)
    with ExitStack() as stack:
        run = _Import(path, files, options, topic, for_review, on_step, stack)
        if path.exists():
            run.open(must_be_related)
        run.read_and_store(jobs)
        return run.finish()


class _Import:
    """A project that is not there yet is created when the first file is ready to be stored."""

    def __init__(
        self,
        path: Path,
        files: list[FileResult],
        options: ReadOptions,
        topic: str,
        for_review: bool,
        on_step: OnStep,
        stack: ExitStack,
    ) -> None:
        self._path, self._options, self._topic = path, options, topic
        self._for_review, self._on_step, self._stack = for_review, on_step, stack
        self._account = Account(files, afresh=for_review)
        self._queue = _Queue()
        self._project: Project | None = None
        self._intake: Intake | None = None  # None also while there is nothing to write
        self._storing: Storing | None = None

    def open(self, must_be_related: bool = False) -> None:
        account, files = self._account, self._account.files
        self._project = project = self._stack.enter_context(Project(self._path, create=True))
        known = list(project.sources.all().values())
        if must_be_related and known and not account.failures:
            _require_related(self._path, files, known)
        if any(origin.first_digest and not origin.labels_withheld for origin in known):
            account.afresh = False
        intake = Intake(project, self._options, self._topic, self._for_review)
        if intake.is_settled(files):
            intake.pass_over(files)
            return
        waiting = partial(self._on_step, "Waiting for another import", 0, 1)
        self._stack.enter_context(turn_to_add(project, waiting))
        self._intake = Intake(project, self._options, self._topic, self._for_review)
        self._intake.announce(files)

    def read_and_store(self, jobs: int) -> None:
        account = self._account
        # Until it is known whether to add anything, and with or without labels, files wait.
        unread = {id(file) for file in account.files if file.named and not file.skipped}
        with closing(read_in_turn(account.files, self._options, jobs, self._on_step)) as readings:
            for file in readings:
                self._take(file)
                if not file.problem:
                    unread.discard(id(file))
                undecided = self._for_review and (unread or account.afresh)
                if self._queue.is_due and not undecided:
                    self._store_waiting()
        if self._for_review and account.failures:
            if self._intake:
                self._intake.abandon(account.files)
            raise TartuiError("\n".join(file.describe() for file in account.failures))
        account.afresh = account.afresh and bool(self._queue.files)
        if self._queue.files:
            self._store_waiting()

    def _take(self, file: FileResult) -> None:
        if self._intake and self._intake.reconsider(file):
            file.contents, file.problem = None, ""
            read_files([file], self._options)
        if file.contents and file.contents.is_export and not file.named:
            file.contents, file.skipped = None, OWN_OUTPUT
        if file.contents:
            self._account.afresh = self._account.afresh and all(file.contents.labels)
            self._queue.put(file)
        elif self._intake:
            self._intake.forget(file)

    def _store_waiting(self) -> None:
        if self._project is None:
            self.open()
        assert self._project is not None
        self._storing = self._storing or Storing(
            self._project, self._topic, self._account.afresh, self._on_step, self._intake
        )
        self._queue.empty_into(self._storing, self._on_step)

    def finish(self) -> Account:
        account, project, intake = self._account, self._project, self._intake
        if project and intake:
            with project.database.writing():
                for file in account.files:
                    if not file.contents:
                        intake.forget(file)
        if project is None or not project.count():
            raise TartuiError("\n".join(file.describe() for file in account.files))
        _merge_duplicates(project, account, self._on_step)
        if intake:
            intake.finish()
        account.total = project.count() - len(project.withdrawn(project.count()))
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
        assert result.contents is not None
        documents, start = result.contents.documents, len(self._spool)
        if isinstance(documents, Spool) and documents.is_on_disk:
            self.files.append((result, None, BATCH_WEIGHT))
        else:
            for document in documents:
                self._spool.append(document)
            result.contents.documents = []
            self.files.append((result, slice(start, len(self._spool)), sum(map(weight, documents))))
        self._weight += self.files[-1][2]

    def empty_into(self, storing: Storing, on_step: OnStep) -> None:
        together: list[tuple[FileResult, Sequence[Document]]] = []
        size = 0
        for done, (result, part, file_weight) in enumerate(self.files):
            assert result.contents is not None
            if together and size + file_weight > BATCH_WEIGHT:
                on_step("Storing", done, len(self.files))
                storing.store_together(together)
                together, size = [], 0
            documents = self._spool[part] if part else result.contents.documents
            if file_weight >= BATCH_WEIGHT:
                storing.store(result, documents)
            else:
                together.append((result, documents))
                size += file_weight
        storing.store_together(together)
        self._clear()


def _merge_duplicates(project: Project, account: Account, on_step: OnStep) -> None:
    """Also when nothing was added, as an earlier import may have been stopped at this step."""
    if all(is_pdf(result.path) for result in account.files if result.digest):
        return  # pages are never duplicates
    from tartui.duplicates.detect import find_duplicates

    found = find_duplicates(project, partial(on_step, "Finding duplicates"))
    copies = sorted(found.copies)
    account.merged, account.doubtful, account.parted = len(copies), found.doubtful, found.parted
    for counts in (result.counts for result in account.files if result.counts):
        counts.merged = sum(
            bisect_left(copies, rows.stop) - bisect_left(copies, rows.start) for rows in counts.rows
        )


def _require_related(path: Path, files: Sequence[FileResult], known: Sequence[Source]) -> None:
    digests, places = {origin.digest for origin in known} - {""}, {origin.path for origin in known}
    if not any(f.digest in digests or f.place in places for f in files):
        raise TartuiError(
            f"{path} was made from other files ({known[0].path}). Name a new project with "
            f"--project, or add to this one with --project {path}"
        )


def _skip_repeats(files: Sequence[FileResult]) -> None:
    firsts: dict[str, FileResult] = {}
    for file in files:
        if file.pending and (first := firsts.setdefault(file.digest, file)) is not file:
            same = first.place == file.place
            file.skipped = ALREADY_ADDED if same else f"a copy of {first.shown}"
