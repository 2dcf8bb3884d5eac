"""How often the validation intervals hold the truth, and how elusion flatters. Not timed."""

from functools import cache

import numpy as np
from common import arguments

from tartui.api import simulate
from tartui.model.read_options import ReadOptions
from tartui.simulate.dataset import load_datasets
from tartui.validate import estimates
from tartui.validate.design import Method, Request
from tartui.validate.estimates import Count

TRIALS = 1000
PRODUCED = (True, False, False)
# Size and relevant documents of the strata: labelled relevant, labelled not relevant, unread.
POPULATIONS = {
    "large case": [(10_000, 9000), (20_000, 1000), (170_000, 850)],
    "few eluded": [(10_000, 9000), (20_000, 1000), (170_000, 50)],
    "rare topic": [(500, 480), (8000, 15), (991_500, 150)],
    "poor review": [(2000, 1200), (5000, 600), (50_000, 1500)],
    "systematic review": [(120, 114), (2400, 6), (4000, 5)],
    "small review": [(40, 38), (260, 2), (300, 1)],
}
# The nine pairs of those codes, for two reviews.
PAIRED = [
    (4000, 3900), (600, 400), (900, 700), (500, 300), (6000, 60), (5000, 80),
    (1100, 900), (7000, 120), (140_000, 300),
]  # fmt: skip
rng = np.random.default_rng(0)
recall, precision = cache(estimates.recall), cache(estimates.precision)


def sample(size, relevant, unseen, test=Method.CONFUSION):
    drawn = Request(test).sample_of(size, unseen)
    return Count(size, drawn, int(rng.hypergeometric(relevant, size - relevant, drawn)))


def confusion_sample(strata):
    """The last stratum is the unread."""
    return tuple(sample(*stratum, n == len(strata)) for n, stratum in enumerate(strata, 1))


def normal_interval(counts):
    """The delta method's, for contrast."""
    variances = [
        c.size * (c.size - c.sampled) * c.hits * (c.sampled - c.hits) / c.sampled**3 for c in counts
    ]
    found, missed = counts[0].relevant, sum(count.relevant for count in counts[1:])
    error = (missed**2 * variances[0] + found**2 * sum(variances[1:])) ** 0.5 / (
        found + missed
    ) ** 2
    return found / (found + missed) - 1.96 * error, found / (found + missed) + 1.96 * error


def covered(intervals, truth):
    low, high = np.transpose(intervals)
    inside = (low - 1e-9 <= truth) & (truth <= high + 1e-9)
    return f"{inside.mean():.1%} (width {100 * (high - low).mean():.1f})"


def both(found, truth):
    exact, narrow = [e.interval for e in found], [e.narrow for e in found]
    return f"exact {covered(exact, truth)}, narrow {covered(narrow, truth)}"


def coverage():
    print(f"Coverage in {TRIALS} samples of each synthetic population; widths in points")
    for name, strata in POPULATIONS.items():
        truth = strata[0][1] / sum(relevant for _, relevant in strata)
        samples = [confusion_sample(strata) for _ in range(TRIALS)]
        recalls = [recall(counts, PRODUCED) for counts in samples]
        precisions = [precision(counts[:1], PRODUCED[:1]) for counts in samples]
        no_hit = np.mean([any(count.hits == 0 for count in counts) for counts in samples])
        pooled = np.mean([c[0].hits / sum(count.hits for count in c) for c in samples])
        print(f"{name}: recall {truth:.1%}, a stratum without a hit in {no_hit:.0%}")
        print(f"  mean estimate {np.mean([e.value for e in recalls]):.1%}, unweighted {pooled:.1%}")
        print(f"  recall {both(recalls, truth)}")
        print(f"  recall, normal {covered(list(map(normal_interval, samples)), truth)}")
        print(f"  precision {both(precisions, strata[0][1] / strata[0][0])}", flush=True)
    first, second = np.arange(9) // 3 == 0, np.arange(9) % 3 == 0
    relevant = np.array(PAIRED)[:, 1]
    truth = (relevant[first].sum() - relevant[second].sum()) / relevant.sum()
    samples = (confusion_sample(PAIRED) for _ in range(TRIALS // 2))
    found = [estimates.recall_difference(counts, first, second) for counts in samples]
    print(f"two reviews, {len(found)} samples: difference {truth:+.1%}, {both(found, truth)}")


def flattery(data):
    reviews = []
    for path in sorted((data / "screening").glob("*.csv")):
        truth = load_datasets([path], ReadOptions())[0].truth()
        (run,) = simulate(path)
        read = run["read_to_95"]
        found = sum(place <= read for place in run["found_at"])
        reviews.append((found, read - found, int(truth.sum()) - found, len(truth) - read))
    print(f"\n{len(reviews)} reviews stopped at 95% of the relevant seen, 20 samples of each")
    for overlooked, wrongly_taken in [(0, 0), (0.05, 0.01), (0.1, 0.01), (0.2, 0.02)]:
        figures = []
        for seen, others, eluded, unread in reviews * 20:
            missed, false = rng.binomial(seen, overlooked), rng.binomial(others, wrongly_taken)
            produced = seen - missed + false
            strata = [
                (produced, seen - missed),
                (others - false + missed, missed),
                (unread, eluded),
            ]
            truth = (seen - missed) / (seen + eluded)
            confusion = recall(confusion_sample(strata), PRODUCED)
            elusion = estimates.elusion(produced, [sample(unread, eluded, True, Method.ELUSION)])
            held = [
                low <= truth + 1e-9 and truth <= high + 1e-9
                for low, high in (confusion.interval, confusion.narrow)
            ]
            figures.append(
                [
                    truth,
                    elusion.recall,
                    elusion.least_recall <= truth + 1e-9,
                    confusion.value,
                    *held,
                ]
            )
        print(
            f"overlooking {overlooked:.0%}, wrongly taking {wrongly_taken:.0%}: "
            "true recall {:.1%}; elusion {:.1%}, bound holds in {:.1%}; confusion {:.1%}, "
            "exact holds in {:.1%}, narrow in {:.1%}".format(*np.mean(figures, axis=0)),
            flush=True,
        )


given = arguments(__doc__, parts=("coverage", "flattery"))
if "coverage" in given.only:
    coverage()
if "flattery" in given.only:
    flattery(given.data)
