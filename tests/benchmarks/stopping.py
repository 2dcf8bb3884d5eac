"""Calibrate the default stopping rule, and print the tables of docs/default-stop.md."""

import argparse
import json
import sys
from pathlib import Path

import common  # noqa: F401  (one thread a process, set before NumPy loads)
import numpy as np
from scipy.optimize import minimize
from scipy.stats import nbinom
from stopping_runs import Run, record, synthetic_runs

from tartui.stopping.base import GainCurve
from tartui.stopping.default import RISK_LIMITS, DefaultRule, risk_ratio, risks
from tartui.stopping.default_model import (
    Constants,
    Finds,
    estimate_unfound,
    expected_unfound,
    summarise,
)
from tartui.stopping.hypergeometric import Hypergeometric

ALLOWED_MISSES = 0.03  # a margin under the 5% that other reviews should stay within
WHOLE = ("whole", "batch 1", "batch 10")
CALIBRATION = (*WHOLE, "most", "half", "few")
TITLES = {
    "whole": "Whole reviews, default batches",
    "batch 1": "Whole reviews, `--batch 1`",
    "batch 10": "Whole reviews, `--batch 10`",
    "most": "Samples with 70 to 95% of the relevant",
    "half": "Samples with 35 to 75% of the relevant",
    "few": "Samples with 5 to 19 relevant",
    "batch 100": "`--batch 100`",
    "ten priors": "Five priors of each class",
    "errors": "5% of all labels wrong",
    "oversights": "5% of the relevant labelled irrelevant",
    "nb": "`--ranker nb`",
    "titles": "Titles only",
    "reuters": "Reuters topics with 10 to 1,000 articles",
    "catalogs": "Catalog pages",
    "random": "Synthetic: random order",
    "weak": "Synthetic: weak ranker",
    "hidden": "Synthetic: 3 to 30% of the relevant placed at random",
}


def fit_constants(runs):
    """Maximum likelihood of the number unfound, at 20 points of each run."""
    points, unfound = [], []
    for run in runs:
        reads = (np.linspace(0.1, 0.95, 20) * run.curve.size).astype(int)
        points.append(summarise(run.curve.hits, reads, run.curve.size))
        unfound.append(len(run.curve.hits) - points[-1].found)
    finds, unfound = Finds(*map(np.concatenate, zip(*points, strict=True))), np.concatenate(unfound)

    def loss(logarithms):
        constants = Constants(*np.exp(logarithms))
        mean, shape = expected_unfound(finds, constants), constants.shape
        return -nbinom.logpmf(unfound, shape, shape / (shape + mean)).mean()

    best = minimize(loss, np.log([2, 1, 1, 10, 1]), method="L-BFGS-B")
    return Constants(*np.exp(best.x).round(2).tolist())


