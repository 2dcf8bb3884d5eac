"""Evening out the classes, as a weight for each labelled row; 0 leaves a row out."""

import numpy as np

from tartui.model.arrays import Floats, Mask
from tartui.review.strategy import Balance


def balance_weights(balance: Balance, relevant: Mask, rng: np.random.Generator) -> Floats:
    """Both classes must be present."""
    total, found = len(relevant), int(relevant.sum())
    others = total - found
    if balance == Balance.WEIGHTS:
        return np.where(relevant, total / (2 * found), total / (2 * others))
    if balance == Balance.UNDERSAMPLE:
        return _resampled(relevant, found, min(found, others), rng)
    if balance == Balance.DYNAMIC:
        # ASReview 1's "double balance", with its constants: the set keeps its size.
        relevant_mass = 2.155 * (found / others) ** -0.94 * found
        irrelevant_mass = (1 - (1 - 0.789) / (1 + np.log(total))) * others
        share = relevant_mass / (relevant_mass + irrelevant_mass)
        copies = max(1, min(round(share * total), total - 2))
        return _resampled(relevant, copies, total - copies, rng)
    return np.ones(total)


def _resampled(relevant: Mask, found: int, others: int, rng: np.random.Generator) -> Floats:
    """How often each row is drawn if each class is filled to its size as evenly as possible."""
    weights = np.zeros(len(relevant))
    for members, size in ((np.flatnonzero(relevant), found), (np.flatnonzero(~relevant), others)):
        weights[members] = size // len(members)
        weights[rng.choice(members, size % len(members), replace=False)] += 1
    return weights
