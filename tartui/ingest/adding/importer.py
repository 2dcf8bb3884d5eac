"""Adding files to a project as they are read, with an account of each."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from tartui.duplicates.ready_keys import ReadyKeys
from tartui.ingest.adding.announcing import Announcer
from tartui.ingest.adding.custody import CustodyKeeper
from tartui.ingest.adding.indexing import Indexer
from tartui.ingest.adding.planning import FilePlan, Outcome, Planner
from tartui.ingest.adding.searches import ImportedSearch
from tartui.ingest.adding.storing import Storing
from tartui.ingest.adding.waiting import WaitingFiles
from tartui.ingest.contents import is_pdf
from tartui.ingest.file_result import ALREADY_ADDED, OWN_OUTPUT, FileResult
from tartui.ingest.links import find_inputs
from tartui.ingest.reading import read_files, read_in_turn
from tartui.ingest.scratch import remove_leftovers
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.search import NO_CHANGE, SearchChange
from tartui.model.source import Source
from tartui.model.watching import OnStep, unwatched
from tartui.store.lock import turn_to_add
from tartui.store.project import Project
from tartui.store.topics import DEFAULT

Meanwhile = Callable[[int], AbstractContextManager[object]]

_BYTES_FOR_AN_INDEXER = 4_000_000  # less is indexed before its process would have started
_TEXT_IN_PDFS = 0.2  # of their bytes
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
    merged: int = 0
    doubtful: int = 0  # pairs that may be duplicates
    parted: int = 0  # groups in which an earlier release had merged different documents

    @property
    def added(self) -> int:
        return sum(result.counts.added for result in self.files if result.counts)

    @property
    def changed(self) -> bool:
        return any(result.counts.changed for result in self.files if result.counts)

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
    search: SearchChange = NO_CHANGE,
    for_review: bool = False,
    must_be_related: bool = False,
    on_step: OnStep = unwatched,
    jobs: int = 1,
    meanwhile: Meanwhile = nullcontext,
) -> Account:
    """Add what can be read; the project is created only if there is something.

    `for_review` withholds labels that cover every record, and adds nothing unless every named
    file can be read. `must_be_related` refuses a project that holds none of the inputs.
    `meanwhile` is told how many documents were stored, and lasts while duplicates are found.
    """
    if search.checked().get("round", 1) > 1 and not path.exists():
        raise TartuiError(f"{path}: no such project. A new one begins with round 1")
    remove_leftovers()
    files = find_inputs(path, inputs, on_step)
    _skip_repeats(files)
    with ExitStack() as stack:
        run = _Import(path, files, options, topic, search, for_review, on_step, stack)
        if path.exists():
            run.open(must_be_related)
        if not for_review:  # which is to open as soon as it can
            run.start_indexer()
        run.read_and_store(jobs)
        return run.finish(meanwhile)


def store_read_files(project: Project, files: Sequence[FileResult], topic: str) -> None:
    """Store the contents that the caller has read, and perhaps changed."""
    announcer = Announcer(Planner(project, ReadOptions(), topic, resuming=False))
    plans = announcer.planner.plan([file for file in files if file.contents])
    announcer.announce(plans)
    storing = Storing(announcer)
    for plan in plans:
        if plan.outcome is Outcome.REPEAT:
            plan.file.contents, plan.file.skipped = None, ALREADY_ADDED
        else:
            storing.store([plan])
    announcer.finish()


class _Import:
    """A project that is not there yet is created when the first file is ready to be stored."""

    def __init__(
        self,
        path: Path,
        files: list[FileResult],
        options: ReadOptions,
        topic: str,
        search: SearchChange,
        for_review: bool,
        on_step: OnStep,
        stack: ExitStack,
    ) -> None:
        self._path, self._options, self._topic = path, options, topic
        self._for_review, self._on_step, self._stack = for_review, on_step, stack
        self._account = Account(files, afresh=for_review)
        self._change, self._waiting = search, WaitingFiles()
        self._planned: list[FilePlan] = []  # for every file, read or not
        self._plans: dict[FileResult, FilePlan] = {}
        self._announcer: Announcer | None = None  # once the project is open
        self._keys = ReadyKeys()
        self._indexer: Indexer | None = None

    def open(self, must_be_related: bool = False) -> Announcer:
        account = self._account
        project = self._stack.enter_context(Project(self._path, create=True))
        planner = Planner(project, self._options, self._topic, self._for_review)
        known = list(planner.sources.values())
        if must_be_related and known and not account.failures:
            _require_related(self._path, account.files, known)
        if any(source.first_digest and not source.labels_withheld for source in known):
            account.afresh = False
        self._search = ImportedSearch(project, self._change)
        self._search.tell_apart(account.files)
        plans = planner.plan(account.files)
        if writes := any(plan.writes for plan in plans):
            waiting = partial(self._on_step, "Waiting for another import", 0, 1)
            self._stack.enter_context(turn_to_add(project, waiting))
            # The other import may have changed the sources.
            planner = Planner(project, self._options, self._topic, self._for_review)
            plans = planner.plan(account.files)
        self._announcer = announcer = Announcer(planner, self._search.round)
        self._planned = plans
        self._custody = CustodyKeeper(planner, account.files)
        with project.database.writing() if writes or self._options.custodian else nullcontext():
            if writes:
                announcer.announce(plans)
            self._custody.note_places(plans)
            for plan in plans:
                self._follow(plan, announcer)
            self._custody.note_unread()
        return announcer

    def _follow(self, plan: FilePlan, announcer: Announcer) -> None:
        """Mark the file as skipped, or as to be read with its options."""
        file = plan.file
        if plan.outcome is Outcome.SKIP:
            file.skipped = announcer.why_skipped(plan)
        if file.contents or file.pending:
            file.options = plan.chosen.applied_to(self._options)
            known = announcer.planner.sources.get(plan.earlier or plan.number)
            file.is_known = known is not None
            if known and known.columns and not file.options.tables:  # it stays what it was
                file.options = replace(file.options, tables="records")
            self._plans[file] = plan
        elif plan.outcome not in (Outcome.SKIP, Outcome.REPEAT):  # it has failed already
            announcer.take_back(plan)

    def start_indexer(self) -> None:
        files = [file for file in self._account.files if file.pending]
        size = sum(file.size for file in files)
        in_pdfs = sum(file.size for file in files if is_pdf(file.path))
        if size - in_pdfs + in_pdfs * _TEXT_IN_PDFS >= _BYTES_FOR_AN_INDEXER:
            self._indexer = self._stack.enter_context(closing(Indexer(self._path, size)))

    def read_and_store(self, jobs: int) -> None:
        account = self._account
        # Until it is known whether to add anything, and with or without labels, files wait.
        unread = {file for file in account.files if file.named and not file.skipped}
        with closing(read_in_turn(account.files, self._options, jobs, self._on_step)) as files:
            for file in files:
                self._receive(file)
                if not file.problem:
                    unread.discard(file)
                undecided = self._for_review and (unread or account.afresh)
                if self._waiting.is_due and not undecided:
                    self._store_waiting()
        if self._for_review and account.failures:
            if self._announcer:
                self._announcer.abandon(list(self._plans.values()))
            raise TartuiError("\n".join(file.describe() for file in account.failures))
        account.afresh = account.afresh and bool(self._waiting)
        if self._waiting:
            self._store_waiting()

    def _receive(self, file: FileResult) -> None:
        """A file that has just been read."""
        announcer, plan = self._announcer, self._plans.get(file)
        if announcer and plan:
            inherited = plan.chosen
            announcer.compare_with_earlier(plan)
            if plan.chosen != inherited:  # it is another file, to be read with its own options
                file.contents, file.problem, file.options = None, "", None
                read_files([file], self._options)
        if file.contents and file.contents.is_export and not file.named:
            file.contents, file.skipped = None, OWN_OUTPUT
        if file.contents:
            self._account.afresh = self._account.afresh and all(file.contents.labels)
            self._waiting.put(file)
        elif announcer and plan:
            with announcer.project.database.writing():
                announcer.take_back(plan)
                if plan.outcome is Outcome.READ and not announcer.holds(plan):
                    self._custody.note_failure(file)
            if plan.outcome is Outcome.CHECK:
                file.problem, file.skipped = "", "; ".join([ALREADY_ADDED, *plan.notes])

    @cached_property
    def _storing(self) -> Storing:
        announcer = self._announcer or self.open()
        return Storing(announcer, self._account.afresh, self._on_step, self._note_appended)

    def _note_appended(self, rows: range, documents: list[Document]) -> None:
        assert self._announcer
        if self._indexer:
            self._indexer.note_stored(len(rows))
        self._keys.take(self._announcer.project, rows, documents)

    def _store_waiting(self) -> None:
        storing, waiting, self._waiting = self._storing, self._waiting, WaitingFiles()
        for are_small, batch in waiting.batches(self._on_step):
            with storing.pacer.writing() if are_small else nullcontext():
                storing.store([self._plans[file] for file in batch])

    def finish(self, meanwhile: Meanwhile) -> Account:
        account, announcer = self._account, self._announcer
        if announcer is None or not announcer.project.count():
            raise TartuiError("\n".join(file.describe() for file in account.files))
        project = announcer.project
        if self._indexer:
            self._indexer.note_all_stored()
        with meanwhile(account.added):
            _merge_duplicates(project, account, self._keys, self._on_step)
            self._search.record(self._planned)
            announcer.finish()
            self._custody.finish()
        account.total = project.count() - len(project.withdrawn(project.count()))
        if self._indexer:
            self._indexer.finish(self._on_step)
        return account


def _merge_duplicates(project: Project, account: Account, keys: ReadyKeys, on_step: OnStep) -> None:
    """Also when nothing was added, as an earlier import may have been stopped at this step."""
    attached = any(result.counts.attachments for result in account.files if result.counts)
    if not attached and all(is_pdf(result.path) for result in account.files if result.digest):
        return  # pages are never duplicates
    from tartui.duplicates.detect import find_duplicates

    found = find_duplicates(project, partial(on_step, "Finding duplicates"), keys)
    copies = sorted(found.copies)
    account.merged, account.doubtful, account.parted = len(copies), found.doubtful, found.parted
    for counts in (result.counts for result in account.files if result.counts):
        counts.merged = sum(
            bisect_left(copies, rows.stop) - bisect_left(copies, rows.start) for rows in counts.rows
        )


def _require_related(path: Path, files: Sequence[FileResult], known: Sequence[Source]) -> None:
    digests, places = {source.digest for source in known} - {""}, {source.path for source in known}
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
