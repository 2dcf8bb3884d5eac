"""Islands: parts of a collection whose documents resemble each other and hardly any of the rest."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from tartui.features import matrices
from tartui.features.collection import LARGE, NEIGHBOURS, Features, kept
from tartui.features.latent import nearest_neighbours, unit_vectors
from tartui.model.arrays import Floats, Ints, Mask, Sparse

_REGIONS, _DIRECTIONS, _ROUNDS = 12, 20, 10
_FEWEST = 100  # documents; fewer have too few neighbours to tell
_SMALLEST, _LARGEST = 0.04, 0.45  # shares of the collection
_MOST_LEAVING = 0.17  # the share of an island's links to nearest neighbours that may leave it
_MOST = 3


@kept("islands", on_disk=True)
def islands_of(features: Features) -> Ints:
    """Each document's island, from 1 for the most remote; 0 for the mainland."""
    numbers = np.zeros(len(features), np.int8)
    if len(features) < _FEWEST:
        return numbers
    step = ceil(len(features) / LARGE)
    vectors = unit_vectors(features.directions[:, :_DIRECTIONS])
    regions = (vectors @ _centres(vectors[::step]).T).argmax(axis=1)
    owners = np.eye(_REGIONS)[regions[::step]]
    links = owners.T @ (_neighbours(features, step) @ owners)
    taken, count = np.zeros(_REGIONS, bool), 0
    for leaving, chosen in sorted(
        _unions(links + links.T, owners.mean(axis=0)), key=lambda u: u[0]
    ):
        if leaving < _MOST_LEAVING and count < _MOST and not (taken & chosen).any():
            taken, count = taken | chosen, count + 1
            numbers[chosen[regions]] = count
    return numbers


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
    """Each region as it takes in the closest others, with the share of the links that leave."""
    totals = links.sum(axis=0)
    for first in np.flatnonzero(totals):
        chosen = np.arange(_REGIONS) == first
        while (share := shares[chosen].sum()) <= _LARGEST:
            outward = links[chosen].sum(axis=0)
            if share >= _SMALLEST:
                yield float(outward[~chosen].sum() / outward.sum()), chosen.copy()
            chosen[np.where(chosen, -1, outward / np.maximum(totals, 1e-9)).argmax()] = True
