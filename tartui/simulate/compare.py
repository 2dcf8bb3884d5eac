"""How well comparison finds known matches, with and without a filter of clusters."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from tartui.compare.clusters import Basis, Clustering
from tartui.compare.comparison import Comparison, QueryDocument
from tartui.compare.index import Index
from tartui.ingest.records.columns import name_key
from tartui.model.arrays import Ints
from tartui.model.errors import TartuiError
from tartui.model.lists import split_list
from tartui.model.text import Tell, counted
from tartui.simulate.dataset import Dataset
from tartui.simulate.metrics import average_precision
from tartui.simulate.summary import means

_TRUTH_COLUMNS = ("similar", "matches", "truematches", "related", "overlaps", "duplicates")
_FILTERS = ("none", "suggested", "ideal")
_MAPS = ("map", "map_listed", "map_identical", "map_different")
_AVERAGED = ("precision", "recall", "f1", *_MAPS, "listed", "filtered")
_TIMED_QUERIES = 200


def true_matches(dataset: Dataset, column: str | None, tell: Tell) -> dict[int, Ints]:
    """For each document that lists any, the rows of its true matches."""
    usual = (name for name in dataset.columns if name_key(name) in _TRUTH_COLUMNS)
    if not (column := column or next(usual, None)):
        raise TartuiError(f"{dataset.name}: name the column of true matches with --matches-column")
    rows = {document_id: row for row, document_id in enumerate(dataset.ids)}
    truth, unknown = dict[int, Ints](), set()
    for row, cell in enumerate(dataset.column(column)):
        ids = [i for item in split_list(cell) for i in ([item] if item in rows else item.split())]
        unknown |= set(ids) - rows.keys()
        if matches := {rows[i] for i in ids if i in rows} - {row}:
            truth[row] = np.array(sorted(matches))
    if not truth:
        raise TartuiError(f"{dataset.name}: column '{column}' lists no ids of other documents")
    if unknown:
        ignored = counted(len(unknown), "unknown id")
        tell(f"{dataset.name}: ignored {ignored} in '{column}', such as {min(unknown)}")
    return truth


def _choose(comparison: Comparison, how: str, truth: Ints) -> set[int]:
    if how == "ideal":
        return set(comparison.clustering.owners[truth].tolist())
    return comparison.chosen("all" if how == "none" else "auto")


def ranked_precision(ranked: Ints, truth: Ints) -> float:
    """Average precision, in which a true match that is not in the ranking counts as 0."""
    places = 1 + np.flatnonzero(np.isin(ranked, truth))
    return average_precision(places) * len(places) / len(truth) if len(places) else 0.0


def _judge(comparison: Comparison, how: str, truth: Ints, same: np.ndarray) -> dict[str, float]:
    """`same` marks the documents whose text is the query's."""
    chosen = _choose(comparison, how, truth)
    compared, listed = comparison.compared(chosen), comparison.matches(chosen).rows
    ranked = comparison.ranking(chosen).rows
    found = np.isin(truth, listed)
    unfiltered = np.isin(truth, comparison.matches(comparison.chosen("all")).rows)
    precision, recall = found.sum() / max(len(listed), 1), found.mean()
    figures: dict[str, Any] = {
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / max(precision + recall, 1e-12),
        "map": ranked_precision(ranked, truth),
        "map_listed": ranked_precision(listed, truth),
        "listed": len(listed),
        "filtered": comparison.filtered_share(chosen),
        "pairs_kept": compared[truth].sum(),
        "findable": unfiltered.sum(),
        "findable_kept": (unfiltered & found).sum(),
    }
    # Each kind of pair is ranked as if the other kind were not in the collection.
    if (identical := same[truth]).any():
        others = ranked[~np.isin(ranked, truth[~identical])]
        figures["map_identical"] = ranked_precision(others, truth[identical])
    if not identical.all():
        figures["map_different"] = ranked_precision(ranked[~same[ranked]], truth[~identical])
    return figures


def evaluate(
    dataset: Dataset, truth: dict[int, Ints], measures: Sequence[str], basis: Basis
) -> list[dict[str, Any]]:
    documents = dataset.documents
    index = Index.of(dataset.features, documents)
    if isinstance(basis, int):
        clustering = Clustering.by_k_means(index, basis)
    else:
        clustering = Clustering(index, []).joined(dataset.column(basis))
    queries = [QueryDocument(documents[row], row) for row in truth]
    numbers: dict[str, int] = {}
    texts = np.array([numbers.setdefault(d.text or d.title, len(numbers)) for d in documents])
    pairs = sum(map(len, truth.values()))
    identical = sum(int((texts[matches] == texts[row]).sum()) for row, matches in truth.items())

    results = []
    for measure in measures:
        judged: dict[str, list[dict[str, float]]] = {how: [] for how in _FILTERS}
        for row, query in zip(truth, queries, strict=True):
            comparison = Comparison(clustering, query, measure)
            for how in _FILTERS:
                judged[how].append(_judge(comparison, how, truth[row], texts == texts[row]))
        for how, figures in judged.items():
            findable = sum(f["findable"] for f in figures)
            kept = sum(f["findable_kept"] for f in figures)
            results.append(
                {
                    "dataset": dataset.name,
                    "measure": measure,
                    "filter": how,
                    "queries": len(queries),
                    "pairs": pairs,
                    "identical_pairs": identical,
                    **means(figures, _AVERAGED),
                    "kept": kept / findable if findable else None,
                    "pairs_kept": sum(f["pairs_kept"] for f in figures) / pairs,
                    "milliseconds": _time(clustering, queries, truth, measure, how),
                }
            )
    return results


def _time(
    clustering: Clustering,
    queries: Sequence[QueryDocument],
    truth: dict[int, Ints],
    measure: str,
    how: str,
) -> float:
    """The median for one query on its own, from its text to its matches."""
    seconds = []
    for query, matches in zip(queries[:_TIMED_QUERIES], truth.values(), strict=False):
        started = time.perf_counter()
        comparison = Comparison(clustering, query, measure)
        comparison.matches(_choose(comparison, how, matches))
        seconds.append(time.perf_counter() - started)
    return 1000 * float(np.median(seconds))
