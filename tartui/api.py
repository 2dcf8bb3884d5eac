"""The Python interface. Everything outside this module may change between versions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from tartui.compare.clusters import basis_from
from tartui.compare.comparison import QueryDocument
from tartui.model.document import Decision, Document
from tartui.model.errors import TartuiError
from tartui.model.query.orders import order_named
from tartui.model.read_options import ReadOptions
from tartui.model.search import FIELDS, SearchChange
from tartui.output.matches import describe_clusters
from tartui.parallel import JOBS
from tartui.report.writing import write_report
from tartui.review.blind_spots.left_unread import (
    cluster_numbered,
    clustering_unread,
    sample_cluster,
)
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.strategy import Strategy
from tartui.review.systematic.reasons import PICO_REASONS, correct_reason
from tartui.simulate.grid import Grid
from tartui.suggest.options import AskOptions
from tartui.team.merge.projects import merge_projects
from tartui.team.pilot_results import PilotResults
from tartui.team.recheck import doubting_by_language_model
from tartui.workspace.adding import add_files, steer_by_column, with_string_from
from tartui.workspace.comparing import Comparer
from tartui.workspace.conflicts import Conflicts
from tartui.workspace.exporting import export_review
from tartui.workspace.investigation import producing
from tartui.workspace.investigation.custody import custody_by_id, reckoning_of
from tartui.workspace.investigation.ocr_languages import get_languages
from tartui.workspace.investigation.opening import open_native
from tartui.workspace.investigation.scans import read_scans
from tartui.workspace.investigation.tagging import set_tag_keys
from tartui.workspace.investigation.threads import describe_ties
from tartui.workspace.searching.results import SearchResults
from tartui.workspace.searching.terms import TermsReport
from tartui.workspace.simulating import Experiments
from tartui.workspace.sources import change_sources, edit_searches, sources_of
from tartui.workspace.systematic.attaching import FullTexts
from tartui.workspace.systematic.overview import Overview
from tartui.workspace.systematic.records import paste_abstract, shown_record
from tartui.workspace.systematic.rounds import undo_round
from tartui.workspace.systematic.screening_aids import Texts, set_aids
from tartui.workspace.systematic.searches import Searches, change_known
from tartui.workspace.systematic.studies import Studies
from tartui.workspace.workspace import Workspace, named_round

__all__ = [
    "PICO_REASONS",
    "Document",
    "OpenReview",
    "Progress",
    "TartuiError",
    "add",
    "ask",
    "attach",
    "custody",
    "edit_source",
    "exceptions",
    "export",
    "get_ocr_language",
    "merge",
    "ocr",
    "open_original",
    "open_review",
    "overview",
    "produce",
    "report",
    "restore",
    "search",
    "search_terms",
    "searches",
    "simulate",
    "sources",
    "studies",
    "threads",
    "undo_update",
    "withdraw",
]

AnyPath = str | PathLike[str]


def add(
    project: AnyPath, *inputs: AnyPath, topic: str = "default", update: bool = False, **options: Any
) -> list[str]:
    """Like `tartui add`; returns a line on each file.

    `options` takes what `edit_source` does, such as `database`, and `score_column`, `text_column`
    and so on.
    """
    of_search = {name: options.pop(name) for name in (*FIELDS, "search_file") if name in options}
    search = _search(update=update, **of_search)
    paths = [fspath(source) for source in inputs]
    jobs = options.pop("jobs", None) or JOBS
    reading = ReadOptions(**options)
    addition = add_files(Path(project), paths, reading, topic, jobs=jobs, search=search)
    account, on_scores = (
        addition.account,
        steer_by_column(addition.path, topic, reading.score_column),
    )
    if account.failures:
        raise TartuiError("\n".join(result.describe() for result in account.failures))
    return [*(result.describe() for result in account.files), *on_scores]


def ocr(
    project: AnyPath, again: bool = False, jobs: int | None = None, **options: Any
) -> dict[str, Any]:
    """What `tartui ocr --json` prints. `options`: `ocr_language`, `password` and `scheduler`."""
    return read_scans(Path(project), ReadOptions(**options), again, jobs=jobs or JOBS).describe()


def get_ocr_language(language: AnyPath) -> dict[str, Path]:
    """Downloads such as "eng" or "deu+fra", or takes a file or folder. Returns the kept files."""
    return get_languages(fspath(language))


def custody(project: AnyPath, id: str) -> dict[str, Any]:
    """A document's `custodians`, `paths` and `sha256`, with those of its duplicates."""
    with Workspace.open(project) as workspace:
        return custody_by_id(workspace, [id])[0]


