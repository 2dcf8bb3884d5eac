"""k-means by angle. Importing scikit-learn's would take longer than this does."""

import numpy as np
import scipy

from tartui.features.latent import unit_vectors
from tartui.model.arrays import Floats, Ints

_ROUNDS = 30
_SETTLED = 0.005  # the share of the vectors that may still move
_BLOCK = 4_096


def nearest_centres(vectors: Floats | Ints, centres: Floats) -> Ints:
    """By angle, not distance: else the loosest cluster collects everything unusual."""
    blocks = (vectors[start : start + _BLOCK] for start in range(0, len(vectors), _BLOCK))
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def fit_centres(vectors: Floats, count: int) -> Floats:
    """The best of a few tries. There are fewer than `count` if fewer vectors differ."""
    rng = np.random.default_rng(0)
    tries = [_settled(vectors, _seeds(vectors, count, rng)) for _ in range(5 if count <= 30 else 1)]
    return unit_vectors(max(tries, key=lambda sums: np.linalg.norm(sums, axis=1).sum()))


def _seeds(vectors: Floats, count: int, rng: "np.random.Generator") -> Floats:
    """k-means++: of a few vectors drawn far from the seeds so far, the one that helps most."""
    seeds, gaps = list[int](), np.asarray(vectors.any(axis=1), np.float32)
    while len(seeds) < count and (total := gaps.sum(dtype=np.float64)):
        drawn = rng.choice(len(gaps), 4, p=gaps / total)
        after = np.minimum(gaps, 1 - vectors[drawn] @ vectors.T)
        best = after.sum(axis=1).argmin()
        seeds.append(drawn[best])
        gaps = np.where(after[best] > 1e-5, after[best], 0)
    return vectors[seeds or [0]]


def _settled(vectors: Floats, sums: Floats) -> Floats:
    """Each cluster's sum of vectors, after Lloyd's iteration."""
    size, owners = len(vectors), np.full(len(vectors), -1)
    for _ in range(_ROUNDS):
        earlier, owners = owners, nearest_centres(vectors, unit_vectors(sums))
        membership = (np.ones(size, np.float32), owners, np.arange(size + 1))
        sums = scipy.sparse.csc_matrix(membership, (len(sums), size)) @ vectors
        if np.count_nonzero(owners != earlier) <= _SETTLED * size:
            break
    return sums
