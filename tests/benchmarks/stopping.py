"""Calibrate the default stopping rule, and print the tables of docs/evidence/stopping.md."""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import common  # noqa: F401  (one thread a process, set before NumPy loads)
import numpy as np
import stopping_runs as runs
from reviews import fold_of, listed_reviews

from tartui.stopping.default import RISK_LIMITS, risk_ratio, risks
from tartui.stopping.default_model import estimate_unfound
from tartui.stopping.hypergeometric import Hypergeometric

ALLOWED_MISSES = 0.04  # of the bare rule. The check of blind spots then saves about a quarter.
PARTS = ["orders", "reviews", "others"]
TITLES = {
    "whole": "Whole reviews, five starts each",
    "most": "Samples with 70 to 95% of the relevant",
    "half": "Samples with 35 to 75% of the relevant",
    "few": "Samples with 5 to 19 relevant",
    "final": "The final includes as the labels",
    "random": "Synthetic: random order",
    "weak": "Synthetic: weak ranker",
    "hidden": "Synthetic: 3 to 30% of the relevant placed at random",
    "included": "`--recall-of included`",
    "votes": "One real reviewer's votes as the labels",
    "errors": "5% of all labels wrong",
    "reuters": "Reuters topics with 10 to 1,000 articles",
    "catalogs": "Six catalogs together, 22 relevant pages",
    "catalog": "One catalog, 2 to 7 relevant pages",
}


class Calibration:
    def __init__(self, orders):
        self._folds = np.array([fold_of(order.source) for order in orders])
        self._lowest = {t: np.array([_lowest_risk(o, t) for o in orders]) for t in RISK_LIMITS}

    def limits(self, without="", allowed=ALLOWED_MISSES):
        """The highest at which no more than the allowed share of the other reviews' runs miss."""
        kept = self._folds != fold_of(without)
        return {
            target: int(1_000 * np.sort(lowest[kept])[int(allowed * kept.sum())]) / 1_000
            for target, lowest in self._lowest.items()
        }

    def stop(self, order, target=0.95, allowed=ALLOWED_MISSES):
        """By the bare rule, with limits fitted without that review or any sample of it."""
        curve, limits = order.curve, self.limits(order.source, allowed)
        met = risk_ratio(curve, np.arange(1, order.size + 1), target, limits) < 1
        read = met.argmax() + 1
        figures = 1 - read / order.size, np.mean(curve.hits <= read), _unread_by_test(order)
        return runs.Stop(order.kind, order.source, len(order.hits), target, *figures)


@cache
def _unread_by_test(order):
    return 1 - Hypergeometric().first_stop(order.curve) / order.size


def _lowest_risk(order, target):
    """Before the target is reached. The risk is lowest just before a find."""
    curve = order.curve
    return risks(curve, curve.hits[curve.hits <= order.reached_at(target)] - 1, target).min()


def table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def cells(stops):
    unread, peer = np.mean([(stop.unread, stop.peer) for stop in stops], axis=0)
    missed = f"{sum(stop.missed for stop in stops)} of {len(stops)}"
    return [f"{unread:.1%}", missed, f"{min(stop.recall for stop in stops):.0%}", f"{peer:.1%}"]


def print_stops(title, groups):
    rows = [[name, *cells(stops)] for name, stops in groups.items() if stops]
    table(title, ["Runs", "Unread", "Missed", "Lowest recall", "Unread by the test"], rows)


def by_kind(stops):
    return {title: [stop for stop in stops if stop.kind == kind] for kind, title in TITLES.items()}


def by_relevant(stops):
    return {
        f"With {low} to {high} relevant": [stop for stop in stops if low <= stop.relevant <= high]
        for low, high in ((5, 19), (20, 99), (100, 999))
    }


