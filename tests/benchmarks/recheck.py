"""How many of a reviewer's slips the first recheck queue brings back. Not timed."""

import numpy as np
from common import arguments

from tartui.api import simulate
from tartui.model.read_options import ReadOptions
from tartui.rankers.base import Evidence
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import load_datasets
from tartui.team.recheck import held_out_scores, most_doubted

OVERLOOKED, WRONGLY_TAKEN, SEEDS = 0.1, 0.01, 5
slips, brought_back = np.zeros(2), {}
for path in sorted((arguments(__doc__).data / "screening").glob("*.csv")):
    (collection,) = load_datasets([path], ReadOptions())
    (run,) = simulate(path)
    row_of, truth = {name: row for row, name in enumerate(collection.ids)}, collection.truth()
    rows = np.array([row_of[name] for name in run["order"][: run["read_to_95"]]])
    unread = np.setdiff1d(np.arange(len(truth)), rows)
    loop = Loop(collection.features, Strategy(), collection.column)
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        wrong = rng.random(len(truth)) < np.where(truth, OVERLOOKED, WRONGLY_TAKEN)
        evidence = Evidence(rows, (truth ^ wrong)[rows], np.zeros(len(rows), int), unread)
        kinds = np.array([wrong & truth, wrong & ~truth])
        slips += kinds[:, rows].sum(axis=1)
        ways = {
            "held-out scores": held_out_scores(loop, evidence),
            "the trained model's own scores": loop.rank(evidence).scores[rows],
            "at random": rng.random(len(rows)),
        }
        for way, scores in ways.items():
            found = kinds[:, most_doubted(evidence, scores, ())].sum(axis=1)
            brought_back[way] = brought_back.get(way, 0) + found

print(f"{slips[0]:.0f} relevant documents overlooked, {slips[1]:.0f} wrongly taken")
for way, found in brought_back.items():
    print("  {}: {:.0%} and {:.0%} of them among the 20".format(way, *found / slips))
