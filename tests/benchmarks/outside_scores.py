"""What outside scores do to the reading for 95% recall and to the default stop. Not timed.

`real` takes the reviews with a language model's scores, and `synthetic` makes scores of known
quality for the others. A review's first run starts from the index's priors, and later ones from
drawn priors. Ratios are to the same run without scores, and means of them are geometric.
"""

from collections import defaultdict

import numpy as np
from common import arguments, read_for
from reviews import listed_reviews
from scipy.special import expit, ndtri

from tartui.model.read_options import ReadOptions
from tartui.rankers.base import Evidence
from tartui.rankers.default import DefaultRanker
from tartui.review.steering.cells import read_scores
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import load_datasets
from tartui.simulate.run import RunPlan, draw_priors, run_review

RUNS, LARGEST = 3, 3_000
SHARED_ERROR = 0.4  # the correlation of synthetic scores with the ranker's, within each class


def real_scores(review, truth, rng):
    scores = read_scores(review.column("llm_score"))[0]
    return {"real": scores, "reversed": -scores, "shuffled": rng.permutation(scores)}


def ranker_errors(review, truth, rng):
    """Cross-validated scores of the default ranker, standardised within each class."""
    folds = np.lexsort((rng.random(len(truth)), truth)).argsort() % 3
    errors = np.zeros(len(truth))
    for fold in range(3):
        rows, rest = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        fit = DefaultRanker().fit(review.features, Evidence(rows, truth[rows], 0 * rows, rest))
        errors[rest] = fit.scores[rest]
    for kind in (truth, ~truth):
        errors[kind] = (errors[kind] - errors[kind].mean()) / errors[kind].std()
    return errors


def synthetic_scores(review, truth, rng):
    size, shared = len(truth), SHARED_ERROR * ranker_errors(review, truth, rng)

    def of_auc(auc):
        own = (1 - SHARED_ERROR**2) ** 0.5 * rng.normal(size=size)
        return 2**0.5 * ndtri(auc) * (truth - 0.7) + shared + own

    return {
        "random": rng.random(size),
        "AUC 0.9, reversed": -of_auc(0.9),
        **{f"AUC {auc}": of_auc(auc) for auc in (0.6, 0.8, 0.9)},
        "AUC 0.98, in tenths": expit(2 * of_auc(0.98)).round(1),
        "AUC 0.9, cut to 0 or 1": 1.0 * (of_auc(0.9) > 0),
        "AUC 0.95, half empty": np.where(rng.random(size) < 0.5, np.nan, of_auc(0.95)),
        "AUC 0.95, a tenth of the relevant lowest": np.where(
            truth & (rng.random(size) < 0.1), -9, of_auc(0.95)
        ),
    }


def outcome(review, truth, priors, seed, scores=None):
    """The reading for 95% recall, the share unread at the stop, and the recall there."""
    columns = {} if scores is None else {"score": list(map(str, scores))}
    plan = RunPlan(Strategy(seed=seed), priors, score_column=next(iter(columns), None))
    run = run_review(review.features, truth, columns, plan)
    reading = read_for(run["order"], set(np.flatnonzero(truth).tolist()), 95)
    return reading, 1 - run["stops"]["default"] / len(truth), run["recalls"]["default"]


def compare(rows, make_scores, runs=RUNS):
    results = defaultdict(list)
    for row in rows:
        (review,) = load_datasets([row["path"]], ReadOptions())
        truth, rng = review.truth(), np.random.default_rng(list(review.name.encode()))
        kinds = {"no scores": None} | make_scores(review, truth, rng)
        listed = tuple(review.ids.index(row[f"prior_{c}"]) for c in ("relevant", "irrelevant"))
        for seed in range(runs):
            priors = draw_priors(truth, seed) if seed else listed
            each = {k: outcome(review, truth, priors, seed, scores) for k, scores in kinds.items()}
            for kind, (reading, *stop) in each.items():
                results[kind].append((np.log(reading / each["no scores"][0]), *stop))
        ratios = (np.exp(np.mean(own[-runs:], axis=0)[0]) for own in list(results.values())[1:])
        print(f"{review.name:32}", *(f"{ratio:.2f}" for ratio in ratios), flush=True)
    print(f"{'Scores':42} reading  first runs  unread at the stop  recall  misses (first runs)")
    for kind, own in results.items():
        logs, unread, recalls = np.array(own).T
        missed = recalls < 0.95
        print(
            f"{kind:42} {np.exp(logs.mean()):7.3f} {np.exp(logs[::runs].mean()):11.3f} "
            f"{unread.mean():19.1%} {recalls.mean():7.1%}  "
            f"{missed.sum()} of {len(own)} ({missed[::runs].sum()})"
        )


if __name__ == "__main__":
    given = arguments(__doc__, parts=("real", "synthetic"), set_aside=True)
    reviews = listed_reviews(given.data, given.set_aside)
    scored = [row for row in reviews if "llm_score" in row["extra_columns"]]
    if "real" in given.only and scored:
        compare(scored, real_scores)
    if "synthetic" in given.only:
        others = [row for row in reviews if row not in scored and int(row["documents"]) <= LARGEST]
        compare(others, synthetic_scores)