def exceptions(project: AnyPath) -> dict[str, Any]:
    """What `tartui exceptions --json` prints."""
    with Workspace.open(project) as workspace:
        return reckoning_of(workspace).describe()


def produce(
    project: AnyPath,
    folder: AnyPath,
    topic: str = "default",
    log: AnyPath | None = None,
    **options: Any,
) -> dict[str, Any]:
    """What `tartui produce --json` prints. `options` are its own, such as `prefix` and `tags`."""
    chosen = producing.ProductionOptions(log=Path(log) if log else None, **options)
    with Workspace.open(project) as workspace:
        return producing.produce(workspace.open_labels(topic), Path(folder), chosen).describe()


def sources(project: AnyPath) -> list[dict[str, Any]]:
    """The `sources` of `tartui sources --json`."""
    with Workspace.open(project) as workspace:
        return [asdict(source) for source in sources_of(workspace)]


def edit_source(project: AnyPath, *sources: int | AnyPath, **search: Any) -> list[str]:
    """Set `database`, `kind`, `search_date`, `search_string` (or `search_file`) or `round`."""
    with Workspace.open(project) as workspace:
        return edit_searches(workspace, [str(source) for source in sources], _search(**search))


def _search(search_file: AnyPath | None = None, **fields: Any) -> SearchChange:
    return with_string_from(Path(search_file) if search_file else None, SearchChange(**fields))


def undo_update(project: AnyPath) -> list[str]:
    """The latest round's sources join the round before it; returns a line on each."""
    with Workspace.open(project) as workspace:
        return undo_round(workspace)


def searches(
    project: AnyPath,
    known: int | AnyPath | Iterable[int | AnyPath] = (),
    forget: int | AnyPath | Iterable[int | AnyPath] = (),
    round: int | None = None,
    topic: str = "default",
) -> dict[str, Any]:
    """What `tartui searches --json` prints, after the list of `known` papers has been changed."""
    adding, forgetting = (
        [str(paper) for paper in ([given] if isinstance(given, int | str | PathLike) else given)]
        for given in (known, forget)
    )
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, round=round)
        change_known(review, adding, forgetting)
        return Searches(review, round).describe()


def withdraw(project: AnyPath, *sources: int | AnyPath) -> list[str]:
    """Take sources out of the review, by number, name or path; returns a line on each."""
    with Workspace.open(project) as workspace:
        return change_sources(workspace, withdraw=[str(source) for source in sources])


def restore(project: AnyPath, *sources: int | AnyPath) -> list[str]:
    """Bring withdrawn sources back, with their labels."""
    with Workspace.open(project) as workspace:
        return change_sources(workspace, restore=[str(source) for source in sources])


def attach(
    project: AnyPath,
    *pdfs: AnyPath,
    to: str | None = None,
    detach: str | Iterable[str] = (),
    missing: AnyPath | None = None,
    password: str | None = None,
    topic: str = "default",
    reviewer: str = "",
    jobs: int | None = None,
    ocr: bool = True,
    ocr_language: str | None = None,
) -> dict[str, Any]:
    """What `tartui attach --json` prints."""
    paths, ids = [Path(pdf) for pdf in pdfs], [detach] if isinstance(detach, str) else detach
    reading = ReadOptions(password=password, ocr=ocr, ocr_language=ocr_language)
    with Workspace.open(project) as workspace:
        texts = FullTexts(workspace, topic, reviewer, reading, jobs=jobs)
        return texts.attach(paths, to, ids, Path(missing) if missing else None)


def ask(
    project: AnyPath,
    url: str,
    model: str,
    criteria: str | None = None,
    trial: bool = False,
    yes: bool = False,
    topic: str = "default",
    reviewer: str | None = None,
    on_progress: Callable[[int, int, int], object] = lambda done, total, tokens: None,
    **options: Any,
) -> dict[str, Any]:
    """What `tartui ask --json` prints. `yes=True` agrees to send records to another machine.

    `options` takes `limit`, `parallel`, `timeout`, `longest` and `key_env`.
    """
    with Workspace.open(project) as workspace:
        chosen = AskOptions(**options)
        asking = workspace.prepare_asking(url, model, chosen, topic, reviewer, criteria)
        asking.consented = yes is True
        if asking.needs_consent:
            refusal = "Nothing was sent: pass yes=True to agree."
            raise TartuiError(" ".join([*asking.disclosure(trial), refusal]))
        for work in [asking.try_out] if trial else [asking.try_out, asking.run]:
            work(lambda now: on_progress(now.done, now.total, now.tokens))
        return asking.describe()


