"""Islands: parts of a collection whose documents resemble each other and hardly any of the rest."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from tartui.features import matrices
from tartui.features.collection import LARGE, NEIGHBOURS, Features, kept
from tartui.features.latent import unit_vectors
from tartui.features.neighbours import nearest_neighbours
from tartui.model.arrays import Floats, Ints, Mask, Sparse

_REGIONS, _DIRECTIONS, _ROUNDS = 12, 20, 10
_FEWEST = 100  # documents; fewer have too few neighbours to tell
_SMALLEST, _LARGEST = 0.04, 0.45  # shares of the collection
REMOTE, _APART = 0.19, 0.32  # leaks; only the most remote island may have more than the first
_MOST = 3


@kept("islands-leaving", on_disk=True)
def islands_of(features: Features) -> tuple[Ints, Floats]:
    """Each document's island, from 1 for the most remote, or 0; and how much each island leaks."""
    numbers, leaks = np.zeros(len(features), np.int8), list[float]()
    if len(features) < _FEWEST:
        return numbers, np.array(leaks)
    step = ceil(len(features) / LARGE)
    vectors = unit_vectors(features.directions[:, :_DIRECTIONS])
    regions = (vectors @ _centres(vectors[::step]).T).argmax(axis=1)
    owners = np.eye(_REGIONS)[regions[::step]]
    links = owners.T @ (_neighbours(features, step) @ owners)
    taken = np.zeros(_REGIONS, bool)
    for leak, chosen in sorted(_unions(links + links.T, owners.mean(axis=0)), key=lambda u: u[0]):
        limit = REMOTE if leaks else _APART
        if leak < limit and len(leaks) < _MOST and not (taken & chosen).any():
            taken |= chosen
            leaks.append(leak)
            numbers[chosen[regions]] = len(leaks)
    return numbers, np.array(leaks)


def _centres(vectors: Floats) -> Floats:
    """k-means by angle. Loading scikit-learn's would take as long as a whole simulation."""
    rng, nearest = np.random.default_rng(0), np.zeros(len(vectors))
    centres = np.zeros((_REGIONS, vectors.shape[1]), np.float32)
    for region in range(_REGIONS):
        chances = (1 - nearest) ** 2 * vectors.any(axis=1) + 1e-12
        centres[region] = vectors[rng.choice(len(vectors), p=chances / chances.sum())]
        nearest = np.maximum(nearest, vectors @ centres[region])
    for _ in range(_ROUNDS):
        owners = np.eye(_REGIONS, dtype=np.float32)[(vectors @ centres.T).argmax(axis=1)]
        centres = unit_vectors(owners.T @ vectors)
    return centres


def _neighbours(features: Features, step: int) -> Sparse:
    """Among every so many documents."""
    if step == 1:
        return features.neighbours
    rows = features.blend.matrix[::step]
    frequency = matrices.document_frequency(rows)
    usable = features.blend.linking * (frequency > 1)
    return matrices.averaging(nearest_neighbours(rows, NEIGHBOURS, frequency, usable))


def _unions(links: Floats, shares: Floats) -> Iterator[tuple[float, Mask]]:
    """Each region as it takes in the closest others, with its leak.

    That is the share of its links to nearest neighbours that leave it, over what chance would give.
    """
    totals = links.sum(axis=0)
    for first in np.flatnonzero(totals):
        chosen = np.arange(_REGIONS) == first
        while (share := shares[chosen].sum()) <= _LARGEST:
            outward = links[chosen].sum(axis=0)
            if share >= _SMALLEST:
                yield float(outward[~chosen].sum() / outward.sum() / (1 - share)), chosen.copy()
            chosen[np.where(chosen, -1, outward / np.maximum(totals, 1e-9)).argmax()] = True
