"""Reading needed by the default ranker, beside ASReview's recorded runs with the same priors."""

import numpy as np
from common import arguments, read_rows

from tartui.api import simulate

given = arguments(__doc__)
baseline = read_rows(given.data / "screening_baseline.csv")
names = sorted({row["dataset"] for row in baseline})
figures = {name: [] for name in names}
for row in baseline:
    source = given.data / "screening" / f"{row['dataset']}.csv"
    (run,) = simulate(source, priors=[row["prior_relevant"], row["prior_irrelevant"]])
    ours = [run["read_to_95"], run["stops"]["default"], run["stops"]["knee"]]
    missed = [
        100 * sum(hit <= stop for hit in run["found_at"]) < 95 * run["relevant"]
        for stop in ours[1:]
    ]
    reads = [*ours, int(row["read_to_95"]), int(row["hypergeometric_stop"])]
    figures[row["dataset"]].append([*np.divide(reads, run["documents"]), *missed])

for title, chosen in (("tuned on", names[::2]), ("held out", names[1::2]), ("all", names)):
    runs = np.concatenate([figures[name] for name in chosen])
    to_95, stop, knee, peer_95, peer_stop = runs.mean(axis=0)[:5]
    ratio = np.exp(np.log(runs[:, 0] / runs[:, 3]).mean())
    print(f"{title}, {len(runs)} runs")
    print(f"  to 95% recall {to_95:.1%}, peer {peer_95:.1%}, geometric mean ratio {ratio:.3f}")
    print(f"  recall test {stop:.1%}, peer {peer_stop:.1%}, missed {runs[:, 5].sum():.0f}")
    print(f"  knee {knee:.1%}, missed {runs[:, 6].sum():.0f}")