def _decision(given: bool | str, review: Review) -> Decision:
    word = (
        ("relevant" if given else "irrelevant") if given in (0, 1) else str(given).strip().lower()
    )
    if word not in list(Decision):
        allowed = ", ".join(review.stage.decisions)
        raise TartuiError(f"no decision {given!r}. Give True, False or {allowed}")
    return Decision(word)


class OpenReview:
    """One reviewer's view of one topic. Close it, or use it in a `with` block."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def _review(self) -> Review:
        self._workspace.take_in_changes()
        return self._workspace.review

    @property
    def _comparer(self) -> Comparer:
        self._workspace.take_in_changes()
        return self._workspace.comparer

    @property
    def _conflicts(self) -> Conflicts:
        self._workspace.take_in_changes()
        return Conflicts(self._workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.close()

    def next_batch(self, past_stop: bool = True) -> list[Document]:
        """The open batch's unread documents, or a new batch; empty once everything is read.

        With votes, it leaves out what has all its votes. If `past_stop` is false, it also leaves
        out what nobody has read once the team has read enough, as the screen does.
        """
        review = self._review
        review.reads_on = past_stop
        review.sync()
        batch = review.open_batch()
        rows = review.unread_in(batch) if batch else []
        return [shown_record(review, row).document for row in rows]

    def label(
        self,
        id: str,
        decision: bool | str,
        note: str | None = None,
        tags: Iterable[str] | None = None,
        reason: str | None = None,
    ) -> None:
        """`decision` is True, False, "relevant", "irrelevant", "maybe" or "unavailable".

        A note or tags that are not given stay as they are.
        """
        review = self._review
        decided = _decision(decision, review)
        row = review.row_of(id)
        review.decide(row, decided, reason or "")
        if note is not None or tags is not None:
            review.annotate(row, note, [tags] if isinstance(tags, str) else tags)

    @property
    def reasons(self) -> list[str]:
        """The topic's reasons to exclude, in their order."""
        return list(self._review.topic.plan.reasons)

    def correct_reason(self, old: str, new: str) -> None:
        """Mend a reason's wording, in the list and on every record that has it."""
        correct_reason(self._review, old, new)

    def set_abstract(self, id: str, text: str) -> None:
        """For a record that came without one. Call it again to correct it; "" takes it out."""
        review = self._review
        paste_abstract(review, review.row_of(id), text)

    def suggestion(self, id: str) -> dict[str, Any] | None:
        """A language model's score, reason and quote. It is None until the record is decided."""
        review = self._review
        review.sync()
        suggestion = self._workspace.second_opinion.suggestion(review, review.row_of(id))
        return asdict(suggestion) if suggestion else None

    def show_suggestions(self, before_deciding: bool = True) -> None:
        """Let `suggestion` answer for unread records too. The report then says so."""
        self._workspace.second_opinion.show_early(self._review, before_deciding)

    def scores(self) -> list[dict[str, Any]]:
        """The `scores` of `tartui status --json`: outside scores' agreement and weight."""
        review = self._review
        review.sync()
        return [asdict(influence) for influence in review.influences()]

    def doubted(self) -> list[dict[str, Any]]:
        """This reviewer's rejections that a language model strongly doubts, until confirmed."""
        review = self._review
        review.sync()
        doubts = doubting_by_language_model(review)().items()
        return [{"id": review.document(row).id, **asdict(why)} for row, why in doubts]

    def undo(self) -> bool:
        """Take back the last label or note; False if there is none."""
        return bool(self._review.undo())

    def progress(self, recall: float | str | None = None, recall_of: str | None = None) -> Progress:
        """By the topic's own target, unless another is given."""
        return self._review.progress(recall, recall_of)

    def votes(self) -> dict[str, Any]:
        """The `votes` of `tartui status --json`: how many records have none, one, two and so on."""
        return (self.progress().team or self._review.team_work()).describe()

    def pilot(self) -> dict[str, Any]:
        """The `pilot` of `tartui status --json`, with the agreement once this reviewer is done."""
        self._review.sync()
        return PilotResults(self._review).describe()

    def conflicts(self) -> list[dict[str, Any]]:
        """This stage's open conflicts, each with its `id`, `title` and everybody's `labels`."""
        return self._conflicts.describe()

    def settle(self, id: str, decision: bool | str, reason: str | None = None) -> None:
        """End a conflict for everybody. `decision` is as for `label`."""
        review = self._review
        self._conflicts.settle(review.row_of(id), _decision(decision, review), reason or "")

    def agreement(self) -> list[dict[str, Any]]:
        """Cohen's kappa at this stage, for each pair of reviewers."""
        return [asdict(pair) for pair in self._conflicts.agreements]

    def export(
        self,
        path: AnyPath,
        only: str | Iterable[str] | None = None,
        duplicates: bool | None = None,
        tags: str | Iterable[str] = (),
        query: str | None = None,
        families: bool = False,
    ) -> int:
        """This reviewer's own labels at this stage. `tartui.api.export` writes the team's."""
        return export_review(
            self._review.afresh(),
            Path(path),
            only,
            tags=tags,
            query=query,
            families=families,
            duplicates=duplicates,
        ).written

    def search(self, query: str, sort: str = "best") -> dict[str, Any]:
        """What `tartui search --json` prints. It sees only this reviewer's tags and labels."""
        return SearchResults(self._review, query).describe(order_named(sort))

    def tag(self, id: str, tag: str, remove: bool = False) -> bool:
        """Give or take one tag, and leave the label and other tags; False if nothing changed."""
        review = self._review
        return bool(review.tag_many([review.row_of(id)], tag, remove))

    def tag_hits(self, query: str, tag: str, remove: bool = False) -> int:
        """Give or take a tag, so that one `undo` takes it back; returns how many changed."""
        review = self._review
        return review.tag_many(SearchResults(review, query).rows, tag, remove)

    def limit_to(self, query: str | None) -> None:
        """Review only what the search finds now, or everything again."""
        if query is None:
            self._review.set_scope(None)
        else:
            SearchResults(self._review, query).limit_review()

    def compare(
        self,
        *ids: str,
        text: str | None = None,
        clusters: str = "auto",
        top: int | None = None,
        k: int | None = None,
        by: str | None = None,
    ) -> list[dict[str, Any]]:
        """The `queries` of `tartui compare --json`."""
        comparer = self._comparer
        queries = comparer.queries_by_id(ids)
        queries += [QueryDocument.from_text(text)] if text is not None else []
        return comparer.matches(comparer.load(basis_from(k, by)), queries, clusters, top)

    def unread_clusters(self) -> list[dict[str, Any]]:
        """The `clusters` of `tartui unread --json`: what is left, nearest the criteria first."""
        review = self._review
        review.sync()
        return [cluster.describe() for cluster in clustering_unread(review)()]

    def sample_unread(self, cluster: int) -> list[Document]:
        """Make a sample of the unread cluster with that number the next batch, and return it."""
        review = self._review
        review.sync()
        rows = sample_cluster(review, cluster_numbered(clustering_unread(review)(), cluster))
        return [review.document(row) for row in rows]

    def clusters(self, k: int | None = None, by: str | None = None) -> list[dict[str, Any]]:
        """The `clusters` of `tartui compare --json`; `compare` then takes their numbers."""
        return describe_clusters(self._comparer.load(basis_from(k, by)))