def print_orders(orders, calibration):
    stops = [calibration.stop(order) for order in orders]
    others = [calibration.stop(order) for order in runs.synthetic_orders()]
    print_stops("The bare rule", {"All": stops} | by_relevant(stops) | by_kind(stops + others))
    groups = {}
    for allowed in (0.01, 0.02, 0.04, 0.06, 0.1):
        stops = [calibration.stop(order, allowed=allowed) for order in orders]
        groups[f"{allowed:.0%}, whole reviews"] = [stop for stop in stops if stop.kind == "whole"]
        groups[f"{allowed:.0%}, all"] = stops
    print_stops("By the misses allowed in calibration", groups)
    shares = (0.05, 0.1, 0.25, 0.5, 0.75)
    rows = [
        [TITLES[kind], *(_coverage([o for o in orders if o.kind == kind], s) for s in shares)]
        for kind in ("whole", "few")
    ]
    header = ["Runs", *(f"{share:.0%} read" for share in shares)]
    table("Ranges that held the number unfound (and that fell short of it)", header, rows)


def _coverage(orders, share):
    errors = []
    for order in orders:
        curve = order.curve.until(int(share * order.size))
        estimate, unfound = estimate_unfound(curve), len(order.hits) - len(curve.hits)
        errors.append((unfound < estimate.low, unfound > estimate.high))
    below, above = np.mean(errors, axis=0)
    return f"{1 - below - above:.0%} ({above:.0%})"


def print_reviews(stops):
    screened = {
        target: [stop for stop in stops if (stop.kind, stop.target) == ("screened", target)]
        for target in runs.TARGETS
    }
    groups = {f"Target {target:.0%}": same for target, same in screened.items()}
    print_stops("As the product runs", groups | by_relevant(screened[0.95]) | by_kind(stops))
    included = [stop for stop in stops if stop.kind == "included"]
    for name, by_target in {"SCREENED": screened, "INCLUDED": {0.95: included}}.items():
        if same := by_target[0.95]:
            ratio = sum(stop.unread for stop in same) / sum(stop.peer for stop in same)
            missed = ", ".join(f"{stop.source} ({stop.recall:.1%})" for stop in same if stop.missed)
            print(
                f"\n{name}: {ratio:.2f} times the test's unread share. Missed: {missed or 'none'}"
            )
            records = [(t, sum(s.missed for s in each), len(each)) for t, each in by_target.items()]
            print(f"RecallOf.{name}: [{', '.join(f'Record{record}' for record in records)}],")


def joined(parts):
    return [each for part in parts for each in part]


def load_or_record(pool, reviews, kept):
    if kept and kept.exists():
        return [runs.Order(*row[:3], tuple(row[3])) for row in json.loads(kept.read_text())]
    orders = joined(pool.map(runs.calibration_orders, reviews))
    if kept:
        kept.write_text(json.dumps([list(vars(order).values()) for order in orders]))
    return orders


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--set-aside", action="store_true", help="only judge the shipped rule")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a file to save the orders in, or to reuse")
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    if not (given.data / "screening").is_dir():
        print(f"Skipped: {given.data} has no screening folder.")
        sys.exit()
    reviews = listed_reviews(given.data, given.set_aside)
    with ProcessPoolExecutor(given.jobs) as pool:
        if given.set_aside:
            print_reviews(
                joined(pool.map(runs.review_stops, reviews, [RISK_LIMITS] * len(reviews)))
            )
            return
        calibration = Calibration(orders := load_or_record(pool, reviews, given.keep))
        print(f"RISK_LIMITS = {calibration.limits()}", flush=True)
        if "orders" in given.only:
            print_orders(orders, calibration)
        if "reviews" in given.only:
            limits = [calibration.limits(without=row["dataset"]) for row in reviews]
            print_reviews(joined(pool.map(runs.review_stops, reviews, limits)))
        if "others" in given.only:
            news = pool.submit(runs.reuters_stops, given.data / "news" / "reuters.csv")
            pages = pool.submit(runs.catalog_stops, given.data / "catalogs")
            print_stops("With the shipped limits", by_kind(news.result() + pages.result()))


if __name__ == "__main__":
    main()
