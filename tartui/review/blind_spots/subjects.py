"""Signs of a subject that the ranking has passed over: an island, the criteria, a stray find."""

from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import pairwise

import numpy as np

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.latent import unit_vectors
from tartui.features.words import phrases_in
from tartui.model.arrays import Ints, Sparse
from tartui.review.blind_spots.groups import Cause, Group
from tartui.review.blind_spots.islands import REMOTE, islands_of

_UNANSWERED = 0.5  # how common a term is among the finds at most, relative to the collection
_STRONG = 0.8  # of a typical find's match with the whole criteria
_ALIKE = 0.3  # the least cosine in the latent space
_LEADS = 20


def island_groups(features: Features, languages: Sequence[Group]) -> Iterator[Group]:
    """Another language is an island too, but has its own group."""
    islands, leaks = islands_of(features)
    for number, leak in enumerate(leaks, 1):
        members = islands == number
        shared = (np.count_nonzero(language.members & members) for language in languages)
        if 2 * max(shared, default=0) <= np.count_nonzero(members):
            suspicion = 1.0 if leak < REMOTE else 0.5
            yield Group(Cause.ISLAND, "on a subject apart from the rest", members, None, suspicion)


def unanswered_group(features: Features, query: str, finds: Ints) -> Group:
    """They match the terms that the finds lack nearly as well as the finds match all terms."""
    # On disk, so that a large project opens at its stop without loading the ranker's matrix.
    name = f"query-{sha256(query.encode()).hexdigest()[:16]}"
    weights = features.derived(name, partial(_query_weights, features, query))
    everywhere = np.maximum(matrices.document_frequency(weights), 1) / len(features)
    in_finds = matrices.document_frequency(weights[finds]) / len(finds)
    rarity = -np.log(everywhere)
    merit = weights @ (rarity * (in_finds <= _UNANSWERED * everywhere))
    members = merit > _STRONG * np.median(weights[finds] @ rarity)
    return Group(Cause.CRITERIA, "on a part of your criteria without a find", members, merit)


def group_like(features: Features, leads: Ints, usual_finds: Ints) -> Group:
    """They are nearer to one of the latest `leads` than to the usual finds."""
    directions = features.directions
    likeness = (directions @ directions[leads[-_LEADS:]].T).max(axis=1)
    usual = directions @ unit_vectors(directions[usual_finds].sum(axis=0))
    return Group(Cause.LEAD, "like a find from a sample", likeness > np.maximum(usual, _ALIKE))


def _query_weights(features: Features, query: str) -> Sparse:
    """A column for each stem and each pair of the query: its weight in text and title together."""
    blend, ids = features.blend, features.stems.term_ids
    phrases = [[ids.get(term, -1) for term in phrase] for phrase in phrases_in(query)]
    stems = sorted({term for phrase in phrases for term in phrase} - {-1})
    codes = [a << 32 | b for phrase in phrases for a, b in pairwise(phrase) if min(a, b) >= 0]
    pairs = np.flatnonzero(np.isin(blend.pairs, codes))
    columns = np.arange(blend.matrix.shape[1])
    sources = [columns[blend.stem_columns][stems], columns[blend.title_columns][stems], pairs]
    targets = np.concatenate([np.arange(len(stems)), np.arange(len(stems) + len(pairs))])
    shape = len(columns), len(stems) + len(pairs)
    return blend.matrix @ matrices.tally(np.concatenate(sources), targets, shape)
