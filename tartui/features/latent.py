"""What the unlabelled documents teach: latent directions."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from tartui.features import matrices
from tartui.features.matrices import row_span
from tartui.features.threads import run_in_threads
from tartui.model.arrays import Floats, Ints, Sparse, spans

_BASIS_SAMPLE = 20_000
_BLOCK = 2_000_000  # values at a time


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
    """`terms` has each term's column. The basis and vectors of `earlier` stay as they are.

    A basis that is larger than the vectors is not kept: so few documents are soon placed anew.
    """
    if earlier is None or not len(earlier.basis):
        sample = rows[:: ceil(rows.shape[0] / _BASIS_SAMPLE)][:, terms]
        used = np.flatnonzero(matrices.document_frequency(sample))
        basis = latent_basis(matrices.unit_rows(sample[:, used]), count)
        earlier = LatentSpace(np.empty((0, count), np.float32), used, basis)
    first, vectors = len(earlier.vectors), np.empty((rows.shape[0], count), np.float32)
    vectors[:first] = earlier.vectors
    columns, project = terms[earlier.terms], earlier.project

    def place(span: tuple[int, int]) -> None:
        start, end = first + span[0], first + span[1]
        vectors[start:end] = project(row_span(rows, start, end)[:, columns])

    run_in_threads(place, spans(rows.indptr[first:], _BLOCK))
    if len(earlier.basis) > len(vectors):
        return LatentSpace(vectors, np.empty(0, np.int64), np.empty((0, count), np.float32))
    return replace(earlier, vectors=vectors)
