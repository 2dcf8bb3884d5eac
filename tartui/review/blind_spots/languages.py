"""Telling a collection's languages apart by the words that they do not share.

No language is known in advance, so any script works, and so does garbled text.
"""

from math import ceil

import numpy as np

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints, Mask, Sparse

_MOST = 4  # languages; any others form one more group
_SAMPLE = 20_000  # documents from which a vocabulary is learnt
_SEED, _FEWEST_SEEDS = 0.15, 8  # the documents that a language is grown from
_ROUNDS = 12
_AT_HOME = 0.25  # a language's word is at least this common in it, relative to all documents
_FLUENT = 0.6  # of the share of its words in a typical document of the language
_DOUBT = 2  # words granted to every document, so that a few odd ones do not make a title foreign


def languages_of(stems: Corpus) -> Ints:
    """A number for each document. 0 is the language whose documents have the most in common."""
    wordy = np.array([not term.isdigit() for term in stems.terms], bool)
    numbers, rest = np.zeros(len(stems), np.int8), np.arange(len(stems))
    for number in range(1, _MOST + 1):
        part, step = stems if number == 1 else stems.subset(rest), ceil(len(rest) / _SAMPLE)
        sample = part if step == 1 else stems.subset(rest[::step])
        vocabulary, least = _vocabulary(matrices.term_counts(sample, wordy[sample.tokens]))
        foreign = _share(_count(part, vocabulary), _count(part, wordy)) < least
        if foreign.all() or not foreign.any():
            break
        rest = rest[foreign]
        numbers[rest] = number
    return numbers


def _vocabulary(counts: Sparse) -> tuple[Mask, float]:
    """The words of the leading language, and the share of them that a document of it has.

    It starts from those most like the most typical document, and takes in all that use their words.
    """
    held, lengths = counts.sign(), matrices.row_sums(counts)
    everywhere = matrices.row_sums(held.T)
    shared = everywhere > 1
    if not shared.any():
        return shared, 0.0

    def likeness_to(documents: Mask) -> Floats:
        words = shared * (held.T @ documents.astype(np.float32))
        return np.asarray(held @ words / np.sqrt(lengths + 1))

    typical = likeness_to(np.ones(len(lengths), bool)).argmax()
    likeness = likeness_to(np.arange(len(lengths)) == typical)
    seeds = np.sort(likeness)[-max(round(_SEED * len(lengths)), _FEWEST_SEEDS) :]
    members = likeness >= max(seeds[0], 1e-9)
    for _ in range(_ROUNDS):
        inside = held.T @ members.astype(np.float32)
        vocabulary = (inside > 1) & (inside >= _AT_HOME * members.mean() * everywhere)
        shares = _share(counts @ vocabulary.astype(np.float32), lengths)
        least = _FLUENT * float(np.median(shares[members]))
        before, members = members, shares >= least
        if (before == members).all():
            break
    return vocabulary, least


def _share(known: Floats | Ints, all_words: Floats | Ints) -> Floats:
    return np.asarray((known + _DOUBT) / (all_words + _DOUBT))


def _count(stems: Corpus, terms: Mask) -> Ints:
    """How many of each document's tokens are among these terms."""
    sums = (np.append(0, np.cumsum(terms[b.tokens]))[b.bounds[::2]] for b in stems.blocks())
    return np.concatenate([np.diff(each) for each in sums])