def open_review(
    project: AnyPath,
    topic: str = "default",
    reviewer: str = "default",
    query: str | None = None,
    stage: str = "screening",
    votes: int | str | None = None,
    pilot: int | None = None,
    round: int | None = None,
    reasons: Texts = None,
    words_for: Texts = None,
    words_against: Texts = None,
    score_column: str | None = None,
    tag_keys: Texts = None,
    **strategy: Any,
) -> OpenReview:
    """`strategy` takes options of `tartui review`, such as `ranker` or `recall_of`, to save."""
    workspace = Workspace.open(project)
    try:
        workspace.open_review(
            topic,
            reviewer,
            keywords=query,
            stage=stage,
            votes=votes,
            pilot=pilot,
            round=round,
            score_column=score_column,
            **strategy,
        )
        set_aids(workspace.review, reasons, words_for, words_against)
        if tag_keys is not None:
            set_tag_keys(workspace.review, tag_keys)
    except BaseException:
        workspace.close()
        raise
    return OpenReview(workspace)


def search(
    project: AnyPath,
    query: str,
    sort: str = "best",
    output: AnyPath | None = None,
    topic: str = "default",
    reviewer: str | None = None,
) -> dict[str, Any]:
    """What `tartui search --json` prints. The hits are also exported to `output`, if given."""
    order = order_named(sort)
    with Workspace.open(project) as workspace:
        results = SearchResults(workspace.open_labels(topic, reviewer), query)
        if output is not None:
            results.exporting(Path(output))()
        return results.describe(order)


