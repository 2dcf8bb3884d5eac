"""The knee rule of Cormack and Grossman (2016)."""

import numpy as np

from tartui.arrays import Floats, Ints
from tartui.stopping.base import Indicator, Trail

MINIMUM_READ = 1_000
_BLOCK = 250


def knees(hits: Ints, reads: Ints) -> tuple[Ints, Floats]:
    """The knee and the slope ratio after each number read; both are 0 before the first hit."""
    if not len(hits):
        return np.zeros(len(reads), int), np.zeros(len(reads))
    found = np.searchsorted(hits, reads, side="right")
    ranks = np.arange(1, len(hits) + 1)
    height = reads[:, None] * ranks - found[:, None] * hits  # above the chord, times `reads`
    best = np.where(ranks <= found[:, None], height, -1).argmax(axis=1)
    knee, found_by_knee = hits[best], ranks[best]
    ratio = found_by_knee / knee * (reads - knee) / np.maximum(found - found_by_knee + 1, 1)
    return np.where(found > 0, knee, 0), np.where(found > 0, ratio, 0.0)


def knee_of(trail: Trail) -> tuple[int, float]:
    knee, ratio = knees(trail.hits, np.array([trail.read]))
    return int(knee[0]), float(ratio[0])


def _thresholds(found: Ints | int) -> Ints:
    return np.asarray(156 - np.minimum(found, 150))


class Knee:
    def indicator(self, trail: Trail) -> Indicator:
        _, ratio = knee_of(trail)
        threshold = int(_thresholds(len(trail.hits)))
        wanted = []
        if not len(trail.hits):
            wanted.append("a relevant document")
        elif ratio < threshold:
            wanted.append(f"a slope ratio of {threshold}")
        if trail.size < MINIMUM_READ:
            wanted = [f"{MINIMUM_READ:,} read, more than this review can reach"]
        elif trail.read < MINIMUM_READ:
            wanted.append(f"{MINIMUM_READ:,} read ({MINIMUM_READ - trail.read:,} to go)")
        if ratio >= 2:
            meaning = f"Finds came {int(ratio)} times as fast before the knee as since."
        elif len(trail.hits):
            meaning = "Finds have not slowed much."
        else:
            meaning = (
                "Imported finds do not count here." if trail.found_elsewhere else "No finds yet."
            )
        return Indicator(
            name="Knee",
            met=not wanted,
            value=ratio,
            threshold=threshold,
            share=min(1.0, ratio / threshold),
            figure=f"{int(ratio)} of {threshold}",
            meaning=meaning,
            missing=f"Needs {' and '.join(wanted)}." if wanted else "",
        )

    def first_stop(self, trail: Trail) -> int:
        for start in range(MINIMUM_READ, trail.read + 1, _BLOCK):
            reads = np.arange(start, min(start + _BLOCK, trail.read + 1))
            found = np.searchsorted(trail.hits, reads, side="right")
            met = knees(trail.hits[: found[-1]], reads)[1] >= _thresholds(found)
            if met.any():
                return int(reads[met.argmax()])
        return trail.size