def reached_at(run, target):
    return run.relevant[-(-len(run.relevant) * round(100 * target) // 100) - 1]


def fit_limit(runs, target, constants, allowed=ALLOWED_MISSES):
    """The highest limit at which no more than the allowed share of the runs stops too early."""
    lowest = []
    for run in runs:
        # Risk is lowest just before a find.
        reads = run.relevant[(run.relevant > 1) & (run.relevant <= reached_at(run, target))] - 1
        lowest.append(risks(run.curve, reads, target, constants).min())
    return np.floor(1_000 * np.sort(lowest)[int(allowed * len(runs))]) / 1_000


def stop_of(run, target, constants, limits):
    reads = np.arange(1, run.curve.size + 1)
    return reads[(risk_ratio(run.curve, reads, target, constants, limits) < 1).argmax()]


class Calibration:
    """Each review is judged with constants and limits fitted without it or any sample of it."""

    def __init__(self, runs):
        self.runs = [run for run in runs if run.kind in CALIBRATION]
        self.synthetic = synthetic_runs(repeats=3, seed=0)
        self.reviews = sorted({run.source for run in self.runs})
        self.constants = {
            left_out: fit_constants(self.without(left_out) + self.synthetic)
            for left_out in [None, *self.reviews]
        }

    def without(self, review):
        return [run for run in self.runs if run.source != review]

    def constants_for(self, run):
        return self.constants.get(run.source, self.constants[None])

    def stops(self, runs, target, allowed=ALLOWED_MISSES):
        limits = {
            left_out: {
                each: fit_limit(self.without(left_out), each, constants, allowed)
                for each in RISK_LIMITS
                if each >= target
            }
            for left_out, constants in self.constants.items()
        }
        stops = [
            stop_of(run, target, self.constants_for(run), limits.get(run.source, limits[None]))
            for run in runs
        ]
        return np.array(stops)


def outcome(runs, stops, target, chosen):
    """The mean share left unread, and the misses."""
    pairs = [(run, stop) for run, stop in zip(runs, stops, strict=True) if chosen(run)]
    unread = np.mean([1 - stop / run.curve.size for run, stop in pairs])
    return f"{unread:.1%}, {sum(stop < reached_at(run, target) for run, stop in pairs)}"


def table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def print_outcomes(runs, calibration):
    stops = {target: calibration.stops(runs, target) for target in RISK_LIMITS}
    test = [Hypergeometric().first_stop(run.curve) for run in runs]
    columns = [(stops[0.95], 0.95), (test, 0.95), *((stops[t], t) for t in (0.8, 0.9, 0.99))]
    groups = {"All calibration runs": lambda run: run.kind in CALIBRATION}
    groups |= {title: lambda run, kind=kind: run.kind == kind for kind, title in TITLES.items()}
    for low, high in ((5, 19), (20, 49), (50, 300)):
        groups[f"Calibration runs with {low} to {high} relevant"] = lambda run, a=low, b=high: (
            run.kind in CALIBRATION and a <= len(run.relevant) <= b
        )
    table(
        "Mean share unread, and runs that missed the target",
        ["Runs", "Number", "95%", "95%, hypergeometric", "80%", "90%", "99%"],
        [
            [title, sum(map(chosen, runs)), *(outcome(runs, *c, chosen) for c in columns)]
            for title, chosen in groups.items()
        ],
    )
    rates = {}
    for target, at in stops.items():
        pairs = [pair for pair in zip(runs, at, strict=True) if pair[0].kind in CALIBRATION]
        recalls = [(run.relevant <= stop).mean() for run, stop in pairs]
        missed = [r for r, (run, stop) in zip(recalls, pairs, strict=True) if r < target]
        rates[target] = round(len(missed) / len(pairs), 3)
        print(
            f"\nAt {target:.0%}: mean recall {np.mean(recalls):.1%}; "
            f"in the misses, median {np.median(missed):.1%} and lowest {min(missed):.1%}"
        )
    print(f"\nMEASURED_MISS_RATES = {rates}")


def print_trade_off(calibration):
    runs, rows = calibration.runs, []
    for allowed in (0.01, 0.02, 0.03, 0.05, 0.1, 0.15):
        stops = calibration.stops(runs, 0.95, allowed)
        groups = (lambda run: run.kind in WHOLE, lambda run: True)
        rows.append([f"{allowed:.0%}", *(outcome(runs, stops, 0.95, g) for g in groups)])
    whole = sum(run.kind in WHOLE for run in runs)
    header = ["Misses allowed in calibration", f"{whole} whole runs", f"All {len(runs)} runs"]
    table("Other limits, at 95%", header, rows)


def print_coverage(runs, calibration):
    shares, rows = (0.05, 0.1, 0.25, 0.5, 0.75), []
    for kind in ("whole", "half", "few", "reuters", "random", "weak", "hidden"):
        cells = []
        for share in shares:
            below = above = count = 0
            for run in (run for run in runs if run.kind == kind):
                curve = run.curve.until(int(share * run.curve.size))
                estimate = estimate_unfound(curve, calibration.constants_for(run))
                unfound = len(run.relevant) - len(curve.hits)
                below, above = below + (unfound < estimate.low), above + (unfound > estimate.high)
                count += 1
            cells.append(f"{1 - (below + above) / count:.0%} ({above / count:.0%})")
        rows.append([TITLES[kind], *cells])
    header = ["Runs", *(f"{share:.0%} read" for share in shares)]
    table("Ranges that held the number unfound (and that fell short of it)", header, rows)


def print_as_shipped(runs):
    whole, rule = [run for run in runs if run.kind == "whole"], DefaultRule()
    stops = [rule.first_stop(run.curve) for run in whole]
    print(f"\nAs shipped, on {len(whole)} whole runs: {outcome(whole, stops, 0.95, bool)}")
    ideal = [reached_at(run, 0.95) for run in whole]
    print(f"Stopping on the find that reaches 95%: {outcome(whole, ideal, 0.95, bool)}")
    for part in (0.25, 0.5, 0.75):
        errors = []
        for run, stop in zip(whole, stops, strict=True):
            curve = run.curve.until(int(part * stop))
            errors.append((curve.read + rule.reading_needed(curve) - stop) / curve.size)
        low, median, high = np.percentile(errors, [10, 50, 90])
        print(
            f"Reading needed, {part:.0%} of the way to the stop, errs by {median:+.0%} "
            f"of the collection (80% of runs: {low:+.0%} to {high:+.0%})"
        )


def load_or_record(data, kept, jobs):
    if kept and kept.exists():
        return [
            Run(kind, source, GainCurve(np.array(hits), size, size), np.array(relevant))
            for kind, source, size, hits, relevant in json.loads(kept.read_text())
        ]
    runs = record(data, jobs)
    if kept:
        rows = [[r.kind, r.source, r.curve.size, r.curve.hits, r.relevant] for r in runs]
        kept.write_text(json.dumps(rows, default=np.ndarray.tolist))
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--keep", type=Path, help="a file to save the orders in, or to reuse")
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    if not (given.data / "screening").is_dir():
        print(f"Skipped: {given.data} has no screening folder.")
        sys.exit()
    runs = load_or_record(given.data, given.keep, given.jobs) + synthetic_runs(repeats=50, seed=1)
    calibration = Calibration(runs)
    fitted = calibration.constants[None]
    limits = {target: float(fit_limit(calibration.runs, target, fitted)) for target in RISK_LIMITS}
    print(f"{fitted}\nRISK_LIMITS = {limits}")
    print_outcomes(runs, calibration)
    print_trade_off(calibration)
    print_coverage(runs, calibration)
    print_as_shipped(runs)


if __name__ == "__main__":
    main()
