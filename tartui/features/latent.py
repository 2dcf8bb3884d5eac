"""What the unlabelled documents teach: latent topics and nearest neighbours."""

import numpy as np
from scipy import sparse

from tartui.arrays import Floats, Sparse
from tartui.features.matrices import document_frequency, strongest_in_rows, with_values

_TOPIC_SAMPLE = 20_000
_PROBE_TERMS = 40
_PROBE_POSTINGS = 200
_BLOCK = 1_000


def unit_vectors(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def topic_basis(weights: Sparse, count: int) -> Floats:
    """The leading right singular vectors, as terms × topics, by randomised subspace iteration.

    The small factorisations run on Gram matrices, and scikit-learn stays unloaded: importing it
    takes longer than this does on a typical review.
    """
    rng = np.random.default_rng(0)
    if weights.shape[0] > _TOPIC_SAMPLE:
        weights = weights[np.sort(rng.choice(weights.shape[0], _TOPIC_SAMPLE, replace=False))]
    span = rng.standard_normal((weights.shape[0], count + 10), np.float32)
    for _ in range(4):
        span = _orthonormal(weights @ (weights.T @ span))
    basis = _orthonormal(weights.T @ span)[:, :count]
    return np.pad(basis, ((0, 0), (0, count - basis.shape[1])))


def _orthonormal(vectors: Floats) -> Floats:
    """Left singular vectors, strongest first, without those lost in rounding."""
    precise = vectors.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    solid = np.flatnonzero(strengths > 1e-11 * strengths.max(initial=0))[::-1]
    return np.asarray(precise @ (rotation[:, solid] / np.sqrt(strengths[solid])), np.float32)


def nearest_neighbours(weights: Sparse, count: int) -> Sparse:
    """Each document's `count` most similar others, with the similarity, in linear time.

    A document is compared through its strongest terms only, with the documents in which those
    terms are strongest. The similarities are thus lower bounds on the cosines.
    """
    shared = document_frequency(weights) > 1
    probes = strongest_in_rows(
        with_values(weights, weights.data * shared[weights.indices]), _PROBE_TERMS
    )
    postings = strongest_in_rows(weights.T.tocsr(), _PROBE_POSTINGS)
    blocks = []
    for start in range(0, weights.shape[0], _BLOCK):
        block = probes[start : start + _BLOCK] @ postings
        rows = np.repeat(np.arange(start, start + block.shape[0]), np.diff(block.indptr))
        block.data[block.indices == rows] = 0
        nearest = strongest_in_rows(block, count)
        nearest.eliminate_zeros()
        blocks.append(nearest)
    return sparse.vstack(blocks, format="csr")
