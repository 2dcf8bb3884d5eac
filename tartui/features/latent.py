"""What the unlabelled documents teach: latent directions and nearest neighbours."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from tartui.features import matrices
from tartui.features.matrices import row_span, stacked, strongest_in_rows, with_values
from tartui.model.arrays import Floats, Ints, Sparse, spans

_BASIS_SAMPLE = 20_000
_PROBE_TERMS = 40
_PROBE_POSTINGS = 50
_BLOCK = 200_000  # values at a time
_PROBE_ROWS = 200
_POSTING_GROUPS = 6  # of columns: transposing all at once would triple the memory


@dataclass
class LatentSpace:
    """Each document's direction, and the `basis` that gives it from the weights of `terms`."""

    vectors: Floats
    terms: Ints
    basis: Floats

    def project(self, weights: Sparse) -> Floats:
        return unit_vectors(weights @ self.basis)


def unit_vectors(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def latent_basis(weights: Sparse, count: int, rounds: int = 4) -> Floats:
    """The leading right singular vectors, as terms × directions, by randomised subspace iteration.

    The small factorisations run on Gram matrices, and scikit-learn stays unloaded: importing it
    takes longer than this does on a typical review.
    """
    rng = np.random.default_rng(0)
    if weights.shape[0] > _BASIS_SAMPLE:
        weights = weights[np.sort(rng.choice(weights.shape[0], _BASIS_SAMPLE, replace=False))]
    span = rng.standard_normal((weights.shape[0], count + 10), np.float32)
    for _ in range(rounds):
        span = _orthonormal(weights @ (weights.T @ span))
    basis = _orthonormal(weights.T @ span)[:, :count]
    return np.pad(basis, ((0, 0), (0, count - basis.shape[1])))


def _orthonormal(vectors: Floats) -> Floats:
    """Left singular vectors, strongest first, without those lost in rounding."""
    precise = vectors.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    solid = np.flatnonzero(strengths > 1e-11 * strengths.max(initial=0))[::-1]
    return np.asarray(precise @ (rotation[:, solid] / np.sqrt(strengths[solid])), np.float32)


def latent_space(
    rows: Sparse, terms: Ints, count: int, earlier: LatentSpace | None = None
) -> LatentSpace:
    """`terms` has each term's column. The basis and vectors of `earlier` stay as they are."""
    if earlier is None:
        sample = rows[:: ceil(rows.shape[0] / _BASIS_SAMPLE)][:, terms]
        used = np.flatnonzero(matrices.document_frequency(sample))
        basis = latent_basis(matrices.unit_rows(sample[:, used]), count)
        earlier = LatentSpace(np.empty((0, count), np.float32), used, basis)
    first, vectors = len(earlier.vectors), np.empty((rows.shape[0], count), np.float32)
    vectors[:first] = earlier.vectors
    for start, end in spans(rows.indptr[first:], 20 * _BLOCK):
        block = row_span(rows, first + start, first + end)[:, terms[earlier.terms]]
        vectors[first + start : first + end] = earlier.project(block)
    return replace(earlier, vectors=vectors)


def nearest_neighbours(
    weights: Sparse, count: int, frequency: Ints, usable: Floats, first: int = 0
) -> Sparse:
    """Each document's `count` most similar others, with the similarity, in linear time.

    A document is compared through its strongest terms only, with the documents in which those
    terms are strongest. The similarities are thus lower bounds on the cosines. `frequency` counts
    each column's documents, and `usable` is 1 for each column that may serve. The rows before
    `first` are left out of the result.
    """
    size, width = weights.shape
    blocks = (
        row_span(weights, first + a, first + b) for a, b in spans(weights.indptr[first:], _BLOCK)
    )
    usable_parts = (with_values(b, b.data * usable.take(b.indices)) for b in blocks)
    probes = stacked((strongest_in_rows(part, _PROBE_TERMS) for part in usable_parts), width)
    probes.eliminate_zeros()
    probed = np.flatnonzero(matrices.document_frequency(probes))
    starts = np.append(0, np.cumsum(frequency[probed]))
    groups = (
        probed[a:b] for a, b in spans(starts, max(weights.nnz // _POSTING_GROUPS, 10 * _BLOCK))
    )
    transposed = (weights[:, group].T.tocsr() for group in groups)
    postings = stacked((strongest_in_rows(part, _PROBE_POSTINGS) for part in transposed), size)
    probes = probes[:, probed]

    def nearest(start: int) -> Sparse:
        block = row_span(probes, start, start + _PROBE_ROWS) @ postings
        block.data[block.indices == first + start + matrices.row_of_each(block.indptr)] = 0
        return strongest_in_rows(block, count)

    graph = stacked(map(nearest, range(0, size - first, _PROBE_ROWS)), size)
    graph.eliminate_zeros()
    return graph
