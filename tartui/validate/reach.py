"""What a sample can and cannot show, which is known before anybody judges it."""

from collections.abc import Sequence
from math import floor

from tartui.validate import estimates
from tartui.validate.design import Method
from tartui.validate.estimates import Count
from tartui.validate.strata import PRODUCED, Stratum


def best_lower_limit(strata: Sequence[Stratum], method: Method) -> float:
    """Of the first review's recall, at 95% confidence, if the validator agrees with every label."""
    produced = [stratum.codes[0] in PRODUCED for stratum in strata]
    counts = [
        Count(s.size, s.sampled, s.sampled * p) for s, p in zip(strata, produced, strict=True)
    ]
    if method is Method.CONFUSION:
        return estimates.recall(counts, produced).interval[0]
    found = sum(count.size for count, p in zip(counts, produced, strict=True) if p)
    unseen = [count for count, stratum in zip(counts, strata, strict=True) if stratum.unseen]
    return estimates.elusion(found, unseen).least_recall or 0.0


def reach(strata: Sequence[Stratum], method: Method) -> str:
    if all(stratum.sampled == stratum.size for stratum in strata):
        return "That is the whole collection, so the recall that it gives is exact."
    least = f"{floor(100 * best_lower_limit(strata, method))}%"
    if method is Method.ELUSION:
        return (
            f"If it holds nothing relevant, it shows a recall of at least {least}, provided that "
            "every label is right. To be able to show more, sample more."
        )
    return (
        f"It can reveal a review that missed a lot. But even if it finds no mistake, it proves "
        f"only that recall is at least {least}. To be able to prove more, sample more."
    )
