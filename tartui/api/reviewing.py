"""One reviewer's open review, and a language model's second opinion."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from tartui.api.paths import AnyPath
from tartui.compare.clusters import basis_from
from tartui.compare.comparison import QueryDocument
from tartui.model.document import Decision, Document
from tartui.model.errors import TartuiError
from tartui.model.query.orders import order_named
from tartui.output.matches import describe_clusters
from tartui.review.blind_spots.left_unread import (
    cluster_numbered,
    clustering_unread,
    sample_cluster,
)
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.systematic.reasons import correct_reason
from tartui.suggest.options import AskOptions
from tartui.team.pilot_results import PilotResults
from tartui.team.recheck import doubting_by_language_model
from tartui.workspace.comparing import Comparer
from tartui.workspace.conflicts import Conflicts
from tartui.workspace.exporting import export_review
from tartui.workspace.investigation.tagging import set_tag_keys
from tartui.workspace.searching.results import SearchResults
from tartui.workspace.systematic.records import paste_abstract, shown_record
from tartui.workspace.systematic.screening_aids import Texts, set_aids
from tartui.workspace.workspace import Workspace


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
        among: str | None = None,
    ) -> list[dict[str, Any]]:
        """The `queries` of `tartui compare --json`.

        `among` limits the matches to a source file, or with "others" to all but the query's own.
        """
        comparer = self._comparer
        comparer.limit_matches(among)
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
