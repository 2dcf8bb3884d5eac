"""Labels for clusters, made of whole words and phrases that set each one apart."""

from collections.abc import Sequence

import numpy as np
import scipy

from tartui.compare.index import Index
from tartui.features import matrices
from tartui.features.corpus import tokenise
from tartui.features.words import term_of
from tartui.model.arrays import Ints, Mask, Sparse, best_first
from tartui.model.text import is_unspaced

_TITLES = 5_000
_TEXT_LENGTH = 600  # characters
_PHRASES_IN_A_LABEL = 4
_TEXT_WEIGHT = 0.1
_PAIR_BONUS = 2.0  # a phrase says more than a word that is as common


def name_groups(index: Index, groups: Sequence[Ints]) -> list[str]:
    """What each group's documents often say and those of the other groups seldom do."""
    rng, most = np.random.default_rng(0), max(_TITLES // len(groups), 50)
    samples = [rng.permutation(rows)[:most] for rows in groups]
    wordings = index.wordings(np.concatenate(samples))
    corpus = tokenise((title, _opening(text)) for title, text in wordings)
    telling = np.array(
        [
            (len(w) > 2 or is_unspaced(w)) and not w.isdigit() and bool(term_of(w))
            for w in corpus.terms
        ],
        bool,
    )
    pairs = matrices.repeated_pairs(corpus)
    firsts, seconds = matrices.pair_terms(pairs)
    usable = telling[firsts] & telling[seconds]
    pairs, firsts, seconds = pairs[usable], firsts[usable], seconds[usable]
    words_kept, titles = telling[corpus.tokens], corpus.title_mask()

    def holders(part: Mask) -> Sparse:
        counts = [
            matrices.term_counts(corpus, words_kept & part),
            matrices.pair_counts(corpus, pairs, part),
        ]
        return scipy.sparse.hstack(counts, format="csr").sign()

    # Titles name subjects, while texts are full of formulas such as "topics include".
    present = holders(titles) + _TEXT_WEIGHT * holders(~titles)
    singles = present.shape[1] - max(len(pairs), 1)

    def phrase(column: int) -> list[str]:
        pair = column - singles
        return [corpus.terms[t] for t in ([column] if pair < 0 else [firsts[pair], seconds[pair]])]

    everywhere, names, start = matrices.row_sums(present.T), [], 0
    for sample in samples:
        own = matrices.row_sums(present[start : start + len(sample)].T)
        start += len(sample)
        inside, outside = own / len(sample), (everywhere - own) / max(len(corpus) - len(sample), 1)
        merit = inside * np.log((inside + 0.003) / (outside + 0.003))
        merit[singles:] *= _PAIR_BONUS
        names.append(_label([phrase(c) for c in best_first(merit, 40).tolist() if merit[c] > 0]))
    return names


def _opening(text: str) -> str:
    """It ends with a whole word."""
    opening = text[:_TEXT_LENGTH]
    return text if opening == text else opening.rpartition(" ")[0] or opening


def _label(phrases: Sequence[list[str]]) -> str:
    """The best phrases, without saying anything twice."""
    chosen, said = list[str](), set[str]()
    for phrase in phrases:
        stems = {term_of(word)[:5] for word in phrase}
        if stems.isdisjoint(said) and len(chosen) < _PHRASES_IN_A_LABEL:
            overlapping = is_unspaced(phrase[0]) and phrase[0][-1] == phrase[-1][0]
            joined = phrase[0] + phrase[1][1:] if overlapping and phrase[1:] else " ".join(phrase)
            chosen.append(joined)
            said |= stems
    return ", ".join(chosen) or "(no distinctive words)"