def search_terms(
    project: AnyPath,
    terms: AnyPath | Iterable[str],
    output: AnyPath | None = None,
    topic: str = "default",
    reviewer: str | None = None,
) -> dict[str, Any]:
    """What `tartui search --terms FILE --json` prints. `terms` is a file, or a list of searches."""
    with Workspace.open(project) as workspace:
        listed = Path(terms) if isinstance(terms, str | PathLike) else list(terms)
        counts = TermsReport(workspace.open_labels(topic, reviewer), listed)
        if output is not None:
            counts.write(Path(output))
        return counts.describe()


def studies(
    project: AnyPath,
    link: Sequence[str] = (),
    unlink: str | Sequence[str] = (),
    topic: str = "default",
) -> dict[str, Any]:
    """What `tartui studies --json` prints, after linking and unlinking the reports of these ids."""
    with Workspace.open(project) as workspace:
        linking = Studies(workspace.open_labels(topic))
        linking.change_by_id(*([ids] if isinstance(ids, str) else ids for ids in (link, unlink)))
        return linking.describe()


def threads(project: AnyPath, id: str | None = None) -> dict[str, Any]:
    """What `tartui threads --json` prints: threads, families and near-duplicates."""
    with Workspace.open(project) as workspace:
        return describe_ties(workspace, id)


def open_original(project: AnyPath, id: str) -> Path:
    """Like `tartui open`; returns the temporary copy, which is removed when Python ends."""
    with Workspace.open(project) as workspace:
        return open_native(workspace, id)


def overview(
    project: AnyPath, topic: str = "default", reviewer: str | None = None
) -> dict[str, Any]:
    """The `overview` of `tartui status --json`: the stages, and the next step."""
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, reviewer, round=named_round(None))
        return Overview(review, reuse=True).describe()


def export(
    project: AnyPath,
    path: AnyPath,
    only: str | Iterable[str] | None = None,
    stage: str = "screening",
    duplicates: bool | None = None,
    topic: str = "default",
    reviewer: str | None = None,
    tags: str | Iterable[str] = (),
    query: str | None = None,
    families: bool = False,
) -> int:
    """Like `tartui export`; returns how many records it wrote."""
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, reviewer, stage)
        return export_review(
            review,
            Path(path),
            only,
            tags=tags,
            query=query,
            families=families,
            duplicates=duplicates,
        ).written


def merge(project: AnyPath, other: AnyPath, default_as: str = "") -> dict[str, Any]:
    """What `tartui merge --json` prints."""
    return asdict(merge_projects(Path(project), Path(other), default_as))


def report(
    project: AnyPath,
    path: AnyPath | None = None,
    topic: str = "default",
    rates: Mapping[str, float] | None = None,
    currency: str = "",
) -> dict[str, Any]:
    """What `tartui report --json` prints. `rates` are hourly, by name; "" is everyone."""
    with Workspace.open(project) as workspace:
        output = None if path is None else Path(path)
        return write_report(workspace.open_labels(topic), output, rates, currency)


def simulate(
    *data: AnyPath,
    rankers: Sequence[str] = ("default",),
    seeds: int = 1,
    priors: Sequence[str] = (),
    query: str = "",
    error_rate: float = 0.0,
    labels: AnyPath | None = None,
    label_column: str | None = None,
    relevant: Sequence[str] = (),
    rules: Sequence[str] = (),
    jobs: int = 1,
    final_column: str | None = None,
    score_column: str | None = None,
    **strategy: Any,
) -> list[dict[str, Any]]:
    """The `runs` of `tartui simulate review --json`."""
    reading = ReadOptions(label_column=label_column, relevant=relevant)
    grid = Grid(
        rankers,
        range(seeds),
        Strategy(**strategy),
        priors,
        query,
        error_rate,
        rules=rules,
        final_column=final_column,
        score_column=score_column,
    )
    paths, label_list = [Path(each) for each in data], Path(labels) if labels else None
    return Experiments(paths, reading, label_list, jobs).runs(grid)
