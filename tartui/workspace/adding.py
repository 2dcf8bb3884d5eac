"""Adding files or another copy to a project."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tartui.duplicates.parting import parted_notice
from tartui.ingest.adding.importer import AFRESH, Account, import_files
from tartui.ingest.adding.indexing import WORTH_INDEXING
from tartui.ingest.counts import Counts
from tartui.ingest.file_result import FileResult
from tartui.ingest.formats import whole_text
from tartui.ingest.ocr.account import OcrAccount
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.search import NO_CHANGE, SearchChange
from tartui.model.text import clean, counted, one_line
from tartui.model.watching import OnStep, unwatched
from tartui.review.early_stems import stemming
from tartui.review.steering.sources import DROPPING, choose_column
from tartui.store.custody.places import holds_files
from tartui.store.custody.reckoning import Reckoning, reckon
from tartui.store.project import Project
from tartui.store.project_path import project_path
from tartui.store.topics import load_topic, spelled, topic_names
from tartui.workspace.investigation.ocr_languages import AskToFetch
from tartui.workspace.investigation.scans import prepared_for_ocr, read_added_scans

if TYPE_CHECKING:
    from tartui.workspace.systematic.rounds import RoundSize

_LISTED_FILES = 30


@dataclass
class Addition:
    """What was added to the project at `path`."""

    path: Path
    account: Account
    rounds: Sequence["RoundSize"] = ()  # of an updated review
    scans: OcrAccount = field(default_factory=OcrAccount)
    reckoning: Reckoning | None = None  # of a collection of mail or files
    on_scores: str = ""  # how the topic's score column stands now

    def lines(self) -> Iterator[str]:
        """One for each file; among very many, only for those with something to say."""
        files = [file for file in self.account.files if file.is_input]
        for result in files:
            if len(files) <= _LISTED_FILES or result.noteworthy:
                yield result.describe()
        yield from self._totals()

    def in_brief(self) -> list[str]:
        """For a screen: a line on each of a few files, and the totals."""
        files = [file for file in self.account.files if file.is_input]
        shown = files if len(files) <= 3 else [file for file in files if file.noteworthy][:3]
        return [clean(line) for line in (*(f.describe(short=True) for f in shown), *self._totals())]

    def _totals(self) -> Iterator[str]:
        account = self.account
        merged = f" ({account.merged:,} merged with a duplicate)" if account.merged else ""
        total = counted(account.total, "document")
        yield f"{self.path}: added {account.added:,}{merged}, now {total}"
        if self.scans and (len(account.files) > 1 or not account.files[0].contents):
            yield self.scans.summary()
        if self.reckoning and self.reckoning.exceptions:
            yield f"{self.reckoning.line()}. See `tartui exceptions`"
        if self.rounds:
            yield self.rounds[-1].describe()
        if account.parted:
            yield parted_notice(account.parted)
        if account.doubtful:
            pairs = counted(account.doubtful, "pair")
            yield f"{pairs} may be duplicates: see `tartui duplicates`, or d in a review"
        if account.afresh:
            yield AFRESH
        if self.on_scores:
            yield self.on_scores

    def notices(self) -> list[str]:
        """The little that fits on a screen."""
        results = [result for result in self.account.files if result.noteworthy]
        notices = [clean(result.describe(short=True)) for result in results]
        if len(notices) > 2:
            notices = [f"{len(notices):,} files came with remarks, listed when you quit."]
        return [*notices, AFRESH] if self.account.afresh else notices

    def describe(self) -> dict[str, Any]:
        return {
            "project": str(self.path),
            "added": self.account.added,
            "merged": self.account.merged,
            "doubtful_pairs": self.account.doubtful,
            "documents": self.account.total,
            "round": self.rounds[-1].round if self.rounds else 1,
            "ocr": self.scans.describe(),
            "files": [_describe_file(result) for result in self.account.files],
        }


def _describe_file(result: FileResult) -> dict[str, Any]:
    contents, counts = result.contents, result.counts or Counts()
    return {
        "file": result.shown,
        "read": counts.read - counts.attachments,
        "attachments": counts.attachments,
        "without_text": counts.without_text,
        "added": counts.added,
        "read_again": counts.revised,
        "merged": counts.merged,
        "labels": counts.labels,
        "labels_taken_back": counts.taken_back,
        "error": result.problem or None,
        "skipped": result.skipped or None,
        "skipped_lines": [skip._asdict() for skip in sorted(contents.skips)] if contents else [],
        "notes": contents.remarks() if contents else [],
    }


def add_files(
    project: Path,
    inputs: Sequence[Path | str],
    options: ReadOptions,
    topic: str,
    on_step: OnStep = unwatched,
    jobs: int = 1,
    search: SearchChange = NO_CHANGE,
    ask: AskToFetch | None = None,
) -> Addition:
    """The project is created if there is something to add."""
    path, named_column = project_path(project), options.score_column
    options = _completed(options, path, topic)
    account = import_files(path, inputs, options, topic, search=search, on_step=on_step, jobs=jobs)
    scans = read_added_scans(path, account.files, options, on_step, jobs, ask)
    with Project(path) as opened:
        if account.added >= WORTH_INDEXING:
            opened.search_engine.index.current(on_step)
        reckoning = reckon(opened.database) if holds_files(opened.database) else None
        addition = Addition(path, account, _rounds(opened), scans, reckoning)
        if named_column is not None or options.score_column:
            _steer(addition, opened, topic, named_column)
    return addition


def _steer(addition: Addition, project: Project, topic: str, column: str | None) -> None:
    """A column that is refused leaves the files added, and the error says so."""
    try:
        steered = load_topic(project.database, topic, create=True)
        addition.on_scores = choose_column(project, steered, column)
    except TartuiError as error:
        raise TartuiError("\n".join([str(error), *addition.in_brief()])) from error


def _rounds(project: Project) -> Sequence["RoundSize"]:
    if project.sources.present_round() <= 1:
        return ()
    from tartui.workspace.systematic.rounds import round_sizes  # loads the rankers

    return round_sizes(project)


def _completed(options: ReadOptions, project: Path, topic: str) -> ReadOptions:
    """Unless another is given, later files are read with the score column that the topic has."""
    column = one_line(options.score_column or "")
    if column.casefold() in DROPPING:
        column = _score_column(project, topic)
    return replace(prepared_for_ocr(options), score_column=column or None)


def _score_column(project: Path, topic: str) -> str:
    """Empty also if the project or the topic is not there yet."""
    if not project.is_file():
        return ""
    with Project(project, create=True) as opened:  # a killed `add` may have left it empty
        known = spelled(topic, topic_names(opened.database))
        return load_topic(opened.database, known).plan.score_column if known else ""


def with_string_from(path: Path | None, search: SearchChange) -> SearchChange:
    """The search, with the text of that file as its string."""
    if path is None:
        return search
    if search.search_string is not None:
        raise TartuiError("give the search string or a file that holds it, not both")
    try:
        return replace(search, search_string=whole_text(path, ReadOptions()))
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error


def add_for_review(
    path: Path,
    inputs: Sequence[Path | str],
    options: ReadOptions,
    topic: str,
    on_step: OnStep,
    jobs: int,
    ask: AskToFetch | None,
    must_be_related: bool,
) -> Addition | None:
    """None if the project holds all of it already."""
    options = _completed(options, path, topic)
    account = import_files(
        path,
        inputs,
        options,
        topic,
        for_review=True,
        must_be_related=must_be_related,
        on_step=on_step,
        jobs=jobs,
        meanwhile=partial(stemming, path, on_step) if jobs > 1 else nullcontext,
    )
    scans = read_added_scans(path, account.files, options, on_step, jobs, ask)
    if not (account.changed or scans.read) and not any(result.problem for result in account.files):
        return None
    return Addition(path, account, scans=scans)
