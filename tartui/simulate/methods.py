"""The comparison that Faidley et al. left undone: searching, training once and learning on."""

from dataclasses import asdict
from typing import Any

import numpy as np

from tartui.features.collection import Features
from tartui.features.words import phrases_in
from tartui.model.arrays import Mask
from tartui.rankers.base import Evidence
from tartui.rankers.pages import page_positions
from tartui.rankers.pairs_nb import PairsNaiveBayes
from tartui.review.classify import Outcomes, accepted_by
from tartui.review.loop import Loop
from tartui.review.protocols.phases import holding_any
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import Dataset
from tartui.simulate.replay import Replay

_FOLDS = 5
_PHASES = "phases"


def compare_methods(dataset: Dataset, query: str, seed: int = 0) -> list[dict[str, Any]]:
    """A record for each method; none unless there are pages and a query."""
    if not ((phrases := phrases_in(query)) and dataset.features.pages.any()):
        return []
    features, truth = dataset.features, dataset.truth()
    words = [[term] for phrase in phrases for term in phrase]
    pairs = [p[at : at + 2] for p in phrases for at in range(max(len(p) - 1, 1))]
    # The pages that each showed or accepted, and the number of labels that it took.
    methods = {
        "single words": (holding_any(features, words), 0),
        "word pairs": (holding_any(features, pairs), 0),
        "naive Bayes, trained once": _trained_once(features, truth, seed),
    }
    for name, ranker in (("naive Bayes", "pairs-nb"), ("default ranker", "default")):
        loop = Loop(features, Strategy(ranker, seed=seed, protocol=_PHASES), lambda _: ())
        methods[f"continuous learning, {name}"] = read_in_phases(loop, truth, query)
    return [
        {
            "dataset": dataset.name,
            "method": name,
            **asdict(Outcomes.of(pages, truth)),
            "labels": labels,
        }
        for name, (pages, labels) in methods.items()
    ]


def _trained_once(features: Features, truth: Mask, seed: int) -> tuple[Mask, int]:
    """Each fifth of the files is classified by a model of the others, labelled in full."""
    pages = page_positions(features)
    assert pages is not None
    groups = pages.files
    if len(np.unique(groups[truth])) < 2:  # a single file is dealt out page by page
        groups = np.arange(len(truth))
    with_finds = np.unique(groups[truth])
    dealt = np.append(with_finds, np.setdiff1d(groups, with_finds))
    folds = (np.argsort(dealt) % _FOLDS)[groups]
    accepted, labels = np.zeros(len(truth), bool), []
    for fold in np.unique(folds):
        known = folds != fold
        found, others = np.flatnonzero(known & truth), np.flatnonzero(known & ~truth)
        labels.append(np.count_nonzero(known))
        if len(found):
            batches = np.zeros(len(found), np.intp)
            evidence = Evidence(found, truth[found], batches, others, seed=seed)
            accepted |= ~known & (PairsNaiveBayes().fit(features, evidence).scores > 0)
    return accepted, round(float(np.mean(labels)))


def read_in_phases(loop: Loop, truth: Mask, query: str) -> tuple[Mask, int]:
    """The pages read in the phases or accepted by the model after them, and the number read."""
    replay = Replay(loop, truth, (), query, {})
    replay.read_on(np.zeros(len(truth), bool))
    rows = replay.order[: replay.stops()[_PHASES]]
    read = np.zeros(len(truth), bool)
    read[rows] = True
    if read.all():
        return read, len(rows)
    batches, unread = np.zeros(len(rows), np.intp), np.flatnonzero(~read)
    accepted, _ = accepted_by(loop, loop.evidence(rows, truth[rows], batches, unread, query))
    return read | accepted, len(rows)
